"""The results of IMDb's advanced title search, in its layouts since 2010."""

import re
from typing import TYPE_CHECKING, Any

from movierev.sources.money.amounts import amount_record
from movierev.sources.money.grosses import DOMESTIC
from movierev.sources.pages import imdb_details as details
from movierev.sources.pages import imdb_fields as fields
from movierev.sources.pages.markup import (
    LayoutRecords,
    Markup,
    attribute,
    dig,
    dig_list,
    dig_text,
    words,
)
from movierev.sources.records import Film, Record
from movierev.tabular.numbers import NUMERAL, whole_number

if TYPE_CHECKING:
    from bs4 import Tag

_TITLE_LINK = "a[href*='/title/tt']"
_RATING_TIP = re.compile(rf"({NUMERAL})(?:/10 \(| based? on )({NUMERAL}) ")
_VISIBLE_RESULT = re.compile(r"/title/(tt\d{7,8})/\?ref_=sr_t_")
_RANK = re.compile(rf"^{NUMERAL}\. ")


def read_embedded(page: Markup) -> LayoutRecords | None:
    """The layout since November 2023, whose data is exact where the visible votes are rounded."""
    results = dig(page.next_data, "props", "pageProps", "searchResults", "titleResults")
    translated = fields.is_localised(page.next_data)
    items = dig_list(results, "titleListItems")
    is_american = details.is_american_list(dig_text(item, "certificate") for item in items)
    records = [record for item in items for record in _item(item, translated, is_american)]
    known = {record.film.imdb_id for record in records} - {None}
    if not known:
        return None
    # Results that a browser loaded with "50 more" are only in the visible list.
    if not known.issuperset(_VISIBLE_RESULT.findall(page.text)):
        records += [record for record in _cards(page) if record.film.imdb_id not in known]
    return LayoutRecords("imdb_search_next", records)


def read(page: Markup) -> LayoutRecords | None:
    """The layouts that must be read from the tree; None if the page has none of them."""
    soup = page.soup
    if soup.select_one(".lister-list, .lister-item"):
        rows = soup.select(".lister-item:has(.lister-item-header)")
        is_american = _is_american(rows)
        records = [r for row in rows for r in _lister_row(row, is_american)]
        return LayoutRecords("imdb_search_lister", records)
    if soup.select_one("table.results td.title"):
        rows = soup.select("table.results tr:has(> td.title)")
        headings = [words(cell) for cell in soup.select("table.results th:not([colspan])")]
        is_american = _is_american(rows)
        records = [r for row in rows for r in _table_row(row, headings, is_american)]
        return LayoutRecords("imdb_search_table", records)
    records = _cards(page)
    return (
        LayoutRecords("imdb_search_cards", records)
        if records or "searchResults" in page.text
        else None
    )


def _is_american(rows: "list[Tag]") -> bool:
    return details.is_american_list(map(details.listed_certificate, rows))


def _row(film: Film, records: list[Record], kind: str) -> list[Record]:
    if not film.imdb_id:
        return [Record(film, problem="the search result has no IMDb id")]
    return fields.of_type(records, kind)


def _item(item: Any, translated: bool, is_american: bool) -> list[Record]:
    film, records = fields.named(
        fields.imdb_id(dig_text(item, "titleId")),
        dig_text(item, "titleText") or dig_text(item, "titleText", "text"),
        dig_text(item, "originalTitleText") or dig_text(item, "originalTitleText", "text"),
        fields.year_number(dig(item, "releaseYear", "year") or dig(item, "releaseYear")),
        translated,
    )
    rating = dig(item, "ratingSummary") or dig(item, "ratingsSummary")
    records += fields.rating_records(film, dig(rating, "aggregateRating"), dig(rating, "voteCount"))
    records += details.of_embedded_result(film, item, is_american)
    return _row(film, records, dig_text(item, "titleType", "id") or "type not given")


def _cards(page: Markup) -> list[Record]:
    cards = page.soup.select("li.ipc-metadata-list-summary-item:has(.dli-title, .cli-title)")
    # A saved page can say lang="en" and be German, but its labels give it away.
    labels = [attribute(card.select_one(".ipc-rating-star--imdb"), "aria-label") for card in cards]
    translated = (
        fields.is_localised(page.next_data)
        or fields.is_foreign(page.attribute("html", "lang"))
        or any(label and not label.startswith("IMDb rating") for label in labels)
    )
    is_american = not translated and _is_american(cards)
    return [record for card in cards for record in _card(card, translated, is_american)]


