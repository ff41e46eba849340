"""Which strategy each person uses, and how often simulated choosers are classified rightly."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import softmax

from movierev.models.base import Flags, Floats, Integers
from movierev.stats.marginal_likelihood import with_free_probabilities, with_ordered_errors
from movierev.studies.people.strategy_rules import GUESSING, OTHER, UNCLASSIFIED, Strategy

CLEARLY_AHEAD = 3
"""How many times as likely as the next a strategy must be, its two forms counting as one."""
ABOVE_GUESSING = 10
"""Six strategies get a try at each guesser, so three times would label too many of them."""


@dataclass(frozen=True)
class Predictions:
    """What the strategies make of each distinct stimulus.

    Attributes:
        families: For each name, that of the strategy's plain form. The last is "other".
        side: Strategy x stimulus: 1 for the first option, -1 for the second, 0 for a guess.
        level: Strategy x stimulus: which error rate holds, from the lowest.
        kind: By stimulus. Those of a kind are predicted alike by all, or are mirror images.
        mirrored: By stimulus: it is the mirror image of its kind.
    """

    families: dict[str, str]
    side: Integers
    level: Integers
    kind: Integers
    mirrored: Flags

    @property
    def names(self) -> list[str]:
        return list(self.families)

    @property
    def alike(self) -> list[tuple[str, str]]:
        """The pairs of strategies that no stimulus tells apart."""
        both = np.stack([self.side, self.level], axis=1)
        return [
            (self.names[one], self.names[other])
            for one, other in combinations(range(len(both)), 2)
            if np.array_equal(both[one], both[other])
        ]


@dataclass(frozen=True)
class Choosers:
    """Some people's trials. `person` counts from 0, and `stimulus` is as in `Predictions`."""

    person: Integers
    stimulus: Integers
    chose_first: Flags

    @property
    def count(self) -> int:
        return int(self.person.max()) + 1


def predict(
    strategies: Sequence[Strategy], differences: Floats, validities: Floats
) -> tuple[Predictions, Integers]:
    """The predictions, and each trial's stimulus."""
    seen = np.sign(differences) if all(it.signs_only for it in strategies) else differences
    stimuli, stimulus = _distinct_rows(seen)
    evidence = np.array([it.evidence(stimuli, validities) for it in strategies])
    side, level = np.sign(evidence).astype(int), np.zeros(evidence.shape, dtype=int)
    for row in np.flatnonzero([bool(it.form_of) for it in strategies]):
        level[row] = np.unique(-np.abs(evidence[row]), return_inverse=True)[1] * (side[row] != 0)
    mirrored = side[(side != 0).argmax(axis=0), np.arange(len(stimuli))] < 0
    _, kind = _distinct_rows(np.vstack([np.where(mirrored, -side, side), level]).T)
    families = {it.name: it.form_of or it.name for it in strategies} | {OTHER: OTHER}
    return Predictions(families, side, level, kind, mirrored), stimulus


def weigh(predictions: Predictions, choosers: Choosers) -> Floats:
    """Log likelihoods, and then shares of errors, as 2 x person x strategy."""
    person, stimulus, first = choosers.person, choosers.stimulus, choosers.chose_first
    count = choosers.count
    found = np.full((2, count, len(predictions.names)), np.nan)
    for column, (sides, levels) in enumerate(zip(predictions.side, predictions.level, strict=True)):
        side = sides[stimulus]
        decides = side != 0
        who, wrong = person[decides], (first != (side > 0))[decides]
        guesses = np.bincount(person[~decides], minlength=count)
        errors = with_ordered_errors(who, levels[stimulus][decides], wrong, count)
        found[0, :, column] = errors + guesses * np.log(0.5)
        with np.errstate(invalid="ignore"):
            found[1, :, column] = np.bincount(who, wrong, count) / np.bincount(who, None, count)
    as_its_kind = first != predictions.mirrored[stimulus]
    found[0, :, -1] = with_free_probabilities(
        person, predictions.kind[stimulus], as_its_kind, count
    )
    return found


def classify(predictions: Predictions, weighed: Floats) -> pd.DataFrame:
    """A row a person: their strategy, what it rests on, and every strategy's probability."""
    names, (likelihoods, errors) = np.array(predictions.names, dtype=object), weighed
    posteriors, people = softmax(likelihoods, axis=1), np.arange(len(likelihoods))
    _, family = np.unique(list(predictions.families.values()), return_inverse=True)
    by_family = posteriors @ np.eye(family.max() + 1)[family]
    second, first = np.sort(by_family, axis=1)[:, -2:].T
    best, runner_up = np.argsort(-posteriors.round(12), axis=1, kind="stable")[:, :2].T
    over_guessing = likelihoods[people, best] - likelihoods[:, predictions.names.index(GUESSING)]
    is_clear = (first >= CLEARLY_AHEAD * second) & (
        (over_guessing >= np.log(ABOVE_GUESSING)) | (names[best] == GUESSING)
    )
    # Where different strategies are equally likely, none comes first by its place in the list.
    tied = posteriors >= posteriors[people, best, None] - 1e-9
    likeliest = [
        " = ".join(names[its]) if len(set(family[its])) > 1 else names[its][0] for its in tied
    ]
    table = {
        "strategy": np.where(is_clear, names[best], UNCLASSIFIED),
        "probability": posteriors[people, best],
        "likeliest": likeliest,
        "runner_up": names[runner_up],
        "error_rate": errors[people, best],
    }
    return pd.DataFrame(table | dict(zip(names, posteriors.T, strict=True)))


def simulate(
    predictions: Predictions,
    name: str,
    stimuli: Sequence[Integers],
    noise: float,
    rng: np.random.Generator,
) -> Choosers:
    """A chooser of one strategy for each list of `stimuli`, who errs at the rate `noise`.

    A probabilistic form's rates rise evenly over the chooser's levels, with that mean.
    """
    row, chose_first = predictions.names.index(name), []
    for its in stimuli:
        side = predictions.side[row, its]
        levels, place = np.unique(predictions.level[row, its][side != 0], return_inverse=True)
        error = np.full(len(its), 0.5)
        error[side != 0] = noise + min(noise, 0.5 - noise) * ((2 * place + 1) / len(levels) - 1)
        chose_first.append((side > 0) != (rng.random(len(its)) < error))
    person = np.repeat(np.arange(len(stimuli)), [len(its) for its in stimuli])
    return Choosers(person, np.concatenate(stimuli), np.concatenate(chose_first))


def _distinct_rows(rows: Floats | Integers) -> tuple[Floats, Integers]:
    """By hashing, since sorting a million rows takes seconds."""
    frame = pd.DataFrame(rows + 0.0)
    place = frame.groupby(list(frame.columns), sort=False).ngroup().to_numpy()
    return np.asarray(rows[np.unique(place, return_index=True)[1]], np.float64), place
