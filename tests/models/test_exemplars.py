import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from movierev.models import get_model


@pytest.mark.parametrize("pairs", [100, 1100])
@pytest.mark.parametrize(
    ("name", "settings", "metric", "weights"),
    [
        ("context_model", {}, "cityblock", lambda d: np.exp(-d)),
        ("context_model", {"sensitivity": 3}, "cityblock", lambda d: np.exp(-3 * d)),
        ("grnn", {}, "euclidean", lambda d: 2 ** -(d**2)),
        ("grnn", {"spread": 2}, "euclidean", lambda d: 2 ** -((d / 2) ** 2)),
    ],
)
def test_kernel_votes_match_weighted_neighbours(name, settings, metric, weights, pairs, problem):
    train, first_wins, test = problem(pairs)
    neighbours = KNeighborsClassifier(pairs, weights=weights, metric=metric)
    expected = make_pipeline(StandardScaler(), neighbours).fit(train, first_wins)
    found = get_model(name, **settings).fit(train, first_wins)
    assert_allclose(found.predict_proba(test), expected.predict_proba(test), atol=1e-10)


@pytest.mark.parametrize("name", ["context_model", "grnn"])
def test_a_remote_pair_does_not_underflow(name):
    model = get_model(name).fit([[-1], [1]], [0, 1])
    assert model.choice_probability([[1e4], [-1e4], [0]]).tolist() == [1, 0, 0.5]


@pytest.mark.parametrize(("pairs", "cues"), [(100, 4), (1500, 4), (1500, 30)])
def test_nearest_neighbour_matches_scikit_learn(pairs, cues, problem):
    train, first_wins, test = problem(pairs, cues)
    expected = make_pipeline(StandardScaler(), KNeighborsClassifier(1)).fit(train, first_wins)
    found = get_model("nearest_neighbour").fit(train, first_wins)
    assert_array_equal(found.predict(test), expected.predict(test))


def test_equally_near_neighbours_vote():
    model = get_model("nearest_neighbour").fit([[0], [0], [0], [2], [4]], [1, 1, 0, 0, 1])
    assert_allclose(model.predict_proba([[0], [1], [3], [5]])[:, 1], [2 / 3, 1 / 2, 1 / 2, 1])


@pytest.mark.parametrize("cues", [3, 10])
def test_the_quick_searches_treat_ties_as_the_exact_vote_does(cues, rng):
    train, test = rng.integers(-1, 2, (2, 1500, cues))
    model = get_model("nearest_neighbour").fit(train, rng.random(1500) < 0.5)
    in_pieces = np.concatenate([model.predict_proba(piece) for piece in np.split(test, 5)])
    assert_array_equal(model.predict_proba(test), in_pieces)


def test_memory_is_not_quadratic(problem):
    train, first_wins, test = problem(5000)
    model = get_model("grnn").fit(train, first_wins)
    model.predict(test[:1])
    tracemalloc.start()
    model.predict(test)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5000**2 * 8 / 5
