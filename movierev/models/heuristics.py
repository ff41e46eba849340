"""Guessers and simple heuristics."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from movierev.models.base import Constant, Flags, Floats, Integers, Items, verdict
from movierev.models.cue_units import units_of


@dataclass(frozen=True)
class RandomCue:
    """Asks one cue, drawn for each pair; the higher value wins."""

    def probability(self, differences: Floats) -> Floats:
        return 0.5 + 0.5 * np.sign(differences).sum(axis=1) / differences.shape[1]

    def cues_looked_up(self, differences: Floats) -> float:
        return 1.0


@dataclass(frozen=True)
class Tally:
    """Adds up the weighted differences."""

    weights: Floats

    def probability(self, differences: Floats) -> Floats:
        # Terms that cancel on paper must tie, in whatever order they are added.
        rounding = 1e-12 * (np.abs(differences) @ np.abs(self.weights))
        return verdict(differences @ self.weights, rounding)

    def by_cue(self) -> dict[str, Floats]:
        return {"weight": self.weights}


@dataclass(frozen=True)
class SignTally(Tally):
    """Adds up the weights of the cues that favour each item, however large the difference."""

    def probability(self, differences: Floats) -> Floats:
        return super().probability(np.sign(differences))


@dataclass(frozen=True)
class Minimalist:
    """Asks the cues in an order drawn for each pair; the first that differs decides."""

    directions: Floats
    """1 where more of the cue wins, -1 where less does, 0 for a cue that is not used."""

    def probability(self, differences: Floats) -> Floats:
        # Each cue that differs is equally likely to be asked first.
        votes = np.sign(differences) * self.directions
        return 0.5 + 0.5 * votes.sum(axis=1) / np.maximum(np.abs(votes).sum(axis=1), 1)

    def cues_looked_up(self, differences: Floats) -> float:
        # In a random order of k cues, the first of d that differ is expected at (k + 1) / (d + 1).
        used = self.directions != 0
        count, differing = np.count_nonzero(used), (differences != 0) @ used.astype(float)
        return float(np.minimum((count + 1) / (differing + 1), count).mean())

    def by_cue(self) -> dict[str, Floats]:
        return {"direction": self.directions}


@dataclass(frozen=True)
class Lexicographic:
    """Asks the cues in a fixed order; the first that differs decides."""

    order: Integers
    directions: Floats
    """1 where more of the cue wins, -1 where less does, 0 for a cue that is not used."""
    validities: Floats
    """Of each cue in its learned direction, so from 0.5 to 1."""

    def probability(self, differences: Floats) -> Floats:
        votes = (np.sign(differences) * self.directions)[:, self.order]
        deciding = (votes != 0).argmax(axis=1)
        return 0.5 + 0.5 * votes[np.arange(len(votes)), deciding]

    def cues_looked_up(self, differences: Floats) -> float:
        asked = self.order[self.directions[self.order] != 0]
        undecided = np.logical_and.accumulate(differences[:, asked[:-1]] == 0, axis=1)
        return min(len(asked), 1) + np.count_nonzero(undecided) / len(differences)

    def by_cue(self) -> dict[str, Floats]:
        places = np.full(len(self.directions), np.nan)
        places[self.order] = np.arange(1, len(self.order) + 1)
        places[self.directions == 0] = np.nan
        return {"order": places, "direction": self.directions, "validity": self.validities}


def directions_and_validities(differences: Floats, first_wins: Flags) -> tuple[Floats, Floats]:
    """Each cue's better direction, and its share of right answers among the pairs it tells apart.

    A cue that is right as often as wrong, or never differs, has direction 0 and validity 0.5.
    """
    signs = np.sign(differences)
    right_less_wrong = (2.0 * first_wins - 1) @ signs
    answers = np.maximum(np.abs(signs).sum(axis=0), 1)
    return np.sign(right_less_wrong), 0.5 + 0.5 * np.abs(right_less_wrong) / answers


def fit_coin_flip(differences: Floats, first_wins: Flags, rng: Generator) -> Constant:
    """Half and half, whatever the training pairs say."""
    return Constant(0.5)


def fit_share_of_wins(differences: Floats, first_wins: Flags, rng: Generator) -> Constant:
    """The training share of wins: the biased coin draws with it, response bias rounds it."""
    return Constant(int(np.count_nonzero(first_wins)) / len(first_wins))


def fit_random_cue(differences: Floats, first_wins: Flags, rng: Generator) -> RandomCue:
    """Draws a cue for each pair and chooses the item with the higher value. Learns nothing."""
    return RandomCue()


def fit_tallying(
    differences: Floats, first_wins: Flags, rng: Generator, *, cue_units: str | None = None
) -> Tally:
    """Sums the differences: as they are if `cue_units` is "same", as for binary cues and ratings.

    If it is "different", each is divided by its root mean square, or the largest unit would decide.
    By default the training pairs tell which.
    """
    if units_of(differences, cue_units) == "same":
        return Tally(np.ones(differences.shape[1]))
    size = np.hypot.reduce(differences, axis=0, initial=0.0) / np.sqrt(len(differences))
    return Tally(np.divide(1, size, out=np.zeros_like(size), where=size > 0))


def fit_minimalist(differences: Floats, first_wins: Flags, rng: Generator) -> Minimalist:
    """Asks the cues in random order. Learns each cue's direction and nothing else."""
    directions, _ = directions_and_validities(differences, first_wins)
    return Minimalist(directions)


