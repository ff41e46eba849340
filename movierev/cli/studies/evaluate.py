"""Predict which of two films grossed more (Experiment 2).

In an empty folder this loads the bundled films and measures flexibility first.
"""

import movierev
from movierev.cli import options
from movierev.cli.options import Format
from movierev.cli.output import progress_bar
from movierev.cli.results import print_result
from movierev.studies.movies.settings import EvaluationSettings


def evaluate(
    train_year: options.TrainYear = EvaluationSettings.train_year,
    test_years: options.TestYears = None,
    train_pairs: options.TrainPairs = EvaluationSettings.train_pairs,
    test_pairs: options.TestPairs = EvaluationSettings.test_pairs,
    top: options.Top = EvaluationSettings.top,
    ranking: options.Ranking = None,
    criterion: options.Criterion = None,
    cues: options.Cues = None,
    log: options.Log = EvaluationSettings.log,
    as_of: options.AsOf = None,
    models: options.Models = None,
    draws: options.Draws = EvaluationSettings.draws,
    resamples: options.Resamples = None,
    ranks: options.Ranks = EvaluationSettings.ranks,
    replications: options.Replications = EvaluationSettings.replications,
    seed: options.Seed = EvaluationSettings.seed,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    home: options.Home = None,
    details: options.Details = False,
    output: options.Output = Format.table,
) -> None:
    with progress_bar() as progress:
        result = movierev.evaluate(
            train_year=train_year,
            test_years=test_years,
            train_pairs=train_pairs,
            test_pairs=test_pairs,
            top=top,
            ranking=ranking,
            criterion=criterion,
            cues=cues,
            log=log,
            as_of=as_of,
            models=models,
            draws=draws,
            resamples=resamples,
            ranks=ranks,
            replications=replications,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            home=home,
            progress=progress,
        )
    print_result(result, output, details)
