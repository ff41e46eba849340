"""A DataFrame as a grid. Its rows and numbers are taken as they are, so nothing is guessed."""

import hashlib
from typing import Any

import pandas as pd

from movierev import limits
from movierev.errors import MovierevError
from movierev.limits import require_at_most
from movierev.tabular.grid import Grid, as_texts, distinct_names, holds_numbers

_FIRST_LINE = 2
"""Messages count a frame's rows as its CSV file would, with the header on line 1."""


def frame_grid(frame: pd.DataFrame) -> Grid:
    """The frame's columns, without its index."""
    if frame.empty:
        raise MovierevError("It is empty.")
    require_at_most(len(frame), limits.TABLE_ROWS, "rows")
    require_at_most(frame.shape[1], limits.TABLE_COLUMNS, "columns")
    require_at_most(frame.size, limits.TABLE_CELLS, "cells")
    by_line = frame.set_axis(pd.RangeIndex(_FIRST_LINE, _FIRST_LINE + len(frame)))
    names = distinct_names([_header(label) for label in frame.columns])
    columns = (_cells(column) for _, column in by_line.items())
    return Grid(by_line.index, dict(zip(names, columns, strict=True)))


def content_checksum(grid: Grid) -> str:
    """SHA-256 over the column names and a hash of each row."""
    digest = hashlib.sha256(repr(grid.columns).encode())
    digest.update(pd.util.hash_pandas_object(grid.cells, index=False).to_numpy().tobytes())
    return digest.hexdigest()


def _header(label: object) -> str:
    levels = label if isinstance(label, tuple) else (label,)
    return " ".join(str(level) for level in levels if level is not None)


def _cells(column: "pd.Series[Any]") -> Any:
    if isinstance(column.dtype, pd.CategoricalDtype | pd.SparseDtype):
        column = column.astype(object)
    column = column.infer_objects()
    return column.array if holds_numbers(column) else as_texts(column).to_numpy()
