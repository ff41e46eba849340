"""The paper's regression for the draw that is reported, fitted by statsmodels."""

import warnings
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from movierev.models.base import Floats, Integers
from movierev.stats.curves import POWERS

if TYPE_CHECKING:
    from statsmodels.genmod.generalized_linear_model import GLMResults

_TERMS = ("intercept", "x", "x^2", "x^3", "x^4")
_MANY_ROWS = 5000


def fit_regression(
    rank_scores: Floats, correct: Floats, trials: Integers, form: str
) -> "GLMResults":
    """A binomial GLM on x = rank score - 0.5, with a row for each model and group of `correct`."""
    # statsmodels takes half a second to import, which a run that shows no regression is spared.
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    rows = pd.DataFrame(
        {
            "x": np.repeat(rank_scores - 0.5, len(trials)),
            "right": correct.ravel(),
            "wrong": (trials - correct).clip(0).ravel(),
        }
    )
    # Thousands of people give the same few rows over and over; counting them fits the same model.
    rows = rows.value_counts().reset_index() if len(rows) > _MANY_ROWS else rows.assign(count=1)
    terms = pd.DataFrame({_TERMS[power]: rows["x"] ** power for power in POWERS[form]})
    # It warns of a perfect fit, which four models and four terms always are.
    with warnings.catch_warnings(action="ignore"):
        model = GLM(rows[["right", "wrong"]], terms, Binomial(), freq_weights=rows["count"])
        return model.fit(tol=1e-10)
