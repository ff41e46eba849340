"""Accuracy against flexibility: the paper's regression, its peak, and the direct contrast."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike, NDArray

from movierev.errors import MovierevError

Floats = NDArray[np.float64]

POWERS = {
    "linear": (0, 1),
    "quadratic": (0, 1, 2),
    "cubic": (0, 1, 2, 3),
    "cubic_without_quadratic": (0, 1, 3),
    "quartic": (0, 1, 2, 3, 4),
}
CONFIDENCE = 0.95


@dataclass(frozen=True)
class Curve:
    """A binomial GLM of correct answers on powers of x = rank score - 0.5."""

    coefficients: dict[int, float]
    standard_errors: dict[int, float]
    aic: float
    peak: float
    """The rank score of the maximum, or NaN where there is no interior peak."""

    def accuracy_at(self, rank_scores: ArrayLike) -> Floats:
        return 1 / (1 + np.exp(-_polynomial(self.coefficients)(np.asarray(rank_scores) - 0.5)))


@dataclass(frozen=True)
class Contrast:
    """How much better the models near the peak do than the most flexible ones.

    `low` and `high` bound a 90% interval, so `low` > 0 is a one-sided test at 5%.
    """

    peak: float
    near_peak: list[str]
    most_flexible: list[str]
    difference: float
    low: float
    high: float

    @property
    def shows_tradeoff(self) -> bool:
        return self.low > 0


def require_enough_models(rank_scores: ArrayLike, form: str) -> None:
    needed, distinct = len(POWERS[form]), len(np.unique(np.asarray(rank_scores)))
    if distinct < needed:
        raise MovierevError(
            f"A {form} curve needs at least {needed} models of different flexibility, and there "
            f"{'is' if distinct == 1 else 'are'} {distinct}. Name more in --models."
        )


def fit_curve(rank_scores: Floats, correct: ArrayLike, trials: ArrayLike, form: str) -> Curve:
    """Fit one form. `correct` has a row for each model and a column for each year or person."""
    # statsmodels takes a second to import, which a refusal of bad input should not wait for.
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    right = np.asarray(correct, dtype=float).reshape(len(rank_scores), -1)
    outcomes = np.column_stack([right.ravel(), (np.asarray(trials) - right).ravel()])
    powers = POWERS[form]
    design = np.repeat(rank_scores - 0.5, right.shape[1])[:, None] ** np.array(powers)
    # A tiny draw can be all right or all wrong; the huge standard errors then say so.
    with warnings.catch_warnings(action="ignore"):
        fit = GLM(outcomes, design, Binomial(), hasconst=True).fit()
        coefficients = dict(zip(powers, fit.params.tolist(), strict=True))
        errors = dict(zip(powers, fit.bse.tolist(), strict=True))
        peak = interior_peak(coefficients, rank_scores.min(), rank_scores.max())
        return Curve(coefficients, errors, float(fit.aic), peak)


def interior_peak(
    coefficients: Mapping[int, float], lowest: float = 0, highest: float = 1
) -> float:
    """The rank score of the curve's highest local maximum inside the scale, or NaN."""
    curve = _polynomial(coefficients).trim(1e-9)
    maxima = [
        root.real
        for root in curve.deriv().roots().astype(complex).tolist()
        if root.imag == 0 and lowest < root.real + 0.5 < highest and curve.deriv(2)(root.real) < 0
    ]
    return float(max(maxima, key=curve)) + 0.5 if maxima else np.nan


def correlation(rank_scores: Floats, accuracy: Floats) -> float:
    """Pearson's r, or NaN where it is undefined."""
    if len(rank_scores) < 3 or np.ptp(rank_scores) == 0 or np.ptp(accuracy) == 0:
        return np.nan
    return float(np.corrcoef(rank_scores, accuracy)[0, 1])


def direct_contrast(
    models: Sequence[str], rank_scores: Floats, samples: Floats, peak: float, *, of_mean: bool
) -> Contrast | None:
    """Compare the most flexible seventh of the models with the quarter nearest to the peak.

    `samples` has a row of accuracies for each draw or resample. The interval is the wider of two:
    one for the scatter among the models in the two groups, so that one weak model does not pass
    for a law, and one for the rows. `of_mean` says that rows are independent draws, whose mean is
    the estimate, and not bootstrap resamples. Without a peak there is no contrast.
    """
    from scipy.special import stdtrit

    if np.isnan(peak):
        return None
    by_flexibility = np.argsort(-rank_scores, kind="stable")
    top, rest = np.split(by_flexibility, [max(1, round(len(models) / 7))])
    nearest = np.argsort(np.abs(rank_scores[rest] - peak).round(9), kind="stable")
    near = rest[nearest[: max(2, round(len(models) / 4))]]

    accuracy = samples.mean(axis=0)
    freedom = len(top) + len(near) - 2
    scatter = sum(len(group) * accuracy[group].var() for group in (top, near)) / freedom
    margin = stdtrit(freedom, CONFIDENCE) * np.sqrt(scatter * (1 / len(top) + 1 / len(near)))
    differences = samples[:, near].mean(axis=1) - samples[:, top].mean(axis=1)
    if len(samples) > 1:
        luck = differences.std(ddof=1) / (np.sqrt(len(samples)) if of_mean else 1)
        margin = max(margin, stdtrit(len(samples) - 1, CONFIDENCE) * luck)
    difference = round(float(differences.mean()), 12)
    return Contrast(
        peak,
        [models[index] for index in near],
        [models[index] for index in top],
        difference,
        difference - float(margin),
        difference + float(margin),
    )


def _polynomial(coefficients: Mapping[int, float]) -> Polynomial:
    return Polynomial([coefficients.get(power, 0.0) for power in range(max(coefficients) + 1)])
