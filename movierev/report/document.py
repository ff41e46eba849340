"""What is said of a result, apart from how it is printed.

All of its text is plain text. Control characters are spelled out here, as a block is made, so that
no renderer can pass one on.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property, partial, wraps
from typing import TYPE_CHECKING, ClassVar, ParamSpec

from movierev.escaping import printable

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from movierev.studies.answers import Answer

Arguments = ParamSpec("Arguments")


class Level(IntEnum):
    """The briefest form that shows something. Every longer form shows it too."""

    SUMMARY = 0
    DETAILS = 1
    PAGE = 2


@dataclass
class Paragraph:
    text: str
    level: Level = Level.SUMMARY

    def __post_init__(self) -> None:
        self.text = printable(self.text)


@dataclass
class Chart:
    """A figure, which is drawn when it is first asked for."""

    name: str
    draw: "Callable[[], Figure]"
    caption: str
    level: ClassVar[Level] = Level.PAGE

    def __post_init__(self) -> None:
        self.caption = printable(self.caption)

    @cached_property
    def figure(self) -> "Figure":
        return self.draw()


@dataclass
class Table:
    """Cells as they are shown.

    Attributes:
        caption: Shown on pages.
        text_columns: How many columns, from the left, hold words rather than numbers.
        detail_columns: Columns that the summary has no room for.
        summary_rows: The most rows that the summary shows.
        all_rows_hint: How to get the others.
        short_names: A shorter first column, which a terminal shows instead.
    """

    name: str
    cells: "pd.DataFrame"
    caption: str
    text_columns: int = 1
    level: Level = Level.SUMMARY
    detail_columns: Sequence[str] = ()
    summary_rows: int | None = None
    all_rows_hint: str = ""
    short_names: Sequence[str] = ()

    def __post_init__(self) -> None:
        self.cells = self.cells.map(_spelled_out).rename(columns=_spelled_out)
        self.caption = printable(self.caption)
        self.short_names = [printable(name) for name in self.short_names]

    def at(self, level: Level) -> "pd.DataFrame":
        if level > Level.SUMMARY:
            return self.cells
        return self.cells.iloc[: self.summary_rows, ~self.cells.columns.isin(self.detail_columns)]

    def rows_left_out(self, level: Level) -> str:
        """A line about the rows that `at` leaves out, if it does."""
        count = len(self.cells) - len(self.at(level))
        return f"... and {count:,} more. {self.all_rows_hint}" if count else ""


class Facts(Table):
    """What was run, as labels and sentences. A summary opens with its first rows."""

    def rows_left_out(self, level: Level) -> str:
        return ""


Block = Paragraph | Chart | Table


@dataclass
class Section:
    """Its blocks are built when first asked for, so a summary pays nothing for a page's section."""

    title: str
    build: Callable[[], Iterable[Block]]
    level: Level = Level.SUMMARY

    @cached_property
    def blocks(self) -> list[Block]:
        return list(self.build())


def section(
    title: str, level: Level = Level.SUMMARY
) -> Callable[[Callable[Arguments, Iterable[Block]]], Callable[Arguments, Section]]:
    """Turn a function that yields blocks into one that returns their section."""

    def decorate(build: Callable[Arguments, Iterable[Block]]) -> Callable[Arguments, Section]:
        @wraps(build)
        def made(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Section:
            return Section(title, partial(build, *arguments, **keywords), level)

        return made

    return decorate


@dataclass
class Recipe:
    """How someone who has only the page can make it again.

    Attributes:
        needs: Sentences on what they must have first.
        code: Given the page's file name, the lines of shell or Python that write it.
        record: The date, the versions and each input's checksum, by label.
    """

    needs: list[str]
    code: Callable[[str], list[str]]
    record: Mapping[str, str]

    def __post_init__(self) -> None:
        self.needs = [printable(sentence) for sentence in self.needs]
        self.record = {printable(name): printable(text) for name, text in self.record.items()}


@dataclass(repr=False)
class Document:
    """A result in sentences, tables and figures.

    A page opens with `title`, `headline`, `task`, `answers`, `finding` and `terms`, in that order.
    A summary closes with `finding` and then `answers`.

    Attributes:
        title: What the page is about.
        headline: What was found, in a line.
        finding: Sentences that stand beside the answers.
        sections: Those without blocks are not shown.
        task: Paragraphs on what the task was, and on which data.
        answers: To the paper's three claims; none where flexibility was left out.
        terms: The meaning of each term that the answers use.
        make_recipe: Called only for a page.
        brief_finding: The part of `finding` that a summary gives, if not all of it.
        file_name: That of the page, which `commands` write.
    """

    title: str
    headline: str
    finding: list[str]
    sections: list[Section]
    task: Sequence[str] = ()
    answers: "Sequence[Answer]" = ()
    terms: Mapping[str, str] = field(default_factory=dict)
    make_recipe: Callable[[], Recipe] | None = None
    brief_finding: Sequence[str] | None = None
    file_name: str = "report.html"

    def __post_init__(self) -> None:
        self.title, self.headline = printable(self.title), printable(self.headline)
        self.finding = [printable(sentence) for sentence in self.finding if sentence]
        self.task = [printable(text) for text in self.task]
        self.answers = [replace(one, text=printable(one.text)) for one in self.answers]

    def finding_at(self, level: Level) -> list[str]:
        if level > Level.SUMMARY or self.brief_finding is None:
            return self.finding
        return [printable(sentence) for sentence in self.brief_finding]

    @cached_property
    def recipe(self) -> Recipe | None:
        return self.make_recipe() if self.make_recipe else None

    @property
    def commands(self) -> list[str]:
        """The lines that write this page again."""
        return [printable(line) for line in self.recipe.code(self.file_name)] if self.recipe else []

    def blocks(self, level: Level = Level.PAGE) -> list[Block]:
        shown = [
            block
            for part in self.sections
            if part.level <= level
            for block in part.blocks
            if block.level <= level
        ]
        if level is Level.PAGE:
            return shown
        return sorted(shown, key=lambda block: not isinstance(block, Facts))

    @property
    def figures(self) -> "dict[str, Figure]":
        """Matplotlib figures, by name."""
        return {block.name: block.figure for block in self.blocks() if isinstance(block, Chart)}

    @property
    def tables(self) -> "dict[str, pd.DataFrame]":
        """Tables as a page shows them, by name."""
        return {block.name: block.cells for block in self.blocks() if isinstance(block, Table)}

    @property
    def answer_lines(self) -> list[str]:
        return [f"{one.question} {one.answer.upper()}. {one.text}" for one in self.answers]

    def __repr__(self) -> str:
        def names(kind: type[Chart | Table]) -> str:
            return ", ".join(block.name for block in self.blocks() if isinstance(block, kind))

        contents = [f".figures: {names(Chart)}", f".tables: {names(Table)}"]
        return "\n".join([f"{self.headline}.", *self.answer_lines, *self.finding, *contents])


def _spelled_out(cell: object) -> object:
    return printable(cell) if isinstance(cell, str) else cell
