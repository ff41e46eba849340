import numpy as np
import pandas as pd
import pytest

import movierev
from movierev import MovierevError, limits

ITEMS = pd.DataFrame(np.random.default_rng(0).random((20, 3)), columns=["a", "b", "criterion"])
QUICK = {"models": "tallying", "ranks": "none", "jobs": 1}


def compare(pairs=10):
    movierev.compare(ITEMS, pairs=pairs, repeats=2, **QUICK)


def choices():
    movierev.choices(movierev.design(2, simulate="tallying"), **QUICK)


def strategies():
    people = movierev.design(2, simulate="tallying")
    movierev.strategies(people, validities=[0.9, 0.8, 0.7, 0.6], simulations=10, jobs=1)


@pytest.mark.parametrize(
    ("study", "limit", "size", "named"),
    [
        (compare, "ITEMS_IN_SPLITS", 20 * 2 * 2, "--repeats"),
        (compare, "CUE_VALUES", 20 * 2, "--cues"),
        (lambda: compare(pairs=1000), "CUE_VALUES", 190 * 2, "--pairs"),
        (choices, "PEOPLE_FITTED", 2, "in groups"),
        (choices, "CUES_FITTED", 2 * 4, "in groups"),
        (choices, "PEOPLE_DAYS", 2 * 5, "in groups"),
        (strategies, "SIMULATED_TRIALS", 10 * 150, "--simulations"),
    ],
)
def test_a_study_runs_at_its_limit_and_is_refused_past_it(study, limit, size, named, monkeypatch):
    monkeypatch.setattr(limits, limit, size)
    study()
    monkeypatch.setattr(limits, limit, size - 1)
    with pytest.raises(MovierevError, match=f"{size:,} is past the limit.*{named}"):
        study()
