"""One file for each study's command. Its name is the command's, and its docstring the summary."""
