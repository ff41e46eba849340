"""Commands that fill, query, mend and pin the warehouse."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import movierev
from movierev.cli.options import Encoding, Format, Home, Output, option
from movierev.cli.output import print_frame, print_json, print_rows, progress_bar
from movierev.errors import IncompleteIngestError, MovierevError
from movierev.sources.catalog import LIVE_SOURCES

if TYPE_CHECKING:
    import pandas as pd

Reason = Annotated[str | None, option("Why; it is recorded with the decision.", "TEXT")]
Undo = Annotated[bool, option("Take this decision back.", None, "--undo")]


def ingest(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Tables, saved pages, snapshots, folders, or names from `datasets`."),
    ] = None,
    source: Annotated[list[str] | None, option("Live sources to collect from.", "NAMES")] = None,
    years: Annotated[str | None, option("Years to collect. [default: 2000-2010]", "YEARS")] = None,
    column: Annotated[
        list[str] | None,
        option(
            "What a column holds: Cost=budget:millions:GBP. Repeat it.",
            "THEIRS=VARIABLE",
        ),
    ] = None,
    add: Annotated[
        list[str] | None, option("Make a column a variable of your own. Repeat it.", "THEIRS=NAME")
    ] = None,
    insist: Annotated[
        bool, option("Store each --column, though known films disagree.", None, "--insist")
    ] = False,
    encoding: Encoding = None,
    as_of: Annotated[
        str | None, option("The day that wayback looks for, or that undated files are of.", "DATE")
    ] = None,
    top: Annotated[int, option("Films a year to look up one by one.")] = 100,
    candidates: Annotated[int, option("Most-voted films a year to take from IMDb.")] = 1000,
    search_counts: Annotated[
        bool, option("Also ask wikipedia for search counts.", None, "--search-counts")
    ] = False,
    offline: Annotated[
        bool, option("Parse the archived replies again.", None, "--offline")
    ] = False,
    refresh: Annotated[bool, option("Fetch anew; do not resume.", None, "--refresh")] = False,
    dry_run: Annotated[
        bool, option("Say what files would change, or sources cost.", None, "--dry-run")
    ] = False,
    yes: Annotated[
        bool, option("Go on with a long run without MOVIEREV_CONTACT.", None, "--yes")
    ] = False,
    home: Home = None,
    output: Output = Format.table,
) -> None:
    columns = dict(map(_mapping, column or ()))
    try:
        with progress_bar() as progress:
            summary = movierev.ingest(
                *paths or (),
                source=source,
                years=years,
                columns=columns,
                add=dict(_mapping(text, "--add") for text in add or ()),
                insist=insist,
                encoding=encoding,
                as_of=as_of,
                top=top,
                candidates=candidates,
                search_counts=search_counts,
                offline=offline,
                refresh=refresh,
                dry_run=dry_run,
                yes=yes,
                home=home,
                progress=progress,
            )
    except IncompleteIngestError as error:
        _print_summary(error.summary, output)
        raise
    _print_summary(summary, output)


def _print_summary(summary: "pd.DataFrame", output: Format) -> None:
    from movierev.report.ingest_summary import ingest_rows, ingest_text
    from movierev.store.changes import IngestSummary

    if not isinstance(summary, IngestSummary):
        if output is Format.table:
            typer.echo("\n".join(["Dry run: nothing is fetched or written.", *summary["text"]]))
        else:
            print_frame(summary, output)
    elif output is Format.table:
        typer.echo(ingest_text(summary))
    else:
        print_frame(ingest_rows(summary, lists=output is Format.json), output)


ingest.__doc__ = (
    "Load the bundled films, your own files, or a live source.\n\n\b\nSources:\n"
    + "\n".join(
        f"  {name:<10} gives {source.gives}\n{'':<13}needs {source.needs}"
        for name, source in LIVE_SOURCES.items()
    )
)


def _mapping(text: str, flag: str = "--column") -> tuple[str, str]:
    theirs, _, ours = text.rpartition("=")
    if not theirs:
        raise MovierevError(f"Write {flag} as THEIRS=VARIABLE, not {text!r}.")
    return theirs, ours


def sql(
    query: Annotated[str, typer.Argument(help="One statement in DuckDB's SQL.")],
    home: Home = None,
    output: Output = Format.table,
) -> None:
    """Query the warehouse, read-only."""
    from movierev.store.query import sql_rows

    print_rows(*sql_rows(query, home=home), output)


def status(
    film: Annotated[str | None, typer.Argument(help="A title or an IMDb id.")] = None,
    home: Home = None,
    output: Output = Format.table,
) -> None:
    """Show coverage and problems, or every value of one film."""
    from movierev.report.warehouse_status import status_text
    from movierev.store.status import status_rows

    sections = status_rows(film, home=home)
    if output is Format.table:
        typer.echo(status_text(sections))
    elif output is Format.json:
        print_json({name: rows.records() for name, rows in sections.items()})
    else:
        print_rows(*next(iter(sections.values())), output)


def correct(
    film: Annotated[str, typer.Argument(help="A title or an IMDb id.")],
    variable: Annotated[str, typer.Argument(help="Such as budget or gross_domestic.")],
    value: Annotated[
        str | None, typer.Argument(help='A number (dollars), date or category, or "unknown".')
    ] = None,
    reason: Reason = None,
    undo: Undo = False,
    home: Home = None,
    output: Output = Format.table,
) -> None:
    """Overrule the sources on one value."""
    print_frame(
        movierev.correct(film, variable, value, reason=reason, undo=undo, home=home), output
    )


def match(
    title: Annotated[str, typer.Argument(help="The title of rows that have no id.")],
    imdb_id: Annotated[
        str | None,
        typer.Argument(help="Their film's id or provisional key."),
    ] = None,
    own: Annotated[bool, option("They are a film of their own.", None, "--own")] = False,
    year: Annotated[
        int | None, option("The rows' year, if several have the title.", "YEAR")
    ] = None,
    reason: Reason = None,
    undo: Undo = False,
    home: Home = None,
    output: Output = Format.table,
) -> None:
    """Say which film a row without an id is about."""
    print_frame(
        movierev.match(title, imdb_id, year=year, own=own, reason=reason, undo=undo, home=home),
        output,
    )


def withdraw(
    name: Annotated[
        str, typer.Argument(help="A collection, or a file or snapshot that you ingested.")
    ],
    reason: Reason = None,
    undo: Undo = False,
    home: Home = None,
    output: Output = Format.table,
) -> None:
    """Stop using a mistaken import, without erasing it."""
    print_frame(movierev.withdraw(name, reason=reason, undo=undo, home=home), output)


def purge(
    source: Annotated[str, typer.Argument(help="Such as tmdb.")],
    yes: Annotated[bool, option("Do not ask first.", None, "--yes")] = False,
    home: Home = None,
    output: Output = Format.table,
) -> None:
    """Erase all of one source for good, as its terms may require."""
    if not yes and not sys.stdin.isatty():
        raise MovierevError(f"This erases all of {source} for good. Add --yes to do it.")
    if yes or typer.confirm(f"Erase all of {source} for good?", abort=True, err=True):
        print_frame(movierev.purge(source, home=home), output)


def snapshot(
    folder: Annotated[Path, typer.Argument(help="A new folder.")],
    include_restricted: Annotated[
        bool, option("Also data whose terms forbid passing it on.", None, "--include-restricted")
    ] = False,
    home: Home = None,
    output: Output = Format.table,
) -> None:
    """Save the warehouse's data as CSV files, to share or cite."""
    print_frame(movierev.snapshot(folder, include_restricted=include_restricted, home=home), output)
