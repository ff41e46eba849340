"""What must hold for every model."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from movierev.models import MODELS, predict_choices

NETWORKS = {"cascade_network", "pattern_network", "feed_forward_network"}
RANDOM_FITS = NETWORKS | {"random_forest"}
UNINFORMED = {"coin_flip", "biased_coin", "response_bias", "random_cue", "tallying"}
CUE_BY_CUE = {
    "random_cue",
    "tallying",
    "minimalist",
    "take_the_best",
    "unit_weights",
    "validity_weights",
    "greedy_take_the_best",
    "single_cue",
    "linear_regression",
}


def every_model(but=frozenset()):
    return pytest.mark.parametrize("name", [name for name in MODELS if name not in but])


def probability(name, train, first_wins, test):
    return MODELS[name].fit(train, first_wins, np.random.default_rng(1)).probability(test)


def awkward_cues(rng, pairs, cues):
    normal = rng.normal(size=(pairs, cues))
    yield normal
    yield np.zeros((pairs, cues))
    yield np.column_stack([normal, np.full(pairs, 0.1)])
    yield normal[rng.integers(2, size=pairs)]
    yield np.sign(normal.round())
    yield normal[:, :1] * rng.normal(size=cues) + 1e-7 * normal
    yield normal * rng.lognormal(0, 3, normal.shape) * np.geomspace(1e8, 0.1, cues)


@every_model()
@pytest.mark.parametrize(("pairs", "cues"), [(1, 2), (2, 1), (8, 4), (8, 35), (120, 4)])
@pytest.mark.filterwarnings("error")
def test_awkward_data_gives_choice_probabilities(name, pairs, cues, rng):
    for differences in awkward_cues(rng, 2 * pairs, cues):
        train = differences[:pairs]
        for first_wins in (rng.random(pairs) < 0.5, train[:, 0] > 0, np.ones(pairs, bool)):
            chance = predict_choices(
                MODELS[name], train, first_wins, differences, rng, sample=False
            )
            assert ((chance >= 0) & (chance <= 1)).all()
            assert MODELS[name].draws or set(chance) <= {0, 0.5, 1}


@every_model(but=UNINFORMED | {"minimalist", "unit_weights"})
def test_learns_a_reversed_small_cue_beside_dollars(name, rng):
    train, test = rng.normal(size=(2, 300, 2)) * [1e8, 0.1]
    choices = predict_choices(MODELS[name], train, train[:, 1] < 0, test, rng)
    assert (choices == (test[:, 1] < 0)).mean() > 0.9


@every_model(but=CUE_BY_CUE | {"coin_flip"})
@pytest.mark.parametrize("label", [False, True])
def test_one_class_is_predicted(name, label, problem):
    train, _, test = problem()
    assert_array_equal(probability(name, train, np.full(len(train), label), test), label)


@every_model()
def test_a_test_pair_is_unaffected_by_the_others(name, problem):
    train, first_wins, test = problem()
    together = probability(name, train, first_wins, np.vstack([test[:3], 1e6 * test[3:]]))
    assert_allclose(probability(name, train, first_wins, test[:3]), together[:3], atol=1e-12)
    assert probability(name, train, first_wins, test[:0]).shape == (0,)


@every_model()
def test_units_do_not_matter(name, problem):
    train, first_wins, test = problem()
    units = 2.0 ** np.array([27, -10, 0, 3])
    assert_allclose(
        probability(name, train * units, first_wins, test * units),
        probability(name, train, first_wins, test),
        atol=1e-9,
    )


@every_model(but=RANDOM_FITS | {"classification_tree", "gradient_boosting"})
def test_the_order_of_cues_and_of_pairs_does_not_matter(name, problem):
    train, first_wins, test = problem()
    assert_allclose(
        probability(name, train[::-1, ::-1].copy(), first_wins[::-1], test[:, ::-1].copy()),
        probability(name, train, first_wins, test),
        atol=1e-7,
    )


@every_model(but=RANDOM_FITS | {"random_cue"})
def test_a_cue_that_never_differed_in_training_is_ignored(name, problem):
    train, first_wins, test = problem()
    wider_train, wider_test = np.c_[train, np.zeros(len(train))], np.c_[test, test[::-1, 0]]
    assert_allclose(
        probability(name, wider_train, first_wins, wider_test),
        probability(name, train, first_wins, test),
        atol=1e-7,
    )


@every_model()
def test_a_seed_fixes_the_choices_and_inputs_are_left_alone(name, problem):
    data = problem()
    first = predict_choices(MODELS[name], *data, np.random.default_rng(5))
    for used, fresh in zip(data, problem(), strict=True):
        assert_array_equal(used, fresh)
    train, first_wins, test = data
    test.flags.writeable = False
    again = np.asfortranarray(train), first_wins.astype(int).tolist(), test
    assert_array_equal(predict_choices(MODELS[name], *again, np.random.default_rng(5)), first)
    assert set(first) <= {0, 1}
