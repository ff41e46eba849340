"""What `evaluate` prints."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from movierev.report.text import aligned, labelled, number, paragraph, span
from movierev.report.tradeoff_text import statistic_rows, tradeoff_json
from movierev.report.wording import SCALES, association_and_verdict, data_facts, leader
from movierev.stats.paper_results import EXPERIMENT_2
from movierev.studies.movies.evaluate import Evaluation


def main_table(result: Evaluation) -> pd.DataFrame:
    return result.accuracy


def as_text(result: Evaluation) -> str:
    draws = result.settings.draws
    spread = f"5-95% of {draws}" if draws else ""
    sections = [labelled(data_facts(result.selection)), _models(result, spread)]
    for scale, tradeoff in result.tradeoffs.items():
        header = [
            SCALES[scale].capitalize(),
            "this draw",
            spread,
            "draws" if draws else "",
            "paper",
        ]
        sections.append(aligned(header, statistic_rows(tradeoff, EXPERIMENT_2), left=1))
    return "\n\n".join([*sections, paragraph(finding(result))])


def finding(result: Evaluation) -> str:
    """The result in plain words, from all the draws."""
    draws = result.settings.draws
    basis = f"Over all {draws + 1} draws" if draws else "In this one draw"
    return f"{basis}, the best model is {leader(result)}. {association_and_verdict(result)}"


def as_json(result: Evaluation) -> dict[str, Any]:
    selection = result.selection
    return {
        "run_id": result.run_id,
        "settings": asdict(result.settings),
        "data": {
            name: getattr(selection.provenance, name) for name in ("origin", "stand_ins", "notes")
        }
        | {"films": selection.complete.groupby("year").size().to_dict()},
        "models": result.accuracy.to_dict("records"),
        "tradeoffs": {scale: tradeoff_json(found) for scale, found in result.tradeoffs.items()},
        "paper": EXPERIMENT_2,
        "finding": finding(result),
    }


def _models(result: Evaluation, spread: str) -> str:
    measured = result.recovery is not None
    table = result.accuracy.sort_values("rank_score" if measured else "paper_rank_score")
    rows = [
        [
            model["model"],
            number(model["rank_score"]),
            number(model["paper_rank_score"]),
            f"{model['accuracy']:.1%}",
            number(model["mean"], ".1%") if spread else "",
            span(100 * model["low"], 100 * model["high"], ".1f"),
        ]
        for model in table.to_dict("records")
    ]
    mean = "mean" if spread else ""
    header = ["Model", "flexibility" if measured else "", "paper's", "this draw", mean, spread]
    return aligned(header, rows, left=1)
