"""The columns that a user adds as variables of their own."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from movierev.errors import MovierevError, unknown_name
from movierev.schema import own_variable
from movierev.sources.money.amounts import amount_record
from movierev.sources.record_columns import contents, plain_contents
from movierev.sources.records import Film, OwnColumn, Record
from movierev.sources.tables.cell_values import scaled_numbers, text_records
from movierev.sources.tables.header_units import SCALE_NAMES
from movierev.tabular.grid import Grid
from movierev.tabular.numbers import NUMERAL

_SCALES = {
    "": 1,
    "number": 1,
} | {name: scale for scale, name in SCALE_NAMES.items()}
_WITH_ITS_SCALE = re.compile(
    rf"(?i)([-\u2212]?)\$? ?({NUMERAL} ?(?:k|m|bn?|thousand|million|billion))"
)


def own_records(
    grid: Grid, header: str, option: str, films: Mapping[Any, Film]
) -> tuple[OwnColumn, pd.DataFrame]:
    """One column's records by line. `option` is NAME, or NAME:STATED with a kind or a scale.

    Unless stated, a column in which most cells are numbers is a variable of numbers.
    """
    name, _, stated = option.partition(":")
    if stated not in (*_SCALES, "category"):
        raise unknown_name("kind or scale", stated, ["category", *filter(None, _SCALES)])
    texts = grid.known(header)
    if texts.empty:
        raise MovierevError(f"The column {header!r} is empty, so there is nothing to add.")
    if stated != "category":
        numbers = grid.numbers(header, units=True).reindex(texts.index)
        said = plain_contents(scaled_numbers(numbers, _SCALES[stated]))
        if worded := texts[numbers.isna()].to_dict():
            said.loc[numbers.isna()] = contents(
                {line: _worded(films[line], name, text) for line, text in worded.items()}
            )
        if stated or 2 * said["problem"].isna().sum() > len(said):
            return OwnColumn(name, "number", header), said
    labels = text_records(grid, header, own_variable(name, "category"), films)
    return OwnColumn(name, "category", header), labels


def _worded(film: Film, name: str, text: str) -> Record:
    worded = _WITH_ITS_SCALE.fullmatch(text)
    if worded and (value := amount_record(film, name, worded[2]).value) is not None:
        return Record(film, name, -value if worded[1] else value, text=text)
    return Record(film, name, text=text, problem=f"{name} is not a number")