def fit_take_the_best(differences: Floats, first_wins: Flags, rng: Generator) -> Lexicographic:
    """The most valid cue that differs decides; of two equally valid cues, the earlier."""
    directions, validities = directions_and_validities(differences, first_wins)
    return Lexicographic(np.argsort(-validities, kind="stable"), directions, validities)


def fit_unit_weights(differences: Floats, first_wins: Flags, rng: Generator) -> SignTally:
    """One vote for each cue, in its learned direction."""
    directions, _ = directions_and_validities(differences, first_wins)
    return SignTally(directions)


def fit_validity_weights(differences: Floats, first_wins: Flags, rng: Generator) -> SignTally:
    """Each cue's vote counts as much as its validity."""
    directions, validities = directions_and_validities(differences, first_wins)
    return SignTally(directions * validities)


def fit_single_cue(differences: Floats, first_wins: Flags, rng: Generator) -> Lexicographic:
    """Take The Best's first cue alone."""
    best = fit_take_the_best(differences, first_wins, rng)
    return Lexicographic(best.order[:1], best.directions, best.validities)


def fit_greedy_take_the_best(
    differences: Floats, first_wins: Flags, rng: Generator
) -> Lexicographic:
    """Judges each next cue only on the pairs that the earlier cues leave undecided."""
    cues = differences.shape[1]
    order: list[int] = []
    directions, validities = np.zeros(cues), np.full(cues, 0.5)
    while len(order) < cues:
        its_directions, its_validities = directions_and_validities(differences, first_wins)
        best = int(its_validities.argmax())
        if order and its_directions[best] == 0:
            break
        order.append(best)
        directions[best], validities[best] = its_directions[best], its_validities[best]
        undecided = differences[:, best] == 0
        differences, first_wins = differences[undecided], first_wins[undecided]
    return Lexicographic(np.array(order), directions, validities)


def fit_linear_regression(
    differences: Floats, first_wins: Flags, rng: Generator, items: Items | None = None
) -> Tally:
    """Least squares of the criterion on the items' cues, with an intercept.

    Where only the winners are known, it regresses +1 or -1 on the differences instead.
    """
    cues, outcome = differences, 2.0 * first_wins - 1
    if items is not None:
        known = ~np.isnan(items.cues)
        mean = np.nansum(items.cues, axis=0) / np.maximum(known.sum(axis=0), 1)
        # Centring stands in for the intercept, and puts a missing cue at its mean.
        cues = np.where(
            known & ~np.isclose(items.cues, mean, rtol=1e-14, atol=0), items.cues - mean, 0
        )
        outcome = items.criterion - items.criterion.mean()
    # On a common scale, a cue in points is not lost beside one in dollars.
    gram = cues.T @ cues
    sizes = np.sqrt(gram.diagonal())
    scale = np.divide(1, sizes, out=np.zeros_like(sizes), where=sizes > 0)
    weights = np.linalg.lstsq(gram * np.outer(scale, scale), scale * (outcome @ cues), rcond=1e-12)[
        0
    ]
    return Tally(weights * scale)
