"""A table of people's choices: who chose, when, between what, and which value means the first."""

import logging
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from movierev.errors import MovierevError
from movierev.names import split_names
from movierev.tabular.columns import is_numeric, measurements, named_like_id
from movierev.tabular.grid import Grid, plain_name

SIMULATED_BY = "simulated_by"

_USUAL_COLUMNS = {
    "participant": ("participant", "participantid", "subject", "subjectid", "person", "id"),
    "choice": ("choice", "chosen", "response"),
    "day": ("day",),
    "trial": ("trial",),
}
_SIDES = (("1", "2"), ("a", "b"), ("first", "second"), ("left", "right"))
_ENDS = (
    r"(?i)(?P<stem>.+?)(?:[ _.-]?(?P<number>\d+)|[ "
    r"_.-](?P<word>[a-z]|first|second|left|right)|(?-i:(?<=[a-z])(?P<letter>[A-Z])))"
)
_OUTCOME = re.compile(r"(?i)cho(ice|se)|selected|picked|correct|target|^rt$")
_STARTS = r"(?i)(?P<word>[a-z]|first|second|left|right)[ _.-](?P<stem>.+)"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Columns:
    """What the user said of a table's columns. None is recognised where it is plain."""

    participant: str | None = None
    choice: str | None = None
    cues: str | Iterable[str] | None = None
    first: str | None = None
    day: str | None = None


@dataclass(frozen=True)
class Trials:
    """One row a trial.

    Attributes:
        frame: `participant`, `day`, `trial`, `choice` (as typed) and `simulated_by`.
        differences: First option minus second, NaN where unknown.
        sides: How the table's columns mark the two options; None where it gives differences.
    """

    frame: pd.DataFrame
    differences: pd.DataFrame
    sides: tuple[str, str] | None
    columns: dict[str, str | None]
    unused: list[str]


def read_trials(grid: Grid, given: Columns) -> Trials:
    named = {
        "participant": _column(grid, "participant", given.participant, required=True),
        "choice": _column(grid, "choice", given.choice, required=True),
        "day": _column(grid, "day", given.day, required=False),
    }
    frame = pd.DataFrame(index=grid.cells.index)
    for role, column in (named | {SIMULATED_BY: SIMULATED_BY}).items():
        if column in grid.columns:
            # "NA" or "None" may be someone's name.
            cells = (
                grid.cells[column].replace("", None)
                if role == "participant"
                else grid.known(str(column))
            )
            frame[role] = cells.map({cell: _label(cell) for cell in cells.dropna().unique()})
    for role in {"participant", "day"} & set(frame):
        for line in frame.index[frame[role].isna()]:
            raise MovierevError(f"Line {line} has no {role} in column {named[role]}.")
    if (trial := _column(grid, "trial", None, required=False)) and is_numeric(grid, trial):
        frame["trial"] = grid.numbers(trial)

    taken = [column for column in named.values() if column]
    pairs = _paired_columns(grid, taken)
    cues = _cues(grid, pairs, given.cues, taken)
    differences = {
        name: measurements(grid, columns[0])
        - (measurements(grid, columns[1]) if columns[1:] else 0)
        for name, columns in cues.items()
    }
    sides = {pairs[name][1] for name, columns in cues.items() if columns[1:]}
    # Rounding keeps 0.3 - 0.1 equal to 0.4 - 0.2.
    table = pd.DataFrame(differences).round(10)
    used = {
        *taken,
        trial,
        SIMULATED_BY,
        *(column for columns in cues.values() for column in columns),
    }
    unused = [column for column in grid.columns if column not in used]
    return Trials(frame, table, sides.pop() if len(sides) == 1 else None, named, unused)


