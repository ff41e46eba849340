import csv

import numpy as np
import pytest
from numpy.testing import assert_allclose

from movierev.models import MODELS, get_model, predict_choices

# Validities: 3 of 4; 0 of 2, so reversed; 2 of 4, so unused. Root mean squares: 1, 10, 2.
TRAIN = np.array([[1, 0, 2], [1, -(200**0.5), -2], [-1, 200**0.5, -2], [-1, 0, -2]])
FIRST_WINS = [True, True, False, True]
TEST = np.array([[1, 5, 0], [1, 0, -9], [0, 0, 3], [0, 0, 0], [-1, -10, 4]])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("coin_flip", [0.5] * 5),
        ("biased_coin", [0.75] * 5),
        ("response_bias", [1] * 5),
        ("random_cue", [5 / 6, 1 / 2, 2 / 3, 1 / 2, 1 / 3]),
        ("tallying", [1, 0, 1, 0.5, 0.5]),
        ("minimalist", [0.5, 1, 0.5, 0.5, 0.5]),
        ("take_the_best", [0, 1, 0.5, 0.5, 1]),
    ],
)
def test_worked_on_paper(name, expected, rng):
    chance = predict_choices(MODELS[name], TRAIN, FIRST_WINS, TEST, rng, sample=False)
    assert_allclose(chance, expected)
    sampled = predict_choices(MODELS[name], TRAIN, FIRST_WINS, np.tile(TEST, (10_000, 1)), rng)
    assert_allclose(sampled.reshape(-1, 5).mean(axis=0), expected, atol=0.02)


def test_take_the_best_says_what_it_learned():
    learned = get_model("take_the_best").fit(TRAIN, FIRST_WINS).learned_
    assert learned.order.tolist() == [1, 0, 2]
    assert learned.directions.tolist() == [1, -1, 0]
    assert learned.validities.tolist() == [0.75, 1, 0.5]


@pytest.mark.parametrize(
    ("name", "first_wins"), [("coin_flip", [1, 1, 1, 1]), ("response_bias", [1, 0, 1, 0])]
)
def test_guessing(name, first_wins, rng):
    assert set(predict_choices(MODELS[name], TRAIN, first_wins, TEST, rng, sample=False)) == {0.5}


@pytest.mark.parametrize(("name", "percent"), [("take_the_best", 74.1552), ("minimalist", 69.9868)])
def test_german_cities(name, percent, samples, rng):
    with (samples / "tables" / "german_cities.csv").open(encoding="utf-8") as file:
        _, *rows = csv.reader(file)
    table = np.array([row[2:] for row in rows], dtype=float)
    first, second = np.triu_indices(len(table), 1)
    gaps = table[first] - table[second]
    differences, first_wins = gaps[:, 1:], gaps[:, 0] > 0
    chance = predict_choices(MODELS[name], differences, first_wins, differences, rng, sample=False)
    assert 100 * np.where(first_wins, chance, 1 - chance).mean() == pytest.approx(percent, abs=5e-5)
