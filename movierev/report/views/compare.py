"""What is said of `compare`."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

import pandas as pd

from movierev.report.document import Block, Document, Level, Recipe, Table, section
from movierev.report.views.sections.accuracy import (
    accuracy_section,
    learning_chart,
    learning_table,
)
from movierev.report.views.sections.opening import accuracy_document, answers_json
from movierev.report.views.sections.recipes import changed_options, tables_recipe
from movierev.report.views.sections.recovery import recovery_section
from movierev.report.views.sections.regression import regression_section, tradeoffs_json
from movierev.report.views.sections.tables import facts_table, table_of_models
from movierev.report.views.sections.tradeoff import curve_section
from movierev.report.wording import listed, model_name
from movierev.studies.items.compare import Comparison

_DIRECTIONS = {1: "higher", -1: "lower", 0: "neither"}


def document(result: Comparison) -> Document:
    settings, name = result.settings, result.sources[0].name
    tested = (
        "were scored on the very pairs that they had learned from"
        if settings.in_sample
        else "learned from pairs of some of the items, and predicted pairs of the others"
    )
    flatters = "These are fits to the very pairs that are scored, which flatters flexible models."
    return accuracy_document(
        result,
        f"Predicting {settings.criterion} in {name}",
        f"in {name}",
        f"Which of two items is higher on {settings.criterion}? There are {result.counts.items:,} "
        f"items in {name}. {len(result.accuracy)} models {tested}. Their cues, the facts to "
        f"predict from, were {listed(list(map(str, settings.cues or ())), 6)}.",
        [
            curve_section(result),
            accuracy_section(result, spec=".4%")
            if settings.in_sample
            else accuracy_section(result, "Intervals cover which items the table happens to hold."),
            regression_section(result, {}),
            recovery_section(result.recovery),
            _cues_section(result),
            _errors_section(result),
            _learning_section(result),
            _data_section(result),
        ],
        lambda: _recipe(result),
        noun="fit" if settings.in_sample else "model",
        caveats=[flatters] if settings.in_sample else [],
    )


def as_json(result: Comparison) -> dict[str, Any]:
    return {
        "settings": asdict(result.settings),
        "counts": asdict(result.counts),
        "passed_over": result.passed_over,
        "models": result.accuracy.to_dict("records"),
        "cues": result.cues.to_dict("records"),
        "confusion": result.confusion.to_dict("index"),
        "learning_curves": result.learning_curves.to_dict("index"),
        "learned": {name: table.to_dict("index") for name, table in result.learned.items()},
        "tradeoffs": tradeoffs_json(result),
        **answers_json(result.answers, document(result)),
    }


def main_table(result: Comparison) -> pd.DataFrame:
    return result.accuracy


def _recipe(result: Comparison) -> Recipe:
    settings = result.settings
    usual = ["pairs"] if replace(settings, pairs=None) == settings else []
    # Columns are passed over only where the cues were left to the table.
    usual += ["cues"] if result.passed_over else []
    return tables_recipe(result, changed_options(settings, *usual))


@section("Cues", Level.DETAILS)
def _cues_section(result: Comparison) -> Iterator[Block]:
    cues = result.cues
    cells = {
        "Cue": cues["cue"],
        "Winner is": cues["direction"].map(_DIRECTIONS),
        "Validity": cues["validity"].map("{:.4f}".format),
        "Discrimination": cues["discrimination"].map("{:.4f}".format),
    }
    yield Table(
        "cues",
        pd.DataFrame(cells),
        "Validity is the share right among the pairs that a cue tells apart, and discrimination "
        "the share that it tells apart.",
    )
    for name, table in result.learned.items():
        learned = table.map(lambda value: "" if pd.isna(value) else f"{value:.4g}").reset_index()
        yield Table(f"learned_{name}", learned, model_name(name), level=Level.PAGE)


@section("Guesses and errors", Level.DETAILS)
def _errors_section(result: Comparison) -> Iterator[Block]:
    percent = 100 * result.confusion.div(result.confusion.sum(axis=1), axis=0)
    headings = ["first: right", "guess", "wrong", "second: right", "guess ", "wrong "]
    yield table_of_models(
        "confusion",
        percent.map("{:.1f}".format).set_axis(headings, axis=1),
        "Percent of the test pairs, by which item wins and how the model answered.",
        "% by winner",
    )


@section("Learning curves", Level.DETAILS)
def _learning_section(result: Comparison) -> Iterator[Block]:
    if len(result.learning_curves) > 1:
        yield learning_chart(result.learning_curves)
        yield learning_table(result.learning_curves)


@section("The data")
def _data_section(result: Comparison) -> Iterator[Block]:
    counts, settings = result.counts, result.settings
    if not settings.in_sample:
        method = (
            f"Cross-validated by item: {settings.folds} folds, {settings.repeats} times "
            f"over, with up to {settings.pairs:,} pairs on each side"
        )
    elif counts.pairs_sampled < counts.pairs:
        method = f"Fitted and scored on {counts.pairs_sampled:,} pairs drawn at random (--pairs)"
    else:
        method = "Fitted and scored on all pairs"
    facts = [
        (
            "Task",
            f"Which of two items is higher on {settings.criterion}? {counts.items:,} items give "
            f"{counts.pairs:,} pairs that differ on it.",
        ),
        ("Cues", f"{listed(list(map(str, settings.cues or ())), 12)}."),
        ("Method", f"{method}; seed {settings.seed}. A guess counts half."),
    ]
    left_out = {
        "tied pairs": counts.tied_pairs,
        "repeated rows": counts.repeated_rows,
        "items without a criterion": counts.items_without_criterion,
    }
    if some := [f"{count:,} {what}" for what, count in left_out.items() if count]:
        facts.append(("Left out", f"{listed(some)}."))
    if missing := counts.missing_values:
        facts.append(("Missing", f"{missing:,} cue values, which do not tell two items apart."))
    if result.passed_over:
        others = listed([f"{column} ({why})" for column, why in result.passed_over.items()])
        facts.append(("Not cues", f"{others}. --cues overrides."))
    yield facts_table(facts)
