"""What the paper's curve, and the direct contrast, make of accuracy whose true shape is known."""

from dataclasses import dataclass

import numpy as np

from movierev.models import PAPER_MODELS
from movierev.models.base import Floats
from movierev.seeds import random_stream
from movierev.stats.contrast import direct_contrast, summits
from movierev.stats.curves import Curves, fit_curves
from movierev.stats.tradeoff import MOVIE_FORMS

RANKS = np.linspace(0, 1, len(PAPER_MODELS))
STEP = np.where(RANKS < 0.5, 0.55, 0.72)
"""Accuracy that rises once, at mid-scale, and never falls."""

TRIALS = 200


@dataclass(frozen=True)
class Simulated:
    truth: Floats
    curves: Curves
    tradeoff_share: float
    """How often the direct contrast claims a trade-off."""

    @property
    def peaks(self) -> Floats:
        return self.curves.peak[~np.isnan(self.curves.peak)]

    @property
    def peak_share(self) -> float:
        return len(self.peaks) / len(self.curves.peak)


def simulate_experiments(truth: Floats = STEP, experiments: int = 1000, seed: int = 0) -> Simulated:
    """Experiments of the paper's size, in which each model has its `truth` of accuracy."""
    correct = random_stream(seed, "plateau").binomial(TRIALS, truth, (experiments, len(truth)))
    curves = fit_curves(RANKS, correct[..., None].astype(float), TRIALS, MOVIE_FORMS.reported)
    contrasts = (
        direct_contrast(PAPER_MODELS, RANKS[None], right[None] / TRIALS, peak[None])
        for right, peak in zip(
            correct, summits(RANKS, correct / TRIALS, TRIALS, curves.peak), strict=True
        )
    )
    claims = sum(contrast is not None and contrast.shows_tradeoff for contrast in contrasts)
    return Simulated(truth, curves, claims / experiments)
