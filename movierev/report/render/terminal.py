"""Plain text for a terminal of 80 columns."""

import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from numbers import Number

from movierev.escaping import printable
from movierev.report.document import Document, Facts, Level, Paragraph, Table

WIDTH = 80


def as_text(document: Document, level: Level = Level.SUMMARY) -> str:
    """What was run, the tables, and then the finding."""
    parts = []
    for block in document.blocks(level):
        if isinstance(block, Paragraph):
            parts.append(paragraph(block.text))
        elif isinstance(block, Facts):
            parts.append(labelled(block.cells.itertuples(index=False)))
        elif isinstance(block, Table):
            parts.append(_table(block, level))
    parts.append(paragraph(" ".join(document.finding)))
    # No-break spaces kept phrases together while lines were wrapped.
    return "\n\n".join(parts).replace("\xa0", " ")


def aligned(
    header: Sequence[str], rows: Iterable[Sequence[object]], left: int | None = None, gap: int = 2
) -> str:
    """A table. Numbers go right and text left, unless `left` says how many columns go left."""
    rows = list(rows)
    cells = [[_cell(value) for value in row] for row in (header, *rows)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    goes_left = [
        index < left if left is not None else not any(_is_number(row[index]) for row in rows[:100])
        for index in range(len(header))
    ]
    cells.insert(1, ["-" * width for width in widths])

    def padded(cell: str, width: int, leftward: bool) -> str:
        padding = " " * (width - _width(cell))
        return cell + padding if leftward else padding + cell

    return "\n".join(
        (" " * gap).join(map(padded, row, widths, goes_left)).rstrip() for row in cells
    )


def paragraph(text: str, label: str = "", indent: int = 0) -> str:
    return textwrap.fill(
        printable(text),
        WIDTH,
        initial_indent=label.ljust(indent),
        subsequent_indent=" " * indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def labelled(facts: Iterable[tuple[str, str]]) -> str:
    """Paragraphs, each hanging from its label."""
    facts = list(facts)
    indent = max(len(label) for label, _ in facts) + 2
    return "\n".join(paragraph(text, label, indent) for label, text in facts)


def _table(table: Table, level: Level) -> str:
    cells = table.at(level)
    header, rows = list(cells.columns), cells.to_numpy().tolist()
    for row, name in zip(rows, table.typed_names, strict=False):
        row[0] = name
    text = aligned(header, rows, table.text_columns)
    if max(map(_width, text.splitlines())) > WIDTH:
        text = aligned(header, rows, table.text_columns, gap=1)
    return f"{text}\n{table.rows_left_out(level)}".rstrip()


def _is_number(value: object) -> bool:
    return isinstance(value, Number) and not isinstance(value, bool)


def _cell(value: object) -> str:
    if value is None:
        return "NULL"
    return f"{value:.12g}" if isinstance(value, float) else printable(str(value))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))
