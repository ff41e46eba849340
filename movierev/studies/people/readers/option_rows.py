"""Tables with a row for each option, as logitr, mlogit and conjoint tools have them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from movierev.errors import MovierevError
from movierev.names import split_names
from movierev.studies.people.readers.cue_columns import CueColumns, describes, has_pairs
from movierev.studies.people.readers.roles import find_column, label, labels, side, usual_columns
from movierev.tabular.columns import is_numeric, measurements
from movierev.tabular.grid import Grid, plain_name

_PICKED_OR_NOT = ({"0", "1"}, {"false", "true"}, {"no", "yes"}, {"f", "t"})
_PICKED = ("1", "true", "yes", "t")
_BEYOND_CHANCE = 40
"""Without a column of options, so many rows must show one choice in every two."""


@dataclass(frozen=True)
class OptionRows:
    """By trial, in order of time: the places of its two rows, and "first", "second" or None."""

    first: np.ndarray
    second: np.ndarray
    choices: np.ndarray
    option: str | None
    used: list[str]

    def difference(self, grid: Grid, column: str) -> np.ndarray:
        values = measurements(grid, column).to_numpy()
        return np.asarray(values[self.first] - values[self.second])


def find_option_rows(
    grid: Grid,
    frame: pd.DataFrame,
    named: Mapping[str, str | None],
    cues: str | Iterable[str] | None,
) -> OptionRows | None:
    """None for a table with a row for each trial. `frame` has each line's labels by role."""
    choice, option = str(named["choice"]), find_column(grid, "option")
    if any(":" in name and name not in grid.columns for name in split_names(cues or ())):
        return None
    ways = _ways_to_group(grid, named)
    if has_pairs(grid) and (option is None or plain_name(option) in ("side", "position")):
        # A pair that is shown twice, with its sides swapped, is two trials with one choice of each.
        option, ways = (
            None,
            [keys for keys in ways if list(map(plain_name, keys)) in ([], ["trial"])],
        )
    typed = frame["choice"]
    if choice in grid.codes and set(grid.codes[choice].values()) == {0, 1}:
        typed = typed.map({text: f"{code:.0f}" for text, code in grid.codes[choice].items()})
    values = {value: value.casefold() for value in typed.dropna().unique()}
    is_flag = bool(values) and any(set(values.values()) <= pair for pair in _PICKED_OR_NOT)
    if not is_flag and option is None:
        return None
    options = labels(grid, option, any_word=True) if option else None
    picked = typed.isin([value for value, word in values.items() if word in _PICKED]).to_numpy()
    # Rows of instructions have neither.
    rows = np.flatnonzero((typed if options is None else options).notna())

    for keys in ways:
        trials = _trial_numbers(grid, frame, keys, rows)
        sizes = np.bincount(trials)
        if not len(rows) or np.median(sizes) < 2:
            continue
        if options is None:
            one_of_two = (sizes == 2) & (np.bincount(trials, picked[rows]) == 1)
            if len(rows) >= _BEYOND_CHANCE and one_of_two.mean() >= (0.95 if keys else 1):
                return _paired(grid, rows, trials, picked, None, keys)
            continue
        if pd.DataFrame({"trial": trials, "is": options.array[rows]}).duplicated().mean() > 0.05:
            continue
        # Both rows may name the chosen option.
        names_it = (frame["choice"] == options).to_numpy()
        once = [(np.bincount(trials, it[rows]) == 1).mean() for it in (picked & is_flag, names_it)]
        if max(once) > (0.5 if keys else 0.95):
            chosen = picked if once[0] >= once[1] else names_it
            return _paired(grid, rows, trials, chosen, option, keys)
    if is_flag and options is not None and options.nunique() == 2 and _has_no_pairs(grid):
        raise MovierevError(
            f"It seems to have a row for each {option}, but nothing shows which two rows are one "
            "trial with one choice. Number each person's trials in a column called trial."
        )
    return None


def _has_no_pairs(grid: Grid) -> bool:
    """No cue can be a difference or half of a pair, by the usual names and signs."""
    numeric = [column for column in grid.columns if is_numeric(grid, column)]
    return not (has_pairs(grid) or any((grid.numbers(column) < 0).any() for column in numeric))


