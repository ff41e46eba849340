"""Each study: its settings, its reader, and a pure function from data and models to a result."""
