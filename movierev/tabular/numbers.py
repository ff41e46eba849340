"""Numbers as any country writes them: the one place that knows grouping and decimal marks."""

import math
import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import TYPE_CHECKING

from movierev.errors import MovierevError

if TYPE_CHECKING:
    import pandas as pd

NUMERAL = r"(?:\d{1,3}(?:[ '\u2019]\d{3})+(?:[.,]\d{1,2})?(?!\d)|\d+(?:[.,]\d+)*|\.\d+)"
"""A pattern that finds a number's digits and marks among words. The functions below read them."""

_SPACING = re.compile(r"(?<=\d)[\s'\u2019](?=\d{3}(?!\d))")
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")


def _whole(grouping: str) -> str:
    thousands = rf"[1-9]\d{{0,2}}(?:[{grouping}]\d{{3}})+"
    lakhs = rf"[1-9]\d?(?:[{grouping}]\d\d)+[{grouping}]\d{{3}}"
    return rf"(?:\d+|{thousands}|{lakhs})"


def _written_with(decimal: str, grouping: str) -> re.Pattern[str]:
    fraction = rf"[{decimal}]\d"
    return re.compile(
        rf"[+-]?(?:{_whole(grouping)}(?:{fraction}*)?|{fraction}+)(?:[eE][+-]?\d+)?", re.ASCII
    )


_FORMS = {".": _written_with(".", ","), ",": _written_with(",", ".")}
_WHOLE = re.compile(f"{_whole(',')}|{_whole('.')}", re.ASCII)
_UNGROUPED = re.compile(r"\d+(?:[.,]\d+)?", re.ASCII)
_PLAIN_CHARACTERS = re.compile(r"[0-9.eE+-]*")
_MOST_DIGITS = 300


def whole_number(text: str) -> int | None:
    """A count, in which any mark groups digits: 1,234, 1.234 or 1 234. None for anything else."""
    bare = _SPACING.sub("", text)
    if len(bare) < _MOST_DIGITS and _WHOLE.fullmatch(bare):
        return int(re.sub("[.,]", "", bare))
    return None


def ungrouped_number(text: str) -> Decimal | None:
    """A number too small to be grouped, such as a score, so that either mark is the decimal one."""
    return Decimal(text.replace(",", ".")) if _UNGROUPED.fullmatch(text) else None


def exact_number(text: str, usual_mark: str) -> Decimal | None:
    """Any number. `usual_mark` is the decimal mark wherever the text allows it."""
    plain = _plain(_bare(text), usual_mark)
    return None if plain is None else Decimal(plain)


def two_way_separator(text: str) -> str | None:
    """The mark in 1,234 or 1.234, which could be decimal or group thousands; otherwise None."""
    found = _EITHER.fullmatch(_bare(text))
    return found[1] if found else None


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that the cells show, if they show just one."""
    shown = {marks[0] for cell in set(cells) if len(marks := _possible_marks(_bare(cell))) == 1}
    return shown.pop() if len(shown) == 1 else None


def read_numbers(
    cells: "pd.Series[str]", table_mark: Callable[[], str | None], *, whole: bool
) -> "pd.Series[float]":
    """A column's numbers, with NaN for text.

    Only 1,234 and 1.234 can be read in two ways. The rest of the column decides, then `whole`,
    then the rest of the table; failing all three, they are refused.
    """
    if (plain := _plain_numbers(cells)) is not None:
        return plain
    distinct = {cell: _bare(cell) for cell in cells.unique()}
    two_ways = {
        cell: found[1] for cell, bare in distinct.items() if (found := _EITHER.fullmatch(bare))
    }
    mark = decimal_mark(distinct) if two_ways else "."
    if mark is None:
        first, separator = next(iter(two_ways.items()))
        # 12.000 could be twelve with three places shown, but 12.345 is no whole number.
        grouping = whole and (separator == "," or not all(c.endswith("000") for c in two_ways))
        mark = ("." if separator == "," else ",") if grouping else table_mark()
        if mark is None:
            raise MovierevError(
                f"Line {cells.index[cells == first][0]} has {first} in column {cells.name}, and "
                f"nothing shows whether {separator!r} marks decimals or thousands. Save the "
                "numbers without thousands separators, or as a workbook."
            )
    return cells.map({cell: _number(bare, mark) for cell, bare in distinct.items()}).astype(float)


def _plain_numbers(cells: "pd.Series[str]") -> "pd.Series[float] | None":
    """All at once, if they are written as programs write them and a point can only be decimal."""
    import numpy as np
    import pandas as pd

    texts = cells.tolist()
    if not _PLAIN_CHARACTERS.fullmatch(joined := "".join(texts)):
        return None
    if "." in joined and not any(_possible_marks(text) == ["."] for text in texts if "." in text):
        return None
    try:
        numbers = np.array(texts, dtype=float)
    except ValueError:
        return None
    return pd.Series(numbers, cells.index, name=cells.name) if np.isfinite(numbers).all() else None


def _bare(cell: str) -> str:
    if cell.isdigit():
        return cell
    text = cell.removeprefix("'").replace("\u2212", "-")
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    return _SPACING.sub("", text)


def _possible_marks(text: str) -> list[str]:
    return [mark for mark, form in _FORMS.items() if form.fullmatch(text)]


def _plain(text: str, usual_mark: str) -> str | None:
    """The number as Python writes it."""
    if _FORMS[usual_mark].fullmatch(text):
        mark = usual_mark
    elif marks := _possible_marks(text):
        mark = marks[0]
    else:
        return None
    return text.replace("," if mark == "." else ".", "").replace(",", ".")


def _number(text: str, usual_mark: str) -> float:
    if text.isascii() and text.isdigit() and len(text) < _MOST_DIGITS:
        return float(text)
    number = float(_plain(text, usual_mark) or "nan")
    return number if math.isfinite(number) else math.nan
