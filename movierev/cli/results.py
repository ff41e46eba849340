"""Print whichever kind of result a study gives, and write its page."""

from collections.abc import Callable

import typer

import movierev
from movierev.cli.options import Format
from movierev.cli.output import note, print_frame, print_json
from movierev.report.summary import summary_text
from movierev.report.views import json_of, table_of
from movierev.results import Result


def page_writer(
    study: str, out: str | None, figures: str | None, figure_format: str, tables: str | None
) -> Callable[[Result], None]:
    """Check the places now, before the work that would be lost, and write to them later."""
    from movierev.report.destination import Destination

    Destination(study, out, figures, figure_format, tables)

    def write(result: Result) -> None:
        if out or figures or tables:
            note("Drawing figures...")
            movierev.write_page(
                result, out, figures=figures, figure_format=figure_format, tables=tables
            )
        if out:
            note(f"Wrote {out}.")

    return write


def print_result(result: Result, output: Format, details: bool = False) -> None:
    if output is Format.table:
        typer.echo(summary_text(result, details))
        if not details:
            note("--details prints every table.")
    elif output is Format.json:
        print_json(json_of(result))
    else:
        print_frame(table_of(result), output)
