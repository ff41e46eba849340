"""What every format is read into: rows of text, with the middle of a long table kept by column."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

END_ROWS = 1000
"""Titles, headers and footers are looked for in this many rows at each end of a long table."""


@dataclass(frozen=True)
class Sheet:
    """Rows of cells, each row with the line on which it starts."""

    rows: dict[int, list[str]]
    delimiter: str | None = None
    """None where the format stores numbers as numbers."""
    header_first: bool = False
    assumed_encoding: str | None = None
    """That of a text which is not Unicode, where the user named none."""
    middle: pd.DataFrame | None = None
    """The lines that `rows` leaves out, by column, with equal cells sharing one string."""
    codes: dict[int, dict[str, float]] = field(default_factory=dict)
    """By a column's place, the number that each of its labels stands for."""


def cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return "" if cell is None else str(cell)


def as_rows(rows: Iterable[Iterable[Any]], first_line: int = 0) -> dict[int, list[str]]:
    return {line: list(map(cell_text, row)) for line, row in enumerate(rows, start=first_line)}


def frame_sheet(frame: pd.DataFrame) -> Sheet:
    """The header is on line 0, so that a row's line is its number in the program that saved it."""
    cells = pd.DataFrame(
        {place: _texts(column) for place, (_, column) in enumerate(frame.items())},
        index=pd.RangeIndex(1, len(frame) + 1),
        dtype=object,
    )
    middle = cells.iloc[END_ROWS:-END_ROWS]
    rows = {line: row for line, *row in cells.drop(middle.index).itertuples(name=None)}
    return Sheet(
        as_rows([frame.columns]) | rows, header_first=True, middle=middle if len(middle) else None
    )


def _texts(column: "pd.Series[Any]") -> np.ndarray:
    places, distinct = pd.factorize(column)
    # A missing value has the place -1.
    texts = np.array([*map(cell_text, distinct.astype(object)), ""], dtype=object)
    return texts[places]
