import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import binom, ttest_ind

from movierev.analysis.published import EXPERIMENT_1, EXPERIMENT_2
from movierev.analysis.spread import MOVIE_FORMS, analyse
from movierev.analysis.tradeoff import direct_contrast, fit_curve, interior_peak
from movierev.models import PAPER_MODELS, resolve_models

RANKS = np.linspace(0, 1, 21)


def analysed(accuracy, seed=0, draws=3):
    correct = np.random.default_rng(seed).binomial(200, accuracy[:, None], (draws, 21, 10))
    ranks = pd.Series(RANKS, index=PAPER_MODELS)
    return analyse(
        resolve_models(None), ranks, correct.astype(float), np.full(10, 200), MOVIE_FORMS
    )


@pytest.mark.parametrize(("published", "peak"), [(EXPERIMENT_1, 0.77), (EXPERIMENT_2, 0.80)])
def test_the_papers_peaks_follow_from_its_coefficients(published, peak):
    coefficients = {power: published.get(f"b{power}", 0) for power in range(4)}
    assert round(interior_peak(coefficients), 2) == peak


@pytest.mark.parametrize(
    "coefficients",
    [{0: 1, 1: 1}, {1: 1, 3: 1}, {1: 0.9, 3: -1}, {2: 1}, {1: -1, 3: -1}, {0: 1, 1: 0, 3: 0}],
)
def test_minima_and_maxima_off_the_scale_are_no_peak(coefficients):
    assert np.isnan(interior_peak(coefficients))


def test_known_coefficients_are_recovered():
    x = RANKS - 0.5
    truth = expit(0.65 + 0.9 * x - 3.3 * x**3)
    correct = np.random.default_rng(1).binomial(20_000, truth[:, None], (21, 10))
    curve = fit_curve(RANKS, correct, 20_000, "cubic_without_quadratic")
    for power, value in {0: 0.65, 1: 0.9, 3: -3.3}.items():
        assert abs(curve.coefficients[power] - value) < 3 * curve.standard_errors[power] < 0.2
    assert curve.peak == pytest.approx(0.80, abs=0.01)
    likelihood = binom.logpmf(correct, 20_000, curve.accuracy_at(RANKS)[:, None]).sum()
    assert curve.aic == pytest.approx(6 - 2 * likelihood)


def test_a_plateau_gets_a_fitted_peak_but_is_no_tradeoff():
    found = [analysed(np.where(RANKS < 0.5, 0.55, 0.72), seed) for seed in range(20)]
    assert all(0.75 < tradeoff.curve.peak < 0.95 for tradeoff in found)
    assert sum(tradeoff.shows_tradeoff for tradeoff in found) <= 1


def test_a_real_decline_is_a_tradeoff():
    assert analysed(np.interp(RANKS, [0, 0.75, 1], [0.55, 0.75, 0.65])).shows_tradeoff


def test_one_weak_model_is_no_tradeoff():
    accuracy = np.where(RANKS < 0.5, 0.55, 0.72)
    accuracy[-1] = 0.62
    assert not analysed(accuracy).shows_tradeoff


def test_the_contrast_of_one_draw_is_a_t_test_on_models():
    accuracy = np.random.default_rng(0).normal(0.7, 0.02, 21)
    contrast = direct_contrast(PAPER_MODELS, RANKS, accuracy[None], 0.7, of_mean=True)
    assert set(contrast.near_peak) == set(PAPER_MODELS[12:17])
    interval = ttest_ind(accuracy[12:17], accuracy[18:]).confidence_interval(0.9)
    assert (contrast.low, contrast.high) == pytest.approx(interval)
