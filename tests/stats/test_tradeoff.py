import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit
from scipy.stats import pearsonr, ttest_1samp, ttest_ind

from movierev.models import PAPER_MODELS, resolve_models
from movierev.stats.contrast import direct_contrast
from movierev.stats.curves import POWERS, correlations, fit_curves, interior_peak
from movierev.stats.known_shapes import RANKS, STEP, simulate_experiments
from movierev.stats.paper_results import EXPERIMENT_1, EXPERIMENT_2
from movierev.stats.regression import fit_regression
from movierev.stats.scores import Scores, replicates_of_mean
from movierev.stats.tradeoff import MOVIE_FORMS, Scale, analyse


def analysed(accuracy, rank_replicates=None):
    correct = np.random.default_rng(0).binomial(20, accuracy[:, None], (200, 21, 10)).astype(float)
    replicates = replicates_of_mean(correct.sum(axis=2) / 200, None, 0)
    scores = Scores(resolve_models(None), correct, np.full(10, 20), replicates)
    return analyse(scores, Scale(pd.Series(RANKS, PAPER_MODELS), rank_replicates), MOVIE_FORMS)


@pytest.mark.parametrize(("published", "peak"), [(EXPERIMENT_1, 0.77), (EXPERIMENT_2, 0.80)])
def test_the_papers_peaks_follow_from_its_coefficients(published, peak):
    assert interior_peak([published.get(f"b{power}", 0) for power in range(4)]).round(2) == peak


def test_a_peak_is_the_local_maximum_that_a_grid_search_finds():
    rng = np.random.default_rng(0)
    coefficients = rng.normal(size=(300, 4)) * [1, 0.5, 1, 3] * (rng.random((300, 4)) > 0.2)
    x = np.linspace(0, 1, 20001)
    for cubic, peak in zip(coefficients, interior_peak(coefficients), strict=True):
        y = np.polynomial.polynomial.polyval(x - 0.5, [0, *cubic[1:]])
        maxima = x[1:-1][(y[1:-1] > y[:-2]) & (y[1:-1] > y[2:])]
        assert peak == pytest.approx(maxima[0] if len(maxima) else np.nan, abs=1e-4, nan_ok=True)


@pytest.mark.parametrize("form", POWERS)
def test_curves_equal_statsmodels_glm(form):
    rng = np.random.default_rng(2)
    trials, powers = rng.integers(5, 30, 10), list(POWERS[form])
    correct = rng.binomial(trials, STEP[:, None], (3, 21, 10)).astype(float)
    curves = fit_curves(RANKS, correct, trials, form)
    design = np.repeat(RANKS - 0.5, 10)[:, None] ** powers
    for draw, right in enumerate(correct):
        outcomes = np.column_stack([right.ravel(), (trials - right).ravel()])
        reference = sm.GLM(outcomes, design, sm.families.Binomial()).fit(tol=1e-12)
        assert curves.coefficients[draw, powers] == pytest.approx(reference.params, rel=1e-7)
        assert curves.standard_errors[draw, powers] == pytest.approx(reference.bse, rel=1e-6)
        assert curves.aic[draw] == pytest.approx(reference.aic, rel=1e-10)
        assert correlations(RANKS, right.sum(axis=1)) == pytest.approx(
            pearsonr(RANKS, right.sum(axis=1))[0]
        )


def test_known_coefficients_are_recovered():
    x = RANKS - 0.5
    truth = expit(0.65 + 0.9 * x - 3.3 * x**3)
    correct = np.random.default_rng(1).binomial(20_000, truth[:, None], (21, 10)).astype(float)
    curve = fit_curves(RANKS, correct, 20_000, "cubic_without_quadratic")
    for power, value in {0: 0.65, 1: 0.9, 3: -3.3}.items():
        assert abs(curve.coefficients[power] - value) < 3 * curve.standard_errors[power] < 0.2
    assert curve.peak == pytest.approx(0.80, abs=0.01)


def test_scores_that_are_all_right_or_all_wrong_give_finite_curves():
    correct = np.array([np.ones(21), np.zeros(21), RANKS > 0.5])[..., None]
    curves = fit_curves(RANKS, correct, 1, "cubic")
    assert np.isfinite(curves.aic).all()
    assert curves.accuracy_at(RANKS) == pytest.approx(correct[..., 0], abs=1e-3)


def test_a_step_gets_a_fitted_peak_but_is_seldom_called_a_tradeoff():
    step = simulate_experiments()
    assert step.peak_share > 0.95
    # A thousand experiments are too few to tell a rate this near 5% from it.
    flat = simulate_experiments(np.full(21, 0.7), 10_000)
    assert max(step.tradeoff_share, flat.tradeoff_share) <= 0.05
    assert not analysed(STEP).shows_tradeoff


