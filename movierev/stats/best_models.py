"""Which models predict one person best, and whether any does better than chance.

`chances` is model x trial: how likely each model is to choose the first option. Nothing here
depends on a run's seed, or on the order of the models.
"""

from functools import lru_cache
from statistics import NormalDist

import numpy as np

from movierev.models.base import Flags, Floats, Integers
from movierev.seeds import random_stream

CHANCE_LEVEL = 0.01
"""At 0.05, every third study of 40 guessers would give three or more of them a model."""
FEWEST_TRIALS = 9
"""Eight choices have at most 70 orders, so even a perfect model cannot reach that level."""

_TIE_LEVEL = 0.05
_SHUFFLES = 999
_CELLS_AT_ONCE = 1_000_000


def expected_correct(chances: Floats, chose_first: Flags) -> Floats:
    """Model x trial. A guess counts half."""
    return np.where(chose_first, chances, 1 - chances)


def tied_with_best(correct: Floats) -> Flags:
    """The models that the best does not clearly beat, trial by trial.

    This is McNemar's test, widened to fractions of a right answer. The best was picked on these
    same trials, so the level is divided among all the rivals that could have come out on top.
    """
    limit = NormalDist().inv_cdf(1 - _TIE_LEVEL / max(len(correct) - 1, 1))
    totals = correct.sum(axis=1).round(9)
    tied = np.ones(len(correct), bool)
    for best in correct[totals == totals.max()]:
        lead = best - correct
        tied &= lead.sum(axis=1) <= limit * np.linalg.norm(lead, axis=1)
    return tied


def p_by_chance(chances: Floats, chose_first: Flags) -> float:
    """How often the best model would follow the choices this closely, were they shuffled.

    A shuffle keeps the person's liking for one side, and the best model is picked anew in each.
    """
    varied = chances[np.ptp(chances, axis=1) > 1e-12]
    if not len(varied):
        return 1.0
    centred = varied - varied.mean(axis=1, keepdims=True)
    patterns = (centred / np.linalg.norm(centred, axis=1, keepdims=True)).T
    observed = (chose_first @ patterns).max() - 1e-9
    trials, firsts, as_close = len(chose_first), int(chose_first.sum()), 0
    batch = max(_CELLS_AT_ONCE // trials, 1)
    for done in range(0, _SHUFFLES, batch):
        shuffled = _orders(trials, min(batch, _SHUFFLES - done), done) < firsts
        as_close += int(((shuffled.astype(float) @ patterns).max(axis=1) >= observed).sum())
    return (as_close + 1) / (_SHUFFLES + 1)


@lru_cache(maxsize=8)
def _orders(trials: int, count: int, start: int) -> Integers:
    """People with as many trials share these, since shuffling costs more than the test."""
    in_order = np.tile(np.arange(trials, dtype=np.int32), (count, 1))
    return random_stream(0, "shuffles", start).permuted(in_order, axis=1)
