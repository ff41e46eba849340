"""Recognises a saved or archived page by its content, and reads it."""

import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from importlib import import_module
from typing import NamedTuple

from movierev.errors import MovierevError
from movierev.sources.catalog import SOURCES
from movierev.sources.pages.challenges import is_challenge
from movierev.sources.pages.markup import LayoutRecords, Markup, dig_text, words
from movierev.sources.records import Record
from movierev.tabular.decoding import decode

PARSER_VERSION = 4

BLOCKED_ADVICE = (
    "These routes work: `movierev ingest --source imdb` (IMDb's official datasets), "
    "`--source wikipedia`, `--source tmdb`, `--source wayback`, or save the page in your browser "
    "and run `movierev ingest PAGE.html`."
)

_ERROR = re.compile(
    r"^(?:error )?[45]\d\d\b|\berror\b|not found|forbidden|access denied|unavailable"
    r"|too many requests|bad gateway|^wayback machine$",
    re.IGNORECASE,
)
_SERVED_AT = (
    (re.compile(r"FILE ARCHIVED ON (\d\d?:\d\d:\d\d \w{3} \d\d?, \d{4})"), "%H:%M:%S %b %d, %Y"),
    # IMDb's stamp until 2016 names no time zone, so it may be some hours off.
    (re.compile(r"<!-- h=[^<>]{0,99} t='\w{3} ([\w :]{15,22})'"), "%b %d %H:%M:%S %Y"),
)


class ParsedPage(NamedTuple):
    """What a page says. `observed_at` is in UTC, where the page states when it was served."""

    source: str
    layout: str
    observed_at: datetime | None
    records: list[Record]


def parse_page(content: bytes) -> ParsedPage:
    """Read a page of IMDb, Box Office Mojo or Wikipedia. One that gives no film is an error."""
    if not content.strip():
        raise MovierevError(
            f"The page is empty, which is how IMDb answers a program. {BLOCKED_ADVICE}"
        )
    if is_challenge(content):
        raise MovierevError(f"The page is a bot challenge, not film data. {BLOCKED_ADVICE}")
    page = Markup(decode(content).text)
    for source, read in _readers():
        if reading := read(page):
            if not any(record.film.imdb_id or record.film.title for record in reading.records):
                raise MovierevError(
                    f"The page has the layout {reading.layout} but gives no film. It lists none, "
                    "was cut short, or the site has been redesigned."
                )
            return ParsedPage(source, reading.layout, _served_at(page), reading.records)
    raise MovierevError(_why_unreadable(page))


def _readers() -> Iterator[tuple[str, Callable[[Markup], LayoutRecords | None]]]:
    """Each source's name with a function that reads its pages, in the order to try them.

    A parser module has `read`. It may also have `read_embedded`, which is tried first because it
    needs no tree. IMDb's parsers know a page by the weakest signs, so the catalog is gone through
    from its end.
    """
    parsers = [
        (source.name, import_module(f"{__package__}.{name}"))
        for source in reversed(SOURCES.values())
        for name in source.page_parsers
    ]
    for source, parser in parsers:
        if hasattr(parser, "read_embedded"):
            yield source, parser.read_embedded
    for source, parser in parsers:
        yield source, parser.read


def _served_at(page: Markup) -> datetime | None:
    stamp = dig_text(page.next_data, "props", "pageProps", "requestContext", "timestamp")
    try:
        if stamp:
            moment = datetime.fromisoformat(stamp)
            return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
        for pattern, form in _SERVED_AT:
            if found := pattern.search(page.text):
                return datetime.strptime(found[1], form)
    except (ValueError, OverflowError):
        return None
    return None


def _why_unreadable(page: Markup) -> str:
    title = (page.title or words(page.soup.select_one("h1")))[:80]
    if _ERROR.search(title) and not re.search(r"\(.*\d{4}", title):
        return f"The page is an error page ({title!r}), not film data. {BLOCKED_ADVICE}"
    named = f"The page {title!r}" if title else "The file"
    if re.search("imdb|box ?office ?mojo", f"{title} {page.address}", re.IGNORECASE):
        return (
            f"{named} has no layout that movierev knows. Save a title's main page, an advanced "
            "search or a year's chart; if it is one, it was cut short or the site has been "
            "redesigned."
        )
    return (
        f"{named} is not an IMDb title or search page, a Box Office Mojo chart or title page, "
        "or a Wikipedia article."
    )
