import numpy as np
import pytest

import movierev
from movierev import MovierevError
from movierev.flexibility.cues import correlated_normal
from movierev.flexibility.recovery import RecoverySettings, _generate
from movierev.models import MODELS


def generated(population=None, **settings):
    return _generate(
        MODELS["take_the_best"], 0, RecoverySettings(rows=20_000, **settings), population
    )


@pytest.mark.parametrize("correlation", [-0.3, 0, 0.8, 1])
def test_cues_have_the_correlation_asked_for(correlation):
    cues = correlated_normal(50_000, 4, correlation, np.random.default_rng(0))
    assert np.cov(cues.T) == pytest.approx(correlation + (1 - correlation) * np.eye(4), abs=0.03)


def test_noise_reverses_its_share_of_choices():
    assert np.mean(generated(noise=0.2)[3] != generated()[3]) == pytest.approx(0.2, abs=0.01)


def test_a_shift_moves_the_test_set_alone():
    learning, _, test, _ = generated(shift=2, cues=3)
    assert learning.mean(axis=0) == pytest.approx([0, 0, 0], abs=0.06)
    assert test.mean(axis=0) == pytest.approx([5, 5, 5], abs=0.06)


def test_real_pairs_are_the_cue_distribution(small, cli):
    assert set(generated(np.array([[1.0], [-7.0]]), cues=1)[0].ravel()) == {1, -7}
    real = movierev.measure_flexibility("tallying", replications=2, real_pairs=True)
    normal = movierev.measure_flexibility("tallying", replications=2)
    assert not np.array_equal(real.correct, normal.correct)
    assert "real film pairs" in " ".join(cli("repeat", 1).stdout.split())


def test_an_impossible_correlation_is_refused():
    with pytest.raises(MovierevError, match=r"--correlation must be from -0\.25"):
        movierev.measure_flexibility(cues=5, correlation=-0.5)
