"""The fast-and-frugal tree: a short chain of questions, each of which can end the search."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from movierev.models.base import Flags, Floats, whole_number


class Question(NamedTuple):
    cue: int
    threshold: float
    exits_above: bool
    """The search ends for differences above the threshold; otherwise for those up to it."""
    share: float
    """Of wins among the training pairs that took this exit."""


@dataclass(frozen=True)
class FrugalTree:
    questions: tuple[Question, ...]
    last_share: float
    """Of wins among the training pairs that took no exit."""
    cues: int

    def probability(self, differences: Floats) -> Floats:
        shares = np.full(len(differences), self.last_share)
        # Going backwards lets an earlier exit overwrite a later one.
        for cue, threshold, exits_above, share in reversed(self.questions):
            shares[(differences[:, cue] > threshold) == exits_above] = share
        return shares

    def cues_looked_up(self, differences: Floats) -> float:
        searching, asked = np.ones(len(differences), bool), 0.0
        for cue, threshold, exits_above, _ in self.questions:
            asked += float(searching.mean())
            searching &= (differences[:, cue] > threshold) != exits_above
        return asked

    def by_cue(self) -> dict[str, Floats]:
        table = np.full((4, self.cues), np.nan)
        for place, (cue, threshold, exits_above, share) in enumerate(self.questions, start=1):
            table[:, cue] = place, threshold, exits_above, share
        return dict(zip(("order", "threshold", "exits_above", "first_wins"), table, strict=True))


def fit_fast_and_frugal_tree(
    differences: Floats, first_wins: Flags, rng: Generator, *, depth: int = 4
) -> FrugalTree:
    """Asks the unused cue whose best threshold errs least on the pairs left; the purer side exits.

    It stops once no question gives more right answers than the majority of those pairs would.
    """
    cues = differences.shape[1]
    unused, questions = list(range(cues)), list[Question]()
    for _ in range(min(whole_number("depth", depth, least=1), cues)):
        splits = [_best_split(differences[:, cue], first_wins) for cue in unused]
        best = int(np.argmax([right for right, _ in splits]))
        right, threshold = splits[best]
        if right <= max(first_wins.sum(), (~first_wins).sum()):
            break
        cue = unused.pop(best)
        above = differences[:, cue] > threshold
        exits_above = abs(first_wins[above].mean() - 0.5) >= abs(first_wins[~above].mean() - 0.5)
        leaves = above == exits_above
        questions.append(
            Question(cue, threshold, bool(exits_above), float(first_wins[leaves].mean()))
        )
        differences, first_wins = differences[~leaves], first_wins[~leaves]
    return FrugalTree(tuple(questions), float(first_wins.mean()), cues)


def _best_split(values: Floats, first_wins: Flags) -> tuple[int, float]:
    """The most right answers that a threshold gives, each side taking its majority, and where."""
    order = values.argsort()
    values, wins = values[order], np.cumsum(first_wins[order])
    gaps = np.flatnonzero(values[:-1] < values[1:])
    if not len(gaps):
        return 0, 0.0
    below, wins_below, wins_above = gaps + 1, wins[gaps], wins[-1] - wins[gaps]
    right = np.maximum(wins_below, below - wins_below)
    right += np.maximum(wins_above, len(values) - below - wins_above)
    low, high = values[gaps[right.argmax()] :][:2]
    middle = low / 2 + high / 2
    # Between neighbouring floats the middle may round up to the higher one.
    return int(right.max()), float(middle if middle < high else low)
