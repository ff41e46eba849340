"""What is said of `robustness`."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from movierev.report.document import Document, Section
from movierev.report.views.sections.films import film_facts, film_task
from movierev.report.views.sections.opening import TERMS, answers_json, headline, papers_claim
from movierev.report.views.sections.recipes import films_recipe
from movierev.report.views.sections.specifications import (
    learning_finding,
    robustness_finding,
    specifications_section,
)
from movierev.stats.paper_results import EXPERIMENT_2
from movierev.studies.movies.robustness import Robustness


def document(result: Robustness) -> Document:
    models = result.accuracy["model"].unique()
    varied = (
        f"The analysis was then run in {len(result.table):,} ways, with other years, cues, films "
        "and scales of flexibility. An answer is yes or no where nine in ten of them agree."
    )
    return Document(
        "Does the finding on the films depend on how the analysis is run?",
        headline(result.answers, "across ways to analyse these films"),
        [robustness_finding(result), learning_finding(result.learning_curves)],
        [
            specifications_section(result),
            Section("The data", lambda: [film_facts(result.selection)]),
        ],
        [f"{film_task(result.selection, len(models))} {varied}", papers_claim(EXPERIMENT_2)],
        list(result.answers.values()),
        TERMS,
        lambda: films_recipe(result.selection, models, result.settings, is_report=False),
        [learning_finding(result.learning_curves)],
    )


def as_json(result: Robustness) -> dict[str, Any]:
    return {
        "settings": asdict(result.settings),
        "specifications": result.table.to_dict("records"),
        "accuracy": result.accuracy.to_dict("records"),
        **answers_json(result.answers, document(result)),
    }


def main_table(result: Robustness) -> pd.DataFrame:
    return result.table
