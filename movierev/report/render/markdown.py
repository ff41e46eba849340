"""A table as Markdown."""

import re
from collections.abc import Iterable

from movierev.report.document import Table


def as_markdown(table: Table) -> str:
    cells = table.cells
    return (
        _row(cells.columns) + _row(["---"] * cells.shape[1]) + "".join(map(_row, cells.to_numpy()))
    )


def _row(cells: Iterable[object]) -> str:
    texts = (" ".join(str(cell).split()) for cell in cells)
    escaped = (re.sub(r"[\\|*_`<>\[\]$&~]", r"\\\g<0>", text) for text in texts)
    return f"| {' | '.join(escaped)} |\n"
