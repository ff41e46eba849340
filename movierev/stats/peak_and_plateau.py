"""Where accuracy peaks, or from where it is level, judged without trusting one form of curve."""

from dataclasses import dataclass

import numpy as np

from movierev.models.base import Floats
from movierev.stats.contrast import summits
from movierev.stats.scores import INTERVAL

_CORNERS = np.linspace(0.025, 0.975, 39)
_CLEAR_RISE = 3.0
"""In standard errors. Two would be too few, since the corner is picked on the same data."""


@dataclass(frozen=True)
class Peak:
    """The rank score at which accuracy is highest, with its 95% interval."""

    place: float
    low: float
    high: float


@dataclass(frozen=True)
class Plateau:
    """Accuracy is about level from the rank score `start` to `end`, the most flexible model's."""

    start: float
    end: float
    accuracy: float
    after_rise: bool


def locate_peak(rank_scores: Floats, accuracy: Floats, trials: int) -> Peak:
    """The full cubic's peak. The first row of each array is the estimate, and the rest replicates.

    A smooth curve misplaces a pointed peak by up to 0.15, and two straight lines misplace a round
    one, so the interval holds that of each. The paper's own form is not used: it can put a peak
    at 0.85 that lies at 0.6.
    """
    smooth = summits(rank_scores, accuracy, trials, np.full(len(accuracy), np.nan))
    smooth = np.where(np.isnan(smooth), rank_scores.max(axis=1), smooth)
    ends = np.quantile([smooth, _pointed_peaks(rank_scores, accuracy)], INTERVAL, axis=1)
    return Peak(
        float(smooth[0]), float(min(ends.min(), smooth[0])), float(max(ends.max(), smooth[0]))
    )


def _pointed_peaks(rank_scores: Floats, accuracy: Floats) -> Floats:
    """For each row, the top of the best fit of two straight lines that meet at a corner."""
    least, peaks = np.full(len(accuracy), np.inf), np.zeros(len(accuracy))
    for corner in _CORNERS:
        x = rank_scores - corner
        design = np.stack([np.ones_like(x), np.minimum(x, 0), np.maximum(x, 0)], axis=-1)
        # The ridge serves a corner that has no model on one side.
        normal = design.mT @ design + 1e-12 * np.eye(3)
        weights = np.linalg.solve(normal, np.vecmat(accuracy, design)[..., None])[..., 0]
        fitted = np.matvec(design, weights)
        error = ((accuracy - fitted) ** 2).sum(axis=1)
        top = np.take_along_axis(rank_scores, fitted.argmax(axis=1)[:, None], axis=1)[:, 0]
        peaks, least = np.where(error < least, top, peaks), np.minimum(error, least)
    return peaks


def find_plateau(rank_scores: Floats, accuracy: Floats) -> Plateau:
    """The best fit of a line that rises and then stays level; with no clear rise, all of it."""
    corners = np.unique(rank_scores)
    start, best = corners[0], _CLEAR_RISE
    for corner in corners[1:] if len(accuracy) > 2 and np.ptp(accuracy) > 1e-9 else ():
        r = np.corrcoef(np.minimum(rank_scores, corner), accuracy)[0, 1]
        if (t := r * np.sqrt((len(accuracy) - 2) / max(1 - r**2, 1e-12))) > best:
            start, best = corner, t
    level = float(accuracy[rank_scores >= start].mean())
    return Plateau(float(start), float(corners[-1]), level, bool(start > corners[0]))