def chose_first(
    choices: "pd.Series[str]", first: str | None, sides: tuple[str, str] | None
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
    endings = {
        value: re.sub(r"^(choice|option|alt(ernative)?)[ _.-]?", "", value) for value in values
    }
    if first is not None:
        wanted = _label(str(first)).casefold()
        if sides and endings.get(wanted) == sides[1]:
            log.warning("By the columns' names, %s is the second option. Check --first.", first)
        if wanted not in values and len(values) == 2:
            raise MovierevError(f"--first must be one of the choices: {shown}.")
        return typed == wanted

    for one, other in filter(None, (sides, ("first", "second"))):
        # A lone 1 may as well be the second of 0 and 1.
        if set(endings.values()) <= {one, other} and values != ["1"]:
            return typed.map(endings) == one
    raise MovierevError(
        f"Which of the choices ({shown}) means the first option? Say so with --first."
    )


def day_numbers(days: "pd.Series[str]", participants: "pd.Series[str]") -> "pd.Series[int]":
    """1 for the study's first day, and so on. With dates, each person has their own first day."""
    numbered = {label: re.fullmatch(r"(|\D+?)(-?\d+(?:\.\d+)?)", label) for label in days.unique()}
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
    for usual in _USUAL_COLUMNS[role]:
        if found := [column for column in grid.columns if plain_name(column) == usual]:
            return found[0]
    if required:
        raise MovierevError(
            f"Name the {role} column with --{role}. There are: {', '.join(grid.columns[:30])}."
        )
    return None


def _paired_columns(grid: Grid, taken: list[str]) -> dict[str, tuple[list[str], tuple[str, str]]]:
    """Attributes given for both options, such as price1 and price2. x0 to x3 are no such pair."""
    pairs = {}
    for pattern in (_ENDS, _STARTS):
        families: dict[str, dict[str, str]] = {}
        spellings: dict[str, str] = {}
        for column in grid.columns:
            if column not in taken and (found := re.fullmatch(pattern, column)):
                parts = found.groupdict()
                stem, side = str(parts.pop("stem")), next(filter(None, parts.values()))
                families.setdefault(spellings.setdefault(plain_name(stem), stem), {})[
                    side.lower()
                ] = column
        for stem, members in families.items():
            for sides in _SIDES:
                if set(members) == set(sides):
                    pairs[stem] = ([members[side] for side in sides], sides)
    return pairs


def _cues(
    grid: Grid,
    pairs: dict[str, tuple[list[str], tuple[str, str]]],
    given: str | Iterable[str] | None,
    taken: list[str],
) -> dict[str, list[str]]:
    """Each cue's two columns, or its one column of differences."""

    def could_be_differences(columns: list[str]) -> bool:
        return all(np.min(grid.numbers(column)) < 0 for column in columns)

    attributes = {
        stem: columns
        for stem, (columns, _) in pairs.items()
        if all(is_numeric(grid, column) for column in columns)
        and not (named_like_id(stem) or _OUTCOME.search(stem))
    }
    if given is None:
        # A lone x1 and x2 with negative values are as likely two columns of differences.
        if len(attributes) > 1 or not all(map(could_be_differences, attributes.values())):
            return attributes
        others = ", ".join(column for column in grid.columns[:40] if column not in taken)
        raise MovierevError(
            "No attributes come in pairs such as price1 and price2, and not every column is a cue: "
            f"one may give the answer away. Name the differences with --cues, from: {others}."
        )
    cues = {}
    for name in split_names(given):
        if stems := [stem for stem in pairs if plain_name(stem) == plain_name(name)]:
            cues[stems[0]] = pairs[stems[0]][0]
            continue
        column = grid.column_named(name)
        if column in taken:
            raise MovierevError(f"{column} cannot be a cue too. Change --cues.")
        for stem, columns in attributes.items():
            if column in columns and not could_be_differences([column]):
                raise MovierevError(
                    f"{' and '.join(columns)} look like the two options' {stem}. Write {stem} in "
                    "--cues; if they are two columns of differences, rename them."
                )
        cues[column] = [column]
    if not cues:
        raise MovierevError("--cues needs at least one cue.")
    return cues
