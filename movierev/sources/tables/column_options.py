"""The `--column THEIRS=NAME:UNIT` option: reading it, and advising it."""

import shlex
from dataclasses import replace

from movierev.errors import MovierevError
from movierev.sources.money.currencies import currency_code
from movierev.sources.tables.header_units import SCALES, ColumnMeaning


def column_option(column: str, meaning: str) -> str:
    """The option as a shell needs it."""
    return shlex.join(["--column", f"{column}={meaning}"])


def with_stated_units(meaning: ColumnMeaning, option: str) -> ColumnMeaning:
    """The units after the name in `budget:millions:GBP` replace the header's own."""
    for unit in map(str.strip, option.split(":")[1:]):
        if unit.lower() in SCALES:
            meaning = replace(meaning, scale=SCALES[unit.lower()])
        elif code := currency_code(unit.upper()):
            meaning = replace(meaning, currency=code)
        else:
            raise MovierevError(
                f"{unit!r} in {column_option(meaning.column, option)} is no unit. After a colon, "
                "give thousands, millions, billions, or a currency's code such as GBP."
            )
    return replace(meaning, is_stated=True)
