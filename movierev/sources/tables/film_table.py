"""A user's table of films."""

import hashlib
import logging
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache
from typing import Any

import pandas as pd

from movierev.errors import MovierevError
from movierev.schema import Variable, variables
from movierev.sources.money.amounts import amount_record
from movierev.sources.money.currencies import currency_code
from movierev.sources.pages.imdb_fields import score_out_of_ten
from movierev.sources.records import FACEBOOK_PAGE, Extract, Film, Record
from movierev.sources.tables.column_meanings import ColumnMeaning, is_imdb5000, map_columns
from movierev.tabular.grid import Grid, plain_name, read_grid
from movierev.tabular.numbers import NUMERAL, ungrouped_number
from movierev.years import EARLIEST, LATEST, format_years

PARSER_VERSION = 1

_FILM_TYPES = ("", "movie", "film", "feature", "featurefilm", "short", "video")
_OWN_SCALE = re.compile(r"(?i)\d\s*(k|mm?|bn?|mn|mio|mrd|(thous|mil|bil|cr|lakh)\w*)\b")
_COUNTED = re.compile(r"(?i) (results|hits|likes|fans|votes|reviews|views)\b")
_BESIDE_A_MARK = re.compile(rf"\D{{1,4}}({NUMERAL})|({NUMERAL})\D{{1,4}}")

log = logging.getLogger(__name__)


def parse_table(
    content: bytes,
    name: str,
    columns: Mapping[str, str],
    observed_at: datetime | None = None,
    years: Sequence[int] | None = None,
    encoding: str | None = None,
) -> Extract:
    """Read a table. `columns` maps its columns to variables, beyond those recognised by name.

    Rows outside `years` are left out, and a single year dates a table that gives none.
    """
    grid = read_grid(content, encoding)
    mapping = map_columns(grid, columns)
    source = "imdb5000" if is_imdb5000(grid) else "table"
    films = _films(grid, mapping)
    if "imdb_id" not in mapping and not any(film.year for film in films.values()):
        if not years or len(years) > 1:
            raise MovierevError(
                "A title needs a four-digit year to tell a film from its remakes. Add a column of "
                "years or IMDb ids, name it with --column THEIRS=year, or give the whole table's "
                "year with --years."
            )
        films = {line: film._replace(year=years[0]) for line, film in films.items()}
    used = {meaning.column: target for target, meaning in mapping.items()}
    unused = [column for column in grid.columns if column not in used]
    log.info(
        "%s: %s.%s",
        name,
        ", ".join(f"{column} -> {target}" for column, target in used.items()),
        f" Not used: {', '.join(unused[:30])}." if unused else "",
    )

    by_line = {line: [Record(film)] for line, film in films.items()}
    for variable in variables().values():
        if variable.name in mapping:
            values = dict(_values(grid, mapping, variable, films))
            if variable.is_amount and mapping[variable.name].scale == 1:
                values = _without_unstated_millions(values, mapping[variable.name])
            for line, record in values.items():
                by_line[line].append(record)
    for line, page in _texts(grid, mapping, FACEBOOK_PAGE).items():
        by_line[line].append(Record(films[line], FACEBOOK_PAGE, text=page))
    if years:
        by_line = {line: row for line, row in by_line.items() if films[line].year in (*years, None)}
        if not by_line:
            raise MovierevError(f"It has no film of --years {format_years(years)}.")
    records = [*_checked(by_line, grid, mapping, source), *_misshapen(grid)]

    checksum = hashlib.sha256(content).hexdigest()
    # The same bytes read another way are another collection, which can be withdrawn by itself.
    way = (checksum, sorted(used.items()), observed_at, *(years or ()), *filter(None, [encoding]))
    reading = hashlib.sha256(repr(way).encode())
    collection = f"{source}-{reading.hexdigest()[:8]}"
    return Extract(source, collection, name, checksum, PARSER_VERSION, records, observed_at)


def _texts(grid: Grid, mapping: Mapping[str, ColumnMeaning], meaning: str) -> dict[Any, str]:
    return grid.known(mapping[meaning].column).to_dict() if meaning in mapping else {}


