"""IMDb's page for one title, in its layouts since 2008."""

import html
import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import unquote

from movierev.sources.money.amounts import amount_record
from movierev.sources.money.grosses import DOMESTIC, WORLDWIDE, gross_record
from movierev.sources.pages import imdb_details as details
from movierev.sources.pages import imdb_fields as fields
from movierev.sources.pages.markup import (
    LayoutRecords,
    Markup,
    attribute,
    dig,
    dig_list,
    dig_text,
    own_words,
    read_json,
    words,
)
from movierev.sources.records import FACEBOOK_PAGE, MERGED_INTO, Film, Record

_EMBEDDED_MONEY = {
    "budget": ("productionBudget", "budget"),
    DOMESTIC: ("lifetimeGross", "total"),
    WORLDWIDE: ("worldwideGross", "total"),
}
_VISIBLE_MONEY = {
    "budget": "title-boxoffice-budget",
    DOMESTIC: "title-boxoffice-grossdomestic",
    WORLDWIDE: "title-boxoffice-cumulativeworldwidegross",
}
_MAIN_PAGE = re.compile(r"/title/tt\d+(?:/(?:combined|maindetails)?)?/?(?:[?#]|$)")
_FACEBOOK = re.compile(
    r"//(?:[\w-]{1,10}\.)?facebook\.com/(?:#!/)?"
    r"(?:(?:pages|people)/[^?#]{1,200}/(\d+)|profile\.php\?id=(\d+)"
    r"|(?:p/)?[^/?#]{1,200}-(\d{10,})|(?:pg/)?([\w.-]+))(?:[/?#&]|$)",
    re.IGNORECASE,
)
_NOT_A_FACEBOOK_PAGE = re.compile(r".*\.php|pages|people|groups|events|share|sharer|watch|p|imdb")
_OTHER_TYPES = {"tv_show": "TV Series", "episode": "TV Episode", "game": "Video Game"}
_ENGLISH_SPEAKING = {
    *("", "US", "GB", "CA", "AU", "NZ", "IE"),
    *("USA", "United States", "UK", "United Kingdom", "Canada", "Australia", "New Zealand"),
    "Ireland",
}


def read_embedded(page: Markup) -> LayoutRecords | None:
    """The current layout, from its embedded data alone: building the tree costs far more."""
    top = dig(page.next_data, "props", "pageProps", "aboveTheFoldData")
    main = dig(page.next_data, "props", "pageProps", "mainColumnData")
    film_id = fields.imdb_id(dig_text(top, "meta", "canonicalId") or dig_text(top, "id"))
    shown, kind = dig_text(top, "titleText", "text"), dig_text(top, "titleType", "id")
    if not (film_id and shown and kind and "ratingsSummary" in top):
        return None

    original = dig_text(top, "originalTitleText", "text")
    translated = fields.is_localised(page.next_data) or _is_renamed_abroad(
        original,
        dig_text(main, "spokenLanguages", "spokenLanguages", 0, "text"),
        dig_text(top, "releaseDate", "country", "id"),
    )
    year = fields.year_number(dig(top, "releaseYear", "year"))
    film, records = fields.named(film_id, shown, original, year, translated)
    if (asked_id := fields.imdb_id(dig_text(top, "id"))) not in (None, film_id):
        records.append(Record(film._replace(imdb_id=asked_id), MERGED_INTO, text=film_id))
    rating = top["ratingsSummary"]
    records += fields.rating_records(film, dig(rating, "aggregateRating"), dig(rating, "voteCount"))
    for variable, (key, part) in _EMBEDDED_MONEY.items():
        # An unknown amount is null. A key that is absent has been moved by a redesign.
        if not isinstance(main, dict) or key not in main:
            records += _visible_money(page, film, variable)
        elif main[key] is not None:
            records += _embedded_money(film, variable, dig(main[key], part) or main[key])
    if opening := dig(main, "openingWeekendGross", "gross", "total"):
        records += _embedded_money(film, "opening_weekend", opening)
    records += details.of_embedded_title(film, top, main)
    links = dig_list(main, "detailsExternalLinks", "edges")
    records += _facebook_pages(film, (dig_text(link, "node", "url") for link in links))
    return LayoutRecords("imdb_title_next", fields.of_type(records, kind))


