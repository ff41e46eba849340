"""One result from the environments' own, with each counting once."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from movierev.models import Model
from movierev.models.base import Floats
from movierev.stats.over_environments import resample_environments
from movierev.stats.over_splits import covariance_of_mean
from movierev.stats.scores import Scores, normal_replicates
from movierev.studies.items.cross_validation import Scored, Tallies
from movierev.studies.items.settings import ComparisonSettings
from movierev.studies.items.splits import training_size


def pooled_scores(
    scored: Sequence[Scored], models: tuple[Model, ...], settings: ComparisonSettings
) -> Scores:
    """The groups are one environment's splits, or the environments."""
    if len(scored) == 1:
        return _scores_of_one(scored[0], models, settings)
    ordered = sorted(scored, key=lambda one: one.environment.name)
    accuracy = np.array([one.tallies.accuracy for one in ordered])
    within = np.sum([_covariance(one, settings) for one in ordered], axis=0) / len(ordered) ** 2
    trials = np.full(len(ordered), round(np.mean([_trials(one.tallies) for one in ordered])))
    replicates = resample_environments(accuracy, within, settings.seed)
    return Scores(models, (accuracy.T * trials)[None], trials, replicates)


def pooled_confusion(scored: Sequence[Scored]) -> Floats:
    """Model x cell, with every environment scaled to their mean number of test pairs."""
    trials = np.array([_trials(one.tallies) for one in scored])
    cells = [one.tallies.cells.sum(axis=0) for one in scored]
    return np.asarray(np.tensordot(trials.mean() / trials, cells, axes=1))


def pooled_curves(scored: Sequence[Scored]) -> tuple[pd.DataFrame, list[str]]:
    """The mean at the sizes that half of the environments reach, and those behind it.

    They are the same at every size, or the curve would move as the small ones drop out.
    """
    curves = {one.environment.name: one.curves for one in scored}
    reached = pd.Series([size for curve in curves.values() for size in curve.index]).value_counts()
    needed, sizes = max(len(curves) / 2, min(len(curves), 2)), list[int]()
    names = list(curves)
    for size in sorted(reached.index[reached >= needed]):
        if len(having := [name for name in names if size in curves[name].index]) >= needed:
            names, sizes = having, [*sizes, size]
    if not sizes:
        return pd.DataFrame(), []
    shown = [curves[name].loc[sizes] for name in sorted(names)]
    return pd.DataFrame(np.mean(shown, axis=0), shown[0].index, shown[0].columns), names


def _trials(tallies: Tallies) -> float:
    return float(tallies.trials[:, 0].sum())


def _scores_of_one(one: Scored, models: tuple[Model, ...], settings: ComparisonSettings) -> Scores:
    tallies, replicates = one.tallies, np.empty((0, len(models)))
    if not settings.in_sample:
        replicates = normal_replicates(tallies.accuracy, _covariance(one, settings), settings.seed)
    return Scores(models, tallies.correct.T[None], tallies.trials[:, 0].astype(int), replicates)


def _covariance(one: Scored, settings: ComparisonSettings) -> Floats:
    tallies, ratio = one.tallies, 1 / (settings.folds - 1)
    if settings.in_sample:
        return np.zeros((len(tallies.accuracy),) * 2)
    if settings.train_items:
        ratio = len(one.environment.criterion) / training_size(one.environment.splits) - 1
    return covariance_of_mean(tallies.correct / tallies.trials, ratio, tallies.gaps)
