"""Where flexibility pays: the flexible models' advantage, by environment and by training size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from movierev.flexibility.scales import Flexibility
from movierev.models import Model
from movierev.stats.over_environments import (
    gain_per_doubling,
    mean_with_interval,
    rank_correlations,
)
from movierev.stats.scores import INTERVAL, Scores


@dataclass(frozen=True)
class Advantage:
    """The mean accuracy of the `flexible` models less that of the `simple` ones.

    `overall` and `per_doubling` (of the training items) each have an `estimate`, its `low` and
    `high`, and the number of `environments` behind it.
    """

    flexible: list[str]
    simple: list[str]
    by_environment: "pd.Series[float]"
    overall: dict[str, float]
    by_feature: pd.DataFrame
    by_size: pd.DataFrame
    per_doubling: dict[str, float]


def flexible_advantage(
    accuracy: pd.DataFrame,
    features: pd.DataFrame,
    curves: Mapping[str, pd.DataFrame],
    sizes: Sequence[int],
    scores: Scores,
    flexibility: Flexibility,
) -> Advantage | None:
    """None where the models do not fall into two groups. The frames have a row an environment."""
    flexible, simple = _groups(scores.models, flexibility)
    if not (flexible and simple):
        return None

    def lead(table: pd.DataFrame) -> "pd.Series[float]":
        ahead, behind = (table[group].mean(axis=1, skipna=False) for group in (flexible, simple))
        return ahead - behind

    leads = lead(accuracy)
    low, high = lead(pd.DataFrame(scores.replicates, columns=scores.names)).quantile(list(INTERVAL))
    along = pd.DataFrame({name: lead(curve) for name, curve in curves.items() if len(curve)})
    panel = along.loc[list(sizes)].dropna(axis=1)
    by_size = pd.DataFrame(
        [{"train_items": size, **mean_with_interval(row)} for size, row in panel.iterrows()],
        columns=["train_items", "estimate", "low", "high", "environments"],
    )
    return Advantage(
        flexible,
        simple,
        leads,
        {"estimate": leads.mean(), "low": low, "high": high, "environments": len(leads)},
        rank_correlations(leads, features),
        by_size.dropna(subset="estimate"),
        gain_per_doubling(along),
    )


def _groups(models: Sequence[Model], flexibility: Flexibility) -> tuple[list[str], list[str]]:
    """The upper and lower half of those that use the cues. With no scale, heuristics are simple."""
    users = [model for model in models if not model.ignores_cues]
    if not flexibility.scales:
        simple = [model.name for model in users if model.heuristic]
        return [model.name for model in users if not model.heuristic], simple
    scores = next(iter(flexibility.scales.values())).scores
    scores = scores[scores.index.isin([model.name for model in users])]
    middle = scores.median()
    return list(scores.index[scores > middle]), list(scores.index[scores < middle])
