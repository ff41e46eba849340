"""Cues written as + and -, as this field's papers print them. Elsewhere a dash means unknown."""

from collections.abc import Iterable

import numpy as np

from movierev.tabular.grid import Grid, holds_numbers, is_unknown

_SIGNS = {"+": "1", "-": "-1", "\u2212": "-1", "\u2013": "-1", "0": "0"}


def signs_as_numbers(grid: Grid) -> Grid:
    """Once some column has both signs and nothing else, each column of signs is 1 and -1."""
    signed = {
        name: cells
        for name, cells in grid.stored.items()
        if not holds_numbers(cells) and _are_signs(cells)
    }
    if not any("+" in cells and "-1" in map(_SIGNS.get, cells) for cells in signed.values()):
        return grid
    numbers = {
        name: np.array([_SIGNS.get(cell, cell) for cell in cells], dtype=object)
        for name, cells in signed.items()
    }
    return grid.with_columns(grid.lines, grid.stored | numbers)


def _are_signs(cells: Iterable[str]) -> bool:
    return all(cell in _SIGNS or is_unknown(cell) for cell in cells)
