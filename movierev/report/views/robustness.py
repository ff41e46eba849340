"""What is said of `robustness`."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from movierev.report.document import Document, Recipe
from movierev.report.views.sections.commands import command_line, film_options
from movierev.report.views.sections.specifications import (
    learning_finding,
    robustness_finding,
    specifications_section,
)
from movierev.studies.movies.robustness import Robustness


def document(result: Robustness) -> Document:
    found = result.table["tradeoff"]
    return Document(
        "Does the finding on the films depend on how the analysis is run?",
        f"A trade-off shows in {found.mean():.0%} of the specifications",
        _finding(result),
        [specifications_section(result)],
        answers=list(result.answers.values()),
        recipe=Recipe([], lambda _: [command(result)], {}),
    )


def command(result: Robustness) -> str:
    options = film_options(result.settings) | {"draws": result.settings.draws}
    return command_line(["robustness"], options, result.accuracy["model"].unique())


def as_json(result: Robustness) -> dict[str, Any]:
    return {
        "settings": asdict(result.settings),
        "specifications": result.table.to_dict("records"),
        "accuracy": result.accuracy.to_dict("records"),
        "finding": " ".join(_finding(result)),
    }


def main_table(result: Robustness) -> pd.DataFrame:
    return result.table


def _finding(result: Robustness) -> list[str]:
    return [robustness_finding(result), learning_finding(result.learning_curves)]
