"""Any scikit-learn classifier as a model."""

import hashlib
import io
import logging
import pickle
import pkgutil
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from movierev.errors import MovierevError
from movierev.models.base import (
    Constant,
    Flags,
    Floats,
    Model,
    one_class,
)

# Empty after `make demo`, which installs no scikit-learn.
FINGERPRINT = "".join(
    f" scikit-learn {found.version}" for found in distributions(name="scikit-learn")
)

_VERSIONED = {"builtins", "copyreg", "numpy", "scipy", "sklearn"}
# A Gaussian process holds test pairs times training pairs while it predicts.
_PAIRS_AT_ONCE = 2000
_WARNED: set[tuple[str, int]] = set()

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Classifier:
    """A user's fitted classifier, whose `predict` is taken at its word."""

    estimator: Any

    def probability(self, differences: Floats) -> Floats:
        choices = in_parts(self.estimator.predict, differences)
        if not np.isin(choices, (0, 1)).all():
            raise ValueError("its predictions are not the labels 0 and 1, so it is no classifier")
        return choices


def fit_classifier(
    template: Any, differences: Floats, first_wins: Flags, rng: Generator
) -> Classifier | Constant:
    """Fit a copy of `template`, with a seed from `rng` wherever it has none."""
    from sklearn.base import clone
    from sklearn.exceptions import ConvergenceWarning

    if one_class(first_wins):
        return Constant(float(first_wins[0]))
    estimator = clone(template)
    unseeded = [
        name
        for name, value in estimator.get_params().items()
        if name.endswith("random_state") and value is None
    ]
    estimator.set_params(**{name: int(rng.integers(2**31)) for name in unseeded})
    # Thousands of fits would each repeat their warnings.
    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("ignore", ConvergenceWarning)
        estimator.fit(differences, first_wins.astype(int))
    for warning in raised:
        if (place := (warning.filename, warning.lineno)) not in _WARNED:
            _WARNED.add(place)
            log.warning("%s: %s", type(estimator).__name__, warning.message)
    return Classifier(estimator)


def in_parts(predict: Callable[[Floats], Any], differences: Floats) -> Floats:
    """`predict` of every pair, a few thousand at a time."""
    starts = range(0, len(differences), _PAIRS_AT_ONCE)
    return np.concatenate(
        [np.empty(0), *(predict(differences[at : at + _PAIRS_AT_ONCE]) for at in starts)]
    )


def imported(path: str) -> Any:
    """What `package.module:name` or `package.module.name` names. The current folder counts too."""
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        return pkgutil.resolve_name(path)
    except Exception as error:
        raise MovierevError(
            f"Could not import the model {path}: {error}. Write it as module:name, as in "
            "sklearn.linear_model:RidgeClassifier."
        ) from error


def unfitted(name: str, classifier: Any) -> Any:
    """A copy of a classifier, or what a class or function makes without arguments."""
    from sklearn.base import clone

    try:
        makes_one = isinstance(classifier, type) or not hasattr(classifier, "fit")
        return clone(classifier() if makes_one else classifier)
    except Exception as error:
        raise MovierevError(f"{name} is not a scikit-learn classifier: {error}") from error


def as_model(name: str, template: Any) -> Model:
    return Model(name, partial(fit_classifier, template), fingerprint=_fingerprint(template))


def _fingerprint(template: Any) -> str | None:
    """Its settings and scikit-learn's version. A user's own code could change unseen: None."""
    packages, pickled = set(), io.BytesIO()

    class Watcher(pickle.Pickler):
        def reducer_override(self, part: Any) -> Any:
            packages.add(str(getattr(part, "__module__", type(part).__module__)).split(".")[0])
            return NotImplemented

    try:
        Watcher(pickled).dump(template)
    except (pickle.PicklingError, AttributeError, TypeError):
        return None
    if not packages <= _VERSIONED:
        return None
    return f"{FINGERPRINT} {hashlib.sha256(pickled.getvalue()).hexdigest()}"
