"""Accuracy against flexibility: each draw's statistics, their estimates, and intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from movierev.models.base import Flags, Floats
from movierev.stats.contrast import Contrast, direct_contrast, summits
from movierev.stats.curves import (
    POWERS,
    Curves,
    correlations,
    fisher_interval,
    fit_curves,
    interior_peak,
)
from movierev.stats.regression import fit_regression
from movierev.stats.scores import INTERVAL, Scores

if TYPE_CHECKING:
    from statsmodels.genmod.generalized_linear_model import GLMResults


@dataclass(frozen=True)
class Forms:
    """The forms that an experiment compares by AIC, and the one whose peak it reports."""

    compared: tuple[str, ...]
    reported: str


MOVIE_FORMS = Forms(
    ("linear", "quadratic", "cubic", "cubic_without_quadratic"), "cubic_without_quadratic"
)
CHOICE_FORMS = Forms(("linear", "quadratic", "cubic", "quartic"), "cubic")


@dataclass(frozen=True)
class Scale:
    """The models' flexibility, from 0 to 1, with replicates of it if it was measured."""

    scores: "pd.Series[float]"
    replicates: pd.DataFrame | None = None

    def of(self, models: Sequence[str]) -> "Scale":
        replicates = None if self.replicates is None else self.replicates[list(models)]
        return Scale(self.scores[list(models)], replicates)


@dataclass(frozen=True, repr=False)
class Tradeoff:
    """Accuracy against flexibility, on one scale.

    Attributes:
        rank_scores: By model.
        estimates: `r`, `r_cue_users`, the coefficients and the peak, of all draws together.
        replicates: The same columns, as they might have come out with other luck.
        curves: The reported form: the estimate, and then each replicate.
        contrast: The direct test of a trade-off; None where the flexible end is highest.
        replicated_ranks: The rank scores of the estimate, and then of each replicate.
    """

    rank_scores: "pd.Series[float]"
    estimates: "pd.Series[float]"
    replicates: pd.DataFrame
    curves: Curves
    contrast: Contrast | None
    scores: Scores
    forms: Forms
    replicated_ranks: Floats

    def __repr__(self) -> str:
        return f"{self.intervals.round(3)}\n{self.contrast or 'No contrast'}"

    @cached_property
    def regressions(self) -> "dict[str, GLMResults]":
        """statsmodels' fit of each form to the run's own draw."""
        return {
            form: fit_regression(self._ranks, self.scores.correct[0], self.scores.trials, form)
            for form in self.forms.compared
        }

    @property
    def regression(self) -> "GLMResults":
        """That of the form whose peak is reported."""
        return self.regressions[self.forms.reported]

    @cached_property
    def statistics(self) -> "pd.Series[float]":
        """Of the run's own draw: `r`, `r_cue_users` (without the models that ignore the cues),
        `aic_<form>`, the reported form's coefficients `b<power>` with their standard errors
        `se<power>`, and its `peak` (NaN: no interior peak)."""
        fits = {form: _as_curves(fit, form, self._ranks) for form, fit in self.regressions.items()}
        return self._draw_statistics(slice(1), fits).iloc[0]

    @cached_property
    def spread(self) -> pd.DataFrame:
        """The columns of `statistics`, with a row for each further draw."""
        further, trials = slice(1, None), self.scores.trials
        fits = {
            form: fit_curves(self._ranks, self.scores.correct[further], trials, form)
            for form in self.forms.compared
        }
        table = self._draw_statistics(further, fits)
        return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="draw"))

    @property
    def _ranks(self) -> Floats:
        return np.asarray(self.rank_scores, np.float64)

    def _draw_statistics(self, draws: slice, fits: dict[str, Curves]) -> pd.DataFrame:
        accuracy, reported = self.scores.by_draw[draws], self.forms.reported
        table = _statistics(self._ranks, accuracy, self.scores.uses_cues, fits[reported], reported)
        for place, (form, curves) in enumerate(fits.items(), start=2):
            table.insert(place, f"aic_{form}", curves.aic)
        for power in POWERS[reported]:
            table[f"se{power}"] = fits[reported].standard_errors[:, power]
        return table

    @property
    def shows_tradeoff(self) -> bool:
        return self.contrast is not None and self.contrast.shows_tradeoff

    @property
    def intervals(self) -> pd.DataFrame:
        """`estimate`, `low` and `high` (95%). The peak's is among the replicates that have one.

        That of r also holds Fisher's interval with models as units, or one weak model could pass
        for a law.
        """
        ends = self.replicates.quantile(list(INTERVAL))
        low, high = ends.iloc[0].copy(), ends.iloc[1].copy()
        counts = {"r": len(self.rank_scores), "r_cue_users": int(self.scores.uses_cues.sum())}
        for name, count in counts.items():
            least, most = fisher_interval(self.estimates[name], count)
            low[name], high[name] = np.minimum(low[name], least), np.maximum(high[name], most)
        return pd.DataFrame({"estimate": self.estimates, "low": low, "high": high})

    @property
    def winning_forms(self) -> "pd.Series[float]":
        """The share of the further draws in which each form has the lowest AIC."""
        aic = self.spread.filter(like="aic_")
        return aic.eq(aic.min(axis=1), axis=0).mean()


def analyse(scores: Scores, scale: Scale, forms: Forms) -> Tradeoff:
    """Relate the scores to flexibility, for the models that the scale has."""
    names = list(scale.scores.index)
    scores = scores.of(names)
    ranks = np.asarray(scale.scores, dtype=np.float64)
    # Row 0 is the estimate and the other rows are its replicates.
    accuracy = np.vstack([scores.mean, scores.replicates])
    all_ranks = np.tile(ranks, (len(accuracy), 1))
    if scale.replicates is not None:
        all_ranks[1:] = scale.replicates.to_numpy()[: len(scores.replicates)]
    total = scores.trials.sum()
    curves = fit_curves(all_ranks, total * accuracy[..., None], total, forms.reported)
    pooled = _statistics(all_ranks, accuracy, scores.uses_cues, curves, forms.reported)
    peaks = summits(all_ranks, accuracy, total, curves.peak)
    return Tradeoff(
        scale.scores,
        pooled.iloc[0],
        pooled.iloc[1:],
        curves,
        direct_contrast(names, all_ranks, accuracy, peaks),
        scores,
        forms,
        all_ranks,
    )


def _as_curves(fit: "GLMResults", form: str, ranks: Floats) -> Curves:
    coefficients, errors = np.zeros((2, 1, 5))
    coefficients[0, POWERS[form]], errors[0, POWERS[form]] = fit.params, fit.bse
    peak = interior_peak(coefficients, ranks.min(), ranks.max())
    return Curves(coefficients, errors, np.array([fit.aic]), peak)


def _statistics(
    ranks: Floats, accuracy: Floats, uses_cues: Flags, curves: Curves, form: str
) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "r": correlations(ranks, accuracy),
            "r_cue_users": correlations(ranks[..., uses_cues], accuracy[:, uses_cues]),
            **{f"b{power}": curves.coefficients[:, power] for power in POWERS[form]},
            "peak": curves.peak,
        }
    )
