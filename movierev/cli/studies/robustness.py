"""Run `evaluate` again with other years, cues and sizes.

It varies the training year, the training pairs, the cues and the top 100, on raw and log cues
and on four scales of flexibility. An interrupted run resumes.
"""

from typing import Annotated

import movierev
from movierev.cli import options
from movierev.cli.options import Format, option
from movierev.cli.output import print_frame, progress_bar
from movierev.cli.results import print_result
from movierev.studies.movies.settings import RobustnessSettings


def robustness(
    train_year: options.TrainYear = RobustnessSettings.train_year,
    test_years: options.TestYears = None,
    train_pairs: options.TrainPairs = RobustnessSettings.train_pairs,
    test_pairs: options.TestPairs = RobustnessSettings.test_pairs,
    top: options.Top = RobustnessSettings.top,
    ranking: options.Ranking = None,
    criterion: options.Criterion = None,
    cues: options.Cues = None,
    log: options.Log = RobustnessSettings.log,
    as_of: options.AsOf = None,
    models: options.Models = None,
    draws: options.Draws = RobustnessSettings.draws,
    ranks: options.Ranks = RobustnessSettings.ranks,
    replications: options.Replications = RobustnessSettings.replications,
    seed: options.Seed = RobustnessSettings.seed,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    by_model: Annotated[
        bool, option("Print accuracy by variation and model.", None, "--by-model")
    ] = False,
    home: options.Home = None,
    details: options.Details = False,
    output: options.Output = Format.table,
) -> None:
    with progress_bar() as progress:
        result = movierev.robustness(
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
            ranks=ranks,
            replications=replications,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            home=home,
            progress=progress,
        )
    if by_model:
        print_frame(result.by_model, output)
    else:
        print_result(result, output, details)
