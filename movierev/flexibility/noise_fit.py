"""The second measure of flexibility: how well a model fits choices that are pure noise."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from movierev import models
from movierev.flexibility.cues import draw_cues
from movierev.flexibility.settings import RecoverySettings
from movierev.models.base import Floats, Model
from movierev.parallel.runner import Jobs, run_tasks
from movierev.progress import Progress, silent
from movierev.seeds import normal_draws, random_stream

if TYPE_CHECKING:
    import pandas as pd

SETS_PER_REPLICATION = 5
_SETS_PER_TASK = 25


@dataclass(frozen=True)
class NoiseFit:
    """By model, mean accuracy on the rows that it was fitted to, and replicates of that mean."""

    accuracy: "pd.Series[float]"
    replicates: "pd.DataFrame"


def fit_noise(
    learners: Sequence[Model],
    settings: RecoverySettings,
    *,
    population: Floats | None = None,
    jobs: Jobs = None,
    progress: Progress = silent,
) -> Floats:
    """Accuracy as learner x set. All learners share each set, and a guess counts half."""
    models.compile_models(learners, progress)
    sets = range(SETS_PER_REPLICATION * settings.replications)
    blocks = run_tasks(
        partial(_fit_block, tuple(learners), settings, population),
        [sets[start : start + _SETS_PER_TASK] for start in sets[::_SETS_PER_TASK]],
        jobs=jobs,
        activity="Fitting noise",
        progress=progress,
    )
    return np.vstack(blocks).T


def summarise_noise(names: Sequence[str], accuracy: Floats, seed: int) -> NoiseFit:
    import pandas as pd

    # Rounding keeps a tie, as between two models that fit everything.
    mean = accuracy.mean(axis=1).round(10)
    covariance = np.atleast_2d(np.cov(accuracy)) / accuracy.shape[1]
    replicates = normal_draws(mean, covariance, random_stream(seed, "noise replicates"))
    return NoiseFit(pd.Series(mean, list(names)), pd.DataFrame(replicates, columns=list(names)))


def _fit_block(
    learners: tuple[Model, ...], settings: RecoverySettings, population: Floats | None, sets: range
) -> Floats:
    accuracy = np.empty((len(sets), len(learners)))
    for row, number in enumerate(sets):
        rng = random_stream(settings.seed, "noise", number)
        cues = draw_cues(settings.rows, settings, population, rng)
        flips = rng.random(settings.rows) < 0.5
        for column, learner in enumerate(learners):
            rng = random_stream(settings.seed, "noise learner", learner.name, number)
            chance = models.predict_choices(learner, cues, flips, cues, rng, sample=False)
            accuracy[row, column] = np.where(flips, chance, 1 - chance).mean()
    return accuracy.round(6)
