import itertools

import numpy as np
import pandas as pd
import pytest

import movierev
from movierev.models import MODELS, get_model
from movierev.models.cue_units import units_of
from movierev.studies.movies.sampler import Group, PairSampler

# The first cue differs four times as often, so scaling would let the second decide.
BINARY = np.array([[1, 0], [-1, 0], [1, 0], [-1, 1]])


def test_one_binary_cue_for_and_one_against_is_a_guess():
    def chances(**settings):
        model = get_model("tallying", **settings).fit(BINARY, [1, 0, 1, 0])
        return model.choice_probability([[1, -1], [-1, 1], [1, 0]]).tolist()

    assert chances() == [0.5, 0.5, 1]
    assert chances(cue_units="different") == [0, 1, 1]
    with pytest.raises(ValueError, match="'same' or 'different'"):
        chances(cue_units="one")


@pytest.mark.parametrize(
    ("levels", "steps", "expected"),
    [
        ([2, 2, 2], 1, "same"),
        ([2, 2, 1], 2, "same"),
        ([7, 7, 7], 1, "same"),
        ([101, 101, 101], 0.1, "same"),
        ([2, 3, 3], 1, "different"),
        ([2, 7, 7], 1, "different"),
        ([101, 101, 101], [0.1, 1, 1], "different"),
        ([7, 7, 7], [1e6, 1, 1], "different"),
        ([5000, 5000, 5000], 1, "different"),
    ],
)
def test_units_are_judged_alike_in_every_draw(levels, steps, expected, rng):
    for _ in range(30):
        first, second = rng.integers(levels, size=(2, 80, 3)) * steps
        assert units_of(first - second) == expected


def test_compare_counts_binary_cues():
    cues = np.array(
        [[1, 1, 1], [1, 1, 0], [1, 0, 0], [0, 1, 0], [1, 0, 0], [0, 1, 0]] + [[0] * 3] * 4
    )
    table = pd.DataFrame(cues, columns=list("abc")).assign(size=range(10, 0, -1))
    result = movierev.compare(table, "size", in_sample=True, models="tallying", ranks="none")
    right = [0.5 + np.sign(a - b) / 2 for a, b in itertools.combinations(cues.sum(axis=1), 2)]
    assert result.accuracy["accuracy"][0] == pytest.approx(np.mean(right))


def test_the_films_ratings_are_judged_alike_in_every_draw(rng):
    # Only one film shows that the second rating reaches as far as the first.
    cues = np.c_[rng.integers(10, size=30), [9, *rng.integers(3, size=29)]].astype(float)
    train, test = (Group(year, cues, rng.random(30), 20) for year in (1, 2))
    sampler = PairSampler(train, (test,), seed=0)
    for draw in range(20):
        sums = sampler.pairs(draw)[1].differences.sum(axis=1)
        [chosen], _ = sampler.choices([MODELS["tallying"]], draw)
        assert (chosen == (sums > 0))[sums != 0].all()
