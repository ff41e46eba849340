"""Models that keep the training pairs and judge a new pair by its likeness to them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from movierev.models.base import Flags, Floats, one_class, real_number
from movierev.models.compiled import kernel, vector_kernel
from movierev.models.scaling import Scaling, standard_scaling

_BLOCK_DISTANCES = 2**20  # in one call of a kernel, which Ctrl-C cannot interrupt
_FEWEST_PROBES = 32  # that share each reading of the exemplars
_TILE = 512  # exemplars that stay in the processor's cache together
_TIE = 1e-9  # squared distances that differ by less are equal
_MOST_CUES_FOR_TREE = 8  # beyond this a k-d tree visits most of its leaves
_EXP_SERIES = tuple(1 / math.factorial(power) for power in range(12, -1, -1))


@dataclass(frozen=True)
class Exemplars:
    """The training pairs, scaled, as cues x pairs."""

    scaling: Scaling
    columns: Floats
    first_wins: Flags

    def vote(self, rule: Callable[..., Floats], probes: Floats, *settings: float) -> Floats:
        """For each scaled probe (cues x probes), the share of wins by one of the kernels below."""
        shares = np.empty(probes.shape[1])
        step = max(_FEWEST_PROBES, _BLOCK_DISTANCES // len(self.first_wins))
        for start in range(0, len(shares), step):
            block = np.ascontiguousarray(probes[:, start : start + step])
            shares[start : start + step] = rule(block, self.columns, self.first_wins, *settings)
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
        return self.exemplars.vote(_vote_by_similarity, probes, self.decay, self.squared)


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
        return self.exemplars.vote(_vote_of_nearest, probes)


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
def _fill_distances(
    probes: Floats,
    probe: int,
    columns: Floats,
    start: int | np.int64,
    squared: bool | np.bool_,
    distances: Floats,
) -> None:
    """From one probe to as many exemplars as `distances` holds, beginning with `start`."""
    for cue in range(len(columns)):
        value, stored = probes[cue, probe], columns[cue, start:]
        for exemplar in range(len(distances)):
            gap = stored[exemplar] - value
            so_far = distances[exemplar] if cue else 0.0
            distances[exemplar] = so_far + (gap * gap if squared else abs(gap))


@vector_kernel
def _decayed(amount: float) -> float:
    """exp(-amount) to within 1e-15, in arithmetic that vectorises where a library call won't."""
    # Whole halvings go into the float's exponent, and Taylor's series gives the rest.
    halvings = np.rint(min(amount, 708.0) * (1 / math.log(2)))
    rest, series = halvings * math.log(2) - amount, 0.0
    for coefficient in _EXP_SERIES:
        series = series * rest + coefficient
    power = np.int64((1023 - np.int64(halvings)) << 52).view(np.float64)
    return 0.0 if amount > 708 else float(series * power)


@vector_kernel
def _vote_by_similarity(
    probes: Floats, columns: Floats, first_wins: Flags, decay: float, squared: bool
) -> Floats:
    """For each probe, the weighted share of wins among the exemplars.

    Weights are relative to that of the nearest exemplar so far. That leaves the share unchanged,
    and keeps a remote probe's weights from underflowing.
    """
    count = probes.shape[1]
    wins, losses, nearest = np.zeros(count), np.zeros(count), np.zeros(count)
    for start in range(0, len(first_wins), _TILE):
        labels = first_wins[start : start + _TILE]
        won, distances = np.empty(len(labels)), np.empty(len(labels))
        for exemplar in range(len(won)):
            won[exemplar] = labels[exemplar]  # as a number: a flag would put a branch in the sums
        for probe in range(count):
            _fill_distances(probes, probe, columns, start, squared, distances)
            least = before = nearest[probe] if start else np.inf
            nearer = 0  # counting vectorises, where finding the least does not
            for exemplar in range(len(won)):
                nearer += distances[exemplar] < before
            for exemplar in range(len(won) if nearer else 0):
                least = min(least, distances[exemplar])
            kept = _decayed(decay * (before - least))
            its_wins, its_losses = kept * wins[probe], kept * losses[probe]
            for exemplar in range(len(won)):
                weight = _decayed(decay * (distances[exemplar] - least))
                its_wins += weight * won[exemplar]
                its_losses += weight * (1 - won[exemplar])
            wins[probe], losses[probe], nearest[probe] = its_wins, its_losses, least
    for probe in range(count):
        wins[probe] /= wins[probe] + losses[probe]
    return wins


@kernel
def _vote_of_nearest(probes: Floats, columns: Floats, first_wins: Flags) -> Floats:
    """For each probe, the share of wins among the exemplars that are nearest to it."""
    shares, distances = np.empty(probes.shape[1]), np.empty(len(first_wins))
    for probe in range(len(shares)):
        # For plain constants, numba would compile another version.
        _fill_distances(probes, probe, columns, np.int64(0), np.bool_(True), distances)
        least, wins, voters = np.inf, 0, 0
        for distance in distances:
            least = min(least, distance)
        for exemplar in range(len(distances)):
            votes = distances[exemplar] - least <= _TIE
            wins, voters = wins + (votes & first_wins[exemplar]), voters + votes
        shares[probe] = wins / voters
    return shares