def read(page: Markup) -> LayoutRecords | None:
    """The layouts that must be read from the tree; None if this is not a title's main page."""
    if page.address and not _MAIN_PAGE.search(page.address):
        return None
    film_id = fields.imdb_id(page.address) or fields.imdb_id(
        page.attribute("meta[property='pageId'], meta[property='imdb:pageConst']", "content")
    )
    if not film_id or "boxofficemojo" in page.address:
        return None
    return _hero(page, film_id) or _text_blocks(page, film_id) or _tn15(page, film_id)


def _embedded_money(film: Film, variable: str, money: Any) -> Iterator[Record]:
    amount, currency = dig(money, "amount"), dig_text(money, "currency")
    if type(amount) in (int, float) and 0 < amount < 1e18 and re.fullmatch("[A-Z]{3}", currency):
        yield Record(film, variable, float(amount), currency)
    elif amount != 0:
        problem = f"{variable} lacks an amount or a currency"
        yield Record(film, variable, text=str(money)[:200], problem=problem)


def _visible_money(page: Markup, film: Film, variable: str) -> Iterator[Record]:
    if text := words(page.soup.select_one(f"[data-testid={_VISIBLE_MONEY[variable]}] li")):
        yield amount_record(film, variable, text)


def _hero(page: Markup, film_id: str) -> LayoutRecords | None:
    """The look since 2021, before it embedded its data or when saved without scripts."""
    soup = page.soup
    heading = soup.select_one("h1[data-testid^=hero], h1[class*=TitleHeader__TitleText]")
    if not heading or not words(heading):
        return None
    linked = _linked_data(page)
    beneath = soup.select_one("[data-testid$=original-title], [class*=OriginalTitle__]")
    beneath = beneath or soup.select_one("h1[data-testid=hero__pageTitle] + div:not(:has(ul))")
    original = words(beneath).partition(":")[2].strip() or html.unescape(dig_text(linked, "name"))
    year, kind = _year_and_type(page)
    translated = fields.is_foreign(page.attribute("html", "lang"))
    film, records = fields.named(film_id, words(heading), original, year, translated)

    score = soup.select_one("[data-testid=hero-rating-bar__aggregate-rating__score]")
    rounded_votes = score.find_next_siblings("div")[-1:] if score else []
    records += fields.rating_records(
        film,
        dig(linked, "aggregateRating", "ratingValue") or words(score),
        dig(linked, "aggregateRating", "ratingCount") or "".join(map(words, rounded_votes)),
    )
    for variable in _VISIBLE_MONEY:
        records += _visible_money(page, film, variable)
    records += details.of_hero(film, page, linked)
    links = soup.select("[data-testid*=officialsites] a")
    records += _facebook_pages(film, (attribute(link, "href") for link in links))
    return LayoutRecords("imdb_title_hero", fields.of_type(records, kind))


def _text_blocks(page: Markup, film_id: str) -> LayoutRecords | None:
    """September 2010 to 2021."""
    soup = page.soup
    heading = soup.select_one("h1.header, .title_wrapper h1, h1[itemprop=name]")
    if not heading:
        return None
    shown = words(heading.select_one("span.itemprop")) or own_words(heading)
    if not shown:
        return None
    original = own_words(soup.select_one("h1 .title-extra, .originalTitle"))
    original = re.sub(r'^"(.*)"$', r"\1", original)
    blocks = {
        words(label).rstrip(": "): label.parent
        for label in soup.select(".txt-block > h4")
        if label.parent
    }
    language = words(blocks["Language"].select_one("a")) if "Language" in blocks else ""
    release = words(soup.select_one(":is(.infobar, .subtext) a[href*=releaseinfo]"))
    country = "".join(re.findall(r"\(([^()]*)\)", release)[:1])
    year, kind = _year_and_type(page)
    translated = _is_renamed_abroad(original, language, country)
    film, records = fields.named(film_id, shown, original, year, translated)
    records += fields.rating_records(film, *_old_rating(page))
    records += details.of_labelled_blocks(film, page)

    for label, block in blocks.items():
        text = words(block).partition(":")[2].strip()
        if label == "Budget" and text:
            records.append(amount_record(film, "budget", text))
        elif "Gross" in label and text:
            remarks = re.findall(r"\([^()]*\)", text)
            records.append(gross_record(film, text, " ".join([label, *remarks]), None))
        elif label.startswith("Official Site"):
            records += _facebook_pages(film, (attribute(a, "href") for a in block.select("a")))
    return LayoutRecords("imdb_title_blocks", fields.of_type(records, kind))


