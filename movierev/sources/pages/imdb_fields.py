"""The fields that IMDb's title and search pages share: id, year, type, score and votes."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from movierev.sources.money.grosses import set_aside
from movierev.sources.pages.markup import dig_text
from movierev.sources.records import OTHER_TITLE, Film, Record
from movierev.sources.title_types import is_film_type
from movierev.tabular.numbers import NUMERAL, ungrouped_number, whole_number

# IMDb labels every type but the feature film, so a label in any language that is not here is
# not a film.
_ID = re.compile(r"(?:^|/title/)(tt[0-9]{7,8})(?![0-9])")
_BRACKETS = re.compile(r"\(([^()]*)\)")
_YEARS = re.compile(r"([12][0-9]{3}|\?{4})(?:/[IVXL]+)?( ?[-\u2013] ?(?:[0-9]{4})?)?")
_BLANKS = ("", "-", "\u2013")


def imdb_id(address: str) -> str | None:
    """The id in a link to a title, or a bare id."""
    found = _ID.search(address)
    return found[1] if found else None


def year_and_type(text: str) -> tuple[int | None, str]:
    """Reads "(II) (2020)", "(2022 TV Special)", "(Video 2009)", "(2004) (TV)" and "(2019- )"."""
    labels = [part for part in _BRACKETS.findall(text) if not re.fullmatch("[IVXL]+", part)]
    label = " ".join(labels)
    years = _YEARS.search(label)
    kind = " ".join(_YEARS.sub(" ", label).split())
    if years and years[2] and not kind:
        kind = "series"
    return (int(years[1]) if years and years[1].isdigit() else None), kind


def year_number(value: Any) -> int | None:
    return value if type(value) is int and 1000 <= value <= 2999 else None


def is_localised(next_data: Any) -> bool:
    """Whether the embedded data says that the page was served in another language than English."""
    context = ("props", "pageProps", "requestContext", "sidecar", "localizationResponse")
    languages = dig_text(next_data, "locale"), dig_text(next_data, *context, "userLanguage")
    return any(map(is_foreign, languages))


def is_foreign(language: str) -> bool:
    return bool(language) and not language.lower().startswith("en")


def named(
    film_id: str | None, shown: str, original: str, year: int | None, translated: bool = False
) -> tuple[Film, list[Record]]:
    """The film and the records that name it. A translation is never its title."""
    film = Film(film_id, (original if translated else shown or original) or None, year)
    others = [title for title in dict.fromkeys((shown, original)) if title and title != film.title]
    return film, [Record(film), *(Record(film, OTHER_TITLE, text=title) for title in others)]


def rating_records(film: Film, score: object, votes: object) -> Iterator[Record]:
    """Score and votes, as numbers or in any locale's wording. An unrated title has neither."""
    text = _wording(score)
    if text not in _BLANKS:
        if (points := score_out_of_ten(text)) is not None:
            yield Record(film, "imdb_score", points)
        else:
            yield Record(film, "imdb_score", text=text, problem="imdb_score is not a number")

    text = _wording(votes).strip("() ").removesuffix("votes").strip()
    if text not in _BLANKS:
        if (count := whole_number(text)) is not None:
            yield Record(film, "imdb_votes", float(count))
        else:
            fault = "rounded" if re.fullmatch(rf"{NUMERAL} ?[^\W\d]+\.?", text) else "not a number"
            yield Record(film, "imdb_votes", text=text, problem=f"imdb_votes is {fault}")


def score_out_of_ten(text: str) -> float | None:
    """Reads "7.5", "7,5" and "7.5/10"."""
    score = ungrouped_number(re.sub(r" ?/ ?10$", "", text))
    return None if score is None else float(score)


def of_type(records: Iterable[Record], kind: str) -> list[Record]:
    """The records of one title, all set aside unless its type is a film's."""
    if is_film_type(kind):
        return list(records)
    return [set_aside(record, f"not a film ({kind[:40]})") for record in records]


def _wording(value: object) -> str:
    return "" if value in (None, 0, "0") else " ".join(str(value).split())[:80]
