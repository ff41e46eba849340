"""Arrays in, numbers out: scores, the paper's regression, and the direct contrast."""
