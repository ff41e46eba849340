"""Runtime, genres and the US release on IMDb's pages.

IMDb shows the release date and certificate of the viewer's country, and Canada's "PG" or "R" looks
like the US one. So both are taken only where the page shows that they are American.
"""

import re
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from typing import TYPE_CHECKING, Any

from movierev.schema import variables
from movierev.sources.details import detail_records, names_the_us
from movierev.sources.money.grosses import set_aside
from movierev.sources.pages.markup import Markup, attribute, dig, dig_list, dig_text, words
from movierev.sources.records import Film, Record
from movierev.sources.text_values import level_named, text_record

if TYPE_CHECKING:
    from bs4 import Tag

_RATED_FOR_CINEMAS = ("G", "PG", "PG-13", "R", "NC-17")
_ONLY_AMERICAN = {"PG-13", "NC-17"}
_MPAA_SENTENCE = re.compile(r"\bRated (G|PG-13|PG|R|NC-17)\b")
_BRACKETS = re.compile(r"\(([^()]*)\)")
_LATEST_FIRST_WEEKEND = timedelta(weeks=8)


def of_embedded_title(film: Film, top: Any, main: Any) -> list[Record]:
    release = dig(main, "releaseDate") or dig(top, "releaseDate")
    is_american = names_the_us(
        dig_text(release, "country", "id") or dig_text(release, "country", "text")
    )
    return detail_records(
        film,
        runtime=_minutes(dig(top, "runtime", "seconds")),
        genres="|".join(map(_genre, dig_list(top, "genres", "genres"))),
        release_date=_day(release) if is_american else "",
        certificate=_if_american(dig_text(top, "certificate", "rating"), is_american),
    )


def of_hero(film: Film, page: Markup, linked: Any) -> list[Record]:
    """`linked` is the page's JSON-LD, if it was saved with its scripts."""

    def shown(name: str) -> str:
        item = f"[data-testid={name}]"
        return words(page.soup.select_one(f"{item} li") or page.soup.select_one(f"{item} > div"))

    release, genres = shown("title-details-releasedate"), dig(linked, "genre")
    links = page.soup.select(":is([data-testid=genres], [data-testid=storyline-genres]) a")
    rated = words(page.soup.select_one("a[href*='parentalguide'][href*='tt_ov_pg']"))
    is_american = names_the_us(release)
    return detail_records(
        film,
        runtime=dig_text(linked, "duration") or shown("title-techspec_runtime"),
        genres="|".join(map(_genre, genres))
        if isinstance(genres, list)
        else dig_text(genres) or _listed(links),
        release_date=release if is_american else "",
        certificate=_if_american(dig_text(linked, "contentRating") or rated, is_american),
        opening_weekend=shown("title-boxoffice-openingweekenddomestic"),
    )


def of_labelled_blocks(film: Film, page: Markup) -> list[Record]:
    """The layouts until 2021, which give each fact in a block that starts with its label."""
    blocks = {
        words(label).rstrip(": "): label.parent
        for label in page.soup.select(".txt-block > h4, .see-more > h4, .info > h5")
        if label.parent
    }
    texts = {label: words(block).partition(":")[2].strip() for label, block in blocks.items()}
    release = "".join(texts.get("Release Date", "").partition(")")[:2])
    is_american = names_the_us(release)
    genres = blocks.get("Genres") or blocks.get("Genre")
    runtime = re.search(r"\d+ min", texts.get("Runtime", ""))
    mpaa = _MPAA_SENTENCE.search(" ".join(words(b) for name, b in blocks.items() if "MPAA" in name))
    rated = attribute(page.soup.select_one("[itemprop=contentRating][content]"), "content")
    rated = rated or texts.get("Certificate", "").partition("|")[0].partition("See all")[0].strip()
    return _opening(film, texts, release) + detail_records(
        film,
        runtime=runtime[0] if runtime else words(page.soup.select_one(".subtext time")),
        genres=_listed(genres.select("a[href*='genre' i]")) if genres else "",
        release_date=release if is_american else "",
        certificate=mpaa[1] if mpaa else _if_american(rated, is_american),
    )


