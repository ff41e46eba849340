"""Commands that run the movies experiment."""

from typing import Annotated

import typer

import movierev
from movierev.cli import options
from movierev.cli.options import Format, option, settings_of
from movierev.cli.output import note, print_frame, print_rows
from movierev.cli.results import computed, print_result, run_analysis
from movierev.report.text import paragraph


def pairs(
    train_year: options.TrainYear = 2000,
    test_years: options.TestYears = None,
    train_pairs: options.TrainPairs = 80,
    test_pairs: options.TestPairs = 20,
    top: options.Top = 100,
    ranking: options.Ranking = None,
    criterion: options.Criterion = None,
    cues: options.Cues = None,
    log: options.Log = False,
    as_of: options.AsOf = None,
    seed: options.Seed = 0,
    home: options.Home = None,
    output: options.Output = Format.table,
) -> None:
    """List the training and test pairs that `evaluate` draws.

    CSV and JSON add first minus second on each cue.
    """
    table = movierev.pairs(**settings_of(locals()))
    if output is Format.table:
        titles = {side: table[f"{side}_title"].str[:26] for side in ("first", "second")}
        table = table.assign(**titles)[["role", "year", "first", "second", "first_wins"]]
    print_frame(table, output)


def flexibility(
    models: options.Models = None,
    replications: options.Replications = 100,
    cues: Annotated[int, option("How many cues the environment has.")] = 4,
    correlation: Annotated[float, option("Between every two of them.")] = 0,
    rows: Annotated[
        int, option("Size of the learning and test sets.", None, "--rows", "--sample-size")
    ] = 100,
    noise: Annotated[float, option("Chance that a generated choice is reversed.")] = 0,
    shift: Annotated[float, option("Shift of the test set's cues, in standard deviations.")] = 0,
    real_pairs: Annotated[
        bool, option("Draw cues from real film pairs.", None, "--real-pairs")
    ] = False,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    home: options.Home = None,
    output: options.Output = Format.table,
) -> None:
    """Rank the models by how well they recover each other."""
    run_analysis("measure_flexibility", locals())


def evaluate(
    train_year: options.TrainYear = 2000,
    test_years: options.TestYears = None,
    train_pairs: options.TrainPairs = 80,
    test_pairs: options.TestPairs = 20,
    top: options.Top = 100,
    ranking: options.Ranking = None,
    criterion: options.Criterion = None,
    cues: options.Cues = None,
    log: options.Log = False,
    as_of: options.AsOf = None,
    models: options.Models = None,
    draws: options.Draws = 200,
    resamples: options.Resamples = 0,
    ranks: options.Ranks = "measured",
    replications: options.Replications = 100,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    home: options.Home = None,
    output: options.Output = Format.table,
) -> None:
    """Run Experiment 2: which of two films grossed more?

    In an empty folder this loads the bundled films and measures flexibility first.
    """
    run_analysis("evaluate", locals())


def robustness(
    train_year: options.TrainYear = 2000,
    test_years: options.TestYears = None,
    train_pairs: options.TrainPairs = 80,
    test_pairs: options.TestPairs = 20,
    top: options.Top = 100,
    ranking: options.Ranking = None,
    criterion: options.Criterion = None,
    cues: options.Cues = None,
    log: options.Log = False,
    as_of: options.AsOf = None,
    models: options.Models = None,
    draws: options.Draws = 100,
    ranks: options.Ranks = "measured",
    replications: options.Replications = 100,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    by_model: Annotated[
        bool, option("Print accuracy by variation and model.", None, "--by-model")
    ] = False,
    home: options.Home = None,
    output: options.Output = Format.table,
) -> None:
    """Repeat Experiment 2 across defensible choices.

    It varies the training year, the training pairs, the cues and the top 100, on raw and log cues
    and on three scales of flexibility. An interrupted run resumes.
    """
    result = computed("robustness", locals(), but=["by_model"])
    if by_model:
        print_frame(result.by_model, output)
    else:
        print_result(result, output)


def report(
    out: Annotated[str, option("The page to write.", "FILE")] = "report.html",
    figures: options.Figures = None,
    figure_format: options.FigureFormat = "svg",
    tables: options.Tables = None,
    train_year: options.TrainYear = 2000,
    test_years: options.TestYears = None,
    train_pairs: options.TrainPairs = 80,
    test_pairs: options.TestPairs = 20,
    top: options.Top = 100,
    ranking: options.Ranking = None,
    criterion: options.Criterion = None,
    cues: options.Cues = None,
    log: options.Log = False,
    as_of: options.AsOf = None,
    models: options.Models = None,
    draws: options.Draws = 200,
    resamples: options.Resamples = 100,
    ranks: options.Ranks = "measured",
    replications: options.Replications = 100,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    home: options.Home = None,
    output: options.Output = Format.table,
) -> None:
    """Write Experiment 2, with intervals, as one HTML page."""
    written = computed("write_report", locals())
    note(f"Wrote {out}.")
    if output is Format.table:
        typer.echo(
            "\n\n".join(map(paragraph, [f"{written.page.headline}.", *written.page.finding]))
        )
    else:
        print_result(written.evaluation, output)


def runs(home: options.Home = None, output: options.Output = Format.table) -> None:
    """List the recorded runs. CSV and JSON add their settings and versions."""
    from movierev.store.query import RUNS, RUNS_IN_BRIEF, sql_rows

    print_rows(*sql_rows(RUNS_IN_BRIEF if output is Format.table else RUNS, home=home), output)


def repeat(
    run_id: Annotated[int, typer.Argument(help="Its number in `movierev runs`.")],
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    home: options.Home = None,
    output: options.Output = Format.table,
) -> None:
    """Compute a recorded run again, on the data that it saw."""
    run_analysis("repeat", locals())
