"""The command that lists the published data sets."""

import textwrap

import typer

from movierev.cli import options
from movierev.cli.options import Format
from movierev.cli.output import print_rows
from movierev.datasets.catalog import LISTED, listing


def datasets(home: options.Home = None, output: options.Output = Format.table) -> None:
    """List the published data sets that a name can stand for."""
    if output is not Format.table:
        print_rows(LISTED, listing(), output)
        return
    for name, command, size, citation, terms, *_ in listing():
        typer.echo(f"{name}: {size}. Run `movierev {command} {name}`.")
        credit = f"{citation}. Terms: {terms}."
        typer.echo(textwrap.indent(textwrap.fill(credit, 76), "    "))
    typer.echo("\nEach is downloaded on first use, and kept. Cite the study when you use its data.")
