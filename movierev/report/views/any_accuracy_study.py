"""The view of any study of accuracy that has none of its own."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from movierev.report.document import Document
from movierev.report.views.sections.accuracy import accuracy_section
from movierev.report.views.sections.opening import accuracy_document, answers_json
from movierev.report.views.sections.recovery import recovery_section
from movierev.report.views.sections.regression import regression_section, tradeoffs_json
from movierev.report.views.sections.tradeoff import curve_section
from movierev.studies.accuracy import AccuracyResult


def document(result: AccuracyResult) -> Document:
    return accuracy_document(
        result,
        f"Which model predicts best in {result.study}?",
        f"in {result.study}",
        f"{len(result.accuracy)} models each predicted which of two options wins.",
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
        **answers_json(result.answers, document(result)),
    }


def main_table(result: AccuracyResult) -> pd.DataFrame:
    return result.accuracy
