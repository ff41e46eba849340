"""Bytes of a table in, rows of text out. The content decides the format."""

import bz2
import csv
import gzip
import io
import json
import logging
import lzma
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice, tee
from typing import Any

from movierev import limits
from movierev.errors import MovierevError
from movierev.limits import require_at_most
from movierev.tabular.decoding import decode
from movierev.tabular.sheets import ROWS_AT_ONCE, Rows, Sheet, as_rows
from movierev.tabular.statistics_files import (
    R_OBJECT,
    R_WORKSPACE,
    SPSS,
    STATA,
    read_labelled,
    read_r,
)
from movierev.working_folders import working_folder

_DELIMITERS = ",;\t|"
_LINE_END = re.compile(r"\r\n?|\n|\Z")
_CHARACTERS_AT_ONCE = 100_000
_ZIP, _OLD_EXCEL, _PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
# R saves with any of the three.
_COMPRESSIONS: dict[str, tuple[bytes, Callable[[io.BytesIO], Any]]] = {
    "gzip": (rb"\x1f\x8b", gzip.open),
    "bzip2": (rb"BZh\d1AY&SY", bz2.open),
    "xz": (rb"\xfd7zXZ", lzma.open),
}

log = logging.getLogger(__name__)


def read_sheet(content: bytes, encoding: str | None = None) -> Sheet:
    content = _unpacked(content)
    if content.startswith(R_WORKSPACE + R_OBJECT):
        return read_r(content)
    if content.startswith(SPSS):
        return read_labelled(content, "SPSS")
    if content.startswith(STATA):
        return read_labelled(content, "Stata")
    if content.startswith((_ZIP, _OLD_EXCEL)):
        return _workbook(content)
    if content.startswith(_PARQUET):
        return Sheet(as_rows(_parquet_rows(content)), header_first=True)

    text, taken_as = decode(content, encoding)
    if "\0" in text[:4096]:
        raise MovierevError(
            "It is binary, or UTF-16 without a byte order mark. Save it as CSV in UTF-8, as Excel, "
            "Parquet or JSON."
        )
    is_assumed = encoding is None and not taken_as.startswith("utf")
    if is_assumed:
        log.info(
            "The table is not in UTF-8, so it is read as %s (Western European). If letters come "
            "out wrong, save it as CSV in UTF-8, or name its --encoding.",
            taken_as,
        )
    sheet = _json(text) if re.match(r'\s*(\[\s*[{\[\]]|\{\s*["}])', text) else _delimited(text)
    return replace(sheet, assumed_encoding=taken_as if is_assumed else None)


def _unpacked(content: bytes) -> bytes:
    for name, (signature, open_packed) in _COMPRESSIONS.items():
        if re.match(signature, content):
            try:
                unpacked: bytes = open_packed(io.BytesIO(content)).read(limits.TABLE_BYTES + 1)
            except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
                raise MovierevError(
                    f"The {name} file is damaged or cut short ({error})."
                ) from error
            require_at_most(len(unpacked), limits.TABLE_BYTES, "bytes")
            return unpacked
    return content


def _delimited(text: str) -> Sheet:
    require_at_most(max(text.count("\n"), text.count("\r")), limits.TABLE_ROWS, "rows")
    text = text.rstrip("\x1a")
    if declared := re.match(r'"?sep=([^\r\n])"?[^\S\r\n]*(?=[\r\n]|$)', text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        sample = [line[:20_000] for line in islice(filter(str.strip, _lines(text)), 100)]
        delimiter = _delimiter_of(sample)
    require_at_most(text.count(delimiter), limits.TABLE_CELLS, "cells")
    return Sheet(_numbered_rows(_lines(text), delimiter), delimiter)


def _lines(text: str) -> Iterator[str]:
    """Piece by piece, since StringIO takes four bytes for a character."""
    start = 0
    while start < len(text) and (end := _LINE_END.search(text, start + _CHARACTERS_AT_ONCE)):
        yield from io.StringIO(text[start : end.end()], newline="")
        start = end.end()


def _delimiter_of(lines: list[str]) -> str:
    """Spaces are in most texts, so they must part every row alike, and nothing else may."""
    best = max(_DELIMITERS, key=lambda candidate: _regularity(lines, candidate))
    if _regularity(lines, best)[0] > len(lines) / 2 or len(lines) < 3:
        return best
    header, *widths = (len(_row(line.strip(), " ")) for line in lines)
    # R gives its row names no heading.
    return " " if header > 1 and set(widths) in ({header}, {header + 1}) else best


def _regularity(lines: list[str], delimiter: str) -> tuple[int, int]:
    """How many lines share one width of two or more, and that width."""
    widths = Counter(len(_row(line, delimiter)) for line in lines)
    return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))


