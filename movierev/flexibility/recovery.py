"""Flexibility: how well each model recovers the choices that the paper's 21 models generate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from movierev import models
from movierev.errors import MovierevError
from movierev.flexibility.cues import draw_cues
from movierev.flexibility.noise_fit import NoiseFit
from movierev.flexibility.settings import RecoverySettings
from movierev.models.base import Flags, Floats, Integers, Model
from movierev.models.paper import PAPER_MODELS, PAPER_TABLE_1
from movierev.parallel.runner import Jobs, run_tasks
from movierev.progress import Progress, silent
from movierev.results import Result
from movierev.seeds import normal_draws, random_stream

if TYPE_CHECKING:
    import pandas as pd

_REPLICATIONS_PER_TASK = 10


@dataclass(frozen=True, repr=False, eq=False)
class Recovery(Result):
    """The result of the simulation. Accuracies run from 0 to 1."""

    study = "flexibility"

    table: "pd.DataFrame"
    """One row a learner: model, accuracy, standard_error, rank_score with its 95% interval
    (rank_low, rank_high), specificity (its accuracy on its own choices), paper_accuracy and
    paper_rank_score. The last three are NaN for a model outside the paper's 21. From
    `measure_flexibility`, also the second measure, noise_fit, with its noise_rank_score."""
    matrix: "pd.DataFrame"
    """Mean accuracy, learner x generator."""
    matrix_standard_errors: "pd.DataFrame"
    correct: Integers
    """Correct answers, learner x generator x replication."""
    settings: RecoverySettings
    replicates: "pd.DataFrame"
    """The learners' accuracies as other runs of the simulation might have found them."""
    real_pairs: bool = False

    def beside(self, noise: NoiseFit) -> "Recovery":
        """With the second measure of flexibility."""
        fit = noise.accuracy.to_frame().T
        table = self.table.assign(
            noise_fit=fit.to_numpy()[0], noise_rank_score=rank_scores(fit).to_numpy()[0]
        )
        return replace(self, table=table)

    @property
    def rank_replicates(self) -> "pd.DataFrame":
        return rank_scores(self.replicates)


def recover(
    learners: Sequence[Model],
    settings: RecoverySettings,
    *,
    population: Floats | None = None,
    jobs: Jobs = None,
    progress: Progress = silent,
) -> Integers:
    """Correct answers out of `settings.rows`, as learner x generator x replication.

    A generator is fitted to noise, then labels a learning set and a test set that all learners
    share. The generators are always the paper's 21, and a learner's answers depend neither on
    `jobs` nor on the other learners. Cues are normal, or rows drawn from `population`.
    """
    generators = models.resolve_models(PAPER_MODELS)
    models.warn_if_slow(
        learners, settings.rows, settings.rows * settings.replications * len(generators)
    )
    models.compile_models(dict.fromkeys([*generators, *learners]), progress)
    replications = range(settings.replications)
    tasks = [
        (generator, replications[start : start + _REPLICATIONS_PER_TASK])
        for generator in generators
        for start in replications[::_REPLICATIONS_PER_TASK]
    ]
    blocks = run_tasks(
        partial(_recover_block, tuple(learners), settings, population),
        tasks,
        jobs=jobs,
        activity="Measuring flexibility",
        progress=progress,
    )
    return np.hstack(blocks).reshape(len(learners), len(generators), settings.replications)


