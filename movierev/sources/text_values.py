"""Dates, durations and categories, as sources word them."""

import ast
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cache, lru_cache

import pandas as pd
from dateutil import parser

from movierev.schema import Variable, variables
from movierev.sources.records import Film, Record
from movierev.years import EARLIEST, LATEST

_LONGEST = 1000
_NOTE = re.compile(r"\([^()]*\)|\[\w{1,2}\]")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+(?:\d\d|\d{4})\b")
_SPREADSHEET_EPOCH = date(1899, 12, 30)


class _UnreadableError(ValueError):
    """Its text completes a sentence that starts with the variable's name."""


def is_worded(variable: Variable) -> bool:
    """Whether `text_record` reads it."""
    return not variable.is_number or variable.unit == "minutes"


def text_record(
    film: Film, variable: str | Variable, text: str, *, day_first: bool | None = None
) -> Record | None:
    """The record of a date, a duration or a category, or None where the text states none.

    Unreadable text gives a record with a `problem`. `day_first` says how to read 01/02/2010; see
    `day_comes_first`.
    """
    variable = variables()[variable] if isinstance(variable, str) else variable
    text = " ".join(unicodedata.normalize("NFC", text).split())
    try:
        if len(text) > _LONGEST:
            raise _UnreadableError(f"is longer than {_LONGEST:,} characters")
        if variable.is_number:
            minutes = _minutes(text)
            return Record(film, variable.name, minutes, text=text) if minutes else None
        is_date = variable.kind == "date"
        label = _iso_date(text, day_first, film.year) if is_date else _category(variable, text)
    except _UnreadableError as error:
        return Record(film, variable.name, text=text[:_LONGEST], problem=f"{variable.name} {error}")
    return Record(film, variable.name, text=label) if label else None


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """What a column's dates such as 18/12/2009 show; None if they show neither order, or both."""
    pairs = [
        (int(m[1]), int(m[2]))
        for text in set(texts)
        if (m := _DAY_AND_MONTH.search(text))
        if not text[: m.start()][-1:].isdigit()
    ]
    shown = {first > 12 for first, second in pairs if min(first, second) <= 12 < max(first, second)}
    return shown.pop() if len(shown) == 1 else None


def level_named(variable: Variable, text: str) -> str | None:
    """The level that a built-in category has under this spelling."""
    return _levels(variable).get(_letters(text))


def _minutes(text: str) -> float:
    bare = _NOTE.sub("", text).strip().lower().rstrip(".'\u2032")
    if re.fullmatch(r"\d+(\.\d+)?|", bare):
        return round(float(bare or 0))
    # pandas reads the rest, once the units are ones that it knows.
    bare = re.sub(r"(?<![a-z])(min|hr)s?\b\.?", r"\1", bare)
    bare = re.sub(r"^(\d+ ?h ?\d\d?)$", r"\1min", re.sub(r"^(\d:\d\d)$", r"\1:00", bare))
    if not re.search(r"\d[-,\u2013 ]+\d", bare):
        with suppress(ValueError, OverflowError):
            return round(
                pd.Timedelta(bare.upper() if bare[0] == "p" else bare).total_seconds() / 60
            )
    raise _UnreadableError("is not a duration")


def _iso_date(text: str, day_first: bool | None, film_year: int | None) -> str | None:
    bare = _NOTE.sub("", text).strip()
    if re.fullmatch(r"(\d{4}(\.0)?)?", bare):
        return None
    if days := re.fullmatch(r"([1-6]\d{4})(\.\d+)?", bare):
        return (_SPREADSHEET_EPOCH + timedelta(days=int(days[1]))).isoformat()
    numeric = _DAY_AND_MONTH.match(re.sub(r"^[^\W\d]+day,? ", "", bare))
    if numeric and day_first is None and numeric[1].lstrip("0") != numeric[2].lstrip("0"):
        day_first = day_comes_first([bare])
        if day_first is None:
            raise _UnreadableError("could have the day or the month first")
    day = _whole_date(bare, bool(numeric and day_first))
    if day is None:
        return None
    if str(day.year) not in bare:
        years = [y for y in range(-5, 11) if film_year and (film_year + y - day.year) % 100 == 0]
        if not film_year or not years:
            raise _UnreadableError("does not say its century")
        day = day.replace(year=film_year + years[0])
    if not EARLIEST <= day.year <= LATEST:
        raise _UnreadableError(f"is outside {EARLIEST} to {LATEST}")
    return day.isoformat()


@lru_cache(maxsize=50_000)
def _whole_date(text: str, day_first: bool) -> date | None:
    """None without a year, month or day, which dateutil would fill in from its default."""

    def filled_from(default: date) -> date:
        start = datetime(default.year, default.month, default.day)
        return parser.parse(text, default=start, dayfirst=day_first, ignoretz=True).date()

    try:
        day = filled_from(date(4, 1, 1))
        may_be_filled = day.year == 4 or 1 in (day.month, day.day)
        return None if may_be_filled and day != filled_from(date(8, 3, 3)) else day
    except (ValueError, ArithmeticError):
        raise _UnreadableError("is not a date") from None


@lru_cache(maxsize=50_000)
def _category(variable: Variable, text: str) -> str | None:
    if variable.own or not text:
        return text
    if variable.closed:
        bare = re.sub(r"(?i)^(rated |usa?: ?)| for .*", "", _NOTE.sub("", text))
        if level := level_named(variable, bare):
            return level
        raise _UnreadableError(f"is none of {', '.join(list(variable.spellings)[:6])} and the like")
    names = [name for name in _listed(text) if _letters(name)]
    if not all(re.search(r"[^\W\d_]", name) for name in names):
        raise _UnreadableError("is a code, not a name")
    levels = [level_named(variable, name) or _capitalised(name) for name in names]
    return ", ".join(sorted({part for level in levels for part in level.split(", ")}))


def _listed(text: str) -> list[str]:
    """The names in 'A|B', 'A, B', or a list as Python or JSON writes it."""
    if text.startswith("["):
        with suppress(ValueError, SyntaxError, TypeError, KeyError, RecursionError):
            items = ast.literal_eval(text)
            text = "|".join(str(item["name"] if isinstance(item, dict) else item) for item in items)
    parts = re.split(r"[|,;/&\u00b7]| and ", _NOTE.sub("", text))
    return [part.strip(" []'\"") for part in parts]


def _capitalised(name: str) -> str:
    return re.sub(r"\bTv\b", "TV", name.title().replace("'S", "'s"))


@cache
def _levels(variable: Variable) -> dict[str, str]:
    spellings = variable.spellings.items()
    return {_letters(text): level for level, others in spellings for text in (level, *others)}


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())
