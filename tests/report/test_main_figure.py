"""The main figure names every point legibly, and shows what the answers say."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from matplotlib.transforms import Bbox

from movierev.models import MODELS
from movierev.report.charts.accuracy import learning_curves
from movierev.report.charts.tradeoff import accuracy_by_flexibility
from movierev.report.render.images import as_image
from movierev.report.wording import model_name
from movierev.stats.scores import Scores
from movierev.stats.tradeoff import MOVIE_FORMS, Scale, analyse
from movierev.studies.accuracy import AccuracyResult

RANKS = np.linspace(0, 1, 21)
SHAPES = {
    "twelve within 0.6 points": np.r_[
        np.linspace(0.5, 0.85, 9), 0.91 + np.random.default_rng(0).uniform(0, 0.006, 12)
    ],
    "peak": 0.8 - 0.6 * (RANKS - 0.6) ** 2,
    "decline": 0.8 - 0.2 * RANKS,
}


def result_with(accuracy, ranks=RANKS):
    models = tuple(MODELS.values())[: len(accuracy)]
    replicates = np.random.default_rng(0).normal(accuracy, 0.004, (60, len(models)))
    scores = Scores(models, 1000 * accuracy[None, :, None], np.array([1000]), replicates)
    return AccuracyResult(
        settings=None,
        accuracy=scores.intervals().reset_index(),
        tradeoffs={"paper": analyse(scores, Scale(pd.Series(ranks, scores.names)), MOVIE_FORMS)},
        recovery=None,
    )


@pytest.mark.parametrize("narrow", [False, True])
@pytest.mark.parametrize(
    ("accuracy", "ranks"),
    [
        (SHAPES["twelve within 0.6 points"], RANKS),
        (np.r_[0.5, np.full(len(MODELS) - 1, 0.9)], np.linspace(0, 1, len(MODELS)).round(1)),
    ],
    ids=["crowded", "tied"],
)
def test_no_label_covers_another_or_a_point(accuracy, ranks, narrow):
    result = result_with(accuracy, ranks)
    [axes] = accuracy_by_flexibility(result)(narrow).axes
    assert {"".join(text.get_text().split()) for text in axes.texts} == {
        "".join(model_name(name).split()) for name in result.mean_accuracy.index
    }
    labels = [text.get_window_extent() for text in axes.texts]
    centres = np.column_stack([accuracy, ranks] if narrow else [ranks, accuracy])
    points = [Bbox([centre - 5, centre + 5]) for centre in axes.transData.transform(centres)]
    assert not any(a.overlaps(b) for a, b in [*combinations(labels, 2), *product(labels, points)])
    assert all(axes.bbox.contains(*corner) for label in labels for corner in label.corners())


@pytest.mark.parametrize(
    ("shape", "marked", "said"),
    [
        ("twelve within 0.6 points", ["Plateau"], "plateau"),
        ("peak", ["Peak"], "highest at"),
        ("decline", [], "no peak"),
    ],
)
def test_a_peak_or_plateau_is_marked_only_where_the_answer_names_one(shape, marked, said):
    result = result_with(SHAPES[shape])
    key = [text.get_text() for text in accuracy_by_flexibility(result)().legends[0].texts]
    assert said in result.answers["peak_replicates"].text
    assert [entry.split()[0] for entry in key if entry.startswith(("Peak", "Plateau"))] == marked
    assert {"Heuristic", "Other model", "Ignores the cues", "Paper's peak (0.80)"} <= set(key)


def test_the_same_result_gives_the_same_figure():
    draw = accuracy_by_flexibility(result_with(SHAPES["peak"]))
    assert as_image(draw(), "svg") == as_image(draw(), "svg")


def test_every_learning_curve_has_a_name_and_a_marker_of_its_own():
    curves = pd.DataFrame(np.random.default_rng(0).random((3, 9)), [5, 20, 80], list(MODELS)[:9])
    drawn = {}
    for axes in learning_curves(curves)().axes:
        assert len({line.get_marker() for line in axes.lines}) == len(axes.lines)
        for text, line in zip(axes.get_legend().texts, axes.lines, strict=True):
            drawn[text.get_text()] = list(line.get_ydata())
    assert drawn == curves.rename(columns=model_name).to_dict("list")
