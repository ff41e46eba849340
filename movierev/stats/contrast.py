"""The direct test of a trade-off: do the most flexible models do worse than those near the peak?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy.special import stdtrit

from movierev.models.base import Floats, Integers
from movierev.stats.curves import fit_curves

_TAIL = 0.025


@dataclass(frozen=True)
class Contrast:
    """How much better the models near the peak do than the most flexible ones.

    `low` and `high` bound a 95% interval. The peak is picked on the same data, which about
    doubles the error of `low` > 0, to 5% at most.
    """

    peak: float
    from_the_start: bool
    """The peak is the least flexible end of the scale."""
    near_peak: list[str]
    most_flexible: list[str]
    difference: float
    low: float
    high: float

    @property
    def shows_tradeoff(self) -> bool:
        return self.low > 0


def summits(rank_scores: Floats, accuracy: Floats, trials: int, peaks: Floats) -> Floats:
    """For each row, where the contrast expects the best models; NaN where it is the flexible end.

    That is the reported form's peak or, since a point-symmetric form can miss a hump, the full
    cubic's. It is the least flexible end where the cubic falls from there and never recovers.
    """
    cubics = fit_curves(rank_scores, trials * accuracy[..., None], trials, "cubic")
    peaks = np.where(np.isnan(peaks), cubics.peak, peaks)
    least, most = rank_scores.min(axis=-1), rank_scores.max(axis=-1)
    at_least, at_peak, at_most = (
        polyval(place - 0.5, cubics.coefficients.T, tensor=False).round(9)
        for place in (least, peaks, most)
    )
    return np.where(at_least > np.fmax(at_peak, at_most), least, peaks)


def direct_contrast(
    models: Sequence[str], rank_scores: Floats, accuracy: Floats, peaks: Floats
) -> Contrast | None:
    """Compare the most flexible seventh of the models with the quarter nearest to the peak.

    The first row of each array is the estimate, and the others are its replicates. The interval
    holds both the replicates' and a t interval with models as units, so that one weak model does
    not pass for a law. Without a peak there is no contrast.
    """
    if np.isnan(peaks[0]):
        return None
    top, near = _groups(rank_scores, np.where(np.isnan(peaks), peaks[0], peaks))
    of_top, of_near = (np.take_along_axis(accuracy, group, axis=1) for group in (top, near))
    differences = (of_near.mean(axis=1) - of_top.mean(axis=1)).round(12)

    sizes = np.array([top.shape[1], near.shape[1]])
    freedom = sizes.sum() - 2
    scatter = sizes @ [of_top[0].var(), of_near[0].var()] / freedom
    margin = stdtrit(freedom, 1 - _TAIL) * np.sqrt(scatter * (1 / sizes).sum())
    low, high = np.quantile(differences, [_TAIL, 1 - _TAIL])
    return Contrast(
        float(peaks[0]),
        bool(peaks[0] == rank_scores[0].min()),
        [models[index] for index in near[0]],
        [models[index] for index in top[0]],
        float(differences[0]),
        float(min(low, max(differences[0] - margin, -1))),
        float(max(high, min(differences[0] + margin, 1))),
    )


def split_by_flexibility(rank_scores: Floats) -> tuple[Integers, Integers]:
    """For each row, the places of the most flexible seventh of the models, and of the rest."""
    by_flexibility = np.argsort(-rank_scores, axis=1, kind="stable")
    top, rest = np.split(by_flexibility, [max(1, round(rank_scores.shape[1] / 7))], axis=1)
    return top, rest


def _groups(rank_scores: Floats, peaks: Floats) -> tuple[Integers, Integers]:
    count, (top, rest) = rank_scores.shape[1], split_by_flexibility(rank_scores)
    distance = np.abs(np.take_along_axis(rank_scores, rest, axis=1) - peaks[:, None]).round(9)
    nearest = np.argsort(distance, axis=1, kind="stable")[:, : max(2, round(count / 4))]
    return top, np.take_along_axis(rest, nearest, axis=1)