def _old_rating(page: Markup) -> tuple[str, str]:
    # Recommended films have ratings too, in the same classes, so look only in the title's own box.
    box = page.soup.select_one(".imdbRating, .star-box")
    if box:
        score = box.select_one("[itemprop=ratingValue], .ratingValue strong, .star-bar-user-rate b")
        votes = box.select_one("[itemprop=ratingCount]") or box.select_one("a[href*=ratings]")
    else:
        score = page.soup.select_one("#star-bar-user-rate b")
        votes = score.find_next("a", href=re.compile("ratings$")) if score else None
    score = score or page.soup.select_one("#star-bar-user-rate b")
    # An unrated title's box has a link that asks for votes.
    return (words(score), words(votes)) if re.search(r"\d", words(score)) else ("", "")


def _tn15(page: Markup, film_id: str) -> LayoutRecords | None:
    """Until September 2010. It shows no money, and marks a series by quoting its title."""
    shown = own_words(page.soup.select_one("#tn15title h1"))
    if not shown:
        return None
    year, kind = _year_and_type(page)
    original = own_words(page.soup.select_one("#tn15title .title-extra"))
    # The German, French and other sites of the time kept this layout.
    translated = bool(re.search(r"imdb\.(?!com)", page.address))
    film, records = fields.named(film_id, shown, original, year, translated)
    score = words(page.soup.select_one(".starbar-meta b, .general.rating b + b"))
    votes = words(page.soup.select_one(":is(.starbar-meta, .general.rating) a[href$=ratings]"))
    records += fields.rating_records(film, score, votes.partition(" ")[0])
    records += details.of_labelled_blocks(film, page)
    return LayoutRecords(
        "imdb_title_tn15", fields.of_type(records, "series" if shown[0] == '"' else kind)
    )


def _year_and_type(page: Markup) -> tuple[int | None, str]:
    """From the last brackets of "Name (TV Movie 2003) - IMDb"; a name may have brackets too."""
    title = page.attribute("meta[property='og:title']", "content")[:500] or page.title
    dated = re.findall(
        r"\([^()]*(?:\d{4}|\?{4}|TV |Video|Podcast)[^()]*\)(?: \((?:TV|VG)\))?", title
    )
    year, kind = fields.year_and_type(dated[-1]) if dated else (None, "")
    declared = page.attribute("meta[property='og:type']", "content").removeprefix("video.")
    return year, kind or _OTHER_TYPES.get(declared, "")


def _linked_data(page: Markup) -> Any:
    script = page.soup.select_one("script[type='application/ld+json']")
    return read_json(script.string or "") if script else None


def _is_renamed_abroad(original: str, language: str, country: str) -> bool:
    """IMDb translates titles by the viewer's country, whose release date it also shows."""
    return bool(original) and language == "English" and country not in _ENGLISH_SPEAKING


def _facebook_pages(film: Film, addresses: Iterable[str]) -> list[Record]:
    """The first official page only: later ones are the distributors' in other countries."""
    for address in addresses:
        found = _FACEBOOK.search(unquote(address[:500]))
        name = next(filter(None, found.groups())) if found else ""
        if name and not _NOT_A_FACEBOOK_PAGE.fullmatch(name.lower()):
            return [Record(film, FACEBOOK_PAGE, text=name)]
    return []
