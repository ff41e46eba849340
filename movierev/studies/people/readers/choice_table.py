"""A table of people's choices: who chose, when, between what, and which value means the first."""

import logging
import re
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from movierev.errors import MovierevError
from movierev.studies.people.readers.cue_columns import Sides, cues_named, find_cues
from movierev.studies.people.settings import ChoiceColumns
from movierev.tabular.columns import is_numeric, measurements
from movierev.tabular.grid import Grid, plain_name

SIMULATED_BY = "simulated_by"

_USUAL_COLUMNS = {
    "participant": "participant participantid subject subjectid subj respondent person id",
    "choice": "choice chosen response",
    "day": "day",
    "trial": "trial",
    "condition": "condition",
}
_PICKED_OR_NOT = ({"0", "1"}, {"false", "true"}, {"no", "yes"})

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Trials:
    """One row a trial.

    Attributes:
        frame: `participant`, `day`, `trial`, `condition`, `choice` (as typed) and `simulated_by`.
        differences: First option minus second, NaN where unknown.
        sides: How the columns mark the two options; empty where the table gives differences.
    """

    frame: pd.DataFrame
    differences: pd.DataFrame
    sides: set[Sides | None]
    columns: dict[str, str | None]
    unused: list[str]


def read_trials(grid: Grid, given: ChoiceColumns) -> Trials:
    named = {
        "participant": _column(grid, "participant", given.participant, required=True),
        "choice": _column(grid, "choice", given.choice, required=True),
        "day": _column(grid, "day", given.day, required=False),
        "condition": _column(grid, "condition", given.condition, required=False),
    }
    frame = pd.DataFrame(index=grid.cells.index)
    for role, column in (named | {SIMULATED_BY: SIMULATED_BY}).items():
        if column in grid.columns:
            # "NA" or "None" may be someone's name, or a condition's.
            cells = (
                grid.texts(str(column)).replace("", None)
                if role in ("participant", "condition")
                else grid.known(str(column))
            )
            frame[role] = cells.map({cell: _label(cell) for cell in cells.dropna().unique()})
    answered = frame["choice"].notna()
    for role in {"participant", "day"} & set(frame):
        for line in frame.index[frame[role].isna() & answered]:
            raise MovierevError(f"Line {line} has no {role} in column {named[role]}.")
    if (trial := _column(grid, "trial", None, required=False)) and is_numeric(grid, trial):
        frame["trial"] = grid.numbers(trial)
        # A trial that is there twice would be fitted and then predicted.
        for line in frame.index[grid.cells.duplicated() & answered]:
            raise MovierevError(
                f"Line {line} repeats an earlier one in every cell. Give each trial once, and a "
                "repeated pair a trial number of its own."
            )
    _require_one_row_a_trial(frame[answered])

    taken = [column for role, column in named.items() if column and role != "condition"]
    chosen = {_side(value) for value in frame.loc[answered, "choice"].unique()}
    cues = find_cues(grid, given.cues, taken, chosen)
    differences = {
        name: measurements(grid, columns[0])
        - (measurements(grid, columns[1]) if columns[1:] else 0)
        for name, (columns, _) in cues.items()
    }
    for name in cues_named(given.lower_is_better or (), cues):
        differences[name] = 0 - differences[name]
    sides = {cue.sides for cue in cues.values() if cue.columns[1:]}
    # Rounding keeps 0.3 - 0.1 equal to 0.4 - 0.2.
    table = pd.DataFrame(differences).round(10)
    used = {*named.values(), trial, SIMULATED_BY}.union(*(cue.columns for cue in cues.values()))
    unused = [column for column in grid.columns if column not in used]
    return Trials(frame, table, sides, named, unused)


def _require_one_row_a_trial(frame: pd.DataFrame) -> None:
    """With a row for each option, every two rows hold one that was picked and one that was not."""
    choices = frame["choice"].map(str.casefold)
    if len(frame) < 40 or set(choices) not in _PICKED_OR_NOT:
        return
    numbered = frame.groupby(list(frame.filter(["participant", "day", "trial"]))).ngroup()
    for trials in (np.arange(len(frame)) // 2, numbered):
        if (choices.groupby(trials).agg(["size", "nunique"]) == 2).all(axis=None):
            raise MovierevError(
                "It has a row for each option. Give one row a trial, with columns such as price1 "
                "and price2; pandas' pivot and tidyr's pivot_wider do that."
            )


def _side(choice: str) -> str:
    """'Option A' names the side a."""
    return re.sub(r"^(choice|option|alt(ernative)?)[ _.-]?", "", choice.casefold())


def chose_first(
    choices: "pd.Series[str]", first: str | None, marks: set[Sides | None]
) -> "pd.Series[bool]":
    """A wrong coding would invert every model that learns no directions, so none is guessed."""
    typed = choices.str.casefold()
    values = sorted(typed.unique())
    shown = ", ".join(choices[~typed.duplicated()].sort_values()[:6])
    if len(values) > 2:
        raise MovierevError(
            f"The choices have {len(values)} values ({shown}), and a pair has two options. Leave a "
            "missed trial empty, or name another column with --choice."
        )
    endings = {value: _side(value) for value in values}
    sides = next(iter(marks)) if len(marks) == 1 else None
    if first is not None:
        wanted = _label(str(first)).casefold()
        if sides and endings.get(wanted) == sides[1]:
            log.warning("By the columns' names, %s is the second option. Check --first.", first)
        if wanted not in values and len(values) == 2:
            raise MovierevError(f"--first must be one of the choices: {shown}.")
        return typed == wanted

    for one, other in filter(None, (sides, ("first", "second"))):
        # A lone 1 may as well be the second of 0 and 1, and with 0 it may mean "yes, the first".
        if set(endings.values()) <= {one, other} and not set(values) <= {"0", "1"}:
            return typed.map(endings) == one
    raise MovierevError(
        f"Which of the choices ({shown}) means the first option? Say so with --first."
    )


def day_numbers(days: "pd.Series[str]", participants: "pd.Series[str]") -> "pd.Series[int]":
    """1 for the study's first day, and so on. With dates, each person has their own first day."""
    # Whole numbers only, since 29.01 comes before 01.02.
    numbered = {label: re.fullmatch(r"(|\D+?)(-?\d+)", label) for label in days.unique()}
    if (
        all(numbered.values())
        and len({found[1].casefold() for found in numbered.values() if found}) == 1
    ):
        # In "day-2" the hyphen is no minus.
        numbers = {
            label: float(found[2].lstrip("-" if found[1] else ""))
            for label, found in numbered.items()
            if found
        }
        return days.map(numbers).rank(method="dense").astype(int)
    dates = days.map({label: _date(label) for label in numbered})
    return dates.groupby(participants).rank(method="dense").astype(int)


def _date(label: str) -> int:
    if re.match(r"\d{4}\D", label) or re.search(r"[A-Za-z]{3}.*\d{4}", label):
        with suppress(ValueError):
            return pd.Timestamp(label).toordinal()
    raise MovierevError(f"Cannot put days such as {label!r} in order. Write 1, 2, 3 or 2027-01-31.")


def _label(cell: str) -> str:
    """A spreadsheet may save 1 as 1.0."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", cell.strip())


def _column(grid: Grid, role: str, given: str | None, *, required: bool) -> str | None:
    if given is not None:
        return grid.column_named(given)
    for usual in _USUAL_COLUMNS[role].split():
        if found := [column for column in grid.columns if plain_name(column) == usual]:
            return found[0]
    if required:
        raise MovierevError(
            f"Name the {role} column with --{role}. There are: {', '.join(grid.columns[:30])}."
        )
    return None
