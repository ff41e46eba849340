"""One module for each site or kind of file: bytes in, records out."""
