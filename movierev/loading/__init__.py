"""`ingest`: the I/O between the sources' parsers and the store."""
