"""Rank the models by how well they can imitate each other."""

from typing import Annotated

import movierev
from movierev.cli import options
from movierev.cli.options import Format, option
from movierev.cli.output import progress_bar
from movierev.cli.results import print_result
from movierev.flexibility.settings import RecoverySettings


def flexibility(
    models: options.Models = None,
    replications: options.Replications = RecoverySettings.replications,
    cues: Annotated[int, option("How many cues the environment has.")] = RecoverySettings.cues,
    correlation: Annotated[
        float, option("The correlation between every two cues.")
    ] = RecoverySettings.correlation,
    rows: Annotated[
        int, option("Size of the learning and test sets.", None, "--rows", "--sample-size")
    ] = RecoverySettings.rows,
    noise: Annotated[
        float, option("Chance that a generated choice is reversed.")
    ] = RecoverySettings.noise,
    shift: Annotated[
        float, option("Shift of the test set's cues, in standard deviations.")
    ] = RecoverySettings.shift,
    real_pairs: Annotated[
        bool, option("Draw cues from real film pairs.", None, "--real-pairs")
    ] = False,
    seed: options.Seed = RecoverySettings.seed,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    home: options.Home = None,
    details: options.Details = False,
    output: options.Output = Format.table,
) -> None:
    with progress_bar() as progress:
        result = movierev.measure_flexibility(
            models=models,
            replications=replications,
            cues=cues,
            correlation=correlation,
            rows=rows,
            noise=noise,
            shift=shift,
            real_pairs=real_pairs,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            home=home,
            progress=progress,
        )
    print_result(result, output, details)
