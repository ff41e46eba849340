import numpy as np
import pytest
from scipy.stats import binom

import movierev


def test_the_fit_to_noise_has_its_known_values():
    models = "coin_flip,tallying,response_bias,nearest_neighbour"
    table = movierev.measure_flexibility(models, replications=40, rows=20).table.set_index("model")
    heads = np.arange(21)
    majority = binom.pmf(heads, 20, 0.5) @ np.maximum(heads, 20 - heads) / 20
    assert table["noise_fit"].tolist() == pytest.approx([0.5, 0.5, majority, 1], abs=0.02)
    assert table["noise_rank_score"].tolist()[2:] == [2 / 3, 1]


def test_a_study_on_measured_ranks_does_not_wait_for_it(small):
    activities = set()
    movierev.evaluate(
        models="coin_flip,tallying,lda,nearest_neighbour",
        replications=2,
        draws=0,
        progress=lambda activity, *_: activities.add(activity),
    )
    assert {"Measuring flexibility", "Fitting noise"} & activities == {"Measuring flexibility"}


def test_it_is_a_scale_that_needs_no_recovery(small):
    activities = set()
    result = movierev.evaluate(
        models="coin_flip,response_bias,classification_tree,nearest_neighbour",
        ranks="noise",
        replications=2,
        draws=2,
        progress=lambda activity, *_: activities.add(activity),
    )
    assert result.scale == "noise"
    assert result.accuracy["rank_score"].tolist() == [0, 1 / 3, 2 / 3, 1]
    assert "Measuring flexibility" not in activities
    assert "fit to noise" in " ".join(repr(result).split())
