"""Three networks with one tanh layer, trained alike by Levenberg-Marquardt with early stopping."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from movierev.models.base import (
    Constant,
    Flags,
    Floats,
    SettingError,
    one_class,
    real_number,
    whole_number,
)
from movierev.models.scaling import Scaling, range_scaling
from movierev.models.solvers import run_network, train_network


class Architecture(NamedTuple):
    """A network's shape."""

    units: int
    cascade: bool = False
    """The inputs also feed the output directly."""
    squash: bool = False
    """The output is tanh, not linear."""


@dataclass(frozen=True)
class Network:
    """A trained network; `solvers.run_network` gives the order of the weights."""

    scaling: Scaling
    architecture: Architecture
    weights: Floats

    def probability(self, differences: Floats) -> Floats:
        inputs = self.scaling.columns(differences, intercept=True)
        outputs, _ = run_network(inputs, self.weights, *self.architecture)
        return (outputs.clip(-1.0, 1.0) + 1) / 2


def fit_cascade_network(
    differences: Floats,
    first_wins: Flags,
    rng: Generator,
    *,
    units: int = 5,
    held_out: float = 0.15,
    patience: int = 6,
    max_rounds: int = 1000,
) -> Network | Constant:
    """Hidden units beside direct weights from the inputs to a linear output."""
    architecture = Architecture(whole_number("units", units, least=1), cascade=True)
    trainer = _Trainer.checked(held_out, patience, max_rounds)
    return _fit(differences, first_wins, rng, [architecture], trainer)


def fit_pattern_network(
    differences: Floats,
    first_wins: Flags,
    rng: Generator,
    *,
    units: int = 10,
    held_out: float = 0.15,
    patience: int = 6,
    max_rounds: int = 1000,
) -> Network | Constant:
    """Hidden units and a tanh output."""
    architecture = Architecture(whole_number("units", units, least=1), squash=True)
    trainer = _Trainer.checked(held_out, patience, max_rounds)
    return _fit(differences, first_wins, rng, [architecture], trainer)


def fit_feed_forward_network(
    differences: Floats,
    first_wins: Flags,
    rng: Generator,
    *,
    sizes: Sequence[int] = (1, 2, 5, 10),
    folds: int = 5,
    held_out: float = 0.15,
    patience: int = 6,
    max_rounds: int = 1000,
) -> Network | Constant:
    """A linear output, and the number of hidden units that errs least in cross-validation."""
    if np.ndim(sizes) != 1 or len(sizes) == 0:
        raise SettingError(f"sizes must list numbers of hidden units, like (1, 5), not {sizes!r}.")
    units = sorted({whole_number("Each of sizes", size, least=1) for size in sizes})
    folds = whole_number("folds", folds, least=2)
    trainer = _Trainer.checked(held_out, patience, max_rounds)
    return _fit(differences, first_wins, rng, [Architecture(n) for n in units], trainer, folds)


def starting_weights(architecture: Architecture, cues: int, count: int, rng: Generator) -> Floats:
    """`count` Nguyen-Widrow starts, which spread the units' steep regions over the inputs."""
    units = architecture.units
    hidden_weights = units * (cues + 1)
    size = hidden_weights + units + (cues + 1 if architecture.cascade else 1)
    weights = rng.random((count, size)) - 0.5
    hidden = weights[:, :hidden_weights].reshape(count, units, cues + 1)
    slopes = hidden[..., :cues]
    slopes /= np.sqrt((slopes * slopes).sum(axis=2, keepdims=True))
    hidden[..., cues] = np.arange(1 - units, units, 2) / max(units - 1, 1)
    hidden *= 0.7 * units ** (1 / cues)
    return weights


class _Cases(NamedTuple):
    inputs: Floats
    targets: Floats
    held_inputs: Floats
    held_targets: Floats


class _Trainer(NamedTuple):
    held_out: float
    patience: int
    max_rounds: int

    @classmethod
    def checked(cls, held_out: float, patience: int, max_rounds: int) -> "_Trainer":
        return cls(
            real_number("held_out", held_out, zero=True, below=1),
            whole_number("patience", patience, least=1),
            whole_number("max_rounds", max_rounds, least=1),
        )

    def split(self, inputs: Floats, targets: Floats) -> _Cases:
        """Hold out the first of the pairs, which are already shuffled."""
        held = min(round(self.held_out * len(targets)), len(targets) - 1)
        return _Cases(
            inputs[:, held:].copy(), targets[held:], inputs[:, :held].copy(), targets[:held]
        )

    def train(self, cases: _Cases, architecture: Architecture, start: Floats) -> Floats:
        return train_network(*cases, start, *architecture, self.patience, self.max_rounds)


def _fit(
    differences: Floats,
    first_wins: Flags,
    rng: Generator,
    candidates: list[Architecture],
    trainer: _Trainer,
    folds: int = 0,
) -> Network | Constant:
    if one_class(first_wins):
        return Constant(float(first_wins[0]))
    scaling = range_scaling(differences)
    order = rng.permutation(len(first_wins))
    inputs = scaling.columns(differences[order], intercept=True)
    targets = 2.0 * first_wins[order] - 1
    architecture = candidates[0]
    if len(candidates) > 1:
        architecture = _cross_validate(inputs, targets, rng, candidates, trainer, folds)
    (start,) = starting_weights(architecture, differences.shape[1], 1, rng)
    weights = trainer.train(trainer.split(inputs, targets), architecture, start)
    return Network(scaling, architecture, weights)


def _cross_validate(
    inputs: Floats,
    targets: Floats,
    rng: Generator,
    candidates: list[Architecture],
    trainer: _Trainer,
    folds: int,
) -> Architecture:
    """The candidate with the fewest wrong choices on unseen folds; the earlier of equals."""
    pairs = len(targets)
    folds = min(folds, pairs)
    splits = []
    for fold in range(folds):
        low, high = fold * pairs // folds, (fold + 1) * pairs // folds
        # Starting after the fold gives each fold its own held-out pairs.
        rest = np.arange(high, pairs + low) % pairs
        cases = trainer.split(inputs.take(rest, axis=1), targets[rest])
        splits.append((cases, inputs[:, low:high].copy(), targets[low:high]))
    best, fewest = candidates[0], pairs + 1
    for candidate in candidates:
        starts = starting_weights(candidate, len(inputs) - 1, folds, rng)
        wrong = 0
        for start, (cases, unseen_inputs, unseen_targets) in zip(starts, splits, strict=True):
            if wrong >= fewest:
                break  # it has lost whatever the other folds say
            weights = trainer.train(cases, candidate, start)
            outputs, _ = run_network(unseen_inputs, weights, *candidate)
            wrong += int(np.count_nonzero(outputs * unseen_targets <= 0))
        if wrong < fewest:
            best, fewest = candidate, wrong
    return best
