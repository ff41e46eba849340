"""Models that keep the training pairs and judge a new pair by its likeness to them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from movierev.models.base import Flags, Floats, one_class, real_number
from movierev.models.compiled import kernel
from movierev.models.scaling import Scaling, standard_scaling

_BLOCK_DISTANCES = 2**20  # held at once, so that memory stays linear in the pairs
_TILE = 512  # exemplars that stay in the processor's cache together
_TIE = 1e-9  # squared distances that differ by less are equal
_MOST_CUES_FOR_TREE = 8  # beyond this a k-d tree visits most of its leaves


@dataclass(frozen=True)
class Exemplars:
    """The training pairs, scaled, as cues x pairs."""

    scaling: Scaling
    columns: Floats
    first_wins: Flags

    def vote(self, probes: Floats, weigh: Callable[[Floats], Floats], *, squared: bool) -> Floats:
        """For each scaled probe (cues x probes), the weighted share of wins among the exemplars.

        `weigh` receives distances less that of the probe's nearest exemplar. That leaves an
        exponential weight's share unchanged, and keeps a remote probe's from underflowing.
        """
        outcomes = np.array([self.first_wins, ~self.first_wins], dtype=float)
        count = probes.shape[1]
        step = max(1, _BLOCK_DISTANCES // len(self.first_wins))
        shares = np.empty(count)
        for start in range(0, count, step):
            block = np.ascontiguousarray(probes[:, start : start + step])
            distances = np.zeros((block.shape[1], len(self.first_wins)))
            _add_distances(block, self.columns, squared, distances)
            distances -= distances.min(axis=1, keepdims=True)
            wins, losses = outcomes @ weigh(distances).T
            shares[start : start + step] = wins / (wins + losses)
        return shares


@dataclass(frozen=True)
class SimilarityVote:
    """Every exemplar votes with weight exp(-decay * distance)."""

    exemplars: Exemplars
    decay: float
    squared: bool
    """Squared Euclidean distance; otherwise city-block."""

    def probability(self, differences: Floats) -> Floats:
        probes = self.exemplars.scaling.columns(differences)
        return self.exemplars.vote(probes, self._similarity, squared=self.squared)

    def _similarity(self, distances: Floats) -> Floats:
        distances *= -self.decay
        return np.exp(distances, out=distances)


@dataclass(frozen=True)
class NearestNeighbour:
    """The nearest exemplar decides; several equally near ones vote."""

    exemplars: Exemplars

    def probability(self, differences: Floats) -> Floats:
        probes = self.exemplars.scaling.columns(differences)
        first_wins = self.exemplars.first_wins
        if len(differences) * len(first_wins) <= _BLOCK_DISTANCES or one_class(first_wins):
            return self._vote(probes)
        # A quick search settles the clear cases; near-ties get the exact vote.
        search = _search_tree if len(probes) <= _MOST_CUES_FOR_TREE else _search_products
        shares, unclear = search(self.exemplars, probes)
        distinct, copies = np.unique(probes[:, unclear], axis=1, return_inverse=True)
        shares[unclear] = self._vote(distinct)[copies.ravel()]
        return shares

    def _vote(self, probes: Floats) -> Floats:
        return self.exemplars.vote(probes, lambda gap: (gap <= _TIE).astype(float), squared=True)


def fit_context_model(
    differences: Floats, first_wins: Flags, rng: Generator, *, sensitivity: float = 1.0
) -> SimilarityVote:
    """Similarity exp(-sensitivity * d), with d the city-block distance."""
    decay = real_number("sensitivity", sensitivity)
    return SimilarityVote(_remember(differences, first_wins), decay, squared=False)


def fit_grnn(
    differences: Floats, first_wins: Flags, rng: Generator, *, spread: float = 1.0
) -> SimilarityVote:
    """Weight 2^-(d / spread)^2, with d the Euclidean distance."""
    spread = real_number("spread", spread)
    decay = min(math.log(2) / spread / spread, 1e200)
    return SimilarityVote(_remember(differences, first_wins), decay, squared=True)


def fit_nearest_neighbour(
    differences: Floats, first_wins: Flags, rng: Generator
) -> NearestNeighbour:
    """One neighbour, by Euclidean distance."""
    return NearestNeighbour(_remember(differences, first_wins))


def _remember(differences: Floats, first_wins: Flags) -> Exemplars:
    scaling = standard_scaling(differences)
    return Exemplars(scaling, scaling.columns(differences), first_wins.copy())


def _search_tree(exemplars: Exemplars, probes: Floats) -> tuple[Floats, Flags]:
    """The label of each probe's nearest exemplar, and whether the runner-up is as near."""
    from scipy.spatial import KDTree

    distances, nearest = KDTree(exemplars.columns.T, balanced_tree=False).query(probes.T, k=2)
    best, runner_up = distances.T**2
    return exemplars.first_wins[nearest[:, 0]].astype(float), runner_up - best <= _TIE * (2 + best)


def _search_products(exemplars: Exemplars, probes: Floats) -> tuple[Floats, Flags]:
    """Whether a win is nearer than any loss, and whether rounding leaves that in doubt."""
    # |e|^2 - 2 p.e orders exemplars as the distance to p does, and is one matrix product.
    lengths = (exemplars.columns**2).sum(axis=0)
    targets = np.vstack([-2 * exemplars.columns, lengths]).T.astype(np.float32)
    queries = np.vstack([probes, np.ones(probes.shape[1])]).astype(np.float32)
    nearest = np.full((2, probes.shape[1]), np.inf, dtype=np.float32)
    for label, least in enumerate(nearest):
        group = targets[exemplars.first_wins == label]
        for start in range(0, len(least), _TILE):
            block = slice(start, start + _TILE)
            for first in range(0, len(group), _TILE):
                scores = group[first : first + _TILE] @ queries[:, block]
                np.minimum(least[block], scores.min(axis=0), out=least[block])
    reach = np.sqrt(lengths.max()) + np.sqrt((probes**2).sum(axis=0))
    rounding = (len(queries) + 2) * np.finfo(np.float32).eps * reach**2
    to_loss, to_win = nearest
    return (to_win < to_loss).astype(float), ~(np.abs(to_win - to_loss) > rounding + _TIE)


@kernel
def _add_distances(probes: Floats, columns: Floats, squared: bool, distances: Floats) -> None:
    for start in range(0, columns.shape[1], _TILE):
        for probe in range(probes.shape[1]):
            total = distances[probe, start : start + _TILE]
            for cue in range(len(columns)):
                value = probes[cue, probe]
                stored = columns[cue, start : start + _TILE]
                for exemplar in range(len(total)):
                    gap = stored[exemplar] - value
                    total[exemplar] += gap * gap if squared else abs(gap)