def _films(grid: Grid, mapping: Mapping[str, ColumnMeaning]) -> dict[Any, Film]:
    ids, years = _texts(grid, mapping, "imdb_id"), _texts(grid, mapping, "year")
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


def _values(
    grid: Grid, mapping: Mapping[str, ColumnMeaning], variable: Variable, films: Mapping[Any, Film]
) -> Iterator[tuple[Any, Record]]:
    meaning = mapping[variable.name]
    # Where numbers are stored as numbers, an amount of 187.705 has a decimal point.
    may_have_decimals = meaning.scale != 1 or (variable.is_amount and grid.delimiter is None)
    numbers = grid.numbers(meaning.column, whole=variable.whole and not may_have_decimals)
    currencies = _texts(grid, mapping, "currency")
    if currencies and "budget" in mapping["currency"].column.lower() and variable.name != "budget":
        currencies = {}
    texts = grid.known(meaning.column).tolist()
    for line, text, number in zip(numbers.index.tolist(), texts, numbers.tolist(), strict=True):
        currency = meaning.currency if variable.is_amount else None
        if variable.is_amount and line in currencies:
            currency = currency_code(currencies[line].upper()) or currencies[line]
        if math.isnan(number):
            record = _scaled(_worded(films[line], variable, text), meaning.scale)
            record = record._replace(
                currency=record.currency
                if record.currency not in (None, "USD")
                else currency or record.currency
            )
        else:
            value = number if meaning.scale == 1 else round(number * meaning.scale, 6)
            record = Record(films[line], variable.name, value, currency)
        if record.value != 0 or variable.zero_is_a_count:
            yield line, record


def _without_unstated_millions(
    amounts: dict[Any, Record], meaning: ColumnMeaning
) -> dict[Any, Record]:
    """A few films did gross only hundreds of dollars, but not a whole list, and not with cents."""
    known = {line: record.value for line, record in amounts.items() if record.value}
    small = {line: value for line, value in known.items() if 0 < value < 3000}
    if len(small) == len(known) > 2:
        raise MovierevError(
            f"The amounts in {meaning.column!r} are all under 3,000. If they are millions, say so "
            f"in the header: '{meaning.column} (millions)'."
        )
    many = len(small) > len(known) / 10
    return amounts | {
        line: amounts[line]._replace(problem=f"{amounts[line].variable} may be in millions")
        for line, value in small.items()
        if many or value % 1 or value < 100
    }


def _scaled(record: Record, scale: float) -> Record:
    """Under a header of millions, '$2.5' is millions, but '$2.5 million' already says so."""
    if record.value is None or _OWN_SCALE.search(record.text or ""):
        return record
    high = record.value_high and round(record.value_high * scale, 6)
    return record._replace(value=round(record.value * scale, 6), value_high=high)


def _worded(film: Film, variable: Variable, text: str) -> Record:
    """A cell such as '$1.5 million', '35k likes' or '7.5/10'."""
    if variable.name == "imdb_score" and (score := score_out_of_ten(text)) is not None:
        return Record(film, variable.name, score, text=text)
    marked = _BESIDE_A_MARK.fullmatch(text)
    if (marked and ungrouped_number(marked[1] or marked[2]) == 0) or re.fullmatch(r"\$ *-", text):
        return Record(film, variable.name, 0)
    figure = text if variable.is_amount else _COUNTED.sub("", text)
    record = amount_record(film, variable.name, figure)
    if not variable.is_amount and (record.problem or record.currency or record.value_high):
        return Record(film, variable.name, text=text, problem=f"{variable.name} is not a number")
    return record


def _checked(
    by_line: Mapping[Any, list[Record]],
    grid: Grid,
    mapping: Mapping[str, ColumnMeaning],
    source: str,
) -> Iterator[Record]:
    """Each row's records, judged by what else the row says."""
    kinds, countries, languages, dates = (
        _texts(grid, mapping, meaning)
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


def _misshapen(grid: Grid) -> Iterator[Record]:
    """Only the line's number is kept: any of its cells may belong to a column that is not used."""
    for line in grid.misshapen:
        problem = (
            f"line {line} has more cells than the header; quote text that holds {grid.delimiter!r}"
        )
        yield Record(Film(None), problem=problem)
