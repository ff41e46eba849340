import subprocess
import sys

import numpy as np
import pytest

from movierev.errors import MovierevError
from movierev.models import (
    MODELS,
    PAPER_MODELS,
    PAPER_TABLE_1,
    Model,
    compile_models,
    get_model,
    predict_choices,
    resolve_models,
)
from movierev.models.base import Constant


def test_the_default_is_the_papers_21_in_its_order():
    models = resolve_models(None)
    assert tuple(model.name for model in models) == PAPER_MODELS
    accuracy, rank_score = np.array(list(PAPER_TABLE_1.values())).T
    assert (np.diff(accuracy) > 0).all()
    np.testing.assert_allclose(rank_score, np.linspace(0, 1, 21))
    ignoring = [model.name for model in models if model.ignores_cues]
    assert ignoring == ["coin_flip", "biased_coin", "response_bias"]


def test_names_and_models_mix_and_duplicates_go():
    mine = Model("mine", MODELS["lda"].fit)
    chosen = resolve_models(["svm", mine, "svm", MODELS["svm"], "lda"])
    assert chosen == (MODELS["svm"], mine, MODELS["lda"])


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["logistc"], "Did you mean logistic"),
        ([], "No models"),
        (["lda", Model("lda", MODELS["svm"].fit)], "Two different models"),
    ],
)
def test_bad_names(names, message):
    with pytest.raises(MovierevError, match=message):
        resolve_models(names)


@pytest.mark.parametrize(
    ("fit", "cause"),
    [(lambda *_: 1 / 0, "division by zero"), (lambda *_: Constant(np.nan), "finite")],
)
def test_a_failed_fit_is_reported_by_name_and_cause(fit, cause, problem, rng):
    with pytest.raises(MovierevError, match=f"broken failed: .*{cause}"):
        predict_choices(Model("broken", fit), *problem(), rng)


@pytest.mark.parametrize(
    ("train", "labels", "test", "cause"),
    [
        ([[1.0], [np.nan]], [0, 1], [[1.0]], "missing or infinite"),
        ([[1.0], [2.0]], [0, 1], [[1.0, 2.0]], "1 cues in training, but 2"),
        ([[1.0], [2.0]], [0], [[1.0]], "2 training pairs"),
        ([[1.0], [2.0]], [-1, 1], [[1.0]], "labels must be"),
        (np.empty((0, 1)), [], [[1.0]], "no training pairs"),
        ([1.0, 2.0], [0, 1], [[1.0]], "pairs x cues"),
    ],
)
def test_bad_data_never_reaches_a_kernel(train, labels, test, cause, rng):
    with pytest.raises(MovierevError, match=cause):
        predict_choices(MODELS["random_forest"], train, labels, test, rng)


def test_compiling_reports_progress():
    seen = []
    compile_models(resolve_models(["lda", "svm"]), lambda *report: seen.append(report[1:]))
    assert seen == [(0, 2), (1, 2), (2, 2)]


def test_heavy_libraries_are_imported_only_when_needed():
    code = (
        "import sys, movierev.models as models\n"
        "assert 'numba' not in sys.modules\n"
        "import movierev.flexibility.recovery\n"
        "models.resolve_models(None)\n"
        "assert not {'sklearn', 'pandas'} & set(sys.modules)\n"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_titles_are_readable_and_default_to_the_name():
    assert MODELS["take_the_best"].title == "Take The Best"
    assert MODELS["random_forest"].title == "Random forest"
    assert len({model.title for model in MODELS.values()}) == len(MODELS)
    path = "sklearn.linear_model:RidgeClassifier"
    models = resolve_models([{"wide_GRNN": get_model("grnn", spread=2)}, path])
    assert [model.title for model in models] == ["Wide GRNN", path]
