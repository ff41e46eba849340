"""What each row of a table says of its film: the id, title and year."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta
from functools import cache
from typing import Any

import pandas as pd

from movierev.sources.records import Film
from movierev.sources.tables.column_meanings import texts_of
from movierev.sources.tables.header_units import ColumnMeaning
from movierev.tabular.grid import Grid
from movierev.years import EARLIEST, LATEST

KnownValues = Callable[[Mapping[Any, Film]], pd.DataFrame]
"""Gives, by line, what is already known of the rows' films, with a column for each variable."""

_SHORT_YEAR = re.compile(r"(?i)(?:.*[a-z].*[-/ ,]|\d\d?[-/.]\d\d?[-/.]|')?(\d\d)(?: \d\d?:[\d:]+)?")
_DATED_TITLE = re.compile(r"(.+?)\s*[(\[](?:[IVX]+ )?(\d{4})(?:(?: \w+)? film|/[IVX]+)?[)\]]")
_PLACE = r"^\d[\d,]*\.\s+"
_FOOTNOTES = re.compile(r"(?<=\S)(?:\s*(?:\[(?:[a-z]|(?:nb|note|#)? ?\d{1,3})\]|[†‡]))+$")

log = logging.getLogger(__name__)


def row_films(
    grid: Grid, mapping: Mapping[str, ColumnMeaning], known: KnownValues
) -> dict[Any, Film]:
    ids = texts_of(grid, mapping, "imdb_id")
    years = texts_of(grid, mapping, "year")
    if len(years) < len(grid.lines):
        years = texts_of(grid, mapping, "release_date") | years
    # "Unknown" and "None" are titles too.
    titles = _bare_titles(grid.texts(mapping["title"].column)) if "title" in mapping else {}
    if grid.assumed_encoding:
        from ftfy import fix_encoding

        # A list that was put together from several may hold some titles in UTF-8.
        titles = {line: fix_encoding(title) for line, title in titles.items()}
    films, read_year = {}, cache(_year)
    for line in grid.lines.tolist():
        title, year = titles.get(line) or None, read_year(years.get(line, ""))
        if title and title.endswith((")", "]")) and (dated := _DATED_TITLE.fullmatch(title)):
            # A date may be that of a later release.
            is_date = not years.get(line, "").isdigit()
            title, year = dated[1], (_year(dated[2]) or year) if is_date else year
        films[line] = Film(_imdb_id(ids.get(line)), title, year)
    undated = {line: text for line, text in years.items() if films[line].year is None}
    films |= _with_short_years(films, undated, known)
    return films if "observed_at" in mapping else _told_apart(films)


def _bare_titles(cells: "pd.Series[str]") -> dict[Any, str]:
    """Without the places and footnote marks of a list that was copied from a web page."""
    first = cells[cells != ""].head(50)
    if len(first) > 2 and first.str.match(_PLACE).all():
        cells = cells.str.replace(_PLACE, "", regex=True)
    return {
        line: _FOOTNOTES.sub("", title) if title.endswith(("]", "†", "‡")) else title
        for line, title in cells.to_dict().items()
    }


def _told_apart(films: dict[Any, Film]) -> dict[Any, Film]:
    """Rows of one title and year may be different films, whose values must not mingle."""
    counts = Counter(films.values())
    return {
        line: film._replace(imdb_id=f"line {line}")
        if counts[film] > 1 and film.title and film.imdb_id is None
        else film
        for line, film in films.items()
    }


def _with_short_years(
    films: Mapping[Any, Film], dates: Mapping[Any, str], known: KnownValues
) -> dict[Any, Film]:
    """Dates such as 12-Jun-98, once something shows that the last two digits are no day."""
    endings = {
        line: int(found[1])
        for line, text in dates.items()
        if (found := _SHORT_YEAR.fullmatch(text))
    }
    latest = datetime.now().year + 2
    dated = {
        line: films[line]._replace(year=latest - (latest - ending) % 100)
        for line, ending in endings.items()
    }
    if not dated:
        return {}
    if all(1 <= ending <= 31 for ending in endings.values()):
        by_title = {line: film._replace(imdb_id=None) for line, film in dated.items()}
        if len(known(by_title)) < max(min(3, len(dated)), len(dated) / 10):
            return {}
    log.info("Years of two digits are read as %d to %d.", latest - 99, latest)
    return dated


def _imdb_id(text: str | None) -> str | None:
    if text and (found := re.search(r"\btt(\d{1,12})\b", text.lower())):
        # IMDb's own addresses forgive zeros that are missing or to spare.
        return f"tt{int(found[1]):07d}" if int(found[1]) else None
    # MovieLens, and spreadsheets, keep only the number.
    if text and (found := re.fullmatch(r"(\d{1,9})(?:\.0)?", text)):
        return f"tt{int(found[1]):07d}" if int(found[1]) else None
    return text


def _year(text: str) -> int | None:
    if re.fullmatch(r"[1-5]\d{4}", text):
        # A date that a spreadsheet has left as its count of days.
        return (datetime(1899, 12, 30) + timedelta(days=int(text))).year
    compact = re.fullmatch(r"([12])[,. ']?(\d{3})(?:[.,]0+|[01]\d[0-3]\d)?", text)
    found = ["".join(compact.groups())] if compact else re.findall(r"(?<!\d)\d{4}(?!\d)", text)
    return next((int(year) for year in found if EARLIEST <= int(year) <= LATEST), None)
