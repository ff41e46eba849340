"""A film's details and the figures of its release, from the words that a source has for them."""

import re

from movierev.sources.money.amounts import amount_record
from movierev.sources.records import Film, Record
from movierev.sources.text_values import text_record
from movierev.tabular.numbers import whole_number

_BLANKS = ("", "-", "\u2013", "\u2014", "N/A", "n/a", "$0")
_UNITED_STATES = re.compile(r"\b(?:United States|U\.?S\.?A?|North America)\b(?!\w)")


def detail_records(film: Film, **wordings: str) -> list[Record]:
    """A record for each variable whose wording states a value.

    The caller makes sure that a date, certificate, opening weekend or theatre count is the US one.
    """
    stated = {name: text.strip() for name, text in wordings.items() if text.strip() not in _BLANKS}
    return [record for name, text in stated.items() if (record := _record(film, name, text))]


def names_the_us(place: str) -> bool:
    return bool(_UNITED_STATES.search(place))


def _record(film: Film, variable: str, text: str) -> Record | None:
    if variable == "opening_weekend":
        return amount_record(film, variable, text)
    if variable != "theatres":
        return text_record(film, variable, text)
    count = whole_number(re.sub(r"(?i)\s*(?:theaters?|screens?)$", "", text))
    if count is None:
        return Record(film, variable, text=text[:80], problem="theatres is not a number")
    return Record(film, variable, float(count)) if count else None
