"""Run an analysis with a progress bar, and print whichever kind of result it gives."""

from collections.abc import Sequence
from typing import Any

import typer

import movierev
from movierev.cli.options import Format, settings_of
from movierev.cli.output import print_frame, print_json, progress_bar
from movierev.report.printers import printer_of


def run_analysis(function: str, arguments: dict[str, Any]) -> None:
    print_result(computed(function, arguments), arguments["output"])


def computed(function: str, arguments: dict[str, Any], *files: Any, but: Sequence[str] = ()) -> Any:
    with progress_bar() as progress:
        return getattr(movierev, function)(*files, progress=progress, **settings_of(arguments, but))


def print_result(result: Any, output: Format) -> None:
    printer = printer_of(result)
    if output is Format.table:
        # No-break spaces keep phrases together while lines are wrapped.
        typer.echo(printer.as_text(result).replace("\xa0", " "))
    elif output is Format.json:
        print_json(printer.as_json(result))
    else:
        print_frame(printer.main_table(result), output)
