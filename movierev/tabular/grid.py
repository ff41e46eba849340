"""Find the table in a sheet: its header, and its rows without titles, blanks and totals."""

import logging
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from movierev import limits
from movierev.errors import MovierevError, unknown_name
from movierev.limits import require_at_most
from movierev.tabular.formats import read_sheet
from movierev.tabular.numbers import decimal_mark, read_numbers
from movierev.tabular.sheets import Rows, cell_text
from movierev.tabular.text_columns import compact, joined, text_columns

_UNKNOWN = ["", "na", "n/a", "#n/a", "nan", "null", "none", "unknown", "\\n", "?", ".", "-", "--"]
_UNKNOWN_OR_DASH = frozenset([*_UNKNOWN, "\u2013", "\u2014"])
_SUMMARY = re.compile(r"(grand )?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)
_FIGURE = re.compile(r"\W?\d[\d., ]*")
_UNITS = "$€£¥%"
_HEADER_ROWS = 200
_FIRST_ROWS = 3000
"""These show whether every row has a name that the header lacks."""
_CELLS_AT_ONCE = 100_000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Grid:
    """A table, indexed by line.

    Attributes:
        lines: The line on which each row starts.
        stored: Each column's stripped text, in which an empty cell is "". Only a DataFrame's
            columns of numbers stay numbers. `texts` gives any column as text.
        misshapen: Lines with more cells than the header, whose columns cannot be trusted.
        delimiter: None where numbers are stored as numbers.
        units: What a row under the header says of each column.
        caption: The text above the header.
        assumed_encoding: That of a text which is not Unicode, where the user named none.
        codes: For a column of SPSS's or Stata's value labels, the number that each stands for.
    """

    lines: pd.Index
    stored: dict[str, Any]
    misshapen: dict[int, list[str]] = field(default_factory=dict)
    delimiter: str | None = None
    units: dict[str, str] = field(default_factory=dict)
    caption: str = ""
    assumed_encoding: str | None = None
    codes: dict[str, dict[str, float]] = field(default_factory=dict)
    _numbers: dict[object, "pd.Series[float]"] = field(default_factory=dict, repr=False)
    _last_read: dict[str, "pd.Series[Any]"] = field(default_factory=dict, repr=False)

    @property
    def columns(self) -> list[str]:
        return list(self.stored)

    @property
    def cells(self) -> pd.DataFrame:
        """The whole table at once, which for a long one takes several times the memory."""
        return pd.DataFrame({name: self.column(name) for name in self.stored}, copy=False)

    def column(self, name: str) -> "pd.Series[Any]":
        """Its cells by line."""
        if name not in self._last_read:
            values = self.stored[name]
            kind = None if holds_numbers(values) else object
            self._last_read.clear()
            self._last_read[name] = pd.Series(
                values.astype(object, copy=False) if kind else values, self.lines, kind, name, False
            )
        return self._last_read[name]

    def with_columns(self, lines: pd.Index, stored: dict[str, Any]) -> "Grid":
        """The same file, rearranged."""
        return replace(self, lines=lines, stored=stored, _numbers={}, _last_read={})

    def with_rows(self, picked: np.ndarray | slice) -> "Grid":
        """The same file, with the rows picked by flags or by place."""
        stored = {name: values[picked] for name, values in self.stored.items()}
        return self.with_columns(self.lines[picked], stored)

    def forget_readings(self) -> None:
        """Free the numbers read so far. A result keeps its tables, and need not keep these."""
        self._numbers.clear()
        self._last_read.clear()

    def repeated_lines(self, among: np.ndarray | slice = slice(None)) -> pd.Index:
        """Those that equal an earlier one in every cell. Each column rules out more rows."""
        places = np.arange(len(self.lines))[among]
        groups = np.zeros_like(places)
        for values in self.stored.values():
            cells = values[places]
            codes, distinct = pd.factorize(cells if holds_numbers(cells) else cells.astype(object))
            groups, _ = pd.factorize(groups * (len(distinct) + 1) + codes + 1)
            alike = np.bincount(groups)[groups] > 1
            places, groups = places[alike], groups[alike]
            if not len(places):
                break
        return self.lines[places[pd.Index(groups).duplicated()]]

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
        cells = self.column(column)
        return as_texts(cells) if holds_numbers(cells) else cells

    def known(self, column: str) -> "pd.Series[str]":
        """The cells that are neither empty nor a word for unknown."""
        cells = self.texts(column)
        if _UNKNOWN_OR_DASH.isdisjoint(map(str.lower, cells.to_numpy())):
            return cells
        return cells[[not is_unknown(text) for text in cells.to_numpy()]]

    def numbers(
        self, column: str, *, whole: bool = False, units: bool = False
    ) -> "pd.Series[float]":
        """The `known` cells as numbers, or NaN.

        `whole` says that 1,234 is no fraction, and `units` that $ or % may be dropped.
        """
        if holds_numbers(self.stored[column]):
            given = self.column(column).dropna().astype(float)
            return given.where(given.abs() < math.inf)
        if column in self.codes:
            return self.column(column).map(self.codes[column]).dropna().astype(float)
        if (key := (column, whole, units)) not in self._numbers:
            cells = self.known(column)
            text = "".join(cells.tolist()) if units else ""
            if len(signs := [sign for sign in _UNITS if sign in text]) == 1:
                [sign] = signs
                cells = cells.map(lambda cell: cell.replace(sign, "").strip())
            self._numbers[key] = read_numbers(cells, lambda: self._decimal_mark, whole=whole)
        return self._numbers[key]

    @cached_property
    def _decimal_mark(self) -> str | None:
        if self.delimiter is None:
            return "."
        shown = decimal_mark(chain(*(cells[:2000].tolist() for cells in self.stored.values())))
        return shown or ("." if self.delimiter == "," else None)


def is_unknown(text: str) -> bool:
    return text.lower() in _UNKNOWN_OR_DASH


def holds_numbers(cells: "pd.Series[Any] | np.ndarray") -> bool:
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
    stripped = ((line, list(map(str.strip, row))) for line, row in sheet.rows)
    filled = ((line, row) for line, row in stripped if any(row))
    rows = dict(_first_rows(filled))
    if len(rows) < 2:
        raise MovierevError("It has no rows under a header." if rows else "It is empty.")

    # R's write.table gives its row names no heading. Among commas, a stray one is as likely.
    if sheet.delimiter in ("\t", " "):
        rows |= _heading_for_row_names(rows)
    header_line = next(iter(rows)) if sheet.header_first else _header_line(rows)
    header = rows[header_line]
    width = max(index for index, name in enumerate(header) if name) + 1
    require_at_most(width, limits.TABLE_COLUMNS, "columns")
    caption = " ".join(cell for line, row in rows.items() if line < header_line for cell in row)
    below = (it for it in chain(rows.items(), filled) if it[0] > header_line and it[1] != header)
    first = dict(islice(below, 10))
    units = _take_units(first)
    body = _read_body(chain(first.items(), below), width)
    names = distinct_names(header[:width])
    # A workbook's cells cannot slip sideways, so there a cell past the header is just a remark.
    misshapen = _misshapen(body, len(header)) if sheet.delimiter else {}
    grid = Grid(
        pd.Index(body.lines),
        dict(zip(names, body.columns, strict=True)),
        misshapen,
        sheet.delimiter,
        dict(zip(names, units, strict=False)),
        caption.strip(),
        sheet.assumed_encoding,
        {name: sheet.codes[at] for at, name in enumerate(names) if at in sheet.codes},
    )
    return grid.with_rows(~grid.lines.isin(list(misshapen))) if misshapen else grid


def _heading_for_row_names(rows: dict[int, list[str]]) -> dict[int, list[str]]:
    """The first row that is no comment, with an empty cell before it if all the rest are longer."""
    table = {line: row for line, row in rows.items() if len(row) > 1 and row[0][:2] != "# "}
    first = min(table, default=0)
    lengths = {len(row) for line, row in table.items() if line > first and row[-1]}
    return {first: ["", *table[first]]} if table and lengths == {len(table[first]) + 1} else {}


def _first_rows(rows: Rows) -> Rows:
    """Fewer of a wide table, but enough to find its header."""
    cells = 0
    for count, (line, row) in enumerate(islice(rows, _FIRST_ROWS), start=1):
        yield line, row
        if (cells := cells + len(row)) > 10 * _CELLS_AT_ONCE and count >= _HEADER_ROWS:
            return


class _Body(NamedTuple):
    """The rows under the header, by column. `beyond` has by line what the columns leave out."""

    lines: np.ndarray
    lengths: np.ndarray
    columns: list[np.ndarray]
    beyond: dict[int, list[str]]


def _read_body(rows: Rows, width: int) -> _Body:
    lines, lengths, count = [], [], 0
    beyond: dict[int, list[str]] = {}
    parts: list[list[np.ndarray]] = [[] for _ in range(width)]
    for block in _blocks(rows, width):
        require_at_most(width * (count := count + len(block)), limits.TABLE_CELLS, "cells")
        lines.append(np.fromiter(block, int))
        lengths.append(np.fromiter(map(len, block.values()), int))
        if lengths[-1].max(initial=0) > width:
            beyond |= {line: row[width:] for line, row in block.items() if any(row[width:])}
        for its, texts in zip(parts, text_columns(block.values(), width), strict=True):
            its.append(compact(texts))
    if not count:
        raise MovierevError("It has no rows under a header.")
    columns = [joined(parts.pop(0)) for _ in range(width)]
    return _Body(np.concatenate(lines), np.concatenate(lengths), columns, beyond)


def _blocks(rows: Rows, width: int) -> Iterator[dict[int, list[str]]]:
    """A few rows at a time, and without the footer."""
    size = max(_HEADER_ROWS, _CELLS_AT_ONCE // width)
    block = dict(islice(rows, size))
    while len(following := dict(islice(rows, size))) == size:
        yield block
        block = following
    block |= following
    _drop_footer(block, width)
    yield block


def _misshapen(body: _Body, width: int) -> dict[int, list[str]]:
    """The rows that a stray delimiter may have shifted, even if what it pushed out is empty."""
    named = len(body.columns)

    def row(place: int) -> list[str]:
        cells = [column[place] for column in body.columns] + body.beyond.get(body.lines[place], [])
        return (cells + [""] * body.lengths[place])[: body.lengths[place]]

    too_long = body.lengths > max(width, int(np.bincount(body.lengths).argmax()))
    # Where every row ends in a figure, an empty cell after it is a delimiter to spare.
    ends = ("".join(row(place)[width - 1 : width]) for place in range(len(body.lines)))
    if too_long.any() and all(map(_FIGURE.fullmatch, ends)):
        too_long[:] = False
    spilled = [line for line, cells in body.beyond.items() if any(cells[width - named :])]
    too_long[body.lines.searchsorted(spilled)] = True
    return {int(body.lines[place]): row(int(place)) for place in np.flatnonzero(too_long)}


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _header_line(rows: dict[int, list[str]]) -> int:
    """The first row that is as full as most; a title above the table is emptier."""
    first = dict(islice(rows.items(), _HEADER_ROWS))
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
