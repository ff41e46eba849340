"""Classical statistical classifiers: discriminants, logistic regressions and the linear SVM."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from movierev.models.base import (
    Constant,
    Flags,
    Floats,
    one_class,
    real_number,
    sigmoid,
    verdict,
    whole_number,
)
from movierev.models.scaling import Scaling, standard_scaling
from movierev.models.solvers import solve_logistic, solve_svm

# Added to variances of scaled cues, so that a cue that never varies within a class is usable.
_VARIANCE_FLOOR = 1e-9


@dataclass(frozen=True)
class LinearScore:
    """A weighted sum of the scaled cues. Its parameters are reported in the cues' own units."""

    scaling: Scaling
    coefficients: Floats
    """One for each cue, then the intercept."""

    def by_cue(self) -> dict[str, Floats]:
        return {"weight": self.coefficients[:-1] * self.scaling.factor}

    def overall(self) -> dict[str, float]:
        shift = self.by_cue()["weight"] @ self.scaling.centre
        return {"intercept": float(self.coefficients[-1] - shift)}


@dataclass(frozen=True)
class LinearLogOdds(LinearScore):
    """Log odds that are linear in the scaled cues."""

    def probability(self, differences: Floats) -> Floats:
        return sigmoid(self.coefficients @ self.scaling.columns(differences, intercept=True))


@dataclass(frozen=True)
class PolynomialLogOdds:
    """Log odds that are a sum of one polynomial for each scaled cue."""

    scaling: Scaling
    degree: int
    coefficients: Floats
    """The intercept, then each cue's first power, then each cue's second, and so on."""

    def probability(self, differences: Floats) -> Floats:
        return sigmoid(self.coefficients @ _powers(self.scaling.columns(differences), self.degree))


@dataclass(frozen=True)
class Hyperplane(LinearScore):
    """A boundary in the scaled cues, with no graded probability."""

    def probability(self, differences: Floats) -> Floats:
        margins = self.coefficients @ self.scaling.columns(differences, intercept=True)
        # Closer to the boundary than the solver is exact, the side is an accident.
        return verdict(margins, 1e-7)


@dataclass(frozen=True)
class GaussianClasses:
    """An independent normal distribution for each scaled cue, among losses and among wins."""

    scaling: Scaling
    means: Floats
    variances: Floats
    prior_log_odds: float

    def probability(self, differences: Floats) -> Floats:
        columns = self.scaling.columns(differences)
        loss_misfit, win_misfit = (
            (1 / variance) @ (columns - mean[:, None]) ** 2 + np.log(variance).sum()
            for mean, variance in zip(self.means, self.variances, strict=True)
        )
        return sigmoid(self.prior_log_odds + (loss_misfit - win_misfit) / 2)


def fit_lda(differences: Floats, first_wins: Flags, rng: Generator) -> LinearLogOdds | Constant:
    """Linear discriminant analysis with pooled covariance and equal priors."""
    if one_class(first_wins):
        return Constant(float(first_wins[0]))
    scaling = standard_scaling(differences)
    means, deviations, _ = _split_by_class(scaling.columns(differences), first_wins)
    covariance = deviations @ deviations.T / max(len(first_wins) - 2, 1)
    covariance.flat[:: len(covariance) + 1] += _VARIANCE_FLOOR
    weights = np.linalg.solve(covariance, means[1] - means[0])
    return LinearLogOdds(scaling, np.append(weights, -weights @ (means[0] + means[1]) / 2))


def fit_naive_bayes(
    differences: Floats, first_wins: Flags, rng: Generator
) -> GaussianClasses | Constant:
    """Gaussian naive Bayes, with the training share of wins as its prior."""
    if one_class(first_wins):
        return Constant(float(first_wins[0]))
    scaling = standard_scaling(differences)
    means, deviations, averaging = _split_by_class(scaling.columns(differences), first_wins)
    variances = averaging @ np.square(deviations, out=deviations).T + _VARIANCE_FLOOR
    wins = np.count_nonzero(first_wins)
    return GaussianClasses(scaling, means, variances, np.log(wins / (len(first_wins) - wins)))


def fit_logistic(
    differences: Floats, first_wins: Flags, rng: Generator
) -> LinearLogOdds | Constant:
    """Logistic regression with an intercept and no penalty."""
    if one_class(first_wins):
        return Constant(float(first_wins[0]))
    scaling = standard_scaling(differences)
    design = scaling.columns(differences, intercept=True)
    coefficients, _ = solve_logistic(design, 2.0 * first_wins - 1)
    return LinearLogOdds(scaling, coefficients)


def fit_polynomial_logistic(
    differences: Floats, first_wins: Flags, rng: Generator, *, max_degree: int = 3
) -> PolynomialLogOdds | Constant:
    """Logistic regression on each cue's powers, up to the degree with the lowest AIC."""
    max_degree = whole_number("max_degree", max_degree, least=1)
    if one_class(first_wins):
        return Constant(float(first_wins[0]))
    scaling = standard_scaling(differences)
    columns, signs = scaling.columns(differences), 2.0 * first_wins - 1
    fits: list[tuple[float, PolynomialLogOdds]] = []
    last_rank = 0
    for degree in range(1, max_degree + 1):
        design = _powers(columns, degree)
        # Redundant powers (x^3 = x for a binary cue) are not parameters.
        rank = _rank(design)
        if rank == last_rank or any(aic <= 2 * rank for aic, _ in fits):
            break  # nothing new, or not even a perfect fit would have the lowest AIC
        coefficients, deviance = solve_logistic(design, signs)
        fits.append((deviance + 2 * rank, PolynomialLogOdds(scaling, degree, coefficients)))
        last_rank = rank
    return min(fits, key=lambda fit: fit[0])[1]


def fit_svm(
    differences: Floats, first_wins: Flags, rng: Generator, *, C: float = 1.0
) -> Hyperplane | Constant:
    """A linear support vector machine in which wins and losses carry the same total cost."""
    cost = real_number("C", C)
    if one_class(first_wins):
        return Constant(float(first_wins[0]))
    scaling = standard_scaling(differences)
    signed = scaling.columns(differences, intercept=True)
    signed *= 2.0 * first_wins - 1
    share = np.count_nonzero(first_wins) / len(first_wins)
    costs = np.where(first_wins, cost / (2 * share), cost / (2 * (1 - share)))
    coefficients, relative_gap = solve_svm(signed, costs)
    if not relative_gap < 1e-5:
        raise ArithmeticError(f"the solver did not converge with C = {cost:g}; try a C nearer 1")
    return Hyperplane(scaling, coefficients)


def _split_by_class(columns: Floats, first_wins: Flags) -> tuple[Floats, Floats, Floats]:
    """Class means (losses, wins), `columns` turned into deviations, and averaging weights."""
    members = np.array([~first_wins, first_wins], dtype=float)
    averaging = members / members.sum(axis=1, keepdims=True)
    means = averaging @ columns.T
    # Cue by cue and in place, which spares two arrays the size of the data.
    for column, its_means in zip(columns, means.T, strict=True):
        column -= its_means @ members
    return means, columns, averaging


def _powers(columns: Floats, degree: int) -> Floats:
    powers = [np.ones((1, columns.shape[1])), columns]
    for _ in range(degree - 1):
        powers.append(powers[-1] * columns)
    return np.concatenate(powers)


def _rank(design: Floats) -> int:
    gram = design @ design.T
    lengths = np.sqrt(np.maximum(gram.diagonal(), 1e-300))
    return int(np.count_nonzero(np.linalg.eigvalsh(gram / lengths / lengths[:, None]) > 1e-11))
