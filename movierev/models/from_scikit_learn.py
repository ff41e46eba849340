"""The two models that scikit-learn fits for us: gradient boosting and the Gaussian process."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from movierev.models.base import Constant, Flags, Floats, real_number, whole_number
from movierev.models.scaling import Scaling, standard_scaling
from movierev.models.user_classifiers import fit_classifier, in_parts


@dataclass(frozen=True)
class Graded:
    """A classifier fitted to scaled cues, which gives probabilities."""

    estimator: Any
    scaling: Scaling

    def probability(self, differences: Floats) -> Floats:
        scaled = _varying(self.scaling, differences)
        return in_parts(lambda part: self.estimator.predict_proba(part)[:, 1], scaled)


def fit_gradient_boosting(
    differences: Floats,
    first_wins: Flags,
    rng: Generator,
    *,
    rounds: int = 100,
    learning_rate: float = 0.1,
    depth: int = 3,
) -> Graded | Constant:
    """scikit-learn's boosted trees: `rounds` of them, each `depth` questions deep."""
    from sklearn.ensemble import GradientBoostingClassifier

    boosting = GradientBoostingClassifier(
        n_estimators=whole_number("rounds", rounds, least=1),
        learning_rate=real_number("learning_rate", learning_rate),
        max_depth=whole_number("depth", depth, least=1),
    )
    return _fit_scaled(boosting, differences, first_wins, rng)


def fit_gaussian_process(
    differences: Floats,
    first_wins: Flags,
    rng: Generator,
    *,
    length_scale: float | None = None,
    max_pairs: int = 1000,
) -> Graded | Constant:
    """scikit-learn's, with a radial kernel on scaled cues.

    The length scale is the root of the number of cues, unless given.
    Its cost is cubic, so it learns from `max_pairs` pairs at most, drawn at random.
    """
    from sklearn.gaussian_process import GaussianProcessClassifier
    from sklearn.gaussian_process.kernels import RBF

    if len(differences) > whole_number("max_pairs", max_pairs, least=2):
        kept = rng.choice(len(differences), max_pairs, replace=False)
        differences, first_wins = differences[kept], first_wins[kept]
    length = (
        (np.count_nonzero(np.ptp(differences, axis=0)) or 1) ** 0.5
        if length_scale is None
        else length_scale
    )
    process = GaussianProcessClassifier(RBF(real_number("length_scale", length)), optimizer=None)
    return _fit_scaled(process, differences, first_wins, rng)


def _fit_scaled(
    template: Any, differences: Floats, first_wins: Flags, rng: Generator
) -> Graded | Constant:
    scaling = standard_scaling(differences)
    fitted = fit_classifier(template, _varying(scaling, differences), first_wins, rng)
    return fitted if isinstance(fitted, Constant) else Graded(fitted.estimator, scaling)


def _varying(scaling: Scaling, differences: Floats) -> Floats:
    """The scaled cues that varied in training; scikit-learn needs a column even if none did."""
    columns = scaling.columns(differences)
    return (columns[scaling.factor > 0] if scaling.factor.any() else columns).T
