"""Columns of text that take little memory. A Python string takes 60 bytes, however short."""

from collections.abc import Collection, Sequence
from contextlib import suppress

import numpy as np
from numpy.dtypes import StringDType

_REPEATS_WORTH_SHARING = 8


def text_columns(rows: Collection[list[str]], width: int) -> np.ndarray:
    """The first `width` columns, as column x row. What a row lacks is empty."""
    blank = [""] * width
    even = [row if len(row) == width else (row + blank)[:width] for row in rows]
    return np.array(even, dtype=object).reshape(len(rows), width).T


def compact(texts: np.ndarray) -> np.ndarray:
    """Equal cells share one string. Where most differ, all are packed as UTF-8 instead."""
    cells = texts.tolist()
    distinct: dict[str, str] = {}
    shared = list(map(distinct.setdefault, cells, cells))
    if len(distinct) * _REPEATS_WORTH_SHARING > len(cells):
        with suppress(UnicodeError):  # JSON can hold half a character
            return texts.astype(StringDType())
    return np.array(shared, dtype=object)


def joined(parts: Sequence[np.ndarray]) -> np.ndarray:
    """One column from its compact parts, packed if any of them is."""
    if any(part.dtype != object for part in parts):
        with suppress(UnicodeError):
            return np.concatenate([part.astype(StringDType(), copy=False) for part in parts])
    return np.concatenate(parts, dtype=object)
