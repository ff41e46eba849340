import numpy as np
import pytest

from movierev.errors import MovierevError
from movierev.flexibility.recovery import RecoverySettings, recover, summarise
from movierev.models import PAPER_MODELS, Model, resolve_models
from movierev.models.base import Constant
from movierev.parallel import runner

SETTINGS = RecoverySettings(replications=4)


@pytest.fixture(scope="module")
def correct():
    return recover(resolve_models(None), SETTINGS, jobs=1)


def test_known_cells_of_the_matrix(correct):
    assert correct.shape == (21, 21, 4)
    assert correct.dtype.kind == "i"
    matrix = summarise(PAPER_MODELS, correct, SETTINGS).matrix
    assert matrix.loc["take_the_best", "take_the_best"] == 1
    assert matrix.loc["logistic", "tallying"] > 0.94
    # Nothing predicts a coin, so anything more would mean that test labels leak.
    assert matrix["coin_flip"].mean() == pytest.approx(0.5, abs=0.04)
    assert matrix.loc["coin_flip"].mean() == pytest.approx(0.5, abs=0.02)


def test_a_learner_is_unaffected_by_jobs_and_by_the_other_learners(correct, monkeypatch):
    monkeypatch.setattr(runner, "WORKER_START_SECONDS", 0)
    names = ["feed_forward_network", "random_forest", "svm", "coin_flip"]
    again = recover(resolve_models(names), SETTINGS, jobs=2)
    np.testing.assert_array_equal(again, correct[[PAPER_MODELS.index(name) for name in names]])


def test_more_replications_extend_the_same_ones_and_the_seed_changes_them(correct):
    learner, row = resolve_models(["minimalist"]), PAPER_MODELS.index("minimalist")
    longer = recover(learner, RecoverySettings(replications=12), jobs=1)
    np.testing.assert_array_equal(longer[0, :, :4], correct[row])
    reseeded = recover(learner, RecoverySettings(replications=4, seed=1), jobs=1)
    assert (reseeded[0] != correct[row]).mean() > 0.5


def test_all_learners_see_the_same_sets_of_the_requested_size():
    seen = {"a": [], "b": []}

    def spy(name):
        def fit(differences, first_wins, rng):
            if differences.shape == (30, 2):
                seen[name].append(np.column_stack([differences, first_wins]))
            return Constant(1.0)

        return Model(name, fit)

    recover(
        [spy("a"), spy("b")], RecoverySettings(replications=2, rows=30, cues=2, cue_sd=10), jobs=1
    )
    np.testing.assert_array_equal(seen["a"], seen["b"])
    assert len(np.unique(seen["a"], axis=0)) == 21 * 2
    assert np.array(seen["a"])[..., :2].std() == pytest.approx(10, rel=0.05)


def test_summary_worked_on_paper():
    correct = np.empty((3, 21, 2), dtype=int)
    correct[:] = np.array([[4, 6], [9, 9], [5, 5]])[:, None]
    correct[1, PAPER_MODELS.index("svm")] = 10
    result = summarise(["lda", "svm", "mine"], correct, RecoverySettings(replications=2, rows=10))
    expected = {
        "accuracy": [0.5, 19 / 21, 0.5],
        "standard_error": [0.1 / 21**0.5, 0, 0],
        "rank_score": [0.25, 1, 0.25],
        "specificity": [0.5, 1, np.nan],
        "paper_accuracy": [0.822, 0.868, np.nan],
        "paper_rank_score": [0.5, 0.9, np.nan],
    }
    assert list(result.table.drop(columns=["rank_low", "rank_high"])) == ["model", *expected]
    for column, values in expected.items():
        np.testing.assert_allclose(result.table[column], values)
    assert result.matrix.loc["svm", "lda"] == 0.9
    assert result.matrix_standard_errors.loc["lda", "mars"] == pytest.approx(0.1)


def test_a_lone_learner_has_no_rank(correct):
    assert summarise(["coin_flip"], correct[:1], SETTINGS).table.rank_score.isna().all()


def test_counts_of_the_wrong_shape_are_refused(correct):
    with pytest.raises(MovierevError, match="found"):
        summarise(["lda"], correct, SETTINGS)


@pytest.mark.parametrize(
    ("setting", "value"),
    [("replications", 1), ("rows", 1), ("rows", 9.5), ("cues", 0), ("cue_sd", 0), ("seed", "x")],
)
def test_bad_settings(setting, value):
    with pytest.raises(MovierevError, match=setting):
        RecoverySettings(**{setting: value})
