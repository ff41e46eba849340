"""Recognises a saved or archived page by its content, and reads it."""

import re
from datetime import UTC, datetime
from typing import NamedTuple

from charset_normalizer import from_bytes

from movierev.errors import MovierevError
from movierev.sources.pages import boxofficemojo, imdb_search, imdb_title, wikipedia_article
from movierev.sources.pages.markup import Markup, dig_text, words
from movierev.sources.records import Record

PARSER_VERSION = 1

BLOCKED_ADVICE = (
    "These routes work: `movierev ingest --source imdb` (IMDb's official datasets), "
    "`--source wikipedia`, `--source tmdb`, `--source wayback`, or save the page in your browser "
    "and run `movierev ingest PAGE.html`."
)

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
_ANY_MESS = 100.0
"""Minified scripts look like noise to the detector, which would otherwise refuse the page."""

# In the order tried. The first two need no tree, which is what makes current pages quick.
_READERS = (
    ("imdb_page", imdb_title.read_embedded),
    ("imdb_page", imdb_search.read_embedded),
    ("wikipedia", wikipedia_article.read),
    ("boxofficemojo", boxofficemojo.read),
    ("imdb_page", imdb_title.read),
    ("imdb_page", imdb_search.read),
)

_CHALLENGE = re.compile(
    rb"gokuProps|awsWafCookieDomainList|awswaf\.com|/errors/validateCaptcha|cf_chl_opt"
    rb"|cf-browser-verification|<title[^<>]{0,99}>\s{0,99}"
    rb"(?:Robot Check|Human Verification|Just a moment\.\.\.)\s{0,99}</title"
)
# Real pages load the firewall's script too, but they also have content.
_CONTENT = re.compile(
    rb"__NEXT_DATA__|ipc-page-|mojo-|lister-item|firstHeading|/title/tt\d{7,8}/\W{0,2}/?>|og:title"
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
    # A page that was saved again often keeps a declaration of its former encoding.
    decoded = from_bytes(
        content, threshold=_ANY_MESS, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if decoded is None:
        raise MovierevError("The file is not text in UTF-8, UTF-16 or Windows-1252.")
    page = Markup(str(decoded))
    for source, read in _READERS:
        if reading := read(page):
            if not any(record.film.imdb_id or record.film.title for record in reading.records):
                raise MovierevError(
                    f"The page has the layout {reading.layout} but gives no film. It lists none, "
                    "was cut short, or the site has been redesigned."
                )
            return ParsedPage(source, reading.layout, _served_at(page), reading.records)
    raise MovierevError(_why_unreadable(page))


def is_challenge(content: bytes) -> bool:
    """Whether this is a firewall's challenge or captcha in place of the page asked for."""
    return not _CONTENT.search(content) and bool(_CHALLENGE.search(content))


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
