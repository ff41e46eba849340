"""The trade-off statistics of one set of scores, and their spread over further sets."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from movierev.analysis.tradeoff import (
    Contrast,
    Curve,
    Floats,
    correlation,
    direct_contrast,
    fit_curve,
)
from movierev.models import Model
from movierev.progress import Progress, silent


@dataclass(frozen=True)
class Forms:
    """The forms that an experiment compares by AIC, and the one whose peak it reports."""

    compared: tuple[str, ...]
    reported: str


MOVIE_FORMS = Forms(
    ("linear", "quadratic", "cubic", "cubic_without_quadratic"), "cubic_without_quadratic"
)


@dataclass(frozen=True)
class Tradeoff:
    """Accuracy against flexibility, on one scale of ranks.

    Attributes:
        rank_scores: By model.
        statistics: Of the run's own draw: `r`, `r_cue_users` (without the models that ignore the
            cues), `aic_<form>`, the reported form's coefficients `b<power>` with their standard
            errors `se<power>`, and its `peak` (NaN: no interior peak).
        spread: The same columns, with a row for each further draw.
        curve: The reported form, fitted to all draws together.
        contrast: The direct test of a trade-off, on all draws together; None without a peak.
    """

    rank_scores: "pd.Series[float]"
    statistics: "pd.Series[float]"
    spread: pd.DataFrame
    curve: Curve
    contrast: Contrast | None

    @property
    def shows_tradeoff(self) -> bool:
        return self.contrast is not None and self.contrast.shows_tradeoff


def analyse(
    models: Sequence[Model],
    rank_scores: "pd.Series[float]",
    correct: Floats,
    trials: ArrayLike,
    forms: Forms,
    progress: Progress = silent,
) -> Tradeoff:
    """`correct` is draw x model x group, the run's own draw first; `trials` is by group."""
    ranks = np.asarray(rank_scores, dtype=np.float64)
    uses_cues = np.array([not model.ignores_cues for model in models])
    rows = []
    for done, scores in enumerate(correct, start=1):
        rows.append(statistics(ranks, uses_cues, scores, trials, forms))
        progress("Fitting curves", done, len(correct))
    table = pd.DataFrame(rows).rename_axis("draw")

    pooled = correct.mean(axis=0)
    curve = fit_curve(ranks, pooled, trials, forms.reported)
    # The paper's point-symmetric form can miss a hump, so the full cubic has the last word.
    peak = fit_curve(ranks, pooled, trials, "cubic").peak if np.isnan(curve.peak) else curve.peak
    accuracy = correct.sum(axis=2) / np.sum(trials)
    contrast = direct_contrast(list(rank_scores.index), ranks, accuracy, peak, of_mean=True)
    return Tradeoff(rank_scores, table.iloc[0], table.iloc[1:], curve, contrast)


def statistics(
    ranks: Floats, uses_cues: ArrayLike, correct: Floats, trials: ArrayLike, forms: Forms
) -> dict[str, float]:
    """One row of `Tradeoff.spread`, from model x group scores."""
    accuracy, kept = correct.sum(axis=1) / np.sum(trials), np.asarray(uses_cues)
    curves = {form: fit_curve(ranks, correct, trials, form) for form in forms.compared}
    reported = curves[forms.reported]
    return {
        "r": correlation(ranks, accuracy),
        "r_cue_users": correlation(ranks[kept], accuracy[kept]),
        **{f"aic_{form}": curve.aic for form, curve in curves.items()},
        **{f"b{power}": value for power, value in reported.coefficients.items()},
        **{f"se{power}": value for power, value in reported.standard_errors.items()},
        "peak": reported.peak,
    }
