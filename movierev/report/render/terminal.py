"""Plain text for a terminal of 80 columns."""

import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from numbers import Number

from movierev.escaping import printable
from movierev.report.document import Document, Facts, Level, Paragraph, Table

WIDTH = 80


def as_text(document: Document, level: Level = Level.SUMMARY) -> str:
    """What was run, the tables, and then the finding and the answers."""
    parts = []
    for block in document.blocks(level):
        if isinstance(block, Paragraph):
            parts.append(paragraph(block.text))
        elif isinstance(block, Facts):
            parts.append(labelled(block.at(level).itertuples(index=False)))
        elif isinstance(block, Table):
            introduction = f"{parts.pop()}\n" if parts and parts[-1].endswith(":") else ""
            parts.append(introduction + _table(block, level))
    parts += [paragraph(" ".join(document.finding_at(level))), _answers(document)]
    # No-break spaces kept phrases together while lines were wrapped.
    return "\n\n".join(filter(None, parts)).replace("\xa0", " ")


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


def _answers(document: Document) -> str:
    return "\n".join(
        f"{one.question} {one.answer.upper()}\n{paragraph(one.text, indent=2)}"
        for one in document.answers
    )


def _table(table: Table, level: Level) -> str:
    """Columns that do not fit follow below, after the first column again."""
    cells = table.at(level)
    header, rows = list(cells.columns), cells.to_numpy().tolist()
    for row, name in zip(rows, table.short_names, strict=False):
        row[0] = name

    def laid_out(columns: list[int], gap: int) -> str:
        left = sum(column < table.text_columns for column in columns)
        head, *body = ([row[column] for column in columns] for row in (header, *rows))
        return aligned(head, body, left, gap)

    def fits(columns: list[int], gap: int) -> bool:
        return max(map(_width, laid_out(columns, gap).splitlines())) <= WIDTH

    parts = [[0]]
    for column in range(1, len(header)):
        if len(parts[-1]) > 1 and not fits([*parts[-1], column], 1):
            parts.append([0])
        parts[-1].append(column)
    text = "\n\n".join(laid_out(part, 2 if fits(part, 2) else 1) for part in parts)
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
