"""Which column says who chose, what and when, and the labels in such a column."""

import re
from collections.abc import Iterable

import pandas as pd

from movierev.errors import MovierevError
from movierev.tabular.grid import Grid, is_unknown, plain_name

# In order of preference, as `plain_name` writes them.
_USUAL_NAMES = {
    "participant": "participant participantid subject subjectid subj respondent person id vp "
    "respondentid respid personid subjid subjectnr pid individual prolificpid workerid responseid "
    "participantnumber participantnr participantcode subjectnumber subjectno subno sub ppt pp",
    "choice": "choice chosen response outcome selected picked decision resp",
    "day": "day",
    "trial": "trial",
    "condition": "condition",
    "session": "session",
    "block": "block",
    "choice set": "trial trialid trialnumber trialnum trialnr obsid obsnum obs observation chid "
    "choiceid choiceset choicetask set situation task qid question pair",
    "option": "option alt alternative optionid altid altnum profile concept side position",
}


def usual_columns(columns: Iterable[str], role: str) -> list[str]:
    names = _USUAL_NAMES[role].split()
    found = [column for column in columns if plain_name(column) in names]
    return sorted(found, key=lambda column: names.index(plain_name(column)))


def find_column(grid: Grid, role: str, given: str | None = None) -> str | None:
    if given is not None:
        return grid.column_named(given)
    return next(iter(usual_columns(grid.columns, role)), None)


def is_outcome(column: str) -> bool:
    """logitr calls the chosen row the outcome. Elsewhere that is more often a payoff."""
    return plain_name(column) == "outcome"


def name_it(role: str, columns: list[str]) -> MovierevError:
    return MovierevError(
        f"Name the {role} column with --{role}. There are: {', '.join(columns[:30])}."
    )


def labels(grid: Grid, column: str, *, any_word: bool = False) -> "pd.Series[str]":
    """Each line's label, or NaN. With `any_word`, "NA" and "None" are names like any other."""
    cells = grid.texts(column).to_numpy()
    found = {it: label(it) for it in set(cells) if (it if any_word else not is_unknown(it))}
    return pd.Series(list(map(found.get, cells)), grid.lines, "str", column)


def label(cell: str) -> str:
    """A spreadsheet may save 1 as 1.0."""
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", cell.strip())


def side(choice: str) -> str:
    """'Option A' names the side a, and the key ArrowLeft the side left."""
    return re.sub(r"^(choice|option|alt(ernative)?|arrow)[ _.-]?", "", choice.casefold())
