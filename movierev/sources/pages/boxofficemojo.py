"""Box Office Mojo's year charts, and its pages for a title, a release group and a release."""

import re
from typing import TYPE_CHECKING

from movierev.errors import MovierevError
from movierev.sources.details import detail_records
from movierev.sources.money.amounts import amount_record
from movierev.sources.money.grosses import DOMESTIC, WORLDWIDE, gross_record, set_aside
from movierev.sources.pages.imdb_fields import imdb_id
from movierev.sources.pages.markup import (
    LayoutRecords,
    Markup,
    attribute,
    children,
    own_words,
    words,
)
from movierev.sources.records import Film, Record
from movierev.tabular.numbers import whole_number

if TYPE_CHECKING:
    from bs4 import Tag

_BLANKS = ("", "-", "\u2013", "\u2014", "N/A", "n/a", "$0")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_WIDE_RELEASE_THEATERS = 3000


def read(page: Markup) -> LayoutRecords | None:
    """None if the page is not Box Office Mojo's."""
    if page.soup.select_one(".mojo-performance-summary-table"):
        return _summary(page)
    if not page.soup.select_one("[class*=mojo-field-type]"):
        return None
    heading = words(page.soup.select_one("h1"))
    if found := re.fullmatch(r"Domestic Box Office For ([0-9]{4})", heading, re.IGNORECASE):
        return LayoutRecords("mojo_year_domestic", _chart(page, int(found[1]), worldwide=False))
    if found := re.fullmatch(r"([0-9]{4}) Worldwide Box Office", heading, re.IGNORECASE):
        return LayoutRecords("mojo_year_world", _chart(page, int(found[1]), worldwide=True))
    raise MovierevError(
        f"Box Office Mojo's chart {heading[:80]!r} is not one that movierev reads. Save a year's "
        "domestic or worldwide chart, or a film's own page."
    )


def _summary(page: Markup) -> LayoutRecords:
    soup = page.soup
    heading = soup.select_one("h1")
    ids = {imdb_id(attribute(a, "href")) for a in soup.select("a[href*='pro.imdb.com/title/']")}
    film_id = imdb_id(page.address) or (ids.pop() if len(ids) == 1 else None)
    scope = words(soup.select_one(".mojo-performance-summary-table h2"))
    is_title = "/title/" in page.address or scope == "All Releases"
    layout = "mojo_title" if is_title else "mojo_release"
    year = re.search(r"\(([0-9]{4})\)$", words(heading.select_one("span")) if heading else "")
    film = Film(film_id, own_words(heading) or None, int(year[1]) if year else None)
    if not film.imdb_id and not (film.title and film.year):
        return LayoutRecords(layout, [])

    grosses = []
    for entry in soup.select(".mojo-performance-summary-table > div"):
        territory = words(entry.select_one("span")).partition("(")[0].strip()
        figure = words(entry.select_one(".money"))
        # The international gross is only the difference between the other two.
        if figure not in _BLANKS and territory != "International":
            grosses.append(gross_record(film, figure, territory, None))
    cells = (children(entry) for entry in soup.select(".mojo-summary-values > div"))
    facts = {words(pair[0]): pair[1] for pair in cells if len(pair) > 1}
    of_release = grosses + _us_release(page, film, facts, is_title)
    if not is_title and (release := _release_group(page)) != "Original Release":
        of_release = [set_aside(r, f"covers one release only ({release})") for r in of_release]

    records = [Record(film), *of_release]
    if (budget := words(facts.get("Budget"))) not in _BLANKS:
        records.append(amount_record(film, "budget", budget))
    records += detail_records(
        film,
        runtime=words(facts.get("Running Time")),
        certificate=words(facts.get("MPAA")),
        genres=_genres(words(facts.get("Genres"))),
    )
    return LayoutRecords(layout, records)


def _us_release(page: Markup, film: Film, facts: "dict[str, Tag]", is_title: bool) -> list[Record]:
    """The date, opening and theatres, where the page has those of the domestic market."""
    if "Domestic" in map(words, page.soup.select("option[selected]")):
        opening = re.match(r"\$[\d,]*\d", _spaced(facts.get("Opening")))
        return detail_records(
            film,
            release_date=words(facts.get("Release Date")).partition(" - ")[0],
            opening_weekend=opening[0] if opening else "",
            theatres=words(facts.get("Widest Release")),
        )
    # A title with several releases has a table of those instead of one of markets.
    rows = [list(map(words, children(row))) for row in page.soup.select("tr")]
    markets = (row[1:3] for row in rows if len(row) == 4 and row[0] == "Domestic")
    day, figure = next((row for row in markets if re.search(r"\d{4}", row[0])), ("", ""))
    earliest = words(facts.get("Earliest Release Date"))
    return detail_records(
        film,
        release_date=day or (earliest if "Domestic" in earliest else ""),
        opening_weekend=words(facts.get("Domestic Opening")) if is_title else figure,
    )


