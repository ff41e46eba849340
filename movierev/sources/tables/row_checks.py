"""Judge the values of a row by what else the row says."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

import pandas as pd

from movierev.errors import MovierevError
from movierev.sources.records import Film, Record
from movierev.sources.tables.column_meanings import texts_of
from movierev.sources.tables.header_units import ColumnMeaning
from movierev.sources.title_types import is_film_type
from movierev.tabular.grid import Grid

_RUN_OF_YEARS = re.compile(
    r"(?<!\d)(?:19|20)\d\d ?[-\u2013\u2014] ?(?:\d{4}|1[3-9]|[2-9]\d)? ?\)?$"
)
_SERIES_TITLE = re.compile(rf"\((?:TV (?:Mini.)?Series\b.*|{_RUN_OF_YEARS.pattern})")


def checked_rows(
    by_line: Mapping[Any, list[Record]],
    grid: Grid,
    mapping: Mapping[str, ColumnMeaning],
    source: str,
) -> Iterator[Record]:
    """Each row's records, judged by what else the row says."""
    kinds, years, dates = (
        texts_of(grid, mapping, name) for name in ("title_type", "year", "observed_at")
    )
    years = years or texts_of(grid, mapping, "release_date")
    observed = {text: _date(text) for text in set(dates.values())}
    if observed and not any(observed.values()):
        raise MovierevError(
            f"Cannot tell day from month in dates such as {min(observed)!r}. Write 2011-07-31."
        )
    for line, records in by_line.items():
        problem, date = None, observed.get(dates.get(line, ""))
        if line in dates and date is None:
            problem = f"its date {dates[line]!r} is not written as 2011-07-31"
        if line in kinds and not is_film_type(kinds[line]):
            problem = f"not a film ({kinds[line]})"
        elif _RUN_OF_YEARS.search(years.get(line, "")) or _SERIES_TITLE.search(
            records[0].film.title or ""
        ):
            problem = "not a film (it runs over years, as a series does)"
        elif source == "imdb5000" and "year" in mapping and records[0].film.year is None:
            problem = "not a film (this table gives a series no year)"
        records = _without_worldwide_below_domestic(records)
        if problem or date:
            records = [r._replace(problem=problem or r.problem, observed_at=date) for r in records]
        yield from records


def _without_worldwide_below_domestic(records: list[Record]) -> list[Record]:
    in_dollars = {
        r.variable: r.value
        for r in records
        if r.value and not r.problem and r.currency in (None, "USD")
    }
    if in_dollars.get("gross_worldwide", math.inf) >= in_dollars.get("gross_domestic", 0):
        return records
    problem = "gross_worldwide is below the row's own US gross"
    return [r._replace(problem=problem) if r.variable == "gross_worldwide" else r for r in records]


def _date(text: str) -> datetime | None:
    if re.match(r"\d{4}", text):
        with suppress(ValueError):
            return (
                pd.to_datetime(text, format="ISO8601", utc=True).tz_localize(None).to_pydatetime()
            )
    return None


def misshapen_rows(grid: Grid) -> Iterator[Record]:
    """Only the line's number is kept: any of its cells may belong to a column that is not used."""
    for line in grid.misshapen:
        problem = (
            f"line {line} has more cells than the header; quote text that holds {grid.delimiter!r}"
        )
        yield Record(Film(None), problem=problem)
