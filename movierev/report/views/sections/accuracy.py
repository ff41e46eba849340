"""Which models predict best, and how that changes as the training set grows."""

import math
from collections.abc import Iterator

import pandas as pd

from movierev.report.charts.accuracy import accuracy_by_model, learning_curves
from movierev.report.document import Block, Chart, Level, Table, section
from movierev.report.views.sections.tables import table_of_models
from movierev.report.wording import MOST_DRAWS, listed, model_name, number, points_span
from movierev.studies.accuracy import AccuracyResult


def leader(result: AccuracyResult) -> str:
    """The most accurate model with its accuracy, and any that tie with it."""
    accuracy = result.mean_accuracy.round(12)
    first, *tied = map(model_name, accuracy.index[accuracy == accuracy.max()])
    return f"{first} ({accuracy.max():.1%})" + (f", tied with {listed(tied, 3)}" if tied else "")


def best_models(result: AccuracyResult, noun: str = "model") -> str:
    table = _best_first(result)
    best, others = table.iloc[0], table.iloc[1:]
    interval = points_span(best["mean_low"], best["mean_high"])
    is_level = others["behind_low"].fillna(others["behind"]).round(12) <= 0
    rivals = [model_name(name) for name in others.index[is_level]]
    return (
        f"The best {noun} is {model_name(best.name)}, with {best['overall']:.1%} correct"
        + (f" (95% interval {interval})" if interval else "")
        + (f". It cannot be told apart from {listed(rivals, 3)}." if rivals else ".")
    )


@section("Accuracy by model")
def accuracy_section(
    result: AccuracyResult, coverage: str = "", draws: int = 0, spec: str = ".1%"
) -> Iterator[Block]:
    """`coverage` says what the intervals cover, and `draws` counts those after the run's own."""
    yield Chart("accuracy", accuracy_by_model(result), f"The dotted line is chance. {coverage}")
    yield _accuracy_table(result, draws, spec)
    yield _differences_table(result, draws)


def learning_chart(accuracy: pd.DataFrame, unit: str = "pairs") -> Chart:
    """`accuracy` is training size x model."""
    caption = (
        "Mean accuracy as the training set grows, with the models that end highest first. Grey "
        "lines are the models of any other panels."
    )
    return Chart("learning_curves", learning_curves(accuracy, unit), caption)


def learning_table(
    accuracy: pd.DataFrame, level: Level = Level.DETAILS, unit: str = "pairs"
) -> Table:
    cells = accuracy.T.map(number, spec=".1%", missing="failed").rename(columns="{:,}".format)
    caption = f"Mean accuracy, by the number of training {unit}."
    return table_of_models("learning_curves", cells, caption, f"With training {unit}", level=level)


def _accuracy_table(result: AccuracyResult, draws: int, spec: str) -> Table:
    rows = {
        name: {
            "Accuracy": format(model["overall"], spec),
            "95% interval": points_span(model["mean_low"], model["mean_high"]),
            "First draw": format(model["accuracy"], spec) if draws else "",
            MOST_DRAWS: points_span(model["low"], model["high"]) if draws else "",
            "Cues looked up": number(model.get("cues_looked_up", math.nan), ".1f"),
            "Flexibility": number(model["rank_score"]),
            "Paper's flexibility": number(model["paper_rank_score"]),
        }
        for name, model in _best_first(result).iterrows()
    }
    over = f", over all {draws + 1} draws" if draws else ""
    return table_of_models(
        "accuracy",
        pd.DataFrame.from_dict(rows, orient="index"),
        f"The models in order of accuracy{over}. Flexibility is a rank from 0 to 1, "
        "as measured here or as the paper has it.",
        detail_columns=[
            "First draw",
            MOST_DRAWS,
            "Paper's flexibility" if result.settings.ranks != "paper" else "Cues looked up",
        ],
    )


def _differences_table(result: AccuracyResult, draws: int) -> Table:
    rows = {
        name: {
            "Points behind": f"{100 * model['behind']:.1f}",
            "95% interval": points_span(model["behind_low"], model["behind_high"])
            if model["behind"]
            else "",
            "Best in draws": number(model["best_in_draws"], ".0%") if draws else "",
            "Best in replicates": number(model["best_in_replicates"], ".0%"),
        }
        for name, model in _best_first(result).iterrows()
    }
    return table_of_models(
        "differences",
        pd.DataFrame.from_dict(rows, orient="index"),
        "Differences from the best are paired: all models answer the same pairs. They are not "
        "corrected for the number of models, or for picking the best. A replicate is the result as "
        "it might have come out with other luck.",
        level=Level.DETAILS,
    )


def _best_first(result: AccuracyResult) -> pd.DataFrame:
    table = result.accuracy.set_index("model").assign(overall=result.mean_accuracy)
    return table.sort_values("overall", ascending=False, kind="stable")
