"""A table's columns as measurements: which are numbers, and which only number the rows."""

import hashlib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from movierev import limits
from movierev.errors import MovierevError
from movierev.tabular.files import read_limited
from movierev.tabular.frames import content_checksum, frame_grid
from movierev.tabular.grid import Grid, holds_numbers, read_grid
from movierev.tabular.signs import signs_as_numbers

TableLike = str | os.PathLike[str] | pd.DataFrame

_YES_NO = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_INITIALS = ({"y": 1.0, "n": 0.0}, {"t": 1.0, "f": 0.0})
# Not among the grid's words for unknown, since in a column of text these may be names.
_NO_NUMBER = re.compile(r"[(<\[]?(missing( value| data)?|not available|no data|n\.a\.?|na)[)>\]]?")
_ID_NAME = re.compile(
    r"(.* )?(id|no|nr|number|index|key|code|rank|row|zip)|(unnamed|id) .*|participant|subject|trial"
)


@dataclass(frozen=True)
class UserTable:
    """A user's table, and what identifies it. `path` is None for a DataFrame.

    A published data set has its name for a path, and a `citation`.
    """

    grid: Grid
    path: str | None
    sha256: str
    encoding: str | None = None
    citation: str | None = None

    @property
    def name(self) -> str:
        return Path(self.path).name if self.path else "the table"


def read_user_table(table: TableLike, encoding: str | None = None) -> UserTable:
    """Read a file, or take a DataFrame as it is. `encoding` names that of a text file."""
    if not isinstance(table, str | os.PathLike | pd.DataFrame):
        raise MovierevError(f"Expected a file's path or a DataFrame, not {type(table).__name__}.")
    try:
        if isinstance(table, pd.DataFrame):
            grid = signs_as_numbers(frame_grid(table))
            return UserTable(grid, None, content_checksum(grid))
        return _read_file(Path(table).expanduser(), encoding)
    except MovierevError as error:
        name = "The table" if isinstance(table, pd.DataFrame) else table
        raise MovierevError(f"{name}: {error}") from error


def _read_file(path: Path, encoding: str | None) -> UserTable:
    """A row with too many cells is refused, since none may be lost."""
    content = read_limited(path, limits.TABLE_BYTES)
    grid = signs_as_numbers(read_grid(content, encoding))
    for line in grid.misshapen:
        raise MovierevError(
            f"Line {line} has more cells than the header. Quote text that holds {grid.delimiter!r}."
        )
    return UserTable(grid, str(path.absolute()), hashlib.sha256(content).hexdigest(), encoding)


def measurements(grid: Grid, column: str) -> "pd.Series[float]":
    """A column's numbers by line, NaN where unknown. Any other text is refused."""
    values = _known_values(grid, column)
    for line in values.index.to_numpy()[np.isnan(values.to_numpy())]:
        raise MovierevError(
            f"Line {line} has {grid.texts(column)[line]!r} in column {column}, which is no number. "
            "Mend it, or leave the cell empty."
        )
    return values if len(values) == len(grid.lines) else values.reindex(grid.lines)


def is_numeric(grid: Grid, column: str) -> bool:
    """Most of it is numbers. A typing error should be reported, not turn a cue into text."""
    values = _known_values(grid, column)
    return bool(np.isnan(values.to_numpy()).sum() < len(values) / 2)


def is_named_id(name: str, values: "pd.Series[float]") -> bool:
    """By its name, unless its values are those of a measure, as with a Gini index."""
    spaced = re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    words, known = spaced.strip().lower(), values.dropna()
    if words.endswith(("rank", "number", "index")) and (known % 0.5).any():
        return False  # tied ranks may be halves, but nothing finer
    if words.endswith(" index") and not (known.is_unique or known.min() in (0, 1)):
        return False
    return bool(_ID_NAME.fullmatch(words))


def looks_like_id(grid: Grid, column: str) -> bool:
    """By its name, or because it counts the rows in even steps."""
    values = _known_values(grid, column)
    steps = np.diff(values.to_numpy())
    counts_rows = len(steps) >= 7 and steps[0] >= 1 and bool((steps == steps[0]).all())
    return counts_rows or is_named_id(column, values)


def measured_columns(grid: Grid, but: Iterable[str] = ()) -> tuple[list[str], dict[str, str]]:
    """The columns that measure something, and why each other one does not."""
    measured, passed_over = [], {}
    for column in (column for column in grid.columns if column not in set(but)):
        if not is_numeric(grid, column):
            passed_over[column] = "text" if len(grid.known(column)) else "empty"
        elif looks_like_id(grid, column):
            passed_over[column] = "like an id"
        elif measurements(grid, column).nunique() < 2:
            passed_over[column] = "constant"
        else:
            measured.append(column)
    return measured, passed_over


def _known_values(grid: Grid, column: str) -> "pd.Series[float]":
    numbers = grid.numbers(column, units=True)
    if holds_numbers(grid.stored[column]) or not np.isnan(numbers.to_numpy()).any():
        return numbers
    cells = grid.known(column)
    typed = {cell: cell.lower() for cell in cells.unique()}
    lacking = [cell for cell, word in typed.items() if _NO_NUMBER.fullmatch(word)]
    cells = cells[~cells.isin(lacking)]
    typed = {cell: word for cell, word in typed.items() if cell not in lacking}
    # Beside M, an F is no "false".
    words = next((pair for pair in _INITIALS if set(typed.values()) == set(pair)), _YES_NO)
    answers = cells.map({cell: words.get(word, np.nan) for cell, word in typed.items()})
    return numbers.loc[cells.index].fillna(answers.astype(float))
