"""From training pairs to choices: the one path that every analysis takes through a model."""

import logging
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from movierev.errors import MovierevError
from movierev.models.base import Fitted, Flags, Floats, Items, Model, verdict
from movierev.progress import Progress, silent
from movierev.seeds import random_stream

if TYPE_CHECKING:
    import pandas as pd

_TIE = 1e-12  # a probability this near one half is a tie that rounding has disturbed
_LONG_WAIT = 1e9

log = logging.getLogger(__name__)


def predict_choices(
    model: Model,
    train_differences: ArrayLike,
    train_first_wins: ArrayLike,
    test_differences: ArrayLike,
    rng: Generator,
    *,
    sample: bool = True,
    items: Items | None = None,
) -> Floats:
    """Fit `model` and give its choice for each test pair: 1 for the first item, 0 for the second.

    With `sample=False`, give the probability of choosing the first, so that a guess counts half.
    Differences are pairs x cues, first item minus second.
    """
    _, chance = fit_and_ask(
        model, train_differences, train_first_wins, test_differences, rng, items
    )
    return sample_choices(chance, rng) if sample else chance


def fit_and_ask(
    model: Model,
    train_differences: ArrayLike,
    train_first_wins: ArrayLike,
    test_differences: ArrayLike,
    rng: Generator,
    items: Items | None,
) -> tuple[Fitted, Floats]:
    """What the model learns, and how likely it is to choose the first item of each test pair."""
    try:
        train, test = as_differences(train_differences), as_differences(test_differences)
        first_wins = _as_labels(train_first_wins, len(train))
        if train.shape[1] != test.shape[1]:
            raise ValueError(f"{train.shape[1]} cues in training, but {test.shape[1]} in the test")
        fitted = fit_model(model, train, first_wins, rng, items)
        probability = fitted.probability(test.copy())
        if probability.shape != (len(test),) or not np.isfinite(probability).all():
            raise ArithmeticError("it did not give a finite probability for every pair")
    except Exception as error:
        cause = str(error).rstrip(".") or type(error).__name__
        raise MovierevError(f"The model {model.name} failed: {cause}.") from error
    return fitted, choice_probability(model, probability)


def cues_looked_up(model: Model, fitted: Fitted, differences: Floats) -> float:
    """The mean over these pairs. A model that has no rule for stopping needs every cue."""
    if hasattr(fitted, "cues_looked_up"):
        return float(fitted.cues_looked_up(differences))
    return 0.0 if model.ignores_cues else differences.shape[1]


def fit_model(
    model: Model, differences: Floats, first_wins: Flags, rng: Generator, items: Items | None
) -> Fitted:
    """Fit on copies, since the models of a study share these arrays and one may write to them."""
    cases = np.copy(differences), np.copy(first_wins)
    if model.uses_items:
        return model.fit(*cases, rng, items and Items(*map(np.copy, items)))
    return model.fit(*cases, rng)


def explain(fitted: Any, cues: Iterable[object]) -> "pd.DataFrame":
    """What a model that `explains` has learned, one row a cue."""
    import pandas as pd

    table = pd.DataFrame(fitted.by_cue(), index=pd.Index(list(cues), name="cue"))
    return table.sort_values("order", kind="stable") if "order" in table else table


def learned_parameters(fitted: Fitted) -> dict[str, Floats | float]:
    """An array for each parameter that it has `by_cue`, and a number for each that is `overall`."""
    return {
        **(fitted.by_cue() if hasattr(fitted, "by_cue") else {}),
        **(fitted.overall() if hasattr(fitted, "overall") else {}),
    }


def choice_probability(model: Model, probability: Floats) -> Floats:
    """How likely the model is to choose the first item, given its probability that it wins."""
    return probability if model.draws else verdict(probability - 0.5, _TIE)


def sample_choices(chance: Floats, rng: Generator) -> Floats:
    """1 with each given probability, otherwise 0."""
    return (rng.random(len(chance)) < chance).astype(float)


def as_differences(values: ArrayLike) -> Floats:
    """Finite pairs x cues in the one memory layout that the kernels are compiled for."""
    differences = np.ascontiguousarray(values, dtype=np.float64)
    if differences.ndim != 2 or differences.shape[1] == 0:
        raise ValueError(f"differences must be pairs x cues, not of shape {differences.shape}")
    if not np.isfinite(differences).all():
        raise ValueError("a cue difference is missing or infinite")
    return differences if differences.flags.writeable else differences.copy()


def warn_if_slow(models: Iterable[Model], train_pairs: int, test_pairs: int) -> None:
    """Tell the user before the wait, where a model's cost is quadratic by nature."""
    slow = [model.name for model in models if model.quadratic_cost]
    if slow and train_pairs * test_pairs > _LONG_WAIT:
        log.warning(
            "%s must compare every test pair with every training pair: %.0f billion comparisons "
            "each, which can take minutes. Fewer pairs, or other --models, are quicker.",
            ", ".join(slow),
            train_pairs * test_pairs / 1e9,
        )


def compile_models(models: Iterable[Model], progress: Progress = silent) -> None:
    """Compile the models' kernels, or load them from disk, before any worker needs them."""
    models = tuple(models)
    rng = random_stream(0, "compile")
    differences, first_wins = rng.normal(size=(100, 4)), np.arange(100) % 2 == 0
    for done, model in enumerate(models):
        progress("Preparing models", done, len(models))
        predict_choices(model, differences, first_wins, differences, rng)
    progress("Preparing models", len(models), len(models))


def _as_labels(values: ArrayLike, pairs: int) -> Flags:
    labels = np.asarray(values)
    if pairs == 0:
        raise ValueError("there are no training pairs")
    if labels.shape != (pairs,):
        raise ValueError(f"{pairs} training pairs, but labels of shape {labels.shape}")
    if labels.dtype != bool and not ((labels == 0) | (labels == 1)).all():
        raise ValueError("labels must be true or false, or 1 or 0")
    return labels.astype(bool)
