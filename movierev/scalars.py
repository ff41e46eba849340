"""NumPy's numbers as Python's own."""

from typing import Any


def builtin(value: Any) -> Any:
    """A cell of a DataFrame is a NumPy scalar, which neither DuckDB nor JSON takes."""
    return value.item() if getattr(value, "shape", None) == () else value
