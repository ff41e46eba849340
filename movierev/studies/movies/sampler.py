"""Draw training and test pairs from groups of items, and ask the models about them.

Workers import this, so it needs neither pandas nor the warehouse.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from movierev.models import Model, predict_choices
from movierev.models.base import Floats
from movierev.models.cue_units import units_of_items, with_units
from movierev.pairing import Pairs, count_pairs, draw_pairs
from movierev.seeds import random_stream

DRAWS_PER_RESAMPLE = 15


@dataclass(frozen=True)
class Group:
    """Items that are paired with one another, such as one year's films."""

    label: int
    cues: Floats
    criterion: Floats
    pairs: int

    def resampled(self, rng: np.random.Generator) -> "Group":
        """As many items, drawn with replacement. An item ties with its copy, so they never pair."""
        # Among very few items a resample may give no pair at all; the group then stays as it is.
        rows = rng.integers(len(self.criterion), size=len(self.criterion))
        if not (available := count_pairs(self.criterion[rows])):
            return self
        return Group(self.label, self.cues[rows], self.criterion[rows], min(self.pairs, available))


@dataclass(frozen=True)
class PairSampler:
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
        return self._choices(self._told_units(models), draw)

    def _told_units(self, models: Sequence[Model]) -> tuple[Model, ...]:
        return with_units(models, units_of_items(self.train.cues))

    def _choices(self, models: Sequence[Model], draw: int) -> tuple[Floats, NDArray[np.bool_]]:
        train, *tests = self.pairs(draw)
        known, outcomes, items = train.differences, train.first_wins, train.items
        asked = np.vstack([pairs.differences for pairs in tests])
        choices = [
            predict_choices(
                model,
                known,
                outcomes,
                asked,
                random_stream(self.seed, "choices", draw, model.name),
                items=items,
            )
            for model in models
        ]
        return np.array(choices), np.concatenate([pairs.first_wins for pairs in tests])

    def correct(self, models: Sequence[Model], draws: Sequence[int]) -> Floats:
        """Correct answers, as draw x model x test group."""
        starts = np.cumsum(self.trials) - self.trials
        models = self._told_units(models)
        right = (np.equal(*self._choices(models, draw)).astype(float) for draw in draws)
        return np.array([np.add.reduceat(answers, starts, axis=1) for answers in right])

    def resampled_accuracy(self, models: Sequence[Model], resample: int) -> Floats:
        """Accuracy as draw x model, on one bootstrap resample of every group's items."""
        train, *tests = (
            group.resampled(random_stream(self.seed, "resample", resample, group.label))
            for group in (self.train, *self.tests)
        )
        sampler = replace(self, train=train, tests=tuple(tests))
        # Negative numbers keep these draws apart from those on the real items.
        draws = [-1 - resample * DRAWS_PER_RESAMPLE - draw for draw in range(DRAWS_PER_RESAMPLE)]
        return np.asarray(sampler.correct(models, draws).sum(axis=2) / sampler.trials.sum())
