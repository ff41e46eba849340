"""What is said of `compare`."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

import pandas as pd

from movierev.report.document import Block, Document, Level, Paragraph, Recipe, Table, section
from movierev.report.views.sections.accuracy import (
    accuracy_section,
    learning_chart,
    learning_table,
)
from movierev.report.views.sections.environments import (
    advantage_finding,
    advantage_section,
    environments_section,
)
from movierev.report.views.sections.opening import accuracy_document, answers_json
from movierev.report.views.sections.recipes import changed_options, tables_recipe
from movierev.report.views.sections.recovery import recovery_section
from movierev.report.views.sections.regression import regression_section, tradeoffs_json
from movierev.report.views.sections.tables import facts_table, table_of_models
from movierev.report.views.sections.tradeoff import curve_section
from movierev.report.wording import listed, model_name
from movierev.studies.items.comparison import Comparison

_DIRECTIONS = {1: "higher", -1: "lower", 0: "neither"}


def document(result: Comparison) -> Document:
    settings, name = result.settings, _subject(result)
    tested = (
        "were scored on the very pairs that they had learned from"
        if settings.in_sample
        else "learned from pairs of some of the items, and predicted pairs of the others"
    )
    flatters = "These are fits to the very pairs that are scored, which flatters flexible models."
    advantage = advantage_finding(result)
    luck = "environments were chosen" if result.is_pooled else "items the table happens to hold"
    return accuracy_document(
        result,
        f"Predicting in {name}"
        if result.is_pooled
        else f"Predicting {_criterion(result)} in {name}",
        f"in {name}",
        _task(result, tested),
        [
            curve_section(result),
            accuracy_section(result, spec=".4%")
            if settings.in_sample and not result.is_pooled
            else accuracy_section(result, f"Intervals cover which {luck}."),
            advantage_section(result),
            environments_section(result),
            regression_section(result, {}),
            recovery_section(result.recovery),
            _cues_section(result),
            _errors_section(result),
            _learning_section(result),
            _data_section(result),
        ],
        lambda: _recipe(result),
        noun="fit" if settings.in_sample else "model",
        further=advantage[2:],
        caveats=[*advantage[:2], *([flatters] if settings.in_sample else [])],
    )


def _subject(result: Comparison) -> str:
    first = result.sources[0]
    if not result.is_pooled:
        return first.name
    count = f"{len(result.environments):,} environments"
    return f"the {count} of {first.name}" if len(result.sources) == 1 else count


def _criterion(result: Comparison) -> str:
    return str(result.environments["criterion"].iloc[0])


def _cue_names(result: Comparison) -> list[str]:
    """Those of a single table, in its order."""
    return list(map(str, result.settings.cues or result.cues["cue"]))


def _task(result: Comparison, tested: str) -> str:
    models = f"{len(result.accuracy)} models {tested}"
    if result.is_pooled:
        return (
            "Which of two items is higher on a criterion? An environment is a table of items, with "
            f"its own criterion and cues, the facts to predict from. There are "
            f"{len(result.environments):,}, and each counts once. In each, {models}."
        )
    return (
        f"Which of two items is higher on {_criterion(result)}? There are {result.counts.items:,} "
        f"items in {_subject(result)}. {models}. Their cues, the facts to predict from, were "
        f"{listed(_cue_names(result), 6)}."
    )


def as_json(result: Comparison) -> dict[str, Any]:
    return {
        "settings": asdict(result.settings),
        "counts": asdict(result.counts),
        "passed_over": result.passed_over,
        "summary_rows": result.summary_rows,
        "left_out": result.left_out,
        "environments": result.environments.to_dict("records"),
        "by_environment": result.by_environment.to_dict("records"),
        "advantage": _advantage_json(result),
        "models": result.accuracy.to_dict("records"),
        "cues": result.cues.to_dict("records"),
        "confusion": result.confusion.to_dict("index"),
        "learning_curves": result.learning_curves.to_dict("index"),
        "learned": {name: _learned_json(table) for name, table in result.learned.items()},
        "tradeoffs": tradeoffs_json(result),
        **answers_json(result.answers, document(result)),
    }


def _advantage_json(result: Comparison) -> dict[str, Any] | None:
    if (advantage := result.advantage) is None:
        return None
    return {
        "flexible": advantage.flexible,
        "simple": advantage.simple,
        "overall": advantage.overall,
        "by_feature": advantage.by_feature.to_dict("records"),
        "by_size": advantage.by_size.to_dict("records"),
        "per_doubling": advantage.per_doubling,
    }


def _learned_json(table: pd.DataFrame) -> dict[Any, Any]:
    if "environment" not in table:
        return table.to_dict("index")
    return {
        name: _learned_json(its.drop(columns="environment"))
        for name, its in table.groupby("environment", sort=False)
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
    cells = {"Environment": cues["environment"]} if result.is_pooled else {}
    cells |= {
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
        text_columns=1 + result.is_pooled,
        level=Level.PAGE if result.is_pooled else Level.DETAILS,
    )
    if result.is_pooled:
        return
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
        if result.is_pooled:
            yield Paragraph(
                f"The curves are means over the {len(result.curve_environments):,} environments "
                "that have items enough for every size."
            )
        yield learning_chart(result.learning_curves, "items")
        yield learning_table(result.learning_curves, unit="items")


@section("The data")
def _data_section(result: Comparison) -> Iterator[Block]:
    counts = result.counts
    facts = [
        *(_pooled_facts(result) if result.is_pooled else _facts_of_one(result)),
        ("Method", f"{_method(result)}; seed {result.settings.seed}. A guess counts half."),
    ]
    if result.left_out:
        facts.append(("Not used", f"{listed(list(result.left_out), 8)}. --details says why."))
    if result.summary_rows:
        facts.append(("Not items", f"Summary rows: {listed(result.summary_rows, 6)}."))
    left_out = {
        "tied pairs": counts.tied_pairs,
        "repeated rows": counts.repeated_rows,
        "items without a criterion": counts.items_without_criterion,
    }
    if some := [f"{count:,} {what}" for what, count in left_out.items() if count]:
        facts.append(("Left out", f"{listed(some)}."))
    if missing := counts.missing_values:
        facts.append(("Missing", f"{missing:,} cue values, which do not tell two items apart."))
    details = [("Not used", f"{name}: {cause}") for name, cause in result.left_out.items()]
    if result.passed_over:
        others = listed([f"{column} ({why})" for column, why in result.passed_over.items()])
        (details if result.is_pooled else facts).append(
            ("Not cues", f"{others}. --cues overrides.")
        )
    yield facts_table(facts, details)


def _facts_of_one(result: Comparison) -> list[tuple[str, str]]:
    task = (
        f"Which of two items is higher on {_criterion(result)}? {result.counts.items:,} items give "
        f"{result.counts.pairs:,} pairs that differ on it."
    )
    return [("Task", task), ("Cues", f"{listed(_cue_names(result), 12)}.")]


def _pooled_facts(result: Comparison) -> list[tuple[str, str]]:
    items, cues = (
        " to ".join(f"{end:,}" for end in sorted({column.min(), column.max()}))
        for column in (result.environments["items"], result.environments["cues"])
    )
    task = (
        f"Which of two items is higher, in {_subject(result)}? They have {items} items and {cues} "
        "cues, and each counts once."
    )
    return [("Task", task)]


def _method(result: Comparison) -> str:
    counts, settings = result.counts, result.settings
    binary = ", with cues split at the median" if settings.median_split else ""
    if not settings.in_sample:
        splits = (
            f"Trained on {settings.train_items:,} items and tested on the rest, "
            f"{2 * settings.repeats} times"
            if settings.train_items
            else f"Cross-validated by item: {settings.folds} folds, {settings.repeats} times over"
        )
        return f"{splits}{binary}, with up to {settings.pairs:,} pairs on each side"
    if counts.pairs_sampled < counts.pairs:
        drawn = f"up to {settings.pairs:,}" if result.is_pooled else f"{counts.pairs_sampled:,}"
        return f"Fitted and scored on {drawn} pairs drawn at random (--pairs){binary}"
    return f"Fitted and scored on all pairs{binary}"
