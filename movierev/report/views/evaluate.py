"""What is said of `evaluate`, and so of `report`."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import pandas as pd

from movierev.report.charts.heat_map import heat_map
from movierev.report.document import Block, Chart, Document, Level, section
from movierev.report.views.sections.accuracy import accuracy_section
from movierev.report.views.sections.films import film_task, films_section
from movierev.report.views.sections.opening import PAPER, accuracy_document, answers_json
from movierev.report.views.sections.peak import peak_section
from movierev.report.views.sections.recipes import films_recipe
from movierev.report.views.sections.recovery import recovery_section
from movierev.report.views.sections.regression import regression_section, tradeoffs_json
from movierev.report.views.sections.specifications import robustness_finding, specifications_section
from movierev.report.views.sections.tradeoff import curve_section
from movierev.report.wording import model_name
from movierev.stats.paper_results import EXPERIMENT_2
from movierev.studies.movies.evaluate import Evaluation
from movierev.studies.movies.robustness import Robustness


def document(result: Evaluation, varied: Robustness | None = None) -> Document:
    """`varied` is a run of `robustness` around the same experiment."""
    selection, draws = result.selection, result.settings.draws
    again = f" This was done for {draws + 1:,} draws, or random samples, of the pairs."
    caveats = []
    if len(result.tradeoff.replicates) and not result.settings.resamples:
        caveats.append("The intervals are for these films alone; --resamples extends them.")
    return accuracy_document(
        result,
        f"Predicting films: a replication of Experiment 2 of {PAPER}",
        "on these films",
        film_task(selection, len(result.accuracy)) + (again if draws else ""),
        [
            curve_section(result),
            accuracy_section(result, _coverage(result), draws),
            regression_section(result, EXPERIMENT_2, with_errors=True),
            recovery_section(result.recovery),
            _years_section(result),
            peak_section(result, EXPERIMENT_2["peak"], with_plateau=True),
            *([specifications_section(varied)] if varied else []),
            films_section(selection),
        ],
        lambda: films_recipe(
            selection, result.accuracy["model"], varied.settings if varied else None, is_report=True
        ),
        further=[robustness_finding(varied)] if varied else [],
        caveats=caveats,
    )


def as_json(result: Evaluation) -> dict[str, Any]:
    provenance = result.selection.provenance
    return {
        "run_id": result.run_id,
        "settings": asdict(result.settings),
        "data": {
            "origin": provenance.origin,
            "stand_ins": provenance.stand_ins,
            "notes": provenance.notes,
            "unplaced": sum(provenance.unplaced),
            "unplaced_films": provenance.unplaced_films,
            "films": result.selection.complete.groupby("year").size().to_dict(),
        },
        "models": result.accuracy.to_dict("records"),
        "tradeoffs": tradeoffs_json(result),
        "paper": EXPERIMENT_2,
        **answers_json(result.answers, document(result)),
    }


def main_table(result: Evaluation) -> pd.DataFrame:
    return result.accuracy


def _coverage(result: Evaluation) -> str:
    if not len(result.tradeoff.replicates):
        return "A single draw without resamples gives no intervals."
    settings, luck = result.settings, "the luck of the draws"
    if settings.resamples:
        luck = (
            f"which films each year happened to bring ({settings.resamples} bootstrap resamples) "
            f"and {luck}"
        )
    return (
        f"Intervals are for the mean over {settings.draws + 1} draws of the pairs. They cover "
        f"{luck}, but not other years, other cues or other models."
    )


@section("Model by year", Level.PAGE)
def _years_section(result: Evaluation) -> Iterator[Block]:
    correct = result.scores.groupby(["model", "year"])["correct"].mean().unstack()
    order = result.mean_accuracy.sort_values(ascending=False).index
    shares = correct.loc[order].rename(index=model_name) / result.settings.test_pairs
    yield Chart("years", heat_map(shares, "", "Test year"), "Percent correct, over all draws.")
