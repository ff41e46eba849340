"""Plain text for a terminal of 80 columns."""

import math
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from numbers import Number

from movierev.escaping import printable

WIDTH = 80


def aligned(
    header: Sequence[str], rows: Iterable[Sequence[object]], left: int | None = None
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

    return "\n".join("  ".join(map(padded, row, widths, goes_left)).rstrip() for row in cells)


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


def number(value: float, spec: str = ".2f", missing: str = "") -> str:
    return missing if math.isnan(value) else format(value, spec)


def span(low: float, high: float, spec: str = ".2f") -> str:
    return "" if math.isnan(low) else f"{low:{spec}} to {high:{spec}}"


def listed(names: Sequence[str]) -> str:
    """a, b and c."""
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names)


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
