"""Results go to standard output; progress and notes go to standard error."""

import csv
import json
import logging
import math
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import typer

from movierev.cli.options import Format
from movierev.escaping import printable, shield
from movierev.progress import Progress
from movierev.report.render.terminal import aligned
from movierev.scalars import builtin

if TYPE_CHECKING:
    import pandas as pd


def print_rows(header: Sequence[str], rows: Sequence[Sequence[Any]], output: Format) -> None:
    if output is Format.table:
        typer.echo(aligned(header, rows))
    elif output is Format.json:
        keys = _distinct(header)
        print_json([dict(zip(keys, row, strict=True)) for row in rows])
    else:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerows([_csv_cell(value) for value in row] for row in (header, *rows))


def print_frame(frame: "pd.DataFrame", output: Format) -> None:
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    print_rows(list(map(str, frame.columns)), rows, output)


def print_json(content: Any) -> None:
    typer.echo(json.dumps(_jsonable(content), indent=2))


def note(text: str) -> None:
    typer.echo(printable(text), file=sys.stderr)


@contextmanager
def show_notes() -> Iterator[None]:
    """Show what the library logs."""

    class Notes(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            note(record.getMessage())

    log, handler = logging.getLogger("movierev"), Notes()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal; elsewhere a line as each activity starts."""
    current = None
    if not sys.stderr.isatty():

        def announce(activity: str, done: int, total: int) -> None:
            nonlocal current
            if activity != current:
                current = activity
                note(f"{activity}...")

        yield announce
        return

    from rich import console, progress

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("Starting", total=None)

        def advance(activity: str, done: int, total: int) -> None:
            nonlocal current
            if activity != current:
                current = activity
                bar.reset(task, description=printable(activity))
            bar.update(task, completed=done, total=total)

        yield advance


def _distinct(names: Sequence[str]) -> list[str]:
    """A query may repeat a column's name, and a JSON object would keep only the last."""
    keys: list[str] = []
    for name in names:
        while name in keys:
            name += "_"
        keys.append(name)
    return keys


def _csv_cell(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    # A lone carriage return is not quoted, and would start a new row.
    text = shield(value).replace("\r\n", "\n").replace("\r", "\n")
    return printable(text) if sys.stdout.isatty() else text


def _jsonable(value: Any) -> Any:
    value = builtin(value)
    if isinstance(value, dict):
        return {str(key): _jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    return str(value)
