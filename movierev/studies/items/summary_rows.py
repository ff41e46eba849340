"""Rows that sum up the others, and so are no items: known by their numbers or by their names."""

import logging
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from movierev.errors import MovierevError
from movierev.models.base import Flags, Floats, Integers
from movierev.tabular.columns import is_numeric
from movierev.tabular.grid import Grid

_TOTAL = (
    r"(grand |sub ?)?total(s|e|es|t)?|totaal|sum|summe|suma|somme|(ins)?gesamt(summe|ergebnis)?"
    r"|zwischensumme|overall|razem|итого|всего|合计|合計"
)
_AVERAGE = (
    r"mean|average|avg|median|std ?(dev)?|st ?dev|standard deviation|variance|mittelwert"
    r"|durchschnitt|standardabweichung|moyenne|promedio|gemiddelde"
)
_SURE_NAME = re.compile(rf"((all|overall|column|sample|national|weighted) )?({_TOTAL}|{_AVERAGE})")
# Max may be a person, SD a state, and Total Recall a film.
_POSSIBLE_NAME = re.compile(
    rf"(.* )?({_TOTAL}|{_AVERAGE})( .*)?|all( .*)?|sd|se|min(imum)?|max(imum)?|range|count|n|mode"
)
_BY_CHANCE = 1e-4
"""How unlikely an agreement must be to show a summary. A telling name makes it 100 times less."""
_STEPS = np.array([10.0**-decimals for decimals in range(8)])
_LONGEST_BLOCK = 8
_ROWS_SEARCHED_FOR_BLOCKS = 5000
_CELLS_AT_ONCE = 200_000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Numbers:
    """Rows x columns. `decimals` is how many places each value has."""

    values: Floats
    decimals: NDArray[np.int8]
    place: Floats
    """The last decimal place of each column."""
    grain: Floats
    """The smallest gap between two values of each column."""
    allowed: Floats
    """For each row, the largest chance of a coincidence that still shows a summary."""

    def match(self, rows: Integers, target: Floats, scale: Floats, terms: Floats | int) -> Floats:
        """For each cell that equals the target as rounded, the chance of that; otherwise NaN."""
        rounding = np.where(self.place < 1, self.place, 0) * np.sqrt(terms) / 2
        slack = _STEPS[self.decimals[rows]] / 2 + rounding
        chance = (np.maximum(2 * slack, self.grain) / np.abs(scale)).clip(max=1)
        return np.where(np.abs(self.values[rows] - target) <= slack * (1 + 1e-9), chance, np.nan)

    def are_sums(self, rows: Integers, sums: Floats, terms: Floats | int) -> Flags:
        """One exact column can show it, since a row of totals leaves out or averages the rates."""
        chances = self.match(rows, sums, sums, terms)
        return np.nanprod(chances, axis=1) * chances.shape[1] < self.allowed[rows]

    def are_statistics(self, rows: Integers, target: Floats, spread: Floats, tried: int) -> Flags:
        """An item can be average in some ways, so nearly all columns must agree."""
        chances = self.match(rows, target, spread, 0)
        agreeing, filled = (~np.isnan([chances, self.values[rows]])).sum(axis=2)
        unlikely = np.nanprod(chances, axis=1) * tried < self.allowed[rows]
        return np.asarray(unlikely & (agreeing >= np.maximum(2, 0.75 * filled)))


def without_summary_rows(grid: Grid, table: str) -> tuple[Grid, list[str]]:
    """The grid's items, and the rows left out. A row that may be either is kept, and named."""
    numeric, texts = _columns(grid)
    labels = grid.column(texts[0]) if texts else pd.Series("", grid.lines)
    sure, possible = (_named(grid, texts, name) for name in (_SURE_NAME, _POSSIBLE_NAME))
    found = _named_at_ends(sure, possible)
    if numeric:
        unnamed = (labels == "").to_numpy() & ((labels == "").mean() < 0.5)
        allowed = np.where(possible | unnamed, 100 * _BY_CHANCE, _BY_CHANCE)
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # empty columns
            found = _shown_by_numbers(_numbers(grid, numeric, allowed), found)

    def named(rows: Flags) -> list[str]:
        return [f"line {line} ({it[:40] or 'no name'})" for line, it in labels[rows].items()]

    if left_out := named(found):
        log.warning("%s: left out as summing up other rows: %s.", table, ", ".join(left_out[:20]))
    at_an_end = np.isin(np.arange(len(found)), [0, len(found) - 1])
    if doubtful := named((sure | (possible & at_an_end)) & ~found):
        log.warning(
            "%s: kept as an item, though named like a summary: %s. Delete it if it is one.",
            table,
            ", ".join(doubtful[:20]),
        )
    return grid.with_rows(~found) if left_out else grid, left_out


def _columns(grid: Grid) -> tuple[list[str], list[str]]:
    """The columns of numbers, and those that may name a row."""
    numeric, texts = [], []
    for column in grid.columns:
        try:
            values = grid.numbers(column, units=True) if is_numeric(grid, column) else None
        except MovierevError:
            continue  # It is refused later, if it is used.
        if values is None or values.isna().any():
            texts.append(column)
        if values is not None and values.nunique() > 2:
            numeric.append(column)
    return numeric, texts


