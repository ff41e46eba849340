"""Commands that fill and query the warehouse."""

from pathlib import Path
from typing import Annotated

import typer

import movierev
from movierev.cli.options import Format, Home, Output, option, settings_of
from movierev.cli.output import print_frame, print_rows, progress_bar
from movierev.errors import IncompleteIngestError, MovierevError
from movierev.sources.catalog import LIVE_SOURCES


def ingest(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Tables, saved pages, snapshots, or folders.")
    ] = None,
    source: Annotated[list[str] | None, option("Live sources to collect from.", "NAMES")] = None,
    years: Annotated[str | None, option("Years to collect. [default: 2000-2010]", "YEARS")] = None,
    column: Annotated[
        list[str] | None, option("What a table's column holds; repeat it.", "THEIRS=VARIABLE")
    ] = None,
    as_of: Annotated[
        str | None, option("The day that wayback looks for, or that undated files are of.", "DATE")
    ] = None,
    top: Annotated[int, option("Films a year to look up one by one.")] = 100,
    candidates: Annotated[int, option("Most-voted films a year to take from IMDb.")] = 1000,
    offline: Annotated[
        bool, option("Parse the archived replies again.", None, "--offline")
    ] = False,
    refresh: Annotated[bool, option("Start a new pass, not resume.", None, "--refresh")] = False,
    home: Home = None,
    output: Output = Format.table,
) -> None:
    settings = settings_of(locals(), but=["paths", "column"])
    columns = dict(map(_mapping, column or ()))
    try:
        with progress_bar() as progress:
            summary = movierev.ingest(*paths or (), columns=columns, progress=progress, **settings)
    except IncompleteIngestError as error:
        print_frame(error.summary, output)
        raise
    print_frame(summary, output)


ingest.__doc__ = (
    "Load the bundled films, your own files, or a live source.\n\n\b\nSources:\n"
    + "\n".join(
        f"  {name:<10} gives {source.gives}\n{'':<13}needs {source.needs}"
        for name, source in LIVE_SOURCES.items()
    )
)


def _mapping(text: str) -> tuple[str, str]:
    theirs, _, ours = text.rpartition("=")
    if not theirs:
        raise MovierevError(f"Write --column as THEIRS=VARIABLE, not {text!r}.")
    return theirs, ours


def sql(
    query: Annotated[str, typer.Argument(help="One statement in DuckDB's SQL.")],
    home: Home = None,
    output: Output = Format.table,
) -> None:
    """Query the warehouse, read-only."""
    from movierev.store.query import sql_rows

    print_rows(*sql_rows(query, home=home), output)
