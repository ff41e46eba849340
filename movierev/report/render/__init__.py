"""Print a document: for a terminal, or as HTML, Markdown, LaTeX and images."""
