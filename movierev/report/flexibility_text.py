"""What `flexibility` prints."""

import math
from dataclasses import asdict
from typing import Any

import pandas as pd

from movierev.flexibility.recovery import Recovery
from movierev.models import PAPER_MODELS
from movierev.report.text import aligned, number, paragraph, span


def main_table(recovery: Recovery) -> pd.DataFrame:
    return recovery.table


def as_text(recovery: Recovery) -> str:
    settings, table = recovery.settings, recovery.table.sort_values("accuracy")
    rows = [
        [
            model["model"],
            f"{model['accuracy']:.1%}",
            f"{100 * model['standard_error']:.2f}",
            number(model["rank_score"]),
            span(model["rank_low"], model["rank_high"]).replace(" to ", "-"),
            number(model["specificity"], ".1%"),
            number(model["paper_accuracy"], ".1%"),
            number(model["paper_rank_score"]),
        ]
        for model in table.to_dict("records")
    ]
    header = ["Model", "accuracy", "SE", "rank", "its 95%", "own data", "Table 1", "rank"]
    ranks = table[["accuracy", "paper_rank_score"]].dropna().rank()
    agreement = ranks.corr(min_periods=3).to_numpy()[0, 1]
    return "\n\n".join(
        [
            _matrix(recovery),
            aligned(header, rows, left=1),
            paragraph(
                f"{settings.replications} replications of {settings.rows} rows for each of the "
                f"{len(PAPER_MODELS)} generators; seed {settings.seed}. {_environment(recovery)} "
                + (
                    f"The order agrees with Table 1's at Spearman {agreement:.2f}."
                    if not math.isnan(agreement)
                    else ""
                )
            ),
        ]
    )


def as_json(recovery: Recovery) -> dict[str, Any]:
    return {
        "settings": asdict(recovery.settings) | {"real_pairs": recovery.real_pairs},
        "models": recovery.table.to_dict("records"),
        "matrix": recovery.matrix.to_dict("index"),
        "matrix_standard_errors": recovery.matrix_standard_errors.to_dict("index"),
    }


def _environment(recovery: Recovery) -> str:
    settings = recovery.settings
    cues = "the differences of real film pairs" if recovery.real_pairs else "normal"
    changes = {
        "correlation": settings.correlation,
        "label noise": settings.noise,
        "shift": settings.shift,
    }
    listed = "".join(f", with {name} {value:g}" for name, value in changes.items() if value)
    count = f"{settings.cues} cues are" if settings.cues > 1 else "one cue is"
    return f"The {count} {cues}{listed}."


def _matrix(recovery: Recovery) -> str:
    """21 columns fit a terminal only as two digits each, under numbers in place of names."""
    numbers = {name: str(index) for index, name in enumerate(PAPER_MODELS, start=1)}
    lines = [
        paragraph(
            "Percent recovered by each learner (row) from each generator (column, numbered as the "
            "rows; ** is 100). The largest standard error is "
            f"{100 * recovery.matrix_standard_errors.to_numpy().max():.1f}."
        ),
        " " * 17 + "".join(f"{index:>3}" for index in numbers.values()),
    ]
    for learner, accuracy in recovery.matrix.iterrows():
        cells = "".join(f" {100 * value:2.0f}".replace("100", "**") for value in accuracy)
        lines.append(f"{numbers.get(str(learner), ''):>2} {learner!s:14.14}{cells}")
    return "\n".join(lines)
