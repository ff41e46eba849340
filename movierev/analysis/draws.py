"""Draw training and test pairs from groups of items, and score the models on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from movierev.analysis.tradeoff import Floats
from movierev.models import Model, compile_models, predict_choices
from movierev.pairing import Pairs, draw_pairs
from movierev.progress import Progress
from movierev.seeds import random_stream
from movierev.tasks import run_tasks

_DRAWS_PER_TASK = 5


@dataclass(frozen=True)
class Group:
    """Items that are paired with one another, such as one year's films."""

    label: int
    cues: Floats
    criterion: Floats
    pairs: int


@dataclass(frozen=True)
class Study:
    """One group to train on and others to test on."""

    train: Group
    tests: tuple[Group, ...]
    seed: int

    @property
    def trials(self) -> NDArray[np.int64]:
        return np.array([group.pairs for group in self.tests])

    def pairs(self, draw: int) -> list[Pairs]:
        """The training pairs, then each test group's. No group's pairs depend on another's."""
        return [
            draw_pairs(
                group.cues,
                group.criterion,
                group.pairs,
                random_stream(self.seed, "pairs", draw, group.label),
            )
            for group in (self.train, *self.tests)
        ]

    def choices(self, models: Sequence[Model], draw: int) -> tuple[Floats, NDArray[np.bool_]]:
        """Each model's choices (1 for the first item) on a draw's test pairs, and the truth."""
        train, *tests = self.pairs(draw)
        known, outcomes = train.differences, train.first_wins
        asked = np.vstack([pairs.differences for pairs in tests])
        choices = [
            predict_choices(
                model, known, outcomes, asked, random_stream(self.seed, "choices", draw, model.name)
            )
            for model in models
        ]
        return np.array(choices), np.concatenate([pairs.first_wins for pairs in tests])

    def correct(self, models: Sequence[Model], draws: Sequence[int]) -> Floats:
        """Correct answers, as draw x model x test group."""
        starts = np.cumsum(self.trials) - self.trials
        right = (np.equal(*self.choices(models, draw)).astype(float) for draw in draws)
        return np.array([np.add.reduceat(answers, starts, axis=1) for answers in right])


def score_draws(
    study: Study, models: Sequence[Model], draws: range, jobs: int | None, progress: Progress
) -> Floats:
    """`study.correct`, spread over the cores."""
    compile_models(models, progress)
    tasks = [draws[at : at + _DRAWS_PER_TASK] for at in range(0, len(draws), _DRAWS_PER_TASK)]
    score = partial(study.correct, tuple(models))
    return np.vstack(
        run_tasks(score, tasks, jobs=jobs, activity="Scoring draws", progress=progress)
    )
