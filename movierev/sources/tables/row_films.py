"""What each row of a table says of its film: the id, title and year."""

import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from movierev.sources.records import Film
from movierev.sources.tables.column_meanings import ColumnMeaning, texts_of
from movierev.tabular.grid import Grid
from movierev.years import EARLIEST, LATEST


def row_films(grid: Grid, mapping: Mapping[str, ColumnMeaning]) -> dict[Any, Film]:
    ids, years = texts_of(grid, mapping, "imdb_id"), texts_of(grid, mapping, "year")
    # "Unknown" and "None" are titles too.
    titles = grid.texts(mapping["title"].column).to_dict() if "title" in mapping else {}
    films, read_year = {}, cache(_year)
    for line in grid.cells.index.tolist():
        title, year = titles.get(line) or None, read_year(years.get(line, ""))
        if title and title.endswith(")") and (dated := re.fullmatch(r"(.+?)\s*\((\d{4})\)", title)):
            title, year = dated[1], year or _year(dated[2])
        films[line] = Film(_imdb_id(ids.get(line)), title, year)
    return films


def _imdb_id(text: str | None) -> str | None:
    if text and (found := re.search(r"\btt\d+", text.lower())):
        return found[0]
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
