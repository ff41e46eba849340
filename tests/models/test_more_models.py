import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import movierev
from movierev import MovierevError
from movierev.models import MODELS, get_model, predict_choices, resolve_models
from movierev.models.base import Items

# The first always wins. Overall b is right 3 times in 5, but where a is silent it is always wrong.
DIFFERENCES = pd.DataFrame(
    {"a": [1, 1, 1, 0, 0, 0], "b": [1, 1, 1, -1, -1, 0], "c": [-1, 0, 1, 0, 0, 1]}
)
WINS = np.ones(6, bool)


def test_greedy_take_the_best_judges_a_cue_where_it_is_asked():
    plain, greedy = (
        get_model(name).fit(DIFFERENCES, WINS) for name in ("take_the_best", "greedy_take_the_best")
    )
    assert plain.explain()["direction"].to_dict() == {"a": 1, "c": 1, "b": 1}
    assert greedy.explain().to_numpy().tolist() == [[1, 1, 1], [2, -1, 1], [3, 1, 1]]
    assert (plain.score(DIFFERENCES, WINS), greedy.score(DIFFERENCES, WINS)) == (4 / 6, 1)


def test_single_cue_guesses_where_its_cue_is_silent():
    assert get_model("single_cue").fit(DIFFERENCES, WINS).choice_probability(
        DIFFERENCES
    ).tolist() == [1, 1, 1, 0.5, 0.5, 0.5]


def test_weights_are_directions_and_validities():
    assert get_model("unit_weights").fit(DIFFERENCES, WINS).explain()["weight"].tolist() == [
        1,
        1,
        1,
    ]
    assert get_model("validity_weights").fit(DIFFERENCES, WINS).explain()[
        "weight"
    ].tolist() == pytest.approx([1, 3 / 5, 2 / 3])
    with pytest.raises(MovierevError, match="no rule"):
        get_model("svm").fit(DIFFERENCES, WINS).explain()


def test_linear_regression_is_fitted_to_the_items(rng):
    cues, units = rng.normal(3, 1, size=(40, 3)), np.array([1e8, 1, 0.01])
    criterion = cues @ [1, -2, 3] + rng.normal(50, 1, size=40)
    fitted = MODELS["linear_regression"].fit(
        cues[:2], WINS[:2], rng, Items(cues * units, criterion)
    )
    assert fitted.weights * units == pytest.approx(LinearRegression().fit(cues, criterion).coef_)


def test_the_frugal_tree_asks_the_best_question_first(rng):
    differences = rng.normal(size=(60, 3)).round(1)
    wins = differences @ [1, 2, -1] + rng.normal(size=60) > 0.5
    best = max(
        max(hits := np.sum((column > threshold) == wins), 60 - hits)
        for column in differences.T
        for threshold in column
    )
    assert (
        get_model("fast_and_frugal_tree", depth=1).fit(differences, wins).score(differences, wins)
        == best / 60
    )


def test_the_frugal_tree_learns_a_conjunction():
    grid = np.array([(a, b) for a in (-1, 1, 1) for b in (-1, 1, 1, 1)], dtype=float)
    tree = get_model("fast_and_frugal_tree").fit(grid, (grid > 0).all(axis=1))
    assert tree.score(grid, (grid > 0).all(axis=1)) == 1
    assert tree.explain().to_numpy()[0].tolist() == [1, 0, 0, 0]


def test_a_classifier_joins_by_path_from_the_current_folder(tmp_path, monkeypatch, problem, rng):
    (tmp_path / "my_models.py").write_text(
        "from sklearn.linear_model import RidgeClassifier\nridge = RidgeClassifier(alpha=50)\n"
    )
    monkeypatch.chdir(tmp_path)
    train, wins, test = problem()
    *papers, mine = resolve_models("paper,my_models:ridge")
    assert len(papers) == 21
    assert np.array_equal(
        predict_choices(mine, train, wins, test, rng),
        RidgeClassifier(alpha=50).fit(train, wins).predict(test),
    )


def test_a_random_classifier_is_seeded(problem):
    [model] = resolve_models(make_pipeline(StandardScaler(), DummyClassifier(strategy="uniform")))
    first, again, other = (
        predict_choices(model, *problem(), np.random.default_rng(seed)) for seed in (0, 0, 1)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_a_classifiers_flexibility_is_never_stale():
    def flexibility(classifier):
        return (
            movierev.measure_flexibility({"mine": classifier}, replications=2)
            .table["accuracy"]
            .item()
        )

    assert flexibility(DummyClassifier()) != flexibility(DummyClassifier(strategy="uniform"))
    own_code = make_pipeline(FunctionTransformer(flexibility), DummyClassifier())
    assert resolve_models(own_code)[0].fingerprint is None
    assert resolve_models(make_pipeline(StandardScaler(), RidgeClassifier()))[0].fingerprint


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("no.such:Thing", "Could not import"),
        ("math:pi", "not a scikit-learn classifier"),
        ({"svm": RidgeClassifier()}, "Rename"),
    ],
)
def test_what_is_no_classifier_is_refused(entry, cause):
    with pytest.raises(MovierevError, match=cause):
        resolve_models(entry)
