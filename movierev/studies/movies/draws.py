"""Score the models on many draws of pairs, side by side."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from movierev.models import Model
from movierev.models.base import Floats
from movierev.models.scoring import warn_if_slow
from movierev.recording.context import RunContext
from movierev.stats.scores import Scores, replicates_of_mean
from movierev.studies.movies.sampler import DRAWS_PER_RESAMPLE, PairSampler

_DRAWS_PER_TASK = 5


def draw_tasks(
    sampler: PairSampler, models: Sequence[Model], draws: int
) -> list[Callable[[], Floats]]:
    """Coarse tasks whose results, stacked, are `sampler.correct` of the first `draws` draws."""
    return [
        partial(sampler.correct, models, range(start, min(start + _DRAWS_PER_TASK, draws)))
        for start in range(0, draws, _DRAWS_PER_TASK)
    ]


def score_draws(sampler: PairSampler, draws: int, resamples: int, context: RunContext) -> Scores:
    """Score the models on `draws` draws, and on `resamples` bootstrap resamples of the items."""
    models, all_draws = context.models, draws + resamples * DRAWS_PER_RESAMPLE
    warn_if_slow(models, sampler.train.pairs, all_draws * int(sampler.trials.sum()))
    tasks = draw_tasks(sampler, models, draws)
    bootstrap: list[Callable[[], Floats]] = [
        partial(sampler.resampled_accuracy, models, number) for number in range(resamples)
    ]
    activity = "Scoring draws and resamples" if resamples else "Scoring draws"
    results = context.run(activity, [*tasks, *bootstrap])
    correct = np.vstack(results[: len(tasks)])
    resampled = np.array(results[len(tasks) :]) if resamples else None
    by_draw = correct.sum(axis=2) / sampler.trials.sum()
    return Scores(
        models, correct, sampler.trials, replicates_of_mean(by_draw, resampled, sampler.seed)
    )
