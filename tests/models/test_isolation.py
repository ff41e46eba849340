"""No model can change what another one sees."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import movierev
from movierev.models import Model, predict_choices, resolve_models
from movierev.models.base import Items
from movierev.models.scoring import fit_model


class Overwriter:
    def probability(self, differences):
        differences[:] = 0
        return np.full(len(differences), 0.5)


def fit_overwriter(differences, first_wins, rng, items=None):
    for array in (differences, first_wins, *(items or ())):
        array[:] = 0
    return Overwriter()


OVERWRITERS = [
    Model("overwriter", fit_overwriter, uses_items=True),
    make_pipeline(StandardScaler(copy=False), LogisticRegression()),
]


@pytest.mark.parametrize("model", resolve_models(OVERWRITERS), ids=lambda model: model.name)
def test_the_callers_arrays_stay_as_they_were(model, problem, rng):
    train, first_wins, test = problem()
    items = Items(rng.normal(size=(9, 4)), rng.normal(size=9))
    arrays = (train, first_wins, test, *items)
    before = [array.copy() for array in arrays]
    fit_model(model, train, first_wins, rng, items)
    predict_choices(model, train, first_wins, test, rng, items=items)
    for array, original in zip(arrays, before, strict=True):
        assert_array_equal(array, original)


def test_a_study_scores_a_model_the_same_whatever_comes_before_it(tmp_path, rng):
    items = pd.DataFrame(rng.normal(3, 9, (30, 3)), columns=["a", "b", "size"])
    items["size"] += items["a"]
    items.to_csv(tmp_path / "items.csv", index=False)
    ours = ["logistic", "linear_regression"]

    def accuracies(models):
        result = movierev.compare(tmp_path / "items.csv", "size", models=models, ranks="none")
        return result.accuracy.set_index("model").loc[ours, "accuracy"].tolist()

    assert accuracies([*OVERWRITERS, *ours]) == accuracies(ours)
