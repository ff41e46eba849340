"""The paper's regression of accuracy on flexibility, for many replicates and draws at once.

A report fits some ten thousand of these small binomial GLMs. statsmodels takes 2.5 ms for each, so
Newton's method runs here on all of them together; the tests hold it to statsmodels' results.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, gammaln, log_expit, logit, ndtri

from movierev.errors import MovierevError
from movierev.models.base import Floats, Integers

POWERS = {
    "linear": (0, 1),
    "quadratic": (0, 1, 2),
    "cubic": (0, 1, 2, 3),
    "cubic_without_quadratic": (0, 1, 3),
    "quartic": (0, 1, 2, 3, 4),
}
_ALL_POWERS = np.arange(5)


@dataclass(frozen=True)
class Curves:
    """Binomial GLMs with logit link, of correct answers on powers of x = rank score - 0.5.

    The leading axes are those of the scores fitted. The last axis of `coefficients` and
    `standard_errors` is the power, with 0 for one that the form lacks.
    """

    coefficients: Floats
    standard_errors: Floats
    aic: Floats
    peak: Floats
    """The rank score of the maximum; NaN where there is no interior peak, and for a quartic."""

    def accuracy_at(self, rank_scores: ArrayLike) -> Floats:
        return np.asarray(expit(self.coefficients @ _powers(rank_scores, _ALL_POWERS).T))


def require_enough_models(rank_scores: ArrayLike, form: str) -> None:
    needed, distinct = len(POWERS[form]), len(np.unique(np.asarray(rank_scores)))
    if distinct < needed:
        raise MovierevError(
            f"A {form} curve needs at least {needed} models of different flexibility, and there "
            f"{'is' if distinct == 1 else 'are'} {distinct}. Name more in --models."
        )


def fit_curves(rank_scores: Floats, correct: Floats, trials: ArrayLike, form: str) -> Curves:
    """`rank_scores` is [..., model], `correct` is [..., model, group], and `trials` is by group."""
    powers = np.array(POWERS[form])
    asked = np.broadcast_to(np.asarray(trials, dtype=float), correct.shape[-1:])
    # A model's groups share its x, so their total is all that the likelihood sees of them.
    right, total = correct.sum(axis=-1), asked.sum()
    design = _powers(np.broadcast_to(rank_scores, right.shape), powers)
    beta = np.zeros((*right.shape[:-1], len(powers)))
    # Starting from a level curve at the mean accuracy saves a round.
    beta[..., 0] = logit((right.mean(axis=-1) + 0.5) / (total + 1))
    for _ in range(30):
        chance = expit(np.matvec(design, beta))
        information = design.mT @ (design * (total * chance * (1 - chance))[..., None])
        # The ridge matters only where every answer is right, or every one wrong.
        covariance = np.linalg.inv(information + 1e-11 * np.eye(len(powers)))
        step = np.matvec(covariance, np.vecmat(right - total * chance, design))
        beta += step
        if np.abs(step).max(initial=0) < 1e-9:
            break

    log_odds = np.matvec(design, beta)
    orderings = gammaln(asked + 1) - gammaln(correct + 1) - gammaln(asked - correct + 1)
    likelihood = (right * log_expit(log_odds) + (total - right) * log_expit(-log_odds)).sum(axis=-1)
    coefficients, errors = np.zeros((2, *beta.shape[:-1], len(_ALL_POWERS)))
    coefficients[..., powers] = beta
    errors[..., powers] = np.sqrt(np.abs(np.diagonal(covariance, axis1=-2, axis2=-1)))
    peak = interior_peak(coefficients, rank_scores.min(axis=-1), rank_scores.max(axis=-1))
    return Curves(
        coefficients,
        errors,
        2 * len(powers) - 2 * (likelihood + orderings.sum(axis=(-2, -1))),
        np.where(4 in powers, np.nan, peak),
    )


def interior_peak(coefficients: ArrayLike, lowest: ArrayLike = 0, highest: ArrayLike = 1) -> Floats:
    """The rank score of a cubic's local maximum, or NaN unless it lies inside the scale."""
    b1, b2, b3 = np.moveaxis(np.asarray(coefficients, dtype=float)[..., 1:4].round(9), -1, 0)
    with np.errstate(all="ignore"):
        root = np.sqrt(b2**2 - 3 * b1 * b3)
        # Two ways to write the same zero of the slope; each avoids the other's cancellation.
        peak = 0.5 + np.where(b2 > 0, -(b2 + root) / (3 * b3), b1 / (root - b2))
    return np.where((root > 0) & (peak > lowest) & (peak < highest), peak, np.nan)


def correlations(rank_scores: Floats, accuracy: Floats) -> Floats:
    """Pearson's r along the last axis, or NaN where it is undefined."""
    if accuracy.shape[-1] < 3:
        return np.full(accuracy.shape[:-1], np.nan)
    x, y = ((v - v.mean(axis=-1, keepdims=True)).round(12) for v in (rank_scores, accuracy))
    with np.errstate(invalid="ignore"):
        return np.asarray(np.vecdot(x, y) / np.sqrt(np.vecdot(x, x) * np.vecdot(y, y)))


def fisher_interval(r: float, count: int) -> tuple[float, float]:
    """The 95% interval of a correlation among `count` points."""
    if count <= 3:
        return -1.0, 1.0
    centre, margin = (
        np.arctanh(np.clip(r, -1 + 1e-12, 1 - 1e-12)),
        ndtri(0.975) / np.sqrt(count - 3),
    )
    return float(np.tanh(centre - margin)), float(np.tanh(centre + margin))


def _powers(rank_scores: ArrayLike, powers: Integers) -> Floats:
    x = np.asarray(rank_scores, dtype=float) - 0.5
    # Repeated products, since `**` takes many times as long.
    return np.vander(x.ravel(), len(_ALL_POWERS), increasing=True)[:, powers].reshape(
        *x.shape, np.size(powers)
    )
