"""The models' scores in any experiment, with replicates that say how sure they are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from movierev.models import Model
from movierev.models.base import Flags, Floats, Integers
from movierev.seeds import normal_draws, random_stream

INTERVAL = (0.025, 0.975)


@dataclass(frozen=True)
class Scores:
    """Correct answers, and what mean accuracy might have been with other luck.

    Attributes:
        correct: Draw x model x group, where a group is a year, a person or a fold.
        trials: By group.
        replicates: Replicate x model; it has no rows where the uncertainty is unknown.
    """

    models: tuple[Model, ...]
    correct: Floats
    trials: Integers
    replicates: Floats

    @property
    def names(self) -> list[str]:
        return [model.name for model in self.models]

    @property
    def uses_cues(self) -> Flags:
        return np.array([not model.ignores_cues for model in self.models])

    @property
    def by_draw(self) -> Floats:
        """Accuracy, as draw x model."""
        return np.asarray(self.correct.sum(axis=2) / self.trials.sum())

    @property
    def mean(self) -> Floats:
        return np.asarray(self.by_draw.mean(axis=0))

    def of(self, names: Sequence[str]) -> "Scores":
        kept = [self.names.index(name) for name in names]
        models = tuple(self.models[index] for index in kept)
        return Scores(models, self.correct[:, kept], self.trials, self.replicates[:, kept])

    def intervals(self) -> pd.DataFrame:
        """By model: mean accuracy, and how far it is `behind` the best, with 95% intervals.

        `best_in_draws` and `best_in_replicates` are how often it comes first; a tie is shared.
        """
        best = int(self.mean.argmax())
        replicates = pd.DataFrame(self.replicates, columns=self.names)
        behind = replicates.rsub(replicates.iloc[:, best], axis=0)
        table = {
            "mean": self.mean,
            "mean_low": replicates.quantile(INTERVAL[0]),
            "mean_high": replicates.quantile(INTERVAL[1]),
            "behind": self.mean[best] - self.mean,
            "behind_low": behind.quantile(INTERVAL[0]),
            "behind_high": behind.quantile(INTERVAL[1]),
            "best_in_draws": _share_best(pd.DataFrame(self.by_draw, columns=self.names)),
            "best_in_replicates": _share_best(replicates),
        }
        return pd.DataFrame(table, index=pd.Index(self.names, name="model"))


def replicates_of_mean(by_draw: Floats, resampled: Floats | None, seed: int) -> Floats:
    """Replicates of the mean over draws: normal, with the covariance of both kinds of luck.

    `by_draw` is accuracy as draw x model. `resampled` is resample x draw x model, from a bootstrap
    over the items. A resample's mean also varies with its own few draws, which would widen the
    intervals several times over, so that part of its covariance is taken out again.
    """
    draws, models = by_draw.shape
    covariance = np.zeros((models, models))
    if draws > 1:
        covariance = _covariance(by_draw) / draws * t_over_z(draws) ** 2
    if resampled is not None:
        within = np.mean([_covariance(one) for one in resampled], axis=0)
        between = _covariance(resampled.mean(axis=1)) - within / resampled.shape[1]
        # With a single draw, its own luck shows only within the resamples.
        covariance = _nearest_covariance(between) + (covariance if draws > 1 else within)
    elif draws == 1:
        return np.empty((0, models))
    return normal_replicates(by_draw.mean(axis=0), covariance, seed)


def t_over_z(count: int) -> float:
    """How much wider an interval must be when its spread is judged from `count` values."""
    return float(stdtrit(count - 1, INTERVAL[1]) / ndtri(INTERVAL[1]))


def normal_replicates(mean: Floats, covariance: Floats, seed: int) -> Floats:
    return normal_draws(mean, covariance, random_stream(seed, "replicates")).clip(0, 1)


def _covariance(rows: Floats) -> Floats:
    return np.atleast_2d(np.cov(rows, rowvar=False))


def _nearest_covariance(matrix: Floats) -> Floats:
    """A difference of covariances can have negative variances; they become zero."""
    values, vectors = np.linalg.eigh(matrix)
    return np.asarray((vectors * values.clip(0)) @ vectors.T)


def _share_best(accuracy: pd.DataFrame) -> "pd.Series[float]":
    first = accuracy.round(12).eq(accuracy.round(12).max(axis=1), axis=0)
    return first.div(first.sum(axis=1), axis=0).mean()
