"""How likely each person's choices are under a strategy, averaged over its error rates."""

import numpy as np
from scipy.special import betaln

from movierev.models.base import Flags, Floats, Integers

_FEWEST_POINTS, _POINTS_A_LEVEL, _MOST_POINTS = 400, 10, 4000


def with_ordered_errors(person: Integers, level: Integers, wrong: Flags, people: int) -> Floats:
    """Log likelihoods, with an error rate for each level of a person's trials.

    The rates are uniform on 0 to 0.5, given that they rise with the level. The integral nests, so
    one pass over a grid for each level gives it.
    """
    owner, errors, trials = _cells(person, level, wrong)
    place = np.arange(len(owner)) - np.searchsorted(owner, owner)
    levels = place.max(initial=-1) + 1
    points = np.clip(_POINTS_A_LEVEL * levels, _FEWEST_POINTS, _MOST_POINTS)
    # Closer together near 0, where a careful chooser's likelihood is sharp.
    edges = 0.5 * np.linspace(0, 1, points + 1) ** 2
    rates, widths = (edges[1:] + edges[:-1]) / 2, np.diff(edges)
    logs = np.log([rates, 1 - rates])
    below, prior, total = np.ones((people, points)), np.ones((1, points)), np.zeros(people)
    for step in range(levels):
        cells = place == step
        who = owner[cells]
        likelihood = np.column_stack([errors[cells], trials[cells] - errors[cells]]) @ logs
        highest = likelihood.max(axis=1)
        below[who], mass = _integrated(np.exp(likelihood - highest[:, None]) * below[who] * widths)
        # The prior's own mass comes from the same grid, so that most of the grid's error cancels.
        prior, prior_mass = _integrated(prior * widths)
        total[who] += highest + mass - prior_mass
    return total


def with_free_probabilities(person: Integers, kind: Integers, first: Flags, people: int) -> Floats:
    """Log likelihoods, with a probability that is uniform on 0 to 1 for each kind of trial."""
    owner, firsts, trials = _cells(person, kind, first)
    return np.bincount(owner, betaln(firsts + 1, trials - firsts + 1), people).astype(float)


def _cells(person: Integers, level: Integers, flag: Flags) -> tuple[Integers, Floats, Integers]:
    """For each person and level that occur, in order: the person, the flags set, and the trials."""
    levels = int(level.max(initial=0)) + 1
    cells, cell, trials = np.unique(
        person * levels + level, return_inverse=True, return_counts=True
    )
    return cells // levels, np.bincount(cell, flag, len(cells)).astype(float), trials


def _integrated(parts: Floats) -> tuple[Floats, Floats]:
    """Each row's integral up to each rate, as a share of the whole, and the whole's logarithm."""
    running = parts.cumsum(axis=1)
    whole = np.maximum(running[:, -1:], 1e-300)
    return (running - parts / 2) / whole, np.log(whole[:, 0])
