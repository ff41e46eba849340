"""The classification tree and the random forest, grown by one kernel."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from movierev.models.base import Flags, Floats, Integers, whole_number
from movierev.models.compiled import kernel

_BATCH_PAIRS = 200_000  # trees times pairs grown in one call, which bounds the scratch space


class Nodes(NamedTuple):
    """Some trees in flat arrays. Node i is the root of tree i."""

    trees: int
    cues: Integers
    """The cue that a node asks about."""
    children: Integers
    """The node for values up to the threshold; the next one takes the rest. 0 at a leaf."""
    values: Floats
    """A node's threshold, or a leaf's share of wins."""


@dataclass(frozen=True)
class Tree:
    """Its probability is the share of wins in the pair's leaf."""

    nodes: Nodes

    def probability(self, differences: Floats) -> Floats:
        return _sum_leaves(differences, *self.nodes, False)


@dataclass(frozen=True)
class Forest:
    """Its probability is the share of trees that vote for the first item."""

    batches: tuple[Nodes, ...]

    def probability(self, differences: Floats) -> Floats:
        votes = np.zeros(len(differences))
        for nodes in self.batches:
            votes += _sum_leaves(differences, *nodes, True)
        return votes / sum(nodes.trees for nodes in self.batches)


def fit_classification_tree(
    differences: Floats, first_wins: Flags, rng: Generator, *, min_split: int = 10
) -> Tree:
    """Splits every impure node of `min_split` pairs or more, by Gini impurity."""
    min_split = whole_number("min_split", min_split, least=2)
    pairs, cues = differences.shape
    counts = np.ones((1, pairs), dtype=np.int64)
    return Tree(_grow(*_sort(differences), first_wins, counts, min_split, cues, rng))