def _ways_to_group(grid: Grid, named: Mapping[str, str | None]) -> list[list[str]]:
    """The columns that may tell a person's trials apart. With none, rows pair off as they come."""
    sets = [
        name for name in usual_columns(grid.columns, "choice set") if name not in named.values()
    ]
    parts = [find_column(grid, "session"), find_column(grid, "block"), named["condition"]]
    # Trial numbers may start again in each block.
    return [*([name] for name in sets), *([[*filter(None, parts), *sets]] if sets else []), []]


def _trial_numbers(
    grid: Grid, frame: pd.DataFrame, keys: list[str], rows: np.ndarray
) -> np.ndarray:
    columns = [pd.factorize(frame[role])[0] for role in ("participant", "day") if role in frame]
    table = pd.DataFrame(dict(enumerate([*columns, *(_ranks(grid, key) for key in keys)])))
    table = table.iloc[rows]
    if not keys:
        table[table.shape[1]] = table.groupby(list(table)).cumcount() // 2
    return table.groupby(list(table)).ngroup().to_numpy()


def _ranks(grid: Grid, column: str, *, by_name: bool = False) -> np.ndarray:
    """Numbers by size; other labels as they come, or `by_name`, which puts left before right."""
    numbers = grid.numbers(column, units=True)
    if len(numbers) and numbers.notna().all():
        return pd.factorize(numbers.reindex(grid.lines), sort=True)[0]
    texts = grid.texts(column)
    return pd.factorize(texts.map({it: it.casefold() for it in texts.unique()}), sort=by_name)[0]


def _paired(
    grid: Grid,
    rows: np.ndarray,
    trials: np.ndarray,
    picked: np.ndarray,
    option: str | None,
    keys: list[str],
) -> OptionRows:
    sizes, chosen = np.bincount(trials)[trials], np.bincount(trials, picked[rows])[trials]
    for at in np.flatnonzero((sizes != 2) | (chosen > 1)):
        fault = "both options chosen" if sizes[at] == 2 else f"{sizes[at]} row(s)"
        raise MovierevError(
            f"The trial on line {grid.lines[rows[at]]} has {fault}. With a row for each "
            "option, a trial needs two rows, of which at most one is chosen."
        )
    within = _ranks(grid, option, by_name=True)[rows] if option else rows
    first, second = rows[np.lexsort((within, trials))].reshape(-1, 2).T
    choices = np.array([None, "first", "second"], dtype=object)[picked[first] + 2 * picked[second]]
    return OptionRows(first, second, choices, option, [*keys, *filter(None, [option])])


def option_cues(
    grid: Grid, rows: OptionRows, given: str | Iterable[str] | None, taken: Iterable[str | None]
) -> dict[str, CueColumns]:
    """Unless they are named, the columns of numbers on which two options can differ."""
    free = [column for column in grid.columns if column not in {*taken, *rows.used}]
    if given is not None:
        names = [grid.column_named(name) for name in split_names(given)]
        for name in (name for name in names if name not in free):
            raise MovierevError(f"{name} cannot be a cue too. Change --cues.")
    else:
        # What differs by the same amount in every trial only counts the rows or the sides.
        names = [
            name
            for name in free
            if name not in usual_columns(free, "option")
            and describes(grid, name, CueColumns((name,)))
            and pd.Series(rows.difference(grid, name)).nunique() > 1
        ]
    if not names:
        raise MovierevError(
            "It has a row for each option. With --cues, name the columns of numbers that describe "
            f"them. There are: {', '.join(free[:40])}."
        )
    return {name: CueColumns((name,)) for name in names}


def require_first_agrees(grid: Grid, rows: OptionRows, first: str | None) -> None:
    """The rows themselves say which option was chosen."""
    firsts = set(grid.texts(rows.option).iloc[rows.first]) if rows.option else set()
    agreeing = {"first", *_PICKED, *(side(label(name)) for name in firsts)}
    if first is not None and side(label(str(first))) not in agreeing:
        raise MovierevError(
            f"--first {first} contradicts the table, whose rows say which option was chosen. "
            "Leave it out."
        )
