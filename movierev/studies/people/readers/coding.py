"""What a table's labels mean: which choice is the first option, and how the days are ordered."""

import re
from contextlib import suppress

import pandas as pd

from movierev.errors import MovierevError
from movierev.studies.people.readers.cue_columns import Sides
from movierev.studies.people.readers.roles import label, side


def chose_first(
    choices: "pd.Series[str]", first: str | None, marks: set[Sides | None]
) -> "pd.Series[bool]":
    """A wrong coding would invert every model that learns no directions, so none is guessed."""
    spellings = {typed: typed.casefold() for typed in choices.unique()}
    values = set(spellings.values())
    shown = ", ".join(sorted({v: typed for typed, v in reversed(spellings.items())}.values())[:6])
    if len(values) > 2:
        raise MovierevError(
            f"The choices have {len(values)} values ({shown}), and a pair has two options. Leave a "
            "missed trial empty, or name another column with --choice."
        )
    firsts = _named_first(values, next(iter(marks)) if len(marks) == 1 else None)
    if first is not None:
        wanted = label(str(first)).casefold()
        if wanted not in values and len(values) == 2:
            raise MovierevError(f"--first must be one of the choices: {shown}.")
        if firsts is not None and firsts != values & {wanted}:
            raise MovierevError(
                f"--first {first} contradicts the columns' names, by which it is not the first "
                "option. Leave it out. If the names mislead, give each pair as --cues FIRST:SECOND."
            )
        firsts = {wanted}
    if firsts is None:
        raise MovierevError(
            f"Which of the choices ({shown}) means the first option? Say so with --first."
        )
    return choices.isin([typed for typed, value in spellings.items() if value in firsts])


def _named_first(values: set[str], sides: Sides | None) -> set[str] | None:
    """Those of the choices that name the first option, or None if they do not name the options."""
    # A lone 1 may as well be the second of 0 and 1, and with 0 it may mean "yes, the first".
    if values <= {"0", "1"}:
        return None
    hands = [("l", "r"), ("left", "right")]
    for one, other in [*(hands if sides in hands else filter(None, [sides])), ("first", "second")]:
        if set(map(side, values)) <= {one, other}:
            return {value for value in values if side(value) == one}
    return None


def day_numbers(days: "pd.Series[str]", participants: "pd.Series[str]") -> "pd.Series[int]":
    """1 for the study's first day, and so on. With dates, each person has their own first day."""
    # Whole numbers only, since 29.01 comes before 01.02.
    numbered = {day: re.fullmatch(r"(|\D+?)(-?\d+)", day) for day in days.unique()}
    if (
        all(numbered.values())
        and len({found[1].casefold() for found in numbered.values() if found}) == 1
    ):
        # In "day-2" the hyphen is no minus.
        numbers = {
            day: float(found[2].lstrip("-" if found[1] else ""))
            for day, found in numbered.items()
            if found
        }
        return days.map(numbers).rank(method="dense").astype(int)
    dates = days.map({day: _date(day) for day in numbered})
    return dates.groupby(participants).rank(method="dense").astype(int)


def _date(day: str) -> int:
    if re.match(r"\d{4}\D", day) or re.search(r"[A-Za-z]{3}.*\d{4}", day):
        with suppress(ValueError):
            return pd.Timestamp(day).toordinal()
    raise MovierevError(f"Cannot put days such as {day!r} in order. Write 1, 2, 3 or 2027-01-31.")
