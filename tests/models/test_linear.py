import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from movierev.models import get_model

SIZES = pytest.mark.parametrize(("pairs", "cues"), [(60, 1), (150, 4), (700, 30)])


def probability(name, train, first_wins, test):
    return get_model(name).fit(train, first_wins).predict_proba(test)[:, 1]


@SIZES
def test_lda_matches_normal_densities_and_scikit_learn(pairs, cues, problem):
    train, first_wins, test = problem(pairs, cues)
    groups = train[~first_wins], train[first_wins]
    pooled = sum((len(group) - 1) * np.cov(group.T) for group in groups) / (pairs - 2)
    loss, win = (multivariate_normal(group.mean(axis=0), pooled).logpdf(test) for group in groups)
    found = probability("lda", train, first_wins, test)
    assert_allclose(found, expit(win - loss), atol=1e-7)
    reference = LinearDiscriminantAnalysis(priors=[0.5, 0.5]).fit(train, first_wins)
    assert_array_equal(found > 0.5, reference.predict(test))


@SIZES
def test_naive_bayes_matches_scikit_learn(pairs, cues, problem):
    train, first_wins, test = problem(pairs, cues)
    expected = GaussianNB(var_smoothing=0).fit(train, first_wins).predict_proba(test)[:, 1]
    assert_allclose(probability("naive_bayes", train, first_wins, test), expected, atol=1e-7)


@SIZES
def test_logistic_matches_statsmodels(pairs, cues, problem):
    train, first_wins, test = problem(pairs, cues)
    expected = (
        sm.Logit(first_wins, sm.add_constant(train)).fit(disp=0).predict(sm.add_constant(test))
    )
    assert_allclose(probability("logistic", train, first_wins, test), expected, atol=1e-7)
    doubled = probability("logistic", np.c_[train, train], first_wins, np.c_[test, test])
    assert_allclose(doubled, expected, atol=1e-7)


def test_logistic_is_finite_and_exact_on_separable_data(problem):
    train, _, _ = problem()
    first_wins = train[:, 0] > train[:, 1]
    model = get_model("logistic").fit(train, first_wins)
    assert np.isfinite(model.learned_.coefficients).all()
    assert_allclose(model.predict_proba(train)[:, 1], first_wins, atol=1e-6)


@pytest.mark.parametrize(
    ("degree", "shape"), [(1, lambda x: x), (2, lambda x: x**2 - 1), (3, lambda x: x**3 - 2 * x)]
)
def test_polynomial_logistic_matches_statsmodels_and_its_aic(degree, shape, rng):
    def design(cues, highest):
        return sm.add_constant(np.hstack([cues**power for power in range(1, highest + 1)]))

    train, test = rng.normal(size=(2, 400, 2))
    first_wins = shape(train[:, 0]) + rng.logistic(size=400) > 0
    fits = {d: sm.Logit(first_wins, design(train, d)).fit(disp=0) for d in (1, 2, 3)}
    model = get_model("polynomial_logistic").fit(train, first_wins)
    assert model.learned_.degree == min(fits, key=lambda d: fits[d].aic) == degree
    expected = fits[degree].predict(design(test, degree))
    assert_allclose(model.predict_proba(test)[:, 1], expected, atol=1e-7)


def test_redundant_powers_cost_no_parameters():
    # The first cue's square lowers the deviance by 3.3: worth one parameter, but not two.
    levels = np.repeat([-1.0, 0, 1], 40)
    first_wins = np.concatenate([np.arange(40) < wins for wins in (18, 25, 18)])
    model = get_model("polynomial_logistic").fit(np.c_[levels, np.ones(120)], first_wins)
    assert model.learned_.degree == 2


@SIZES
@pytest.mark.parametrize("cost", [0.05, 1.0])
def test_svm_matches_libsvm(pairs, cues, cost, problem):
    train, first_wins, test = problem(pairs, cues)
    scaler = StandardScaler().fit(train)
    reference = SVC(kernel="linear", C=cost, class_weight="balanced", tol=1e-8)
    reference.fit(scaler.transform(train), first_wins)
    model = get_model("svm", C=cost).fit(train, first_wins)
    expected = np.append(reference.coef_, reference.intercept_)
    assert_allclose(model.learned_.coefficients, expected, atol=1e-4)
    assert_array_equal(model.predict(test), reference.predict(scaler.transform(test)))


def test_svm_guesses_on_its_boundary():
    model = get_model("svm").fit([[-2], [-1], [1], [2]], [0, 0, 1, 1])
    assert model.choice_probability([[-0.01], [0], [0.01]]).tolist() == [0, 0.5, 1]
