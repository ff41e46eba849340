"""Judge the values of a row by what else the row says."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any

import pandas as pd

from movierev.errors import MovierevError
from movierev.sources.records import Film, Record
from movierev.sources.tables.column_meanings import ColumnMeaning, texts_of
from movierev.tabular.grid import Grid, plain_name

_FILM_TYPES = ("", "movie", "film", "feature", "featurefilm", "short", "video")


def checked_rows(
    by_line: Mapping[Any, list[Record]],
    grid: Grid,
    mapping: Mapping[str, ColumnMeaning],
    source: str,
) -> Iterator[Record]:
    """Each row's records, judged by what else the row says."""
    kinds, countries, languages, dates = (
        texts_of(grid, mapping, meaning)
        for meaning in ("title_type", "country", "language", "observed_at")
    )
    observed = {text: _date(text) for text in set(dates.values())}
    if observed and not any(observed.values()):
        raise MovierevError(
            f"Cannot tell day from month in dates such as {min(observed)!r}. Write 2011-07-31."
        )
    for line, records in by_line.items():
        problem, date = None, observed.get(dates.get(line, ""))
        if line in dates and date is None:
            problem = f"its date {dates[line]!r} is not written as 2011-07-31"
        if line in kinds and plain_name(kinds[line]) not in _FILM_TYPES:
            problem = f"not a film ({kinds[line]})"
        elif source == "imdb5000" and "year" in mapping and records[0].film.year is None:
            problem = "not a film (this table gives a series no year)"
        if line in countries or line in languages:
            gross = max(
                (r.value or 0 for r in records if r.variable.startswith("gross")), default=0
            )
            origin = countries.get(line), languages.get(line)
            records = [_doubting_budget(record, gross, *origin) for record in records]
        if problem or date:
            records = [r._replace(problem=problem or r.problem, observed_at=date) for r in records]
        yield from records


def _doubting_budget(
    record: Record, gross: float, country: str | None, language: str | None
) -> Record:
    """Lists copied from IMDb keep a foreign budget in its own currency, and drop the sign."""
    if record.variable != "budget" or record.currency or record.value is None:
        return record
    in_english = language is None or language.lower().startswith("en")
    earned_a_tenth = record.value <= 10 * gross
    if country is None:
        plausible = in_english or earned_a_tenth
    else:
        is_american = re.search(r"(?i)\b(USA?\b|U\.S\.|United States)", country)
        plausible = bool(is_american) or (in_english and earned_a_tenth)
    if plausible:
        return record
    return record._replace(
        problem=f"budget has no stated currency, and may be in that of {country or 'its country'}"
    )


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
