import inspect
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import parametrize_with_checks

from movierev.errors import MovierevError
from movierev.models import MODELS, get_model, predict_choices

COINS = {"coin_flip", "biased_coin"}
EXPECTED_FAILURES = {
    "check_methods_subset_invariance": (COINS, "each call draws its choices afresh"),
    "check_methods_sample_order_invariance": (COINS, "each call draws its choices afresh"),
    "check_classifiers_train": (
        COINS | {"random_cue", "minimalist", "response_bias", "unit_weights"},
        "a draw or a guess need not match the argmax of predict_proba",
    ),
    "check_classifiers_one_label": ({"coin_flip"}, "the coin stays fair after one-class training"),
}


def expected_failures(classifier):
    return {
        check: reason
        for check, (names, reason) in EXPECTED_FAILURES.items()
        if classifier.model_name in names
    }


@parametrize_with_checks(
    [get_model(name) for name in MODELS],
    expected_failed_checks=expected_failures,
    xfail_strict=True,
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def settings_of(name):
    parameters = inspect.signature(MODELS[name].fit).parameters.values()
    return {each.name: each.default for each in parameters if each.kind is each.KEYWORD_ONLY}


@pytest.mark.parametrize("name", MODELS)
def test_the_classifier_is_the_array_code_with_the_same_defaults(name, problem):
    train, first_wins, test = problem()
    assert get_model(name).get_params() == settings_of(name) | {"random_state": None}
    classifier = clone(get_model(name, random_state=np.random.default_rng(3)))
    classifier = pickle.loads(pickle.dumps(classifier.fit(train, np.where(first_wins, "A", "B"))))
    expected = predict_choices(MODELS[name], train, first_wins, test, np.random.default_rng(3))
    assert_array_equal(classifier.predict(test), np.where(expected, "A", "B"))


@pytest.mark.parametrize(
    ("name", "setting"), [(name, setting) for name in MODELS for setting in settings_of(name)]
)
def test_bad_settings_are_named(name, setting, problem):
    for value in (-1, "3", np.nan, np.inf, True, (), (0,)):
        with pytest.raises(MovierevError, match=f"{setting} must") as caught:
            get_model(name, **{setting: value}).fit(*problem(20)[:2])
        assert isinstance(caught.value, ValueError)


def test_unknown_names_and_settings():
    with pytest.raises(MovierevError, match="Did you mean grnn"):
        get_model("grn")
    with pytest.raises(MovierevError, match="Did you mean trees"):
        get_model("random_forest", tree=5)


@pytest.mark.parametrize(("label", "classes"), [(1, [0, 1]), (False, [0, 1]), (-1, [-1, 1])])
def test_one_class_labels_still_leave_two_choices(label, classes):
    train, labels = np.ones((200, 1)), [label] * 200
    assert set(get_model("coin_flip", random_state=0).fit(train, labels).predict(train)) == {
        *classes
    }
    assert set(get_model("logistic").fit(train, labels).predict(train)) == {label}


def test_a_lone_label_of_unknown_coding_is_always_predicted():
    model = get_model("coin_flip").fit([[1], [2]], ["left", "left"])
    assert model.predict([[0]] * 9).tolist() == ["left"] * 9
    assert model.predict_proba([[0]]).tolist() == [[1]]


def test_grid_search_reaches_the_settings(problem):
    search = GridSearchCV(get_model("grnn"), {"spread": [1, 1000]}, cv=3).fit(*problem()[:2])
    assert search.best_params_ == {"spread": 1}


@pytest.mark.parametrize("name", ["tallying", "take_the_best"])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("A", "B"),
        ("a", "B"),
        ("Option A", "Option B"),
        ("choice1", "choice2"),
        ("left", "right"),
        ("first", "second"),
        (1, 2),
        (1.0, 2.0),
        (1, 0),
        (1, -1),
        (True, False),
        ("yes", "no"),
    ],
)
def test_labels_mean_what_they_say(name, first, second):
    differences, labels = [[2], [-1], [-3]], [first, second, second]
    model = get_model(name).fit(differences, labels)
    assert model.first_label_ == first
    assert model.predict(differences).tolist() == labels
    assert model.choice_probability(differences).tolist() == [1, 0, 0]
    assert model.classes_[model.predict_proba(differences).argmax(axis=1)].tolist() == labels


@pytest.mark.parametrize("labels", [["tea", "coffee"], ["x", "y"], ["option0", "option1"], [7, 9]])
def test_labels_that_do_not_say_are_refused_only_where_the_model_cannot_learn_them(labels):
    for name in ("tallying", "random_cue"):
        with pytest.raises(MovierevError, match="True where the first item wins"):
            get_model(name).fit([[1], [-1]], labels)
    model = get_model("take_the_best").fit([[1], [-1]], labels)
    assert model.predict([[1], [-1]]).tolist() == labels


@pytest.mark.parametrize("name", MODELS)
def test_help_describes_the_model_and_shows_its_settings(name):
    classifier = type(get_model(name))
    assert classifier.__doc__.startswith(
        f"{MODELS[name].title}.\n\n{MODELS[name].fit.__doc__[:20]}"
    )
    assert set(inspect.signature(classifier).parameters) == {*settings_of(name), "random_state"}


def test_the_classes_are_named_for_their_models():
    assert repr(get_model("svm", C=2)) == "SVMClassifier(C=2)"
    assert repr(get_model("take_the_best")) == "TakeTheBestClassifier()"
