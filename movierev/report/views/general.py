"""The view of any study of accuracy that has none of its own."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from movierev.report.document import Document
from movierev.report.views.sections.accuracy import accuracy_section, best_models, leader
from movierev.report.views.sections.recovery import recovery_section
from movierev.report.views.sections.regression import regression_section, tradeoffs_json
from movierev.report.views.sections.tradeoff import curve_section, flexibility_findings
from movierev.studies.accuracy import AccuracyResult


def document(result: AccuracyResult) -> Document:
    return Document(
        f"Which model predicts best in {result.study}?",
        f"The best model is {leader(result)}",
        _finding(result),
        [
            accuracy_section(result),
            curve_section(result),
            regression_section(result, {}),
            recovery_section(result.recovery),
        ],
    )


def as_json(result: AccuracyResult) -> dict[str, Any]:
    return {
        "run_id": result.run_id,
        "settings": asdict(result.settings),
        "models": result.accuracy.to_dict("records"),
        "tradeoffs": tradeoffs_json(result),
        "finding": " ".join(_finding(result)),
    }


def main_table(result: AccuracyResult) -> pd.DataFrame:
    return result.accuracy


def _finding(result: AccuracyResult) -> list[str]:
    return [best_models(result), *flexibility_findings(result)]
