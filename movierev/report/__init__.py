"""A result becomes one document: `views/` build it, `render/` prints it, and `write` saves it."""