def test_a_real_decline_is_a_tradeoff():
    assert analysed(np.interp(RANKS, [0, 0.75, 1], [0.55, 0.72, 0.68])).shows_tradeoff


@pytest.mark.parametrize("fall", [RANKS, np.sqrt(RANKS)])
def test_a_decline_from_the_start_is_found_without_a_peak(fall):
    found = analysed(0.75 - 0.2 * fall)
    assert found.shows_tradeoff
    assert set(found.contrast.near_peak) == set(PAPER_MODELS[:5])
    assert found.contrast.from_the_start
    assert analysed(0.55 + 0.2 * RANKS).contrast is None


def test_few_draws_give_a_t_interval():
    by_draw = np.array([[0.68], [0.70], [0.71], [0.69]])
    found = np.quantile(replicates_of_mean(by_draw, None, 0), [0.025, 0.975])
    assert found == pytest.approx(ttest_1samp(by_draw[:, 0], 0).confidence_interval(), abs=0.002)


def test_one_weak_model_is_no_tradeoff():
    assert not analysed(STEP - 0.1 * (RANKS == 1)).shows_tradeoff


def test_unsure_ranks_widen_the_peak_and_can_undo_a_tradeoff():
    decline = np.interp(RANKS, [0, 0.75, 1], [0.55, 0.72, 0.68])
    shuffled = np.tile(RANKS, (2000, 1))
    shuffled[:, 12:] = np.random.default_rng(0).permuted(shuffled[:, 12:], axis=1)
    sure, unsure = analysed(decline), analysed(decline, pd.DataFrame(shuffled))
    assert unsure.replicates["peak"].std() > 2 * sure.replicates["peak"].std()
    assert not unsure.shows_tradeoff


def test_the_contrast_of_one_draw_is_a_t_test_on_models():
    accuracy = np.random.default_rng(0).normal(0.7, 0.02, 21)
    contrast = direct_contrast(PAPER_MODELS, RANKS[None], accuracy[None], np.array([0.7]))
    assert set(contrast.near_peak) == set(PAPER_MODELS[12:17])
    interval = ttest_ind(accuracy[12:17], accuracy[18:]).confidence_interval(0.95)
    assert (contrast.low, contrast.high) == pytest.approx(interval)


def test_replicates_have_the_films_variance_without_that_of_a_resamples_few_draws():
    rng = np.random.default_rng(0)
    by_draw = rng.normal(0.7, 0.05, (200, 2))
    resampled = rng.normal(0.7, 0.05, (3000, 15, 2)) + rng.normal(0, [0.02, 0.005], (3000, 1, 2))
    expected = np.hypot([0.02, 0.005], 0.05 / np.sqrt(200))
    assert replicates_of_mean(by_draw, resampled, 0).std(axis=0) == pytest.approx(
        expected, rel=0.15
    )


def test_a_tie_for_best_is_shared():
    correct = np.array([[[9], [9], [1]], [[9], [5], [1]]], dtype=float)
    scores = Scores(resolve_models(PAPER_MODELS[:3]), correct, np.array([10]), np.empty((0, 3)))
    table = scores.intervals()
    assert table["best_in_draws"].tolist() == [0.75, 0.25, 0]
    assert table["behind"].tolist() == pytest.approx([0, 0.2, 0.8])


def test_the_reported_draw_is_statsmodels_own_fit():
    found = analysed(STEP)
    assert found.regression.nobs == 210
    assert list(found.regression.params.index) == ["intercept", "x", "x^3"]
    batched = fit_curves(RANKS, found.scores.correct[0], 20, MOVIE_FORMS.reported)
    assert found.statistics[["b0", "b1", "b3"]].tolist() == found.regression.params.tolist()
    assert found.statistics["peak"] == pytest.approx(batched.peak)
    assert list(found.statistics.index) == list(found.spread.columns)


def test_counting_equal_rows_changes_no_statistic():
    trials = np.tile([20, 30], 200)
    correct = np.random.default_rng(0).binomial(trials, STEP[:, None]).astype(float)
    counted = fit_regression(RANKS, correct, trials, "cubic")
    curves = fit_curves(RANKS, correct, trials, "cubic")
    assert counted.nobs < correct.size
    assert counted.aic == pytest.approx(curves.aic, rel=1e-10)
    assert counted.bse.tolist() == pytest.approx(curves.standard_errors[:4])
