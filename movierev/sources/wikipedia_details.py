"""Wikipedia's film infobox: its running time and US release date, beside its money."""

import re

from movierev.sources.details import detail_records, names_the_us
from movierev.sources.money.wikipedia_infobox import field_records
from movierev.sources.money.wikitext import infobox_values
from movierev.sources.records import Film, Record

_NOT_THE_RELEASE = re.compile(r"premiere|festival|re-?release|video|dvd|streaming", re.IGNORECASE)


def infobox_records(film: Film, wikitext: str) -> list[Record]:
    """What an article's {{Infobox film}} says; an error if it has none."""
    names = ("budget", "gross", "country", "runtime", "released")
    values = infobox_values(wikitext, names)
    budget, gross, country, runtime, released = (values.get(name, "") for name in names)
    money = field_records(film, budget, gross, country)
    return money + infobox_details(film, runtime, released, country)


def infobox_details(film: Film, runtime: str, released: str, country: str) -> list[Record]:
    """From the fields' plain text, which has a version or a date a line."""
    first_version = re.search(r"(?:\d+ hours?,? )?\d+(?:\.\d+)? ?min", " ".join(runtime.split()))
    return detail_records(
        film,
        runtime=first_version[0] if first_version else "",
        release_date=_us_date(released, country),
    )


def _us_date(released: str, country: str) -> str:
    """The date marked as the US one or, for an American film, a date with no place."""
    lines = re.sub(r"\s+\(", " (", released[:2000]).splitlines()
    dates = [line.strip(" *").partition("(") for line in lines if re.search(r"\d{4}", line)]
    marked = [day for day, _, at in dates if names_the_us(at) and not _NOT_THE_RELEASE.search(at)]
    unmarked = [day for day, _, at in dates if not at and names_the_us(country)]
    return next(iter(marked or unmarked), "")
