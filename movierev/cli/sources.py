"""The command that lists the live sources, and tries them."""

import textwrap
from typing import Annotated

import typer

from movierev.cli import options
from movierev.cli.options import Format, option
from movierev.cli.output import print_rows, progress_bar
from movierev.sources.catalog import LISTED, listing


def sources(
    names: Annotated[list[str] | None, typer.Argument(help="Only these sources.")] = None,
    check: Annotated[
        bool, option("Ask each about one film. `search` spends one search.", None, "--check")
    ] = False,
    home: options.Home = None,
    output: options.Output = Format.table,
) -> None:
    """List the live sources, or check that they work."""
    if check:
        _check(names or [], output)
    elif output is not Format.table:
        print_rows(LISTED, listing(names or []), output)
    else:
        for name, gives, needs, lacks in listing(names or []):
            state = f"Not ready: {lacks}" if lacks else "Ready."
            typer.echo(_beside(f"{name:<11}", f"Gives {gives}. Needs {needs}. {state}"))
        typer.echo("\n`movierev sources --check` asks each that is ready about one film.")


def _check(names: list[str], output: Format) -> None:
    from movierev.sources.live.check import CHECKED, Status, checks, setup

    with progress_bar() as progress:
        rows = checks(names, progress)
    if output is Format.table:
        typer.echo(f"{setup()}\n")
        for name, status, detail in rows:
            typer.echo(_beside(f"{name:<11}{status:<13}", detail))
    else:
        print_rows(CHECKED, rows, output)
    if any(status not in (Status.WORKS, Status.SKIPPED) for _, status, _ in rows):
        raise typer.Exit(1)


def _beside(label: str, text: str) -> str:
    indent = " " * len(label)
    return textwrap.fill(
        text, 100, initial_indent=label, subsequent_indent=indent, break_on_hyphens=False
    )
