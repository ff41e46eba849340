from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from movierev.errors import MovierevError
from movierev.pairing import count_pairs, draw_pairs


def draw(criterion, count, seed=0):
    values = np.array(criterion, dtype=float)
    return draw_pairs(values[:, None], values, count, np.random.default_rng(seed))


@given(st.lists(st.integers(0, 5), max_size=12))
def test_drawing_every_pair_gives_each_untied_one_once(criterion):
    untied = [
        (a, b) for a, b in combinations(range(len(criterion)), 2) if criterion[a] != criterion[b]
    ]
    assert count_pairs(np.array(criterion)) == len(untied)
    pairs = draw(criterion, len(untied))
    assert (
        sorted(tuple(sorted(pair)) for pair in zip(pairs.first, pairs.second, strict=True))
        == untied
    )
    assert np.array_equal(pairs.first_wins, pairs.differences[:, 0] > 0)


def test_every_pair_and_order_is_equally_likely_in_a_sorted_file():
    drawn = (draw([5, 4, 4, 2, 1], 1, seed) for seed in range(2000))
    counts = Counter((pairs.first[0], pairs.second[0]) for pairs in drawn)
    assert len(counts) == 18
    assert chisquare(list(counts.values())).pvalue > 0.01


def test_a_million_items_need_no_list_of_all_pairs():
    assert len(draw(np.arange(1_000_000), 50)) == 50


def test_too_few_pairs_are_refused():
    with pytest.raises(MovierevError, match="only 2 untied pairs"):
        draw([1, 1, 2], 3)
