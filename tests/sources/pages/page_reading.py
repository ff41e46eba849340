"""What the tests of the page parsers share."""

from pathlib import Path

from movierev.sources.pages.recognition import parse_page
from movierev.sources.records import TITLE

PAGES = Path(__file__).parent / "layouts"
DETAILS = {"runtime", "release_date", "genres", "certificate", "opening_weekend", "theatres"}


def edited(name, *replacements):
    """A synthetic page, with each (old, new) pair replaced."""
    text = (PAGES / f"{name}.html").read_text(encoding="utf-8")
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    return text.encode()


def records_of(name, *replacements):
    return parse_page(edited(name, *replacements)).records


def usable(records):
    return _accepted(record for record in records if record.variable not in DETAILS)


def details(records):
    return _accepted(record for record in records if record.variable in DETAILS)


def _accepted(records):
    """Each accepted variable's value or text, with the currency where it is not dollars."""
    found = {}
    for record in records:
        if record.variable != TITLE and not record.problem:
            assert record.variable not in found
            value = record.text if record.value is None else record.value
            is_foreign = record.currency not in (None, "USD")
            found[record.variable] = (value, record.currency) if is_foreign else value
    return found


def problems(records):
    return [record.problem for record in records if record.problem]


def by_film(records):
    films = {}
    for record in records:
        films.setdefault(record.film, []).append(record)
    return films


def money(expected):
    """An amount of a sample's expected.json, in the form that `usable` gives."""
    amount, currency = expected["amount"], expected["currency"]
    return amount if currency == "USD" else (amount, currency)


def known(values):
    return {name: value for name, value in values.items() if value is not None}