def summarise(names: Sequence[str], correct: Integers, settings: RecoverySettings) -> Recovery:
    """Means, standard errors and ranks of what `recover` returned for the learners `names`.

    The rank score runs from 0 for the least accurate learner to 1 for the most. Ties share their
    mean rank, and a lone learner has none.
    """
    import pandas as pd

    correct = np.asarray(correct)
    expected = (len(names), len(PAPER_MODELS), settings.replications)
    if correct.shape != expected:
        raise MovierevError(
            f"Expected learners x generators x replications of {expected}, found {correct.shape}."
        )
    learners, generators = pd.Index(names, name="learner"), pd.Index(PAPER_MODELS, name="generator")
    means = correct.mean(axis=2) / settings.rows
    errors = correct.std(axis=2, ddof=1) / settings.rows / np.sqrt(settings.replications)
    # Ranking whole numbers keeps ties exact.
    totals = correct.sum(axis=(1, 2))
    accuracy = totals / (len(generators) * settings.replications * settings.rows)
    replicates = pd.DataFrame(
        _resampled(correct, settings.seed) / settings.rows, columns=list(names)
    )
    rank_replicates = rank_scores(replicates).to_numpy()
    paper = [PAPER_TABLE_1.get(name, (np.nan, np.nan)) for name in names]
    table = pd.DataFrame(
        {
            "model": list(names),
            "accuracy": accuracy,
            # The generators are fixed and their data independent, so their variances add.
            "standard_error": np.sqrt((errors**2).sum(axis=1)) / len(generators),
            "rank_score": rank_scores(pd.DataFrame([totals])).to_numpy()[0],
            "rank_low": np.quantile(rank_replicates, 0.025, axis=0),
            "rank_high": np.quantile(rank_replicates, 0.975, axis=0),
            "specificity": [
                row[PAPER_MODELS.index(name)] if name in PAPER_MODELS else np.nan
                for name, row in zip(names, means, strict=True)
            ],
            "paper_accuracy": [accuracy for accuracy, _ in paper],
            "paper_rank_score": [rank_score for _, rank_score in paper],
        }
    )
    return Recovery(
        table,
        pd.DataFrame(means, learners, generators),
        pd.DataFrame(errors, learners, generators),
        correct,
        settings,
        replicates,
    )


def rank_scores(accuracy: "pd.DataFrame") -> "pd.DataFrame":
    """For each row, the columns' places from 0 to 1."""
    return (accuracy.rank(axis=1) - 1) / (accuracy.shape[1] - 1)


def _resampled(correct: Integers, seed: int) -> Floats:
    """Mean correct answers with the simulation's error added, as replicate x learner.

    Learners share their data, so their errors are drawn together.
    """
    learners, generators, count = correct.shape
    deviations = (correct - correct.mean(axis=2, keepdims=True)).reshape(learners, -1)
    covariance = deviations @ deviations.T / (count * (count - 1) * generators**2)
    return normal_draws(
        correct.mean(axis=(1, 2)), covariance, random_stream(seed, "rank replicates")
    )


def _recover_block(
    learners: tuple[Model, ...],
    settings: RecoverySettings,
    population: Floats | None,
    task: tuple[Model, range],
) -> Integers:
    """Correct answers on some of one generator's replications, as learner x replication."""
    generator, replications = task
    cells = [
        _generate(generator, replication, settings, population) for replication in replications
    ]
    correct = np.empty((len(learners), len(replications)), dtype=np.int64)
    # One learner at a time keeps its code in the processor's caches.
    for row, learner in enumerate(learners):
        for column, replication in enumerate(replications):
            learning, learning_wins, test, test_wins = cells[column]
            rng = random_stream(settings.seed, "learner", learner.name, generator.name, replication)
            choices = models.predict_choices(learner, learning, learning_wins, test, rng)
            correct[row, column] = np.count_nonzero(choices == test_wins)
    return correct


def _generate(
    generator: Model, replication: int, settings: RecoverySettings, population: Floats | None
) -> tuple[Floats, Flags, Floats, Flags]:
    """A learning set and a test set, each with the choices of a generator fitted to noise."""
    rows = settings.rows
    rng = random_stream(settings.seed, "generator", generator.name, replication)
    noise = draw_cues(rows, settings, population, rng)
    coin_flips = rng.random(rows) < 0.5
    fresh = draw_cues(2 * rows, settings, population, rng)
    if settings.shift:
        fresh[rows:] += settings.shift * (
            settings.cue_sd if population is None else population.std(axis=0)
        )
    first_wins = models.predict_choices(generator, noise, coin_flips, fresh, rng) == 1
    first_wins ^= rng.random(2 * rows) < settings.noise
    return fresh[:rows], first_wins[:rows], fresh[rows:], first_wins[rows:]
