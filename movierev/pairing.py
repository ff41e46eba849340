"""Items in, pairs out. An item is a row of cues with a value on the criterion."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from movierev.errors import MovierevError
from movierev.models.base import Items

TRAINING_SIZES = (10, 20, 40, 80, 160, 320, 1000)
"""The numbers of training pairs along a learning curve."""


@dataclass(frozen=True)
class Pairs:
    """Pairs of items, as two arrays of row numbers."""

    cues: NDArray[np.float64]
    criterion: NDArray[np.float64]
    first: NDArray[np.int64]
    second: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.first)

    @property
    def differences(self) -> NDArray[np.float64]:
        """First minus second. A cue that either item lacks does not tell them apart."""
        differences = self.cues.take(self.first, axis=0) - self.cues.take(self.second, axis=0)
        differences[np.isnan(differences)] = 0
        return differences

    @property
    def items(self) -> Items:
        """The items that are in some pair."""
        rows = np.zeros(len(self.criterion), bool)
        rows[self.first] = rows[self.second] = True
        return Items(self.cues[rows], self.criterion[rows])

    @property
    def first_wins(self) -> NDArray[np.bool_]:
        return self.criterion[self.first] > self.criterion[self.second]


def count_pairs(criterion: NDArray[np.float64]) -> int:
    """How many distinct pairs differ on the criterion."""
    ascending = np.sort(criterion)
    return int(ascending.searchsorted(ascending).sum())


def draw_pairs(
    cues: NDArray[np.float64], criterion: NDArray[np.float64], count: int, rng: np.random.Generator
) -> Pairs:
    """Distinct untied pairs, all equally likely, in random order within the pair.

    Pairs are numbered rather than listed, so the cost follows the items and `count`.
    """
    order = criterion.argsort(kind="stable")
    ascending = criterion[order]
    beaten = ascending.searchsorted(ascending)
    available = int(beaten.sum())
    if count > available:
        raise MovierevError(
            f"{len(criterion)} items give only {available} untied pairs, and {count} are needed."
        )
    numbers = rng.choice(available, count, replace=False)
    ends = beaten.cumsum()
    place = ends.searchsorted(numbers, side="right")
    winner, loser = order[place], order[numbers - (ends - beaten)[place]]
    winner_first = rng.random(count) < 0.5
    return Pairs(
        cues,
        criterion,
        np.where(winner_first, winner, loser),
        np.where(winner_first, loser, winner),
    )