def _spaced(tag: "Tag | None") -> str:
    """The opening and its theatres stand side by side with no space between them."""
    return tag.get_text(" ", strip=True) if tag else ""


def _genres(text: str) -> str:
    return "|".join(text.split())


def _release_group(page: Markup) -> str:
    # "All Releases" is marked as selected too.
    chosen = page.soup.select("option[selected][value*='/releasegroup/']")
    return words(chosen[0])[:80] if chosen else "not named"


def _chart(page: Markup, year: int, worldwide: bool) -> list[Record]:
    # A browser's copy repeats the heading row in a table of its own.
    heading_row = page.soup.select_one("tr:has(> th[class*=mojo-field-type])")
    headings = [words(cell) for cell in children(heading_row)] if heading_row else []
    if worldwide:
        columns = {"Worldwide": WORLDWIDE, "Domestic": DOMESTIC}
    elif "Total Gross" not in headings and "Opening" in headings:
        # The view "In-year releases" gives each film's whole run.
        columns = {"Gross": DOMESTIC}
    else:
        columns = {"Total Gross": DOMESTIC}
    if missing := [name for name in columns if name not in headings]:
        raise MovierevError(
            f"The Box Office Mojo chart has no column {missing[0]!r}; the site may have changed."
        )
    rows = page.soup.select("tr:has(> td[class*=mojo-field-type-release])")
    return [record for row in rows for record in _chart_row(row, headings, columns, year)]


def _chart_row(row: "Tag", headings: list[str], columns: dict[str, str], year: int) -> list[Record]:
    name = row.select_one("td[class*=mojo-field-type-release]")
    title = words(name.select_one("a") or name) if name else ""
    note = words(name).removeprefix(title).strip()
    if not title or len(children(row)) != len(headings):
        return [Record(Film(None, title or None), problem="the chart's row is incomplete")]
    cells = dict(zip(headings, map(words, children(row)), strict=True))
    is_rerelease = bool(note or re.search("re-?release", title, re.IGNORECASE))
    film = Film(None, title, None if is_rerelease else _release_year(cells, year))
    records = [Record(film)]
    for heading, variable in {**columns, "Budget": "budget"}.items():
        if cells.get(heading, "") not in _BLANKS:
            records.append(amount_record(film, variable, cells[heading]))
    if is_rerelease:
        return [set_aside(record, f"a re-release ({(note or title)[:80]})") for record in records]
    records += detail_records(
        film,
        runtime=cells.get("Running Time", ""),
        genres=_genres(cells.get("Genre", "")),
        opening_weekend=cells.get("Opening", ""),
        # The view "In-year releases" has the widest release first, and then the opening's.
        theatres=words(children(row)[headings.index("Theaters")]) if "Theaters" in cells else "",
        release_date=_certain_date(cells, year),
    )
    return records


def _certain_date(cells: dict[str, str], year: int) -> str:
    """A chart's date, unless its year would be a guess, as for a run that spans two years."""
    day = cells.get("Release Date") or cells.get("Open", "")
    if not re.fullmatch(r"\w{3} [0-9]{1,2}", day):
        return day
    is_in_year_view = "Total Gross" not in cells
    in_year, total = _number(cells.get("Gross", "")), _number(cells.get("Total Gross", ""))
    is_mostly_in_year = in_year == total or (day[:3] != "Dec" and in_year > 0.9 * total)
    return f"{day}, {year}" if is_in_year_view or is_mostly_in_year else ""


def _release_year(cells: dict[str, str], year: int) -> int | None:
    """The calendar chart's dates have no year, so go by the share of the run that fell in it.

    A December release can fit both years. It then keeps the chart's, which is near enough to match.
    """
    date = re.fullmatch(r"(\w{3}) ([0-9]{1,2})(?:, ([0-9]{4}))?", cells.get("Release Date", ""))
    if date and date[3]:
        return int(date[3])
    in_year, total = _number(cells.get("Gross", "")), _number(cells.get("Total Gross", ""))
    if not (date and date[1] in _MONTHS and 0 < in_year < total):
        return year
    month, day, share = _MONTHS.index(date[1]) + 1, int(date[2]), in_year / total
    if month == 12:
        # Two weeks earn a wide release half its gross, and earn no film nine tenths.
        is_wide = _number(cells.get("Theaters", "")) >= _WIDE_RELEASE_THEATERS
        carried_over = share > 0.9 if day > 17 else is_wide and share < 0.5
        return year - 1 if carried_over else year
    if share >= 0.5:
        return year
    # Few runs last from the summer into the next year, so this may be a revival of any age.
    return year - 1 if month >= 9 else None


def _number(text: str) -> int:
    return whole_number(text.removeprefix("$")) or 0
