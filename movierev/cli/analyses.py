"""Commands that run the movies experiment."""

from typing import Annotated

import typer

import movierev
from movierev.cli import options
from movierev.cli.options import Format, settings_of
from movierev.cli.output import print_frame, print_rows
from movierev.cli.results import run_analysis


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
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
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
    ranks: options.Ranks = "measured",
    replications: options.Replications = 100,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    home: options.Home = None,
    output: options.Output = Format.table,
) -> None:
    """Run Experiment 2: which of two films grossed more?

    In an empty folder this loads the bundled films and measures flexibility first.
    """
    run_analysis("evaluate", locals())


def runs(home: options.Home = None, output: options.Output = Format.table) -> None:
    """List the recorded runs. CSV and JSON add their settings and versions."""
    from movierev.store.query import RUNS, RUNS_IN_BRIEF, sql_rows

    print_rows(*sql_rows(RUNS_IN_BRIEF if output is Format.table else RUNS, home=home), output)


def repeat(
    run_id: Annotated[int, typer.Argument(help="Its number in `movierev runs`.")],
    jobs: options.Jobs = None,
    home: options.Home = None,
    output: options.Output = Format.table,
) -> None:
    """Compute a recorded run again, on the data that it saw."""
    run_analysis("repeat", locals())
