"""What is said of `evaluate`, and so of `report`."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import pandas as pd

from movierev.report.charts.heat_map import heat_map
from movierev.report.document import Block, Chart, Document, Level, Paragraph, Recipe, section
from movierev.report.views import robustness
from movierev.report.views.sections.accuracy import accuracy_section, best_models
from movierev.report.views.sections.commands import film_options, page_command
from movierev.report.views.sections.films import films_section
from movierev.report.views.sections.hypotheses import hypotheses_section
from movierev.report.views.sections.peak import peak_section
from movierev.report.views.sections.recovery import recovery_section
from movierev.report.views.sections.regression import regression_section, tradeoffs_json
from movierev.report.views.sections.specifications import robustness_finding, specifications_section
from movierev.report.views.sections.tradeoff import curve_section, flexibility_findings, headline
from movierev.report.wording import in_words, listed, model_name
from movierev.stats.paper_results import EXPERIMENT_2
from movierev.studies.movies.evaluate import Evaluation
from movierev.studies.movies.robustness import Robustness


def document(result: Evaluation, varied: Robustness | None = None) -> Document:
    """`varied` is a run of `robustness` around the same experiment."""
    return Document(
        "Schulz, Speekenbrink and Shanks (2014) found that predictions are best at a flexibility "
        f"of {EXPERIMENT_2['peak']}, on a scale from 0 to 1. Does that hold?",
        headline(result.tradeoff, "on these films"),
        list(_finding(result, varied)),
        [
            hypotheses_section(result, EXPERIMENT_2),
            accuracy_section(result, _coverage(result), result.settings.draws),
            curve_section(result),
            regression_section(result, EXPERIMENT_2, with_errors=True),
            recovery_section(result.recovery),
            _years_section(result),
            peak_section(result, EXPERIMENT_2["peak"], with_plateau=True),
            specifications_section(varied) if varied else _no_specifications_section(),
            films_section(result.selection),
        ],
        answers=list(result.answers.values()) if result.tradeoffs else [],
        recipe=Recipe([], lambda _: list(_commands(result, varied)), {}),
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
            "films": result.selection.complete.groupby("year").size().to_dict(),
        },
        "models": result.accuracy.to_dict("records"),
        "tradeoffs": tradeoffs_json(result),
        "paper": EXPERIMENT_2,
        "finding": " ".join(_finding(result, None)),
    }


def main_table(result: Evaluation) -> pd.DataFrame:
    return result.accuracy


def _finding(result: Evaluation, varied: Robustness | None) -> Iterator[str]:
    yield from flexibility_findings(result)
    yield best_models(result)
    if len(result.tradeoff.replicates) and not result.settings.resamples:
        yield "These intervals are for these films alone; --resamples extends them to others."
    if varied:
        yield robustness_finding(varied)
    if draws := result.settings.draws:
        yield (
            "One experiment like the paper's says little: its curve has an interior peak in "
            f"{result.tradeoff.spread['peak'].notna().mean():.0%} of {draws} draws of the pairs."
        )
    if stand_ins := result.selection.provenance.stand_ins:
        replaced = listed([in_words(f"{cue} for {own}") for cue, own in stand_ins.items()])
        yield f"This is not the paper's own data: it uses {replaced}."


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


@section("Other choices", Level.PAGE)
def _no_specifications_section() -> Iterator[Block]:
    yield Paragraph(
        "Run `movierev robustness` with the same options, and then `movierev report`, for learning "
        "curves and a specification curve."
    )


def _commands(result: Evaluation, varied: Robustness | None) -> Iterator[str]:
    if varied:
        yield robustness.command(varied)
    options = film_options(result.settings) | {"resamples": result.settings.resamples}
    yield page_command(["report"], options, result.accuracy["model"])
    if result.run_id is not None:
        yield ""
        yield (
            "# Or, in the same home, on this run's own copy of the data (SHA-256 "
            f"{result.selection.checksum[:12]}):"
        )
        yield f"movierev repeat {result.run_id}"
