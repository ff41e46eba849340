"""The cells of one column, as what they say of a variable: a frame of `contents`, by line."""

import logging
import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from movierev.errors import MovierevError
from movierev.schema import Variable, variables
from movierev.sources.money.amounts import amount_record
from movierev.sources.money.currencies import currency_code
from movierev.sources.pages.imdb_fields import score_out_of_ten
from movierev.sources.record_columns import contents, plain_contents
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
) -> pd.DataFrame:
    """For the lines of `films`. Only cells that are more than a number are read one by one."""
    meaning = mapping[variable.name]
    if is_worded(variable):
        return text_records(grid, meaning.column, variable, films)
    # Where numbers are stored as numbers, an amount of 187.705 has a decimal point.
    may_have_decimals = meaning.scale != 1 or (variable.is_amount and grid.delimiter is None)
    numbers = grid.numbers(meaning.column, whole=variable.whole and not may_have_decimals)
    if len(films) < len(grid.lines):
        numbers = numbers[numbers.index.isin(list(films))]
    said = plain_contents(
        scaled_numbers(numbers, meaning.scale), meaning.currency if variable.is_amount else None
    )
    if variable.is_amount and (currencies := _currencies(grid, mapping, variable)):
        stated = pd.Series(currencies, dtype=object).reindex(said.index)
        said["currency"] = stated.where(stated.notna(), said["currency"])
    if len(lines := numbers.index[numbers.isna()]):
        texts = grid.texts(meaning.column)[lines].to_dict()
        worded = contents(
            {
                line: _scaled(_worded(films[line], variable, text), meaning.scale)
                for line, text in texts.items()
            }
        )
        own, stated = worded["currency"], said.loc[lines, "currency"]
        worded["currency"] = own.where((own.notna() & (own != "USD")) | stated.isna(), stated)
        said.loc[lines] = worded
    return said if variable.zero_is_a_count else said[said["value"] != 0]


def scaled_numbers(numbers: "pd.Series[float]", scale: float) -> "pd.Series[float]":
    # NumPy's rounding multiplies first, and so spoils large amounts.
    return numbers if scale == 1 else numbers.map(lambda number: round(number * scale, 6))


def in_dollars(said: pd.DataFrame) -> "pd.Series[float]":
    """The values that are known, not 0, and in no other currency."""
    is_dollars = said["currency"].isna() | (said["currency"] == "USD")
    return said["value"][is_dollars & (said["value"] != 0)].dropna()


def with_problem(said: pd.DataFrame, lines: "pd.Index[int]", problem: str) -> pd.DataFrame:
    return said.assign(problem=said["problem"].mask(said.index.isin(lines), problem))


def _currencies(
    grid: Grid, mapping: Mapping[str, ColumnMeaning], variable: Variable
) -> dict[Any, str]:
    """What a column of currencies says of each line's amount."""
    cells = texts_of(grid, mapping, "currency")
    if cells and "budget" in mapping["currency"].column.lower() and variable.name != "budget":
        return {}
    codes = {text: currency_code(text.upper()) or text for text in set(cells.values())}
    return {line: codes[text] for line, text in cells.items()}


def text_records(
    grid: Grid, column: str, variable: Variable, films: Mapping[Any, Film]
) -> pd.DataFrame:
    """A column of dates, durations or categories. Each distinct cell is read once."""
    cells = grid.known(column)
    day_first = day_comes_first(cells) if variable.kind == "date" else None
    if len(films) < len(grid.lines):
        cells = cells[cells.index.isin(list(films))]
    codes, distinct = cells.factorize()
    read = (text_record(Film(None), variable, text, day_first=day_first) for text in distinct)
    by_code = contents({code: record for code, record in enumerate(read) if record})
    is_read = pd.Index(codes).isin(by_code.index)
    return by_code.loc[codes[is_read]].set_axis(cells.index[is_read])


def worldwide_sums(
    grid: Grid, mapping: Mapping[str, ColumnMeaning], films: Mapping[Any, Film]
) -> pd.DataFrame:
    """The US gross plus the foreign one, in the rows that give both in dollars."""
    domestic, worldwide = variables()["gross_domestic"], variables()["gross_worldwide"]
    as_worldwide = {**mapping, worldwide.name: mapping[FOREIGN_GROSS]}
    foreign = column_records(grid, as_worldwide, worldwide, films)
    at_home = in_dollars(column_records(grid, mapping, domestic, films))
    abroad, home = in_dollars(foreign).align(at_home, join="inner")
    # Some lists switch to millions for the few amounts that pass a billion.
    slight = abroad.index[abroad < (home / 10_000).clip(upper=3000)]
    sums = plain_contents(home + abroad, foreign["currency"])
    return with_problem(sums, slight, "the foreign gross may be in millions")


def without_unstated_millions(
    amounts: pd.DataFrame, variable: Variable, meaning: ColumnMeaning
) -> pd.DataFrame:
    """A few films did gross only hundreds of dollars, but not a whole list, and not with cents."""
    known = amounts["value"][amounts["value"] != 0].dropna()
    small = known[known.between(0, 3000, inclusive="neither")]
    if len(small) == len(known) > 2:
        option = column_option(meaning.column, f"{variable.name}:millions")
        doubt = (
            f"The amounts in {meaning.column!r} are all under 3,000, and too few known films show "
            f"their scale. If they are millions, add {option}"
        )
        if not variable.incidental:
            raise MovierevError(doubt)
        log.warning(doubt)
    if len(small) <= len(known) / 10:
        small = small[(small % 1 != 0) | (small < 100)]
    return with_problem(amounts, small.index, f"{variable.name} may be in millions")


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
