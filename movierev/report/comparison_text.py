"""What `compare` prints, and its page."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from movierev.report.page import Page, Section, Table
from movierev.report.text import aligned, labelled, listed, number, paragraph
from movierev.report.tradeoff_text import model_rows, tradeoff_json
from movierev.report.wording import association_and_verdict, leader
from movierev.studies.items.compare import Comparison

_DIRECTIONS = {1: "higher", -1: "lower", 0: "neither"}


def main_table(result: Comparison) -> pd.DataFrame:
    return result.accuracy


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
        "tradeoffs": {scale: tradeoff_json(found) for scale, found in result.tradeoffs.items()},
        "finding": finding(result),
    }


def as_text(result: Comparison) -> str:
    tables = [
        _cues(result),
        model_rows(result, ".4%" if result.settings.in_sample else ".1%"),
        _confusion(result),
    ]
    if len(curves := result.learning_curves) > 1:
        by_size = curves.T.map(lambda share: number(share, ".1%", "failed")).rename(
            columns="{:,}".format
        )
        tables.append(by_size.rename_axis("With training pairs").reset_index())
    parts = [aligned(list(table.columns), table.to_numpy().tolist(), left=1) for table in tables]
    return "\n\n".join([labelled(_facts(result)), *parts, paragraph(finding(result))])


def finding(result: Comparison) -> str:
    best = f"The best {'fit' if result.settings.in_sample else 'model'} is {leader(result)}."
    if result.settings.in_sample:
        best += " Fitting flatters flexible models; leave out --in-sample to test prediction."
    return best if result.settings.ranks == "none" else f"{best} {association_and_verdict(result)}"


def as_page(result: Comparison) -> Page:
    from movierev.report import figures, sections

    settings, in_sample = result.settings, result.settings.in_sample
    coverage = "" if in_sample else "Intervals cover which items the table happens to hold."
    learned = [
        Table(
            f"learned_{name}",
            table.map(lambda value: "" if pd.isna(value) else f"{value:.4g}").reset_index(),
            figures.label(name),
        )
        for name, table in result.learned.items()
    ]
    confusion = "Percent of the test pairs, by which item wins and how the model answered."
    parts = [
        sections.accuracy_section(result, coverage),
        *sections.flexibility_sections(result, {}),
        Section(
            "Cues",
            [
                Table(
                    "cues",
                    _cues(result),
                    "Validity is the share right among the pairs that a cue tells apart, and "
                    "discrimination the share that it tells apart.",
                ),
                *learned,
            ],
        ),
        Section("Guesses and errors", [Table("confusion", _confusion(result), confusion)]),
    ]
    if len(result.learning_curves) > 1:
        parts.append(Section("Learning curves", [sections.learning_chart(result.learning_curves)]))
    parts.append(Section("The data", [sections.facts_table(_facts(result))]))
    best = figures.plain(leader(result))
    caveat = [
        "These are fits to the very pairs that are scored, which flatters flexible models."
    ] * in_sample
    return Page(
        f"Which of two items in {result.sources[0].name} is higher on {settings.criterion}?",
        f"The best {'fit' if in_sample else 'predictor'} of {settings.criterion} is {best}",
        [sections.best_models(result), *sections.flexibility_findings(result), *caveat],
        parts,
        [
            sections.command_line(
                ["compare", result.sources[0].name],
                asdict(settings) | sections.models_option(result) | {"out": "report.html"},
            )
        ],
    )


def _facts(result: Comparison) -> list[tuple[str, str]]:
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
            "Items",
            f"{counts.items:,}, giving {counts.pairs:,} pairs that differ on {settings.criterion}.",
        ),
        (
            "Left out",
            f"{counts.tied_pairs:,} tied pairs, {counts.repeated_rows:,} repeated rows and "
            f"{counts.items_without_criterion:,} items without a criterion.",
        ),
        (
            "Missing",
            f"{counts.missing_values:,} cue values. A missing cue does not tell two items apart.",
        ),
        ("Method", f"{method}; seed {settings.seed}. A guess counts half."),
    ]
    if result.passed_over:
        others = listed([f"{column} ({why})" for column, why in result.passed_over.items()])
        facts.append(("Not cues", f"{others}. --cues overrides."))
    return facts


def _cues(result: Comparison) -> pd.DataFrame:
    cues = result.cues
    return pd.DataFrame(
        {
            "Cue": cues["cue"],
            "winner is": cues["direction"].map(_DIRECTIONS),
            "validity": cues["validity"].map("{:.4f}".format),
            "discrimination": cues["discrimination"].map("{:.4f}".format),
        }
    )


def _confusion(result: Comparison) -> pd.DataFrame:
    shares = result.confusion.div(result.confusion.sum(axis=1), axis=0).map(
        lambda share: f"{100 * share:.1f}"
    )
    shares.columns = pd.Index(
        ["first: right", "guess", "wrong", "second: right", "guess ", "wrong "]
    )
    return shares.rename_axis("% by winner").reset_index()
