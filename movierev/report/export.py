"""Write a page as HTML, its figures as files, and its tables as LaTeX and Markdown."""

import base64
import io
import os
import re
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from movierev.errors import MovierevError, unknown_name
from movierev.report.page import Page

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Location = str | os.PathLike[str] | None

# Without a date, the same figure gives the same bytes.
_METADATA = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


@dataclass(frozen=True)
class Destination:
    """Where a report goes. It is checked when made, before the work that would be lost."""

    out: Location = None
    figures: Location = None
    figure_format: str = "svg"
    tables: Location = None

    def __post_init__(self) -> None:
        if self.figure_format not in _METADATA:
            raise unknown_name("figure format", self.figure_format, _METADATA)
        if self.out is not None:
            require_page_place(Path(self.out), "--out")
        for folder in filter(None, (self.figures, self.tables)):
            require_place(Path(folder) / "any", "The folder")

    def write(self, page: Page) -> None:
        if self.out is not None:
            write_file(Path(self.out), as_html(page).encode())
        if self.figures is not None:
            for name, figure in page.figures.items():
                path = Path(self.figures) / f"{name}.{self.figure_format}"
                write_file(path, rendered(figure, self.figure_format))
        if self.tables is not None:
            writers: dict[str, Callable[[pd.DataFrame], str]] = {"md": as_markdown, "tex": as_latex}
            for name, table in page.tables.items():
                for suffix, write in writers.items():
                    write_file(Path(self.tables) / f"{name}.{suffix}", write(table).encode())


def require_place(path: Path, what: str) -> None:
    nearest = next(parent for parent in path.absolute().parents if parent.exists())
    if path.is_dir():
        raise MovierevError(f"{what} must name a file, and {path} is a folder.")
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise MovierevError(f"{what} cannot be written: {nearest} is read-only or not a folder.")


def require_page_place(path: Path, what: str) -> None:
    require_place(path, what)
    if path.suffix.lower() not in (".html", ".htm") and path.exists():
        raise MovierevError(f"{path} exists and is no HTML page. Name another file.")


def write_file(path: Path, content: bytes) -> None:
    """Write aside and then move, so that a failure keeps the earlier file."""
    aside = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        aside.write_bytes(content)
        aside.replace(path)
    except OSError as error:
        aside.unlink(missing_ok=True)
        raise MovierevError(f"Could not write {path}: {error.strerror}.") from error


def from_template(name: str, **fields: object) -> str:
    import jinja2

    environment = jinja2.Environment(autoescape=True, trim_blocks=True)
    environment.filters["svg"] = lambda figure: base64.b64encode(rendered(figure, "svg")).decode()
    template = environment.from_string((files(__package__) / name).read_text(encoding="utf-8"))
    return template.render(**fields, version=version("movierev"))


def as_html(page: Page) -> str:
    return from_template("page.html", page=page)


def rendered(figure: "Figure", form: str) -> bytes:
    import matplotlib

    saved = io.BytesIO()
    with (
        matplotlib.rc_context({"svg.hashsalt": "movierev", "pdf.fonttype": 42}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(saved, format=form, dpi=200, metadata=_METADATA[form])
    return saved.getvalue()


def as_markdown(table: pd.DataFrame) -> str:
    def line(cells: Iterable[object]) -> str:
        escaped = (re.sub(r"([\\|*_`<>\[\]$&])", r"\\\1", " ".join(str(c).split())) for c in cells)
        return f"| {' | '.join(escaped)} |\n"

    return (
        line(table.columns) + line(["---"] * table.shape[1]) + "".join(map(line, table.to_numpy()))
    )


def as_latex(table: pd.DataFrame) -> str:
    """Needs the booktabs package."""
    return table.to_latex(index=False, escape=True)
