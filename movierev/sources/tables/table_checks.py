"""Reasons to refuse a whole table, once its columns are settled."""

import re
from collections.abc import Iterable, Mapping

from movierev.errors import MovierevError
from movierev.schema import variables
from movierev.sources.money.currencies import currency_code
from movierev.sources.records import Film
from movierev.sources.tables.column_options import column_option
from movierev.sources.tables.header_units import SCALE_NAMES, SCALES, ColumnMeaning
from movierev.tabular.grid import Grid

_SCALE_IN_CAPTION = re.compile(r"(?i)(\bin |\()\W*(\S+ )?(thousands|millions|billions|000s?)\b")
# What no title in a Western European language has, but other alphabets show when read as one.
_GARBLED = re.compile(
    r"""[À-ÿ]{4} | (?<!\w)[À-ÿ]{3}(?!\w)         # a word of accents
    | [ÂÃ][\x80-¿\u0152-\u2122] | â€              # UTF-8
    | [^\W\d][\xa1-\xa8\xaf\xb3\xb5\xb6\xb8-\xba\xbc-\xbf][a-z]
    | [a-z][¹¾] | (?<!\w)[£¥¯³¼¾][a-z]  # a sign for a letter
    | [\x80-\x9f] | [a-z]ì[a-z] | ñ(?![aeiouáéíóú]) | [Œœ](?![uid]) | ø[íáì]""",
    re.VERBOSE,
)


def require_legible_titles(grid: Grid, films: Iterable[Film]) -> None:
    """Where the encoding was only assumed, a garbled title would become a film's name for good."""
    if grid.assumed_encoding is None:
        return
    for title in (film.title for film in films if film.title and _GARBLED.search(film.title)):
        raise MovierevError(
            f"It is not all UTF-8, and read as {grid.assumed_encoding} it has titles such as "
            f"{title!r}. Name its encoding: --encoding cp1250 (Central European), "
            "--encoding cp1251 (Cyrillic), or --encoding cp1252 if that title is right. If it "
            "joins files of several encodings, save each as UTF-8 first."
        )


def require_no_units_in_caption(grid: Grid, mapping: Mapping[str, ColumnMeaning]) -> None:
    """A title such as "In thousands of euros" does not say which columns it means."""
    scale = _SCALE_IN_CAPTION.search(grid.caption)
    words = re.findall(r"(?:\b[Ii]n |\()([^\s(),.]+)", grid.caption)
    currencies = sorted(code for code in map(currency_code, words) if code and code != "USD")
    units = [SCALE_NAMES[SCALES[scale[3].lower()]]] if scale else []
    lacking = [
        column_option(meaning.column, ":".join([name, *units, *currencies[:1]]))
        for name, meaning in mapping.items()
        if name in variables() and variables()[name].is_amount
        if (scale and meaning.scale == 1) or (currencies and not meaning.currency)
    ]
    if lacking:
        raise MovierevError(
            f"The title {grid.caption[:80]!r} names a unit that the headers do not. Where it "
            f"applies, add {' '.join(lacking)}"
        )