def _row(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error as error:
        raise MovierevError(f"It is no table: {error}.") from error


def _numbered_rows(lines: Iterator[str], delimiter: str) -> Rows:
    done = 0
    while True:
        # `lines` stays at the start of the row that is being read.
        lines, ahead = tee(lines)
        reader = csv.reader(ahead, delimiter=delimiter, skipinitialspace=True, strict=True)
        offset = done
        try:
            for row in reader:
                yield done + 1, row
                while done < offset + reader.line_num:
                    next(lines)
                    done += 1
            return
        except csv.Error:
            # A stray quote would swallow the rows after it, so its line is read alone.
            line = next(lines).rstrip("\r\n")
            done += 1
            yield done, line.split(delimiter) if line.count('"') % 2 else _row(line, delimiter)


def _workbook(content: bytes) -> Sheet:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if content.startswith(_ZIP):
            archive = zipfile.ZipFile(io.BytesIO(content))
            _require_no_zipped_table(archive)
            _require_small_workbook(archive)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {
            sheet.name: book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, NotImplementedError) as error:
        raise MovierevError(f"It is no workbook that can be read ({error}).") from error
    filled = {name: rows for name, rows in sheets.items() if len(rows) > 1 and len(rows[0]) > 1}
    if len(filled) > 1:
        raise MovierevError(
            f"It has several sheets of data ({', '.join(filled)}). Save the one you want as CSV."
        )
    return Sheet(as_rows(next(iter(filled.values()), []), first_line=1))


def _require_no_zipped_table(archive: zipfile.ZipFile) -> None:
    if packed := [name for name in archive.namelist() if name.endswith((".csv", ".tsv", ".json"))]:
        raise MovierevError(f"It is a zip archive. Unzip it, and give {packed[0]}.")


def _require_small_workbook(archive: zipfile.ZipFile) -> None:
    require_at_most(
        sum(member.file_size for member in archive.infolist()), limits.TABLE_BYTES, "bytes"
    )
    cells = 0
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            # A sheet is read as a full rectangle, so one far-off cell could take all the memory.
            xml = archive.read(name)
            columns = set(re.findall(rb' r="([A-Z]{1,3})\d+"[^>/]*>', xml))
            last_row = max(
                map(int, re.findall(rb' r="[A-Z]{1,3}(\d{1,9})"[^>/]*>', xml)), default=0
            )
            width = max(
                (sum((c - 64) * 26**i for i, c in enumerate(name[::-1])) for name in columns),
                default=0,
            )
            require_at_most(cells := cells + width * last_row, limits.TABLE_CELLS, "cells")


def _parquet_rows(content: bytes) -> Iterator[Iterable[str | None]]:
    import duckdb

    with working_folder() as folder, duckdb.connect() as connection:
        path = folder / "table.parquet"
        path.write_bytes(content)
        try:
            [(rows, cells, size)] = connection.execute(
                "SELECT (SELECT num_rows FROM parquet_file_metadata($path)), sum(num_values), "
                "sum(total_uncompressed_size) FROM parquet_metadata($path)",
                {"path": str(path)},
            ).fetchall()
            require_at_most(rows, limits.TABLE_ROWS, "rows")
            require_at_most(cells or 0, limits.TABLE_CELLS, "cells")
            require_at_most(size or 0, limits.TABLE_BYTES, "bytes")
            result = connection.execute(
                "SELECT COLUMNS(*)::VARCHAR FROM read_parquet(?)", [str(path)]
            )
            yield [column[0] for column in result.description]
            while some := result.fetchmany(ROWS_AT_ONCE):
                yield from some
        except duckdb.Error as error:
            raise MovierevError("The Parquet file is damaged or cut short.") from error


def _json(text: str) -> Sheet:
    require_at_most(sum(map(text.count, ",[{")), limits.JSON_VALUES, "JSON values")
    values, position, decoder = [], 0, json.JSONDecoder(parse_int=str, parse_float=str)
    try:
        # JSON Lines is several values in a row.
        while found := re.compile(r"\S").search(text, position):
            value, position = decoder.raw_decode(text, found.start())
            values.append(value)
    except RecursionError:
        require_at_most(float("inf"), limits.JSON_DEPTH, "levels of nesting")
    except ValueError as error:
        raise MovierevError(f"It is not valid JSON: {error}.") from error
    level = values
    for _ in range(limits.JSON_DEPTH + 1):
        containers = (value for value in level if isinstance(value, dict | list))
        level = [
            item for one in containers for item in (one.values() if isinstance(one, dict) else one)
        ]
        if not level:
            break
    else:
        require_at_most(float("inf"), limits.JSON_DEPTH, "levels of nesting")

    objects = _objects(values[0] if len(values) == 1 else values)
    header = list(dict.fromkeys(key for row in objects for key in row))
    require_at_most(len(objects), limits.TABLE_ROWS, "rows")
    require_at_most(len(objects) * len(header), limits.TABLE_CELLS, "cells")
    rows = ([row.get(key) for key in header] for row in objects)
    return Sheet(as_rows(chain([header], rows)), header_first=True)


def _objects(value: Any) -> list[dict[str, Any]]:
    """The rows, from a list of objects, a wrapper around one, or pandas' object of columns."""

    def is_rows(candidate: Any) -> bool:
        return isinstance(candidate, list) and all(isinstance(row, dict) for row in candidate)

    if is_rows(value):
        return list(value)
    members = list(value.values()) if isinstance(value, dict) else []
    # A wrapper has a few fields beside its rows, such as the page; one with many is itself a row.
    if sum(not isinstance(member, dict | list) for member in members) >= 10:
        return [value]
    if len(wrapped := [member for member in members if member and is_rows(member)]) == 1:
        return list(wrapped[0])
    if members and is_rows(members) and all(key.isdigit() for key in members[0]):
        return [{name: column.get(key) for name, column in value.items()} for key in members[0]]
    raise MovierevError('The JSON is no table. Give one object a row: [{"title": ...}, ...].')
