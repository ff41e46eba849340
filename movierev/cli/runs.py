"""Commands for the record of runs."""

from typing import Annotated

import typer

import movierev
from movierev.cli import options
from movierev.cli.options import Format, option
from movierev.cli.output import print_rows, progress_bar
from movierev.cli.results import print_result


def runs(home: options.Home = None, output: options.Output = Format.table) -> None:
    """List the recorded runs. CSV and JSON add their settings and versions."""
    from movierev.store.query import RUNS, RUNS_IN_BRIEF, sql_rows

    print_rows(*sql_rows(RUNS_IN_BRIEF if output is Format.table else RUNS, home=home), output)


def repeat(
    run_id: Annotated[int, typer.Argument(help="Its number in `movierev runs`.")],
    run_code: Annotated[
        bool, option("Import and run the models that it names from outside.", None, "--run-code")
    ] = False,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    home: options.Home = None,
    details: options.Details = False,
    output: options.Output = Format.table,
) -> None:
    """Compute a recorded run again, on the data that it saw."""
    with progress_bar() as progress:
        result = movierev.repeat(
            run_id, run_code=run_code, home=home, jobs=jobs, scheduler=scheduler, progress=progress
        )
    print_result(result, output, details)
