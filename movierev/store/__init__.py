"""Validation, film identity, the DuckDB warehouse, and snapshots."""
