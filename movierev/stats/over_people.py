"""Statistics with people as the units.

`correct` is model x group, and `groups` gives each group's `participant`, `day` and `trials`.
"""

import numpy as np
import pandas as pd

from movierev.models.base import Floats
from movierev.seeds import REPLICATES, random_stream
from movierev.stats.scores import t_over_z


def resample_people(correct: Floats, groups: pd.DataFrame, seed: int) -> Floats:
    """Accuracy in bootstrap resamples of the people, as resample x model."""
    totals = (
        pd.DataFrame(correct.T)
        .assign(trials=groups["trials"])
        .groupby(groups["participant"])
        .sum()
        .to_numpy()
    )
    if len(totals) < 2:
        return np.empty((0, len(correct)))
    rng = random_stream(seed, "people")
    sums = np.array(
        [
            np.bincount(rng.integers(len(totals), size=len(totals)), minlength=len(totals)) @ totals
            for _ in range(REPLICATES)
        ]
    )
    # A bootstrap of a few people is too narrow, by the factor that separates t from z.
    count, estimate = len(totals), totals[:, :-1].sum(axis=0) / totals[:, -1].sum()
    stretch = np.sqrt(count / (count - 1)) * t_over_z(count)
    return np.asarray(estimate + stretch * (sums[:, :-1] / sums[:, -1:] - estimate)).clip(0, 1)


def time_effect(correct: Floats, groups: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """t tests of people's own slopes of accuracy on the day, with Holm's correction."""
    accuracy = pd.DataFrame(correct.T / groups[["trials"]].to_numpy(), columns=names)
    accuracy.insert(0, "all models", accuracy.mean(axis=1))
    person = groups["participant"]
    centred = groups["day"] - groups["day"].groupby(person).transform("mean")
    spread = (centred**2).groupby(person).sum()
    slopes = (
        accuracy.mul(centred, axis=0)
        .groupby(person)
        .sum()[spread > 0]
        .div(spread[spread > 0], axis=0)
    )
    if len(slopes) < 2:
        return pd.DataFrame(columns=["model", "slope", "low", "high", "p"])

    from statsmodels.stats.multitest import multipletests
    from statsmodels.stats.weightstats import DescrStatsW

    described = DescrStatsW(slopes.round(12).to_numpy())
    with np.errstate(divide="ignore", invalid="ignore"):
        (low, high), p = described.tconfint_mean(), np.nan_to_num(described.ttest_mean()[1], nan=1)
    p[1:] = multipletests(p[1:], method="holm")[1]
    return pd.DataFrame(
        {"model": slopes.columns, "slope": described.mean, "low": low, "high": high, "p": p}
    )
