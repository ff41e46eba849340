"""Statistics with environments as the units, each counting once."""

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from movierev.models.base import Floats
from movierev.seeds import REPLICATES, normal_draws, random_stream
from movierev.stats.scores import INTERVAL, replicates_of_mean, t_over_z

FEWEST_FOR_A_TREND = 5
_FEWEST_TO_RESAMPLE = 6


def resample_environments(accuracy: Floats, within: Floats, seed: int) -> Floats:
    """Replicates of the mean of `accuracy`, which is environment x model.

    `within` is the covariance that the mean has from the environments' own items.
    """
    count, mean = len(accuracy), accuracy.mean(axis=0)
    rng = random_stream(seed, "environments")
    if count >= _FEWEST_TO_RESAMPLE:
        shares = rng.multinomial(count, np.full(count, 1 / count), REPLICATES) / count
        # A bootstrap of a few is too narrow, by the factor that separates t from z.
        stretch = np.sqrt(count / (count - 1)) * t_over_z(count)
        replicates = mean + stretch * (shares @ (accuracy - mean))
    else:
        # So few have too few distinct resamples to show the tails, so Student's t stands in.
        replicates = replicates_of_mean(accuracy, None, seed)
        # If they agree by luck, the mean is still no surer than their items allow.
        if (shortfall := within.trace() - replicates.var(axis=0).sum()) > 0:
            more = within * shortfall / within.trace()
            replicates += normal_draws(np.zeros_like(mean), more, rng)
    return np.asarray(replicates.round(10).clip(0, 1))


def mean_with_interval(values: "pd.Series[float]") -> dict[str, float]:
    """Student's t interval over the environments that have a value."""
    known = values.dropna()
    count, mean = len(known), float(known.mean())
    margin = stdtrit(count - 1, INTERVAL[1]) * known.sem() if count > 1 else np.nan
    return {"estimate": mean, "low": mean - margin, "high": mean + margin, "environments": count}


def rank_correlations(outcome: "pd.Series[float]", features: pd.DataFrame) -> pd.DataFrame:
    """Spearman's r with each feature, and 95% intervals that hold for all of them at once.

    The standard error is Bonett and Wright's, and Bonferroni's correction widens the intervals.
    """
    z, rows = ndtri(1 - INTERVAL[0] / features.shape[1]), []
    for name, feature in features.items():
        ranks = pd.concat([outcome, feature], axis=1).dropna().round(12).rank()
        count, r, low, high = len(ranks), np.nan, np.nan, np.nan
        if count >= FEWEST_FOR_A_TREND and ranks.nunique().min() > 1:
            r = float(np.corrcoef(ranks.to_numpy().T)[0, 1])
            # A perfect order among a few is no certainty: treat it as one swap short.
            nearly_one = 1 - 12 / (count**3 - count)
            centre = np.arctanh(np.clip(r, -nearly_one, nearly_one))
            margin = z * np.sqrt((1 + r**2 / 2) / (count - 3))
            low, high = min(r, np.tanh(centre - margin)), max(r, np.tanh(centre + margin))
        rows.append((name, r, low, high, count))
    return pd.DataFrame(rows, columns=["feature", "r", "low", "high", "environments"])


def gain_per_doubling(curves: pd.DataFrame) -> dict[str, float]:
    """The mean of each environment's own slope. `curves` is training size x environment.

    Only the large environments reach the large sizes, so a slope across them would mislead.
    """
    slopes = [
        np.polyfit(np.log2(curve.index.to_numpy(float)), curve.to_numpy(), 1)[0]
        for curve in (column.dropna() for _, column in curves.items())
        if len(curve) > 1 and curve.index.max() >= 1.5 * curve.index.min()
    ]
    return mean_with_interval(pd.Series(slopes, dtype=float))
