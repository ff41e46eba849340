"""A user's table of items: which column is the criterion, and which are cues."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from movierev import limits
from movierev.errors import MovierevError
from movierev.names import split_names
from movierev.tabular.columns import measured_columns, measurements
from movierev.tabular.grid import Grid, plain_name

_MOST_CUES = 100


@dataclass(frozen=True)
class ItemTable:
    cues: pd.DataFrame
    criterion: "pd.Series[float]"
    passed_over: dict[str, str]
    """The columns not taken for cues, each with the reason."""
    without_criterion: int
    repeated: int


def criterion_column(grid: Grid, given: object, table_names: Collection[str]) -> str:
    """`given` is a column, or several of which the table has one. TABLE=COLUMN is for one table."""
    present = {plain_name(column) for column in grid.columns}
    if given is None:
        if "criterion" not in present:
            raise MovierevError(
                "Name the column on which items are compared with --criterion. The columns are "
                f"{', '.join(grid.columns[:30])}."
            )
        given = "criterion"
    if not isinstance(given, list) and plain_name(str(given)) in present:
        return grid.column_named(given)
    entries = split_names(given if isinstance(given, list) else str(given))
    for entry in entries:
        for table in (table for table in table_names if entry.startswith(f"{table}=")):
            return grid.column_named(entry.removeprefix(f"{table}="))
    fitting = {grid.column_named(entry) for entry in entries if plain_name(entry) in present}
    if len(fitting) > 1:
        first, *_ = table_names
        raise MovierevError(
            f"It has more than one of the criteria: {', '.join(sorted(fitting))}. Say which, as in "
            f"--criterion {first}={min(fitting)}."
        )
    return fitting.pop() if fitting else grid.column_named(",".join(entries))


def read_items(grid: Grid, name: str, cues: str | Iterable[str] | None) -> ItemTable:
    """`name` is the criterion's column."""
    repeated = _repeated_items(grid)
    outcome = measurements(grid, name).drop(repeated).dropna()
    passed_over: dict[str, str] = {}
    if cues is None:
        chosen, passed_over = measured_columns(grid, but=[name])
    else:
        chosen = list(dict.fromkeys(grid.column_named(cue) for cue in split_names(cues)))
    if name in chosen:
        raise MovierevError(f"{name} is the criterion, so it cannot be a cue. Change --cues.")
    limits.require_to_fit(
        len(outcome) * len(chosen),
        limits.CUE_VALUES,
        "Items times cues",
        "Name fewer --cues, or give a sample of the items.",
    )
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
    unknown = len(grid.lines) - len(repeated) - len(outcome)
    return ItemTable(table, outcome, passed_over, unknown, len(repeated))


def _repeated_items(grid: Grid) -> pd.Index:
    """Lines that would put one item on both sides of a split.

    Equal rows are one item only where some column tells items apart, as names or fine measures do.
    """
    copies = grid.repeated_lines()
    enough = max(10, 0.9 * (len(grid.lines) - len(copies)))
    if len(copies) and any(grid.column(name).nunique() >= enough for name in grid.columns):
        return copies
    return copies[:0]


def _gives_criterion_away(cue: "pd.Series[float]", criterion: "pd.Series[float]") -> bool:
    """Ten or more values that never contradict the criterion are it in other units, or rounded."""
    known = cue.notna().to_numpy()
    values, outcomes = cue.to_numpy()[known], criterion.to_numpy()[known]

    def agree(sign: int, rows: slice) -> bool:
        signed = sign * values[rows]
        ordered = signed[np.lexsort([signed, outcomes[rows]])]
        return bool((ordered[1:] >= ordered[:-1]).all())

    # A few items nearly always show a contradiction, which spares sorting them all.
    return (
        any(agree(sign, slice(1000)) and agree(sign, slice(None)) for sign in (1, -1))
        and min(len(np.unique(values)), len(np.unique(outcomes))) >= 10
    )