def _card(card: "Tag", translated: bool, is_american: bool) -> list[Record]:
    link = card.select_one(f":is(.dli-title, .cli-title) {_TITLE_LINK}")
    first_item = card.select_one("[class*=li-title-metadata-item], [class*=li-title-metadata] li")
    # A title without a year starts with its running time or certificate.
    years = words(first_item) if re.match(r"\d{4}", words(first_item)) else ""
    year, kind = fields.year_and_type(f"({years})")
    if card.select_one("[class*=li-ep-title]"):
        kind = "TV Episode"
    kind = words(card.select_one("[class*=li-title-type-data]")) or kind
    shown = _RANK.sub("", words(link))
    film, records = fields.named(
        fields.imdb_id(attribute(link, "href")), shown, "", year, translated
    )
    score, _, votes = words(card.select_one(".ipc-rating-star--imdb")).partition("(")
    records += fields.rating_records(film, score, votes)
    records += details.of_listed_result(film, card, is_american)
    return _row(film, records, kind)


def _lister_row(row: "Tag", is_american: bool) -> list[Record]:
    # An episode's heading links its series first.
    links = row.select(f".lister-item-header {_TITLE_LINK}")
    link = links[-1] if links else None
    year, kind = fields.year_and_type("".join(map(words, row.select(".lister-item-year")[-1:])))
    film, records = fields.named(fields.imdb_id(attribute(link, "href")), words(link), "", year)

    # Votes, gross and chart position share one name, and differ only in the label before them.
    figures = {
        words(span.find_previous_sibling("span")).rstrip(":"): span
        for span in row.select("span[name=nv]")
    }
    score, votes = _rating_tip(row)
    shown_score = row.select_one(
        ".ratings-imdb-rating, .col-imdb-rating, .ipl-rating-star.small .ipl-rating-star__rating"
    )
    shown_votes = attribute(figures.get("Votes"), "data-value") or words(figures.get("Votes"))
    records += fields.rating_records(film, words(shown_score) or score, shown_votes or votes)
    if gross := figures.get("Gross"):
        exact = whole_number(attribute(gross, "data-value"))
        is_dollars = words(gross).startswith("$")
        # The exact figure is grouped by the viewer's locale, and never has cents.
        if is_dollars and exact is not None:
            records.append(amount_record(film, DOMESTIC, f"${exact:,}"))
        else:
            records.append(amount_record(film, DOMESTIC, words(gross)))
    records += details.of_listed_result(film, row, is_american)
    return _row(film, records, "TV Episode" if len(links) > 1 else kind)


def _table_row(row: "Tag", headings: list[str], is_american: bool) -> list[Record]:
    episode = row.select_one(f"td.title .episode {_TITLE_LINK}")
    link = episode or row.select_one(f"td.title {_TITLE_LINK}")
    year, kind = fields.year_and_type(words(row.select_one(".year_type")))
    film, records = fields.named(fields.imdb_id(attribute(link, "href")), words(link), "", year)

    # The simple view has headed columns. The detailed view has one, for whatever it is sorted by.
    cells = [words(cell) for cell in row.select("td.title ~ td")]
    columns = dict(zip(headings, cells, strict=False))
    score, votes = _rating_tip(row)
    score = score or words(row.select_one(".rating-rating"))
    records += fields.rating_records(
        film,
        columns.get("User Rating", score).removesuffix("/10"),
        columns.get("Num Votes", votes),
    )
    records += [amount_record(film, DOMESTIC, cell) for cell in cells if cell.startswith("$")]
    records += details.of_listed_result(film, row, is_american)
    return _row(film, records, "TV Episode" if episode else kind)


def _rating_tip(row: "Tag") -> tuple[str, str]:
    """From a tooltip such as "Users rated this 8.1/10 (5,821 votes)"."""
    for tag in row.select(".rating-list[title], .col-imdb-rating [title]"):
        if found := _RATING_TIP.search(attribute(tag, "title")[:200]):
            return found[1], found[2]
    return "", ""
