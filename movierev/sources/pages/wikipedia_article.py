"""A film's article on the English Wikipedia, as a browser saves it."""

import re
from typing import TYPE_CHECKING

from movierev.errors import MovierevError
from movierev.sources.money.currencies import linked_currency
from movierev.sources.money.wikipedia_infobox import field_records
from movierev.sources.pages.imdb_fields import imdb_id, is_foreign
from movierev.sources.pages.markup import LayoutRecords, Markup, attribute, children, words
from movierev.sources.records import Film, Record
from movierev.sources.wikipedia_details import infobox_details

if TYPE_CHECKING:
    from bs4 import Tag

_DISAMBIGUATION = re.compile(r" \((?:([0-9]{4}) )?[^()]*film\)$")
_TELEVISION_ROWS = {"No. of episodes", "Episode no.", "Network", "Original network"}
_RELEASE_ROWS = ("Release date", "Release dates", "Release date(s)")


def read(page: Markup) -> LayoutRecords | None:
    """None if the page is not a Wikipedia article."""
    heading = words(page.soup.select_one("#firstHeading"))
    if not heading:
        return None
    if is_foreign(page.attribute("html", "lang")):
        raise MovierevError("Only the English Wikipedia's articles can be read.")
    boxes = (_rows(table) for table in page.soup.select("table.infobox"))
    rows = next(filter(_is_about_a_film, boxes), None)
    if rows is None:
        raise MovierevError(f"The Wikipedia article {heading[:80]!r} has no film infobox.")

    links = page.soup.select("a[href*='imdb.com/title/']")
    ids = {imdb_id(attribute(link, "href")) for link in links} - {None}
    suffix = _DISAMBIGUATION.search(heading[-200:])
    released = " ".join(rows.get(label, "") for label in _RELEASE_ROWS)
    years = re.findall(r"\b(?:18|19|20)[0-9]{2}\b", released)
    year = suffix[1] if suffix and suffix[1] else min(years, default=None)
    film = Film(
        ids.pop() if len(ids) == 1 else None,
        heading.removesuffix(suffix[0]) if suffix else heading,
        int(year) if year else None,
    )
    country = rows.get("Country") or rows.get("Countries", "")
    money = field_records(film, rows.get("Budget", ""), rows.get("Box office", ""), country)
    details = infobox_details(film, rows.get("Running time", ""), released, country)
    return LayoutRecords("wikipedia_article", [Record(film), *money, *details])


def _is_about_a_film(rows: dict[str, str]) -> bool:
    is_released = any(label in rows for label in (*_RELEASE_ROWS, "Running time"))
    return "Directed by" in rows and is_released and not _TELEVISION_ROWS & rows.keys()


def _rows(table: "Tag") -> dict[str, str]:
    pairs = (children(row) for row in table.select("tr"))
    return {words(pair[0]): _lines(pair[1]) for pair in pairs if len(pair) == 2}


def _lines(cell: "Tag") -> str:
    for note in cell.select("sup, style, [style*='display:none'], [style*='display: none']"):
        note.extract()
    for link in cell.select("a[title]"):
        link.string = linked_currency(attribute(link, "title"), link.get_text())
    # The source's own line breaks mean nothing, so the real ones get a mark of their own.
    for boundary in cell.select("br, li, p, div"):
        boundary.insert_before("\N{PILCROW SIGN}")
        boundary.insert_after("\N{PILCROW SIGN}")
    return words(cell).replace("\N{PILCROW SIGN}", "\n").strip()
