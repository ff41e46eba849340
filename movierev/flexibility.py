"""Flexibility: how well each model recovers the choices that the paper's 21 models generate."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np

from movierev import models
from movierev.errors import MovierevError
from movierev.models.base import Flags, Floats, Integers, Model, real_number, whole_number
from movierev.models.paper import PAPER_MODELS, PAPER_TABLE_1
from movierev.progress import Progress, silent
from movierev.seeds import random_stream
from movierev.tasks import count_workers, run_tasks

if TYPE_CHECKING:
    import pandas as pd

_REPLICATIONS_PER_TASK = 10


@dataclass(frozen=True)
class RecoverySettings:
    """The size of the simulation. The defaults are the paper's."""

    replications: int = 100
    rows: int = 100
    """In each of the generator's noise, the learning set and the test set."""
    cues: int = 4
    cue_sd: float = 2.5
    seed: int = 0

    def __post_init__(self) -> None:
        # A standard error needs two replications.
        whole_number("replications", self.replications, least=2)
        whole_number("rows", self.rows, least=2)
        whole_number("cues", self.cues, least=1)
        real_number("cue_sd", self.cue_sd)
        if not isinstance(self.seed, Integral):
            raise MovierevError(f"seed must be a whole number, not {self.seed!r}.")


@dataclass(frozen=True, eq=False)
class Recovery:
    """The result of the simulation. Accuracies run from 0 to 1."""

    table: "pd.DataFrame"
    """One row a learner: model, accuracy, standard_error, rank_score, specificity (its accuracy
    on its own choices), paper_accuracy and paper_rank_score. The last three are NaN for a model
    outside the paper's 21."""
    matrix: "pd.DataFrame"
    """Mean accuracy, learner x generator."""
    matrix_standard_errors: "pd.DataFrame"
    correct: Integers
    """Correct answers, learner x generator x replication."""
    settings: RecoverySettings


def recover(
    learners: Sequence[Model],
    settings: RecoverySettings,
    *,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Integers:
    """Correct answers out of `settings.rows`, as learner x generator x replication.

    A generator is fitted to noise, then labels a learning set and a test set that all learners
    share. The generators are always the paper's 21, and a learner's answers depend neither on
    `jobs` nor on the other learners.
    """
    workers = count_workers(jobs)
    generators = models.resolve_models(PAPER_MODELS)
    models.compile_models(dict.fromkeys([*generators, *learners]), progress)
    replications = range(settings.replications)
    tasks = [
        (generator, replications[start : start + _REPLICATIONS_PER_TASK])
        for generator in generators
        for start in replications[::_REPLICATIONS_PER_TASK]
    ]
    blocks = run_tasks(
        partial(_recover_block, tuple(learners), settings),
        tasks,
        jobs=workers,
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
    ranks = pd.Series(totals).rank().to_numpy()
    paper = [PAPER_TABLE_1.get(name, (np.nan, np.nan)) for name in names]
    table = pd.DataFrame(
        {
            "model": list(names),
            "accuracy": totals / (len(generators) * settings.replications * settings.rows),
            # The generators are fixed and their data independent, so their variances add.
            "standard_error": np.sqrt((errors**2).sum(axis=1)) / len(generators),
            "rank_score": (ranks - 1) / (len(names) - 1) if len(names) > 1 else np.nan,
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
    )


def _recover_block(
    learners: tuple[Model, ...], settings: RecoverySettings, task: tuple[Model, range]
) -> Integers:
    """Correct answers on some of one generator's replications, as learner x replication."""
    generator, replications = task
    cells = [_generate(generator, replication, settings) for replication in replications]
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
    generator: Model, replication: int, settings: RecoverySettings
) -> tuple[Floats, Flags, Floats, Flags]:
    """A learning set and a test set, each with the choices of a generator fitted to noise."""
    rows = settings.rows
    rng = random_stream(settings.seed, "generator", generator.name, replication)
    noise = rng.normal(0, settings.cue_sd, (rows, settings.cues))
    coin_flips = rng.random(rows) < 0.5
    fresh = rng.normal(0, settings.cue_sd, (2 * rows, settings.cues))
    first_wins = models.predict_choices(generator, noise, coin_flips, fresh, rng) == 1
    return fresh[:rows], first_wins[:rows], fresh[rows:], first_wins[rows:]
