"""Numbers as spreadsheets of any country write them."""

import math
import re
from collections.abc import Callable, Iterable

import pandas as pd

from movierev.errors import MovierevError

_SPACING = re.compile(r"(?<=\d)[\s'\u2019](?=\d{3}(?!\d))")
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")


def _written_with(decimal: str, grouping: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}(?:[{grouping}]\d{{3}})+"
    lakhs = rf"[1-9]\d?(?:[{grouping}]\d\d)+[{grouping}]\d{{3}}"
    whole = rf"\d+|{thousands}|{lakhs}"
    fraction = rf"[{decimal}]\d"
    return re.compile(
        rf"[+-]?(?:(?:{whole})(?:{fraction}*)?|{fraction}+)(?:[eE][+-]?\d+)?", re.ASCII
    )


_FORMS = {".": _written_with(".", ","), ",": _written_with(",", ".")}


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


def _bare(cell: str) -> str:
    if cell.isdigit():
        return cell
    text = cell.removeprefix("'").replace("\u2212", "-")
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    return _SPACING.sub("", text)


def _possible_marks(text: str) -> list[str]:
    return [mark for mark, form in _FORMS.items() if form.fullmatch(text)]


def _number(text: str, usual_mark: str) -> float:
    if text.isascii() and text.isdigit() and len(text) < 300:
        return float(text)
    if _FORMS[usual_mark].fullmatch(text):
        mark = usual_mark
    elif marks := _possible_marks(text):
        mark = marks[0]
    else:
        return math.nan
    number = float(text.replace("," if mark == "." else ".", "").replace(",", "."))
    return number if math.isfinite(number) else math.nan
