"""Where a report goes: its page, and folders for its figures and tables."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from movierev.errors import MovierevError, unknown_name
from movierev.report.document import Chart, Document, Table
from movierev.report.file_marks import marked, report_kind
from movierev.report.render.html import as_html
from movierev.report.render.images import IMAGE_FORMATS, as_image
from movierev.report.render.latex import as_latex
from movierev.report.render.markdown import as_markdown
from movierev.report.saving import Target, save

Location = str | os.PathLike[str] | None

_TABLE_FORMATS: dict[str, Callable[[Table], str]] = {"md": as_markdown, "tex": as_latex}

# The figures and tables that a study gives whatever its data and settings, which can therefore be
# checked before it runs. Any others are checked once they are known, before anything is written.
CERTAIN_FILES = {
    "evaluate": (
        ("accuracy", "tradeoff", "years", "plateau"),
        ("accuracy", "differences", "data", "coverage", "sources"),
    ),
    "compare": (("accuracy",), ("accuracy", "differences", "cues", "confusion", "data")),
    "strategies": (("shares",), ("shares", "confusion", "people", "data")),
    "choices": (
        ("accuracy", "days", "people"),
        ("accuracy", "differences", "days", "people", "data"),
    ),
}


@dataclass(frozen=True)
class Destination:
    """It is checked when made, before the work that would be lost. `study` is the result's."""

    study: str
    out: Location = None
    figures: Location = None
    figure_format: str = "svg"
    tables: Location = None

    def __post_init__(self) -> None:
        if self.figure_format not in IMAGE_FORMATS:
            raise unknown_name("figure format", self.figure_format, IMAGE_FORMATS)
        self._check(*CERTAIN_FILES.get(self.study, ((), ())))

    def write(self, document: Document) -> None:
        blocks = document.blocks()
        charts = {block.name: block for block in blocks if isinstance(block, Chart)}
        tables = {block.name: block for block in blocks if isinstance(block, Table)}
        self._check(charts, tables)

        def content(target: Target) -> bytes:
            if target.form == "html":
                return as_html(replace(document, file_name=target.path.name)).encode()
            if target.form in _TABLE_FORMATS:
                return _TABLE_FORMATS[target.form](tables[target.path.stem]).encode()
            return as_image(charts[target.path.stem].figure, target.form)

        kind, targets = report_kind(self.study), self._targets(charts, tables)
        save({target.path: marked(content(target), target.form, kind) for target in targets})

    def _check(self, figures: Iterable[str], tables: Iterable[str]) -> None:
        taken: set[Path] = set()
        for target in self._targets(figures, tables):
            target.check()
            path = target.path.resolve()
            if taken & {path, *path.parents}:
                raise MovierevError(f"--out and {target.option} both need {self.out}. Change one.")
            taken.add(path)

    def _targets(self, figures: Iterable[str], tables: Iterable[str]) -> Iterator[Target]:
        own = [report_kind(self.study)]
        if self.out is not None:
            yield Target(Path(self.out), "html", "--out", own)
        for option, folder, names, forms in (
            ("--figures", self.figures, figures, [self.figure_format]),
            ("--tables", self.tables, tables, list(_TABLE_FORMATS)),
        ):
            if folder is not None:
                for name in names:
                    for form in forms:
                        yield Target(Path(folder) / f"{name}.{form}", form, option, own)
