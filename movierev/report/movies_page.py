"""The report on the movies experiment."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from movierev.report.page import Chart, Page, Section, Table
from movierev.report.robustness_text import learning_finding, robustness_finding
from movierev.report.wording import data_facts, verdict
from movierev.sources.catalog import SOURCES
from movierev.stats.paper_results import EXPERIMENT_2
from movierev.studies.movies.evaluate import Evaluation
from movierev.studies.movies.robustness import Robustness
from movierev.studies.movies.settings import EvaluationSettings, ExperimentSettings
from movierev.years import format_years


def movies_page(result: Evaluation, varied: Robustness | None) -> Page:
    # matplotlib takes a second to import, which a refusal of bad input should not wait for.
    from movierev.report import figures, sections

    settings, tradeoff = result.settings, result.tradeoff
    luck = "the luck of the draws"
    if settings.resamples:
        luck = (
            f"which films each year happened to bring ({settings.resamples} bootstrap resamples) "
            f"and {luck}"
        )
    coverage = (
        f"Intervals are for the mean over {settings.draws + 1} draws of the pairs. They cover "
        f"{luck}, but not other years, other cues or other models."
    )
    if not len(tradeoff.replicates):
        coverage = "A single draw without resamples gives no intervals."
    finding = [
        verdict(tradeoff),
        sections.correlation_finding(result),
        sections.best_models(result),
    ]
    if settings.draws:
        finding.append(
            f"One experiment like the paper's says little: its curve has an interior peak in "
            f"{tradeoff.spread['peak'].notna().mean():.0%} of {settings.draws} draws of the pairs."
        )
    if stand_ins := result.selection.provenance.stand_ins:
        replaced = " and ".join(f"{cue} for {own}" for cue, own in stand_ins.items())
        finding.append(f"This is not the paper's own data: it uses {figures.plain(replaced)}.")

    by_year = (
        result.scores.groupby(["model", "year"])["correct"].mean().unstack() / settings.test_pairs
    )
    order = result.mean_accuracy.sort_values(ascending=False).index
    year_chart = Chart(
        "years",
        figures.heat_map(by_year.loc[order], "", "Test year"),
        "Percent correct, over all draws.",
    )
    parts = [
        Section(
            "Beside the paper",
            [
                sections.hypotheses(result, EXPERIMENT_2),
                *(
                    sections.statistics(found, scale, EXPERIMENT_2)
                    for scale, found in result.tradeoffs.items()
                ),
                f"A replicate is the result as it might have come out with other luck. {coverage}",
            ],
        ),
        sections.accuracy_section(result, coverage),
        sections.curve_section(result),
        *([sections.recovery_section(result.recovery)] if result.recovery else []),
        Section("Model by year", [year_chart]),
        sections.peak_section(tradeoff, EXPERIMENT_2["peak"], with_plateau=True),
    ]
    commands = [
        sections.command_line(
            ["report"], _options(settings) | sections.models_option(result) | {"out": "report.html"}
        )
    ]
    if varied is None:
        hint = (
            "Run `movierev robustness` with the same options, and then this report again, for "
            "learning curves and a specification curve."
        )
        parts.append(Section("Other choices", [hint]))
    else:
        finding.insert(3, robustness_finding(varied))
        caption = (
            f"Each specification's contrast with its 95% interval, from {varied.settings.draws} "
            "draws, and its r."
        )
        blocks: list[Any] = [
            robustness_finding(varied),
            Chart("specifications", figures.specification_curve(varied.table), caption),
            learning_finding(varied.learning_curves, figures.plain),
            sections.learning_chart(varied.learning_curves),
        ]
        parts.append(Section("Other choices", blocks))
        options = _options(varied.settings) | sections.models_option(result) | {"resamples": None}
        commands.insert(0, sections.command_line(["robustness"], options))
    parts.append(
        Section(
            "The data", [sections.facts_table(data_facts(result.selection)), *_data_tables(result)]
        )
    )
    return Page(
        "Schulz, Speekenbrink and Shanks (2014) found that predictions are best at a flexibility "
        f"of {EXPERIMENT_2['peak']}, on a scale from 0 to 1. Does that hold?",
        sections.headline(tradeoff, "on these films"),
        finding,
        parts,
        [
            *commands,
            "",
            "# Or, in the same home, on this run's own copy of the data (SHA-256 "
            f"{result.selection.checksum[:12]}):",
            f"movierev repeat {result.run_id}",
        ],
    )


def _options(settings: ExperimentSettings) -> dict[str, Any]:
    defaults = asdict(EvaluationSettings())
    options = {
        name: value
        for name, value in asdict(settings).items()
        if value != defaults[name] or name == "resamples"
    }
    return (
        {"train_year": settings.train_year}
        | options
        | {
            "test_years": format_years(settings.years_to_test),
        }
    )


def _data_tables(result: Evaluation) -> list[Table]:
    selection = result.selection
    known = selection.films.groupby("year")[[selection.criterion, *selection.cues]].count()
    known["every cue"] = selection.complete.groupby("year").size()
    used = {name for names in selection.provenance.origin.values() for name in names}
    rows = [
        (source.title, ", ".join(its), source.licence)
        for source in SOURCES.values()
        if (
            its := sorted(
                name for name in used if name.removeprefix("bundled-").split("-")[0] == source.name
            )
        )
    ]
    return [
        Table(
            "coverage", known.reset_index(), "How many of each year's top films have each value."
        ),
        Table(
            "sources",
            pd.DataFrame(rows, columns=["Source", "Collections", "Terms"]),
            "The sources of these values.",
            3,
        ),
    ]
