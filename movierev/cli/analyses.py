"""Commands that run the movies experiment."""

import movierev
from movierev.cli import options
from movierev.cli.options import Format, settings_of
from movierev.cli.output import print_frame, print_result, progress_bar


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
    """Rank the models by how well they recover one another's choices."""
    settings = settings_of(locals())
    with progress_bar() as progress:
        result = movierev.measure_flexibility(progress=progress, **settings)
    from movierev.report.flexibility_text import flexibility_json, flexibility_text

    print_result(
        result, output, text=flexibility_text, table=result.table, as_json=flexibility_json
    )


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
    models: options.Models = None,
    draws: options.Draws = 200,
    ranks: options.Ranks = "measured",
    replications: options.Replications = 100,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    home: options.Home = None,
    output: options.Output = Format.table,
) -> None:
    """Run the paper's Experiment 2: which of two films grossed more?

    In an empty folder this loads the bundled films and measures flexibility first.
    """
    settings = settings_of(locals())
    with progress_bar() as progress:
        result = movierev.evaluate(progress=progress, **settings)
    from movierev.report.evaluation_text import evaluation_json, evaluation_text

    print_result(
        result, output, text=evaluation_text, table=result.accuracy, as_json=evaluation_json
    )
