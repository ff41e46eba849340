"""Surveys: Qualtrics' header rows and test runs, and a row for each respondent."""

import logging
import re
from collections import defaultdict

import numpy as np
import pandas as pd

from movierev.errors import MovierevError
from movierev.studies.people.readers.roles import usual_columns
from movierev.tabular.grid import Grid, plain_name

# Qualtrics exports a response's type as a code or in words.
_NO_RESPONDENT = {
    "Status": r"(?i)1|2|8|9|12|17|40|.*preview.*|survey test|.*spam.*",
    "DistributionChannel": r"(?i)preview|test",
}
# Loop & Merge puts the trial's number first; embedded data and SPSS users tend to put it last.
_NUMBERED = (r"(?P<trial>\d+)_(?P<name>.+)", r"(?P<name>.*?[^\d_. ].*?)[_. ]?(?P<trial>\d+)")

log = logging.getLogger(__name__)


def survey_trials(grid: Grid, choice: str | None) -> Grid:
    """The table with a row for each trial. Any other than a survey's is returned as it is."""
    heading = _qualtrics_heading(grid)
    is_qualtrics = heading > 0 or {"ResponseId", "Status"} <= set(grid.columns)
    if is_qualtrics:
        grid = _respondents(grid.with_rows(slice(heading, None)))

    def has_choice(names: list[str]) -> bool:
        if choice is None:
            return bool(usual_columns(names, "choice"))
        return plain_name(choice) in map(plain_name, names)

    if has_choice(grid.columns):
        return grid
    readings = [_series(grid.columns, pattern) for pattern in _NUMBERED]
    series = max(readings, key=lambda found: (has_choice(list(found)), len(found)))
    if not (has_choice(list(series)) or (is_qualtrics and series)):
        return grid
    if len(series) == 1:
        raise MovierevError(
            f"It has a row for each respondent, with the answers to {next(iter(series))} but not "
            "the options that were shown. Add each trial's cues, in columns such as 1_price_A and "
            "1_price_B; in Qualtrics, save them as embedded data."
        )
    return _a_row_a_trial(grid, series)


def _qualtrics_heading(grid: Grid) -> int:
    """The rows under the header that hold the questions' texts and, except in Excel, their ids."""
    first_rows = zip(*(cells[:2] for cells in grid.stored.values()), strict=True)
    for count, row in enumerate(first_rows, start=1):
        if any(re.match(r"""\{\s*["']ImportId""", str(cell)) for cell in row):
            return count
    if "ResponseId" in grid.columns:
        return int(plain_name(grid.texts("ResponseId").iloc[0]) == "responseid")
    return 0


def _respondents(grid: Grid) -> Grid:
    tests = np.zeros(len(grid.lines), dtype=bool)
    for column in _NO_RESPONDENT.keys() & set(grid.columns):
        tests |= grid.texts(column).str.fullmatch(_NO_RESPONDENT[column]).to_numpy(dtype=bool)
    if tests.all():
        raise MovierevError("It has no responses, other than previews, tests and spam.")
    if tests.any():
        log.warning("Left out %d rows that Qualtrics marks as preview, test or spam.", tests.sum())
    return grid.with_rows(~tests)


def _series(columns: list[str], pattern: str) -> dict[str, dict[int, str]]:
    """By name and trial, the columns that are there for every trial. Two would be two options."""
    series: dict[str, dict[int, str]] = defaultdict(dict)
    for column in columns:
        if found := re.fullmatch(pattern, column):
            series[found["name"]][int(found["trial"])] = column
    # Q1, Q2 and so on may be the trials, but are more often unrelated questions.
    runs = [frozenset(trials) for trials in series.values() if len(trials) > 2]
    usual = max(runs, key=lambda run: (runs.count(run), len(run)), default=None)
    return {name: trials for name, trials in series.items() if usual and usual <= set(trials)}


def _a_row_a_trial(grid: Grid, series: dict[str, dict[int, str]]) -> Grid:
    """Trial k of line n becomes the line "n (trial k)", so that a message leads to its cell."""
    trials = sorted(set.intersection(*map(set, series.values())))
    spread = {column for columns in series.values() for column in columns.values()}
    once = [column for column in grid.columns if column not in spread and column not in series]
    columns = {name: grid.texts(name).to_numpy().repeat(len(trials)) for name in once}
    columns["trial"] = np.tile(np.array(list(map(str, trials)), object), len(grid.lines))
    for name, by_trial in series.items():
        columns[name] = np.column_stack([grid.texts(by_trial[trial]) for trial in trials]).ravel()
    lines = [f"{line} (trial {trial})" for line in grid.lines for trial in trials]
    codes = {
        name: {k: v for column in by_trial.values() for k, v in grid.codes[column].items()}
        for name, by_trial in series.items()
        if grid.codes.keys() >= set(by_trial.values())
    }
    return Grid(pd.Index(lines), columns, delimiter=grid.delimiter, codes=grid.codes | codes)
