"""A table as LaTeX, for the booktabs package."""

import re
from collections.abc import Iterable

from movierev.report.document import Table

_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        # Bare at the start of a row, these would be read as an option of the \\ or rule before it.
        **{character: f"{{{character}}}" for character in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "\xa0": "~",
    }
)


def as_latex(table: Table) -> str:
    cells = table.cells
    columns = ("l" * table.text_columns).ljust(cells.shape[1], "r")
    lines = [
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        _row(cells.columns),
        r"\midrule",
        *map(_row, cells.to_numpy()),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def _row(cells: Iterable[object]) -> str:
    text = " & ".join(str(cell).translate(_ESCAPES) for cell in cells)
    # The two hyphens of an option would be set as one dash.
    return re.sub("-(?=-)", "-{}", text) + r" \\"