def _named(grid: Grid, texts: list[str], name: re.Pattern[str]) -> Flags:
    """By a column that tells rows apart, since "average" is also a grade."""
    found = np.zeros(len(grid.lines), bool)
    for column in texts[:2]:
        distinct = (known := grid.known(column)).unique()
        if len(distinct) < len(known) / 2:
            continue
        names = [
            it for it in distinct if name.fullmatch(re.sub(r"[\W_]+", " ", it).strip().lower())
        ]
        found |= grid.column(column).isin(names).to_numpy()
    return found


def _named_at_ends(sure: Flags, possible: Flags) -> Flags:
    """A run of such names at the top or the bottom, of which one leaves no doubt."""
    found = np.zeros_like(sure)
    for step in (1, -1):
        run = np.logical_and.accumulate(possible[::step])[::step]
        found |= run & (run & sure).any()
    return found


def _numbers(grid: Grid, columns: list[str], allowed: Floats) -> _Numbers:
    values = np.empty((len(grid.lines), len(columns)), order="F")
    decimals, grain = np.full(values.shape, 7, np.int8), np.empty(len(columns))
    for at, column in enumerate(columns):
        values[:, at] = its = grid.numbers(column, units=True).reindex(grid.lines).to_numpy()
        for places in range(6, -1, -1):
            decimals[np.isnan(its) | (its.round(places) == its), at] = places
        gaps = np.diff(np.sort(its))
        grain[at] = gaps[gaps > 0].min(initial=np.inf)
    return _Numbers(values, decimals, _STEPS[decimals.max(axis=0)], grain, allowed)


def _shown_by_numbers(numbers: _Numbers, found: Flags) -> Flags:
    """One summary can hide another, so the search starts again after each find."""
    found = found.copy()
    while len(rows := np.flatnonzero(~found)) > 3:
        more = next((some for some in _searches(numbers, rows) if len(some)), None)
        if more is None:
            break
        found[more] = True
    return found


def _searches(numbers: _Numbers, rows: Integers) -> Iterator[Integers]:
    columns = (column[rows] for column in numbers.values.T)
    total, count, spread = np.transpose(
        [(np.nansum(its), (~np.isnan(its)).sum(), np.nanstd(its)) for its in columns]
    )
    parts = np.array_split(rows, 1 + len(rows) * len(total) // _CELLS_AT_ONCE)

    def where(holds: Callable[[Integers, Floats], Flags]) -> Integers:
        """`holds` is given some rows, and for each the sum of all others."""
        return np.concatenate(
            [part[holds(part, total - np.nan_to_num(numbers.values[part]))] for part in parts]
        )

    yield where(lambda part, others: numbers.are_sums(part, others, len(rows)))
    # Beside subtotals, every item is in the column twice.
    yield where(lambda part, others: numbers.are_sums(part, others / 2, len(rows)))
    if len(rows) <= _ROWS_SEARCHED_FOR_BLOCKS:
        for ordered in (rows, rows[::-1]):
            yield _block_of_statistics(numbers, ordered)
        for ordered in (rows, rows[::-1]):
            yield _subtotals(numbers, ordered)
    yield where(
        lambda part, others: numbers.are_statistics(part, others / (count - 1), spread, len(rows))
    )


def _block_of_statistics(numbers: _Numbers, rows: Integers) -> Integers:
    """The first rows, if each is some statistic of all that follow."""
    for size in range(min(_LONGEST_BLOCK, len(rows) - 4), 0, -1):
        block, rest = rows[:size], rows[size:]
        items = numbers.values[rest]
        variances = [np.nanvar(items, axis=0, ddof=ddof) for ddof in (0, 1)]
        median = pd.DataFrame(items).median().to_numpy()
        proven = numbers.are_sums(block, np.nansum(items, axis=0), len(rest))
        for target in (np.nanmean(items, axis=0), median, variances[1], *np.sqrt(variances)):
            proven |= numbers.are_statistics(block, target, np.sqrt(variances[0]), size)
        if not proven.any():
            continue
        # The best item may also be highest on everything, so extremes count only in company.
        for target in (
            np.nanmin(items, axis=0),
            np.nanmax(items, axis=0),
            np.isfinite(items).sum(0),
        ):
            proven |= (numbers.values[block] == target).mean(axis=1) >= 0.75
        if proven.all():
            return block
    return rows[:0]


def _subtotals(numbers: _Numbers, rows: Integers) -> Integers:
    """Rows that each add up those since the last one."""
    found = []
    while len(rows) > 2:
        sums = np.nancumsum(numbers.values[rows[:-1]], axis=0)[1:]
        terms = np.arange(2.0, len(rows))[:, None]
        if not (adds_up := numbers.are_sums(rows[2:], sums, terms)).any():
            break
        place = 2 + int(adds_up.argmax())
        found.append(rows[place])
        rows = rows[place + 1 :]
    return np.array(found if len(found) > 1 else [], int)
