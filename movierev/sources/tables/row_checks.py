"""Judge the values of a row by what else the row says."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd

from movierev.errors import MovierevError
from movierev.sources.record_columns import RecordColumns, compact, repeated, stacked
from movierev.sources.records import Film, Record
from movierev.sources.tables.cell_values import in_dollars
from movierev.sources.tables.column_meanings import texts_of
from movierev.sources.tables.header_units import ColumnMeaning
from movierev.sources.title_types import is_film_type
from movierev.tabular.grid import Grid

_RUN_OF_YEARS = re.compile(
    r"(?<!\d)(?:19|20)\d\d ?[-\u2013\u2014] ?(?:\d{4}|1[3-9]|[2-9]\d)? ?\)?$"
)
_SERIES_TITLE = re.compile(rf"\((?:TV (?:Mini.)?Series\b.*|{_RUN_OF_YEARS.pattern})")


def checked_rows(
    films: Mapping[Any, Film],
    said: Sequence[tuple[str, pd.DataFrame]],
    grid: Grid,
    mapping: Mapping[str, ColumnMeaning],
    source: str,
) -> RecordColumns:
    """The records of `films`, row by row, from what is `said` of each variable by line."""
    lines = pd.Index(list(films))
    problems, dates = _problems_and_dates(films, grid, mapping, source)
    too_low = _worldwide_below_domestic(dict(said))
    parts, places = [], []
    for variable, given in said:
        kept = given[given.index.isin(lines)]
        problem = kept["problem"].astype(object)
        if variable == "gross_worldwide":
            problem[kept.index.isin(too_low)] = "gross_worldwide is below the row's own US gross"
        problem.update(problems)
        parts.append(compact(kept.assign(problem=problem, variable=repeated(variable, len(kept)))))
        places.append(lines.get_indexer(kept.index))
    named = pd.DataFrame(list(films.values()), columns=Film._fields, dtype=object)
    named = named.astype({"year": "Int64"})
    named = compact(named).assign(observed_at=dates.reindex(lines).to_numpy())
    place = np.concatenate(places)
    order = place.argsort(kind="stable")
    halves = [named.take(place[order]), stacked(parts).take(order)]
    frame = pd.concat([half.reset_index(drop=True) for half in halves], axis="columns")
    return RecordColumns(stacked([frame, RecordColumns.of(_misshapen_rows(grid)).frame]))


def _problems_and_dates(
    films: Mapping[Any, Film], grid: Grid, mapping: Mapping[str, ColumnMeaning], source: str
) -> tuple["pd.Series[Any]", "pd.Series[Any]"]:
    """By line, why a whole row is set aside, and when it was observed."""
    kinds, years, dates = (
        texts_of(grid, mapping, name) for name in ("title_type", "year", "observed_at")
    )
    years = years or texts_of(grid, mapping, "release_date")
    observed = {text: _date(text) for text in set(dates.values())}
    if observed and not any(observed.values()):
        raise MovierevError(
            f"Cannot tell day from month in dates such as {min(observed)!r}. Write 2011-07-31."
        )
    problems = {
        line: f"its date {text!r} is not written as 2011-07-31"
        for line, text in dates.items()
        if observed[text] is None
    }
    runs = set(filter(_RUN_OF_YEARS.search, set(years.values())))
    for line, film in films.items():
        if line in kinds and not is_film_type(kinds[line]):
            problems[line] = f"not a film ({kinds[line]})"
        elif years.get(line) in runs or _SERIES_TITLE.search(film.title or ""):
            problems[line] = "not a film (it runs over years, as a series does)"
        elif source == "imdb5000" and "year" in mapping and film.year is None:
            problems[line] = "not a film (this table gives a series no year)"
    dated = {line: observed[text] for line, text in dates.items()}
    return pd.Series(problems, dtype=object), pd.Series(dated, dtype="datetime64[us]")


def _worldwide_below_domestic(said: Mapping[str, pd.DataFrame]) -> "pd.Index[int]":
    worldwide, domestic = (
        in_dollars(said[name][said[name]["problem"].isna()])
        if name in said
        else pd.Series(dtype=float)
        for name in ("gross_worldwide", "gross_domestic")
    )
    return worldwide.index[worldwide < domestic.reindex(worldwide.index, fill_value=0)]


def _date(text: str) -> datetime | None:
    if re.match(r"\d{4}", text):
        with suppress(ValueError):
            return (
                pd.to_datetime(text, format="ISO8601", utc=True).tz_localize(None).to_pydatetime()
            )
    return None


def _misshapen_rows(grid: Grid) -> Iterator[Record]:
    """Only the line's number is kept: any of its cells may belong to a column that is not used."""
    for line in grid.misshapen:
        problem = (
            f"line {line} has more cells than the header; quote text that holds {grid.delimiter!r}"
        )
        yield Record(Film(None), problem=problem)
