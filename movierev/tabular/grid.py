"""Find the table in a sheet: its header, and its rows without titles, blanks and totals."""

import logging
import math
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from movierev import limits
from movierev.errors import MovierevError, unknown_name
from movierev.limits import require_at_most
from movierev.tabular.formats import read_sheet
from movierev.tabular.numbers import decimal_mark, read_numbers
from movierev.tabular.sheets import cell_text

_UNKNOWN = ["", "na", "n/a", "#n/a", "nan", "null", "none", "unknown", "\\n", "?", ".", "-", "--"]
_DASHES = ["\u2013", "\u2014"]
_SUMMARY = re.compile(r"(grand )?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)
_FIGURE = re.compile(r"\W?\d[\d., ]*")
_UNIT = re.compile("[$€£¥%]")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Grid:
    """A table, indexed by line.

    Attributes:
        cells: Stripped text, in which an empty cell is "". Only a DataFrame's columns of numbers
            stay numbers; `texts` gives any column as text.
        misshapen: Lines with more cells than the header, whose columns cannot be trusted.
        delimiter: None where numbers are stored as numbers.
        units: What a row under the header says of each column.
        caption: The text above the header.
        assumed_encoding: That of a text which is not Unicode, where the user named none.
        codes: For a column of SPSS's value labels, the number that each stands for.
    """

    cells: pd.DataFrame
    misshapen: dict[int, list[str]] = field(default_factory=dict)
    delimiter: str | None = None
    units: dict[str, str] = field(default_factory=dict)
    caption: str = ""
    assumed_encoding: str | None = None
    codes: dict[str, dict[str, float]] = field(default_factory=dict)
    _numbers: dict[object, "pd.Series[float]"] = field(default_factory=dict, repr=False)

    @property
    def columns(self) -> list[str]:
        return list(self.cells.columns)

    def with_cells(self, cells: pd.DataFrame) -> "Grid":
        """The same file, with its rows picked or rearranged."""
        return replace(self, cells=cells, _numbers={})

    def column_named(self, name: object) -> str:
        """The column that a user means, whatever its case and spacing."""
        name = str(name)
        if name in self.columns:
            return name
        alike = [column for column in self.columns if plain_name(column) == plain_name(name)]
        if len(alike) != 1:
            raise unknown_name("column", name, self.columns)
        return alike[0]

    def texts(self, column: str) -> "pd.Series[str]":
        """Every cell as text, and "" where it is empty."""
        cells = self.cells[column]
        return as_texts(cells) if holds_numbers(cells) else cells

    def known(self, column: str) -> "pd.Series[str]":
        """The cells that are neither empty nor a word for unknown."""
        cells = self.texts(column)
        unknown = [text for text in cells.unique() if text.lower() in _UNKNOWN + _DASHES]
        return cells[~cells.isin(unknown)] if unknown else cells

    def numbers(
        self, column: str, *, whole: bool = False, units: bool = False
    ) -> "pd.Series[float]":
        """The `known` cells as numbers, or NaN.

        `whole` says that 1,234 is no fraction, and `units` that $ or % may be dropped.
        """
        if holds_numbers(self.cells[column]):
            given = self.cells[column].dropna().astype(float)
            return given.where(given.abs() < math.inf)
        if column in self.codes:
            return self.cells[column].map(self.codes[column]).dropna().astype(float)
        if (key := (column, whole, units)) not in self._numbers:
            cells = self.known(column)
            if units and len(signs := set(_UNIT.findall("\n".join(cells.unique())))) == 1:
                sign = signs.pop()
                cells = cells.map(lambda cell: cell.replace(sign, "").strip())
            self._numbers[key] = read_numbers(cells, lambda: self._decimal_mark, whole=whole)
        return self._numbers[key]

    @cached_property
    def _decimal_mark(self) -> str | None:
        if self.delimiter is None:
            return "."
        shown = decimal_mark(self.cells.head(2000).to_numpy().ravel())
        return shown or ("." if self.delimiter == "," else None)


def holds_numbers(cells: "pd.Series[Any]") -> bool:
    """By its type: integers or floats, which need no parsing."""
    return cells.dtype.kind in "iuf"


def as_texts(values: "pd.Series[Any]") -> "pd.Series[str]":
    known = values.dropna().astype(object)
    texts = [cell_text(value).strip() for value in known]
    return pd.Series(texts, known.index, object, values.name).reindex(values.index, fill_value="")


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def read_grid(content: bytes, encoding: str | None = None) -> Grid:
    require_at_most(len(content), limits.TABLE_BYTES, "bytes")
    sheet = read_sheet(content, encoding)
    stripped = ((line, [cell.strip() for cell in row]) for line, row in sheet.rows.items())
    rows = {line: row for line, row in stripped if any(row)}
    if len(rows) < 2:
        raise MovierevError("It has no rows under a header." if rows else "It is empty.")

    header_line = next(iter(rows)) if sheet.header_first else _header_line(rows)
    header = rows[header_line]
    # R's write.table gives its row names no heading. Among commas, a stray one is as likely.
    lengths = {len(row) for line, row in rows.items() if line > header_line and row[-1]}
    if sheet.delimiter == "\t" and lengths == {len(header) + 1}:
        header = ["", *header]
    width = max(index for index, name in enumerate(header) if name) + 1
    require_at_most(width, limits.TABLE_COLUMNS, "columns")
    require_at_most(width * len(rows), limits.TABLE_CELLS, "cells")
    body = {line: row for line, row in rows.items() if line > header_line and row != header}
    units = _take_units(body)
    _drop_footer(body, width)
    if not body:
        raise MovierevError("It has no rows under a header.")
    # A workbook's cells cannot slip sideways, so there a cell past the header is just a remark.
    misshapen = _misshapen(body, len(header)) if sheet.delimiter else {}
    fitting = {line: row for line, row in body.items() if line not in misshapen}
    cells = pd.DataFrame(
        [(row + [""] * width)[:width] for row in fitting.values()],
        index=list(fitting),
        columns=distinct_names(header[:width]),
        dtype=object,
    )
    if sheet.middle is not None:
        cells, spilled = _with_middle(cells, sheet.middle, header)
        misshapen = dict(sorted((misshapen | spilled).items()))
    codes = {name: sheet.codes[at] for at, name in enumerate(cells.columns) if at in sheet.codes}
    caption = " ".join(cell for line, row in rows.items() if line < header_line for cell in row)
    stated = dict(zip(cells.columns, units, strict=False))
    return Grid(
        cells, misshapen, sheet.delimiter, stated, caption.strip(), sheet.assumed_encoding, codes
    )


def _with_middle(
    ends: pd.DataFrame, middle: pd.DataFrame, header: list[str]
) -> tuple[pd.DataFrame, dict[int, list[str]]]:
    """All the cells, without blank rows and repeated headers, and the rows that are too long."""
    require_at_most(ends.shape[1] * (len(ends) + len(middle)), limits.TABLE_CELLS, "cells")

    def texts(place: int) -> Any:
        if place >= middle.shape[1]:
            return np.full(len(middle), "", dtype=object)
        places, distinct = pd.factorize(middle[place].to_numpy())
        return np.array([cell.strip() for cell in distinct], dtype=object)[places]

    def lines_with(row: dict[int, str]) -> Any:
        found = np.ones(len(middle), dtype=bool)
        for place, cell in row.items():
            if found.any():
                found &= texts(place) == cell
        return found

    spilled = ~lines_with(dict.fromkeys(range(len(header), middle.shape[1]), ""))
    blank = lines_with(dict.fromkeys(range(middle.shape[1]), ""))
    kept = ~(spilled | blank | lines_with(dict(enumerate(header))))
    gap = ends.index.searchsorted(middle.index[0])
    lines = pd.Index(np.insert(ends.index.to_numpy(), gap, middle.index[kept]))
    columns = {
        name: pd.Series(
            np.insert(ends[name].to_numpy(), gap, texts(place)[kept]), lines, object, copy=False
        )
        for place, name in enumerate(ends.columns)
    }
    too_long = {line: list(map(str.strip, row)) for line, *row in middle[spilled].itertuples()}
    return pd.DataFrame(columns, copy=False), too_long


def _misshapen(body: dict[int, list[str]], width: int) -> dict[int, list[str]]:
    """The rows that a stray delimiter may have shifted, even if what it pushed out is empty."""
    lengths = Counter(map(len, body.values()))
    usual = max(width, min(lengths, key=lambda length: (-lengths[length], length)))
    # Where every row ends in a figure, an empty cell after it is a delimiter to spare.
    may_be_spare = max(lengths) > usual and all(
        _FIGURE.fullmatch("".join(row[width - 1 : width])) for row in body.values()
    )
    return {
        line: row
        for line, row in body.items()
        if any(row[width:]) or (len(row) > usual and not may_be_spare)
    }


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _header_line(rows: dict[int, list[str]]) -> int:
    """The first row that is as full as most; a title above the table is emptier."""
    first = dict(islice(rows.items(), 200))
    fullness = Counter(count for row in first.values() if (count := _filled(row)) > 1)
    if not fullness:
        raise MovierevError(
            "It has one column only. Separate columns by commas, semicolons or tabs."
        )
    usual = max(fullness, key=lambda count: (fullness[count], count))
    widest = max(fullness)

    def is_header(row: list[str]) -> bool:
        if row[0].startswith("# ") or _filled(row) < 2:
            return False
        # pandas and R leave the name of their index empty.
        enough = _filled(row) + (not row[0]) >= usual and _filled(row) > widest / 3
        return enough or _filled(row) > 0.75 * widest

    return next((line for line, row in first.items() if is_header(row)), next(iter(rows)))


def _take_units(body: dict[int, list[str]]) -> list[str]:
    """Remove and return a first row of units, such as "millions" over a column of numbers."""
    if len(body) < 3:
        return []
    (line, units), *following = islice(body.items(), 10)

    def is_unit(column: int) -> bool:
        below = [row[column] for _, row in following if row[column : column + 1] not in ([], [""])]
        numeric = bool(below) and all(re.search(r"\d", cell) for cell in below)
        return numeric and not re.search(r"\d", units[column])

    filled = [column for column, cell in enumerate(units) if cell.lower() not in _UNKNOWN]
    if not filled or not all(map(is_unit, filled)):
        return []
    return body.pop(line)


def _drop_footer(body: dict[int, list[str]], width: int) -> None:
    for line in list(islice(reversed(body), 10)):
        label = next(cell for cell in body[line] if cell)
        is_remark = width > 2 and _filled(body[line]) == 1 and not re.fullmatch(r"tt\d+", label)
        if not (is_remark or _SUMMARY.fullmatch(label)):
            return
        log.info("Line %d (%.40s) is read as a footer and left out.", line, label)
        del body[line]


def distinct_names(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, given in enumerate(header, start=1):
        name = " ".join(given.split()) or f"unnamed {position}"
        names[f"{name} ({position})" if name in names else name] = None
    return list(names)
