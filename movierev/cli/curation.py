"""Commands that inspect, mend and pin the data."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import movierev
from movierev.cli.options import Format, Home, Output, option, settings_of
from movierev.cli.output import print_frame, print_json, print_rows
from movierev.errors import MovierevError

Reason = Annotated[str | None, option("Why; it is recorded with the decision.", "TEXT")]
Undo = Annotated[bool, option("Take this decision back.", None, "--undo")]


def status(
    film: Annotated[str | None, typer.Argument(help="A title or an IMDb id.")] = None,
    home: Home = None,
    output: Output = Format.table,
) -> None:
    """Show coverage and problems, or every value of one film."""
    from movierev.report.status_text import status_text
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
        str | None, typer.Argument(help='Dollars for an amount, or "unknown".')
    ] = None,
    reason: Reason = None,
    undo: Undo = False,
    home: Home = None,
    output: Output = Format.table,
) -> None:
    """Overrule the sources on one value."""
    print_frame(movierev.correct(**settings_of(locals())), output)


def match(
    title: Annotated[str, typer.Argument(help="The title of rows that have no id.")],
    imdb_id: Annotated[str, typer.Argument(help="The film that they are about.")],
    year: Annotated[
        int | None, option("The rows' year, if several have the title.", "YEAR")
    ] = None,
    reason: Reason = None,
    undo: Undo = False,
    home: Home = None,
    output: Output = Format.table,
) -> None:
    """Say which film a row without an id is about."""
    print_frame(movierev.match(**settings_of(locals())), output)


def withdraw(
    name: Annotated[str, typer.Argument(help="A collection, or a file that you ingested.")],
    reason: Reason = None,
    undo: Undo = False,
    home: Home = None,
    output: Output = Format.table,
) -> None:
    """Stop using a mistaken import, without erasing it."""
    print_frame(movierev.withdraw(**settings_of(locals())), output)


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
    """Pin the warehouse's data as a data package."""
    print_frame(movierev.snapshot(**settings_of(locals())), output)
