"""What every format is read into: rows of text, made as they are asked for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

Rows = Iterator[tuple[int, list[str]]]
"""Each row with the line on which it starts."""

ROWS_AT_ONCE = 2000


@dataclass(frozen=True)
class Sheet:
    """The rows can be gone through once, so a long table is never held as rows."""

    rows: Rows
    delimiter: str | None = None
    """None where the format stores numbers as numbers."""
    header_first: bool = False
    assumed_encoding: str | None = None
    """That of a text which is not Unicode, where the user named none."""
    codes: dict[int, dict[str, float]] = field(default_factory=dict)
    """By a column's place, the number that each of its labels stands for."""


def cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return "" if cell is None else str(cell)


def as_rows(rows: Iterable[Iterable[Any]], first_line: int = 0) -> Rows:
    return enumerate((list(map(cell_text, row)) for row in rows), start=first_line)


def frame_sheet(frame: pd.DataFrame) -> Sheet:
    """The header is on line 0, so that a row's line is its number in the program that saved it."""

    def rows() -> Iterator[list[str]]:
        yield list(map(cell_text, frame.columns))
        for start in range(0, len(frame), ROWS_AT_ONCE):
            block = frame.iloc[start : start + ROWS_AT_ONCE]
            yield from map(list, zip(*(_texts(column) for _, column in block.items()), strict=True))

    return Sheet(enumerate(rows()), header_first=True)


def _texts(column: "pd.Series[Any]") -> np.ndarray:
    places, distinct = pd.factorize(column)
    # A missing value has the place -1.
    texts = np.array([*map(cell_text, distinct.astype(object)), ""], dtype=object)
    return texts[places]
