"""A user's table of items: which column is the criterion, and which are cues."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from movierev.errors import MovierevError
from movierev.names import split_names
from movierev.tabular.columns import measured_columns, measurements
from movierev.tabular.grid import Grid

_MOST_CUES = 100


@dataclass(frozen=True)
class ItemTable:
    cues: pd.DataFrame
    criterion: "pd.Series[float]"
    passed_over: dict[str, str]
    """The columns not taken for cues, each with the reason."""
    without_criterion: int
    repeated: int


def read_items(grid: Grid, criterion: str, cues: str | Iterable[str] | None) -> ItemTable:
    name = grid.column_named(criterion)
    repeated = _repeated_items(grid)
    outcome = measurements(grid, name).drop(repeated).dropna()
    passed_over: dict[str, str] = {}
    if cues is None:
        chosen, passed_over = measured_columns(grid, but=[name])
    else:
        chosen = list(dict.fromkeys(grid.column_named(cue) for cue in split_names(cues)))
    if name in chosen:
        raise MovierevError(f"{name} is the criterion, so it cannot be a cue. Change --cues.")
    table = pd.DataFrame({cue: measurements(grid, cue) for cue in chosen}, index=outcome.index)
    for cue in list(table.columns) if cues is None else []:
        if _gives_criterion_away(table[cue], outcome):
            passed_over[cue] = "in the criterion's own order"
            del table[cue]
    if not 1 <= table.shape[1] <= _MOST_CUES:
        raise MovierevError(
            f"There are {table.shape[1]} cues, and 1 to {_MOST_CUES} are needed. Name them with "
            f"--cues; the columns are {', '.join(grid.columns[:30])}."
        )
    unknown = len(grid.cells) - len(repeated) - len(outcome)
    return ItemTable(table, outcome, passed_over, unknown, len(repeated))


def _repeated_items(grid: Grid) -> pd.Index:
    """Lines that would put one item on both sides of a split.

    Equal rows are one item only where some column tells items apart, as names or fine measures do.
    """
    copies = grid.cells.duplicated()
    distinct = grid.cells[~copies]
    identified = copies.any() and distinct.nunique().max() >= max(10, 0.9 * len(distinct))
    return grid.cells.index[copies & bool(identified)]


def _gives_criterion_away(cue: "pd.Series[float]", criterion: "pd.Series[float]") -> bool:
    """Ten or more values that never contradict the criterion are it in other units, or rounded."""
    both = pd.DataFrame({"cue": cue, "criterion": criterion}).dropna()
    rising, falling = (
        both.sort_values(["criterion", "cue"], ascending=[True, up])["cue"] for up in (True, False)
    )
    return bool(
        both.nunique().min() >= 10
        and (rising.is_monotonic_increasing or falling.is_monotonic_decreasing)
    )
