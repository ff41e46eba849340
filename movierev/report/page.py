"""A report's content, apart from how it is written out. All of its text is plain text."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Chart:
    name: str
    figure: "Figure"
    caption: str


@dataclass(frozen=True)
class Table:
    name: str
    cells: pd.DataFrame
    caption: str
    text_columns: int = 1
    """How many columns, from the left, hold words rather than numbers."""


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[str | Chart | Table]


@dataclass(frozen=True)
class Page:
    title: str
    headline: str
    finding: list[str]
    sections: list[Section]
    commands: list[str] = field(default_factory=list)

    @property
    def figures(self) -> "dict[str, Figure]":
        """Matplotlib figures, by name."""
        return {block.name: block.figure for block in self._blocks if isinstance(block, Chart)}

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Tables as they are shown, by name."""
        return {block.name: block.cells for block in self._blocks if isinstance(block, Table)}

    @property
    def _blocks(self) -> list[str | Chart | Table]:
        return [block for section in self.sections for block in section.blocks]
