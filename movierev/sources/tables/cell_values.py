"""The cells of one column, as records of a variable."""

import logging
import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

from movierev.errors import MovierevError
from movierev.schema import Variable, variables
from movierev.sources.money.amounts import amount_record
from movierev.sources.money.currencies import currency_code
from movierev.sources.pages.imdb_fields import score_out_of_ten
from movierev.sources.records import Film, Record
from movierev.sources.tables.column_meanings import FOREIGN_GROSS, texts_of
from movierev.sources.tables.column_options import column_option
from movierev.sources.tables.header_units import ColumnMeaning
from movierev.sources.text_values import day_comes_first, is_worded, text_record
from movierev.tabular.grid import Grid
from movierev.tabular.numbers import NUMERAL, ungrouped_number

_OWN_SCALE = re.compile(r"(?i)\d\s*(k|mm?|bn?|mn|mio|mrd|(thous|mil|bil|cr|lakh)\w*)\b")
_COUNTED = re.compile(r"(?i) (results|hits|likes|fans|votes|reviews|views)\b")
_BESIDE_A_MARK = re.compile(rf"\D{{1,4}}({NUMERAL})|({NUMERAL})\D{{1,4}}")

log = logging.getLogger(__name__)


def column_records(
    grid: Grid, mapping: Mapping[str, ColumnMeaning], variable: Variable, films: Mapping[Any, Film]
) -> Iterator[tuple[Any, Record]]:
    meaning = mapping[variable.name]
    if is_worded(variable):
        yield from text_records(grid, meaning.column, variable, films)
        return
    # Where numbers are stored as numbers, an amount of 187.705 has a decimal point.
    may_have_decimals = meaning.scale != 1 or (variable.is_amount and grid.delimiter is None)
    numbers = grid.numbers(meaning.column, whole=variable.whole and not may_have_decimals)
    currencies = texts_of(grid, mapping, "currency")
    if currencies and "budget" in mapping["currency"].column.lower() and variable.name != "budget":
        currencies = {}
    texts = grid.known(meaning.column).tolist()
    for line, text, number in zip(numbers.index.tolist(), texts, numbers.tolist(), strict=True):
        if line not in films:
            continue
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


def text_records(
    grid: Grid, column: str, variable: Variable, films: Mapping[Any, Film]
) -> Iterator[tuple[Any, Record]]:
    """A column of dates, durations or categories."""
    cells = grid.known(column)
    day_first = day_comes_first(cells) if variable.kind == "date" else None
    for line, text in cells.to_dict().items():
        if line in films and (
            record := text_record(films[line], variable, text, day_first=day_first)
        ):
            yield line, record


def worldwide_sums(
    grid: Grid, mapping: Mapping[str, ColumnMeaning], films: Mapping[Any, Film]
) -> dict[Any, Record]:
    """The US gross plus the foreign one, in the rows that give both in dollars."""
    domestic, worldwide = variables()["gross_domestic"], variables()["gross_worldwide"]
    at_home = dict(column_records(grid, mapping, domestic, films))
    as_worldwide = {**mapping, worldwide.name: mapping[FOREIGN_GROSS]}
    sums = {}
    for line, abroad in column_records(grid, as_worldwide, worldwide, films):
        home = at_home.get(line)
        if (
            home
            and home.value
            and abroad.value
            and {home.currency, abroad.currency} <= {None, "USD"}
        ):
            # Some lists switch to millions for the few amounts that pass a billion.
            is_slight = abroad.value < min(3000, home.value / 10_000)
            problem = "the foreign gross may be in millions" if is_slight else None
            total = home.value + abroad.value
            sums[line] = Record(
                films[line], worldwide.name, total, abroad.currency, problem=problem
            )
    return sums


def without_unstated_millions(
    amounts: dict[Any, Record], meaning: ColumnMeaning
) -> dict[Any, Record]:
    """A few films did gross only hundreds of dollars, but not a whole list, and not with cents."""
    known = {line: record.value for line, record in amounts.items() if record.value}
    small = {line: value for line, value in known.items() if 0 < value < 3000}
    if len(small) == len(known) > 2:
        variable = variables()[amounts[min(known)].variable]
        option = column_option(meaning.column, f"{variable.name}:millions")
        doubt = (
            f"The amounts in {meaning.column!r} are all under 3,000, and too few known films show "
            f"their scale. If they are millions, add {option}"
        )
        if not variable.incidental:
            raise MovierevError(doubt)
        log.warning(doubt)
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
