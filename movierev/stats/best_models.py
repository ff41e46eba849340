"""Which models predict one person best, and whether any does better than chance.

`chances` is model x trial: how likely each model is to choose the first option. Nothing here
depends on a run's seed, or on the order of the models.
"""

from statistics import NormalDist

import numpy as np

from movierev.models.base import Flags, Floats
from movierev.seeds import random_stream

CHANCE_LEVEL = 0.01
"""At 0.05, every third study of 40 guessers would give three or more of them a model."""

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
    chosen = chose_first.astype(float)
    observed = (chosen @ patterns).max() - 1e-9
    rng, batch, as_close = random_stream(0, "shuffles"), max(_CELLS_AT_ONCE // len(chosen), 1), 0
    for done in range(0, _SHUFFLES, batch):
        shuffled = np.tile(chosen, (min(batch, _SHUFFLES - done), 1))
        rng.permuted(shuffled, axis=1, out=shuffled)
        as_close += int(((shuffled @ patterns).max(axis=1) >= observed).sum())
    return (as_close + 1) / (_SHUFFLES + 1)