def fit_random_forest(
    differences: Floats,
    first_wins: Flags,
    rng: Generator,
    *,
    trees: int = 100,
    cues_per_split: int | None = None,
    min_split: int = 2,
) -> Forest:
    """Full trees on bootstrap samples; by default a split tries the square root of the cues."""
    trees = whole_number("trees", trees, least=1)
    min_split = whole_number("min_split", min_split, least=2)
    pairs, cues = differences.shape
    if cues_per_split is None:
        cues_per_split = math.isqrt(cues)
    tried = whole_number("cues_per_split", cues_per_split, least=1)
    columns, order = _sort(differences)
    batch = max(1, _BATCH_PAIRS // pairs)
    batches = []
    for grown in range(0, trees, batch):
        size = min(batch, trees - grown)
        drawn = rng.integers(pairs, size=(size, pairs)) + pairs * np.arange(size)[:, None]
        counts = np.bincount(drawn.ravel(), minlength=size * pairs).reshape(size, pairs)
        batches.append(_grow(columns, order, first_wins, counts, min_split, tried, rng))
    return Forest(tuple(batches))


def _sort(differences: Floats) -> tuple[Floats, Integers]:
    columns = np.ascontiguousarray(differences.T)
    # Unsigned indices spare the kernels a test for negative ones.
    return columns, columns.argsort(axis=1).astype(np.uint32)


def _grow(
    columns: Floats,
    order: Integers,
    first_wins: Flags,
    counts: Integers,
    min_split: int,
    tried: int,
    rng: Generator,
) -> Nodes:
    """One tree for each row of `counts`, which says how often its sample holds each pair."""
    room = 2 * np.count_nonzero(counts)
    cues, children, values = np.zeros(room, np.uint32), np.zeros(room, np.uint32), np.empty(room)
    members, pending = np.empty_like(order), np.empty((counts.shape[1] + 1, 5), np.int64)
    candidates = np.arange(len(columns))
    used = _grow_trees(
        columns, order, counts, counts * first_wins, min_split, tried, rng,
        members, pending, candidates, cues, children, values,
    )  # fmt: skip
    return Nodes(len(counts), cues[:used].copy(), children[:used].copy(), values[:used].copy())


@kernel
def _grow_trees(
    columns: Floats,
    order: Integers,
    counts: Integers,
    win_counts: Integers,
    min_split: int,
    tried: int,
    rng: Generator,
    members: Integers,
    pending: Integers,
    candidates: Integers,
    cues: Integers,
    children: Integers,
    values: Floats,
) -> int:
    """Fill `cues`, `children` and `values`, and return the number of nodes.

    The pairs are sorted once. A node owns the same stretch of every cue's row of `members`, each
    in that cue's order, so finding a split is a scan and making it is a stable partition.
    """
    width, pairs = columns.shape
    spill = np.empty(pairs, np.uint32)
    used = len(counts)
    for tree in range(len(counts)):
        count, win_count = counts[tree], win_counts[tree]
        distinct, total, wins = 0, 0, 0
        for cue in range(width):
            distinct = 0
            for pair in order[cue]:
                members[cue, distinct] = pair
                distinct += count[pair] > 0
        for pair in range(pairs):
            total += count[pair]
            wins += win_count[pair]
        node, start, stop, depth = tree, 0, distinct, 0
        while True:
            best_purity, best_cue, best_size, best_total, best_wins = -1.0, 0, 0, 0, 0
            wanted = tried if 0 < wins < total and total >= min_split else 0
            for slot in range(width):
                if wanted == 0:
                    break
                if tried < width:
                    other = slot + int(rng.random() * (width - slot))
                    candidates[slot], candidates[other] = candidates[other], candidates[slot]
                cue = candidates[slot]
                stretch = members[cue, start:stop]
                if columns[cue, stretch[0]] == columns[cue, stretch[-1]]:
                    continue  # a cue that cannot split the node does not count as tried
                wanted -= 1
                left, left_wins = 0, 0
                for position in range(len(stretch) - 1):
                    pair = stretch[position]
                    left += count[pair]
                    left_wins += win_count[pair]
                    right, right_wins = float(total - left), float(wins - left_wins)
                    # The children's Gini impurity is a constant less twice this.
                    purity = (
                        float(left_wins) * left_wins * right + right_wins * right_wins * left
                    ) / (left * right)
                    if purity > best_purity and (
                        columns[cue, pair] < columns[cue, stretch[position + 1]]
                    ):
                        best_purity, best_cue, best_size = purity, cue, position + 1
                        best_total, best_wins = left, left_wins
            if best_size == 0:
                values[node] = wins / total
                if depth == 0:
                    break
                depth -= 1
                node, start, stop = pending[depth, 0], pending[depth, 1], pending[depth, 2]
                total, wins = pending[depth, 3], pending[depth, 4]
                continue
            middle = start + best_size
            below = columns[best_cue, members[best_cue, middle - 1]]
            above = columns[best_cue, members[best_cue, middle]]
            halfway = below / 2 + above / 2
            cues[node], children[node] = best_cue, used
            values[node] = halfway if halfway < above else below
            for cue in range(width):
                if cue != best_cue:
                    _partition(members[cue, start:stop], columns[best_cue], below, spill)
            pending[depth, 0], pending[depth, 1], pending[depth, 2] = used + 1, middle, stop
            pending[depth, 3], pending[depth, 4] = total - best_total, wins - best_wins
            node, stop, total, wins = used, middle, best_total, best_wins
            depth += 1
            used += 2
    return used


@kernel
def _partition(stretch: Integers, column: Floats, limit: float, spill: Integers) -> None:
    """Move the pairs with values up to `limit` to the front, keeping the order on both sides."""
    kept = 0
    for position in range(len(stretch)):
        # Writing to both sides avoids a branch that the processor cannot predict.
        pair = stretch[position]
        stretch[np.uint64(kept)] = spill[np.uint64(position - kept)] = pair
        kept += column[pair] <= limit
    rest = stretch[kept:]
    for position in range(len(rest)):
        rest[position] = spill[position]


@kernel
def _sum_leaves(
    differences: Floats, trees: int, cues: Integers, children: Integers, values: Floats, vote: bool
) -> Floats:
    """Sum each pair's leaves: their shares of wins, or with `vote` those rounded to 0, 0.5 or 1."""
    pairs = len(differences)
    totals, nodes = np.zeros(pairs), np.empty(pairs, np.uint32)
    travelling = np.empty(pairs, np.uint32)
    for tree in range(trees):
        for pair in range(pairs):
            nodes[pair], travelling[pair] = tree, pair
        # All pairs descend a level together, so that no step waits for the one before.
        remaining = pairs if children[tree] else 0
        while remaining:
            count, remaining = remaining, 0
            for position in range(count):
                pair = travelling[position]
                node = nodes[pair]
                nodes[pair] = children[node] + (differences[pair, cues[node]] > values[node])
                travelling[np.uint64(remaining)] = pair
                remaining += children[nodes[pair]] != 0
        for pair in range(pairs):
            share = values[nodes[pair]]
            totals[pair] += 0.5 * (share > 0.5) + 0.5 * (share >= 0.5) if vote else share
    return totals