def is_american_list(certificates: Iterable[str]) -> bool:
    """A search page names no country, but one saved abroad has certificates that the US lacks."""
    shown = set(certificates) - {""}
    is_known = all(level_named(variables()["certificate"], text) for text in shown)
    return is_known and bool(shown & _ONLY_AMERICAN)


def of_embedded_result(film: Film, item: Any, is_american: bool) -> list[Record]:
    rated = dig_text(item, "certificate")
    # A film that never opened in the US has its own country's date.
    has_opened = is_american and rated in _RATED_FOR_CINEMAS
    return detail_records(
        film,
        runtime=_minutes(dig(item, "runtime")),
        genres="|".join(map(_genre, dig_list(item, "genres"))),
        release_date=_day(dig(item, "releaseDate")) if has_opened else "",
        certificate=_if_american(rated, is_american),
    )


def of_listed_result(film: Film, row: "Tag", is_american: bool) -> list[Record]:
    """A row of the list or the table, or a card, of which the last has no genres."""
    runtime = words(row.select_one(".runtime")) or next(filter(_is_duration, _card_items(row)), "")
    return detail_records(
        film,
        runtime=runtime if _is_duration(runtime) else "",
        genres=words(row.select_one(".genre")),
        certificate=_if_american(listed_certificate(row), is_american),
    )


def listed_certificate(row: "Tag") -> str:
    # The table draws it as an image, whose title is the name with an underscore.
    drawn = attribute(row.select_one(".certificate [title]"), "title").replace("_", "-")
    on_card = (text for text in _card_items(row) if not re.match(r"\d{4}|\d+ ?[^\W\d]{3}", text))
    other = next((text for text in on_card if not _is_duration(text)), "")
    return words(row.select_one(".certificate")) or drawn or other


def _card_items(row: "Tag") -> list[str]:
    return list(
        map(words, row.select("[class*=li-title-metadata-item], [class*=li-title-metadata] li"))
    )


def _is_duration(text: str) -> bool:
    return bool(re.fullmatch(r"(?:\d+ ?(?:h|m|mins?)\.? ?){1,2}", text))


def _opening(film: Film, texts: Mapping[str, str], release: str) -> list[Record]:
    if figure := texts.get("Opening Weekend USA"):
        return detail_records(film, opening_weekend=figure.partition(", ")[0])
    text = texts.get("Opening Weekend", "")
    country, weekend, screens, *_ = [*_BRACKETS.findall(text), "", "", ""]
    if not names_the_us(country):
        return []
    records = detail_records(film, opening_weekend=text.partition("(")[0], theatres=screens)
    # These pages may show a re-release's, as Avatar's did for a year.
    opened, released = _date(film, weekend), _date(film, release)
    if opened and released and opened - released > _LATEST_FIRST_WEEKEND:
        return [set_aside(record, f"may be a re-release's ({opened})") for record in records]
    return records


def _date(film: Film, text: str) -> date | None:
    record = text_record(film, "release_date", text)
    return (
        date.fromisoformat(record.text) if record and record.text and not record.problem else None
    )


def _if_american(certificate: str, is_american: bool) -> str:
    return certificate if is_american or certificate in _ONLY_AMERICAN else ""


def _minutes(seconds: Any) -> str:
    return f"{seconds // 60} min" if type(seconds) is int else ""


def _day(release: Any) -> str:
    parts = [dig(release, part) for part in ("year", "month", "day")]
    return "{}-{:02}-{:02}".format(*parts) if all(type(part) is int for part in parts) else ""


def _genre(entry: Any) -> str:
    """The id is English on a translated page too."""
    return dig_text(entry, "id") or dig_text(entry, "text") or dig_text(entry)


def _listed(links: Iterable["Tag"]) -> str:
    return "|".join(map(words, links))
