"""What is said of `flexibility`."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import pandas as pd

from movierev.flexibility.recovery import Recovery
from movierev.models import PAPER_MODELS
from movierev.report.document import Block, Document, Level, Paragraph, Recipe, Table, section
from movierev.report.views.sections.opening import PAPER
from movierev.report.views.sections.recipes import Call, changed_options, made_with
from movierev.report.views.sections.recovery import recovery_section
from movierev.report.wording import model_name


def document(recovery: Recovery) -> Document:
    most = recovery.table.set_index("model")["accuracy"].idxmax()
    return Document(
        "How well does each model recover the choices that the paper's models make?",
        f"The most flexible model is {model_name(most)}",
        list(_finding(recovery)),
        [_matrix_section(recovery), recovery_section(recovery, Level.SUMMARY)],
        [
            f"Each of the {len(PAPER_MODELS)} models of {PAPER} in turn, the generator, made "
            "choices between pairs of items described by a few numbers, the cues. Every model, as "
            "a learner, then learned from some of those choices and predicted the others. The more "
            "it recovers on average, the more flexible it is. A replication is one round of this."
        ],
        make_recipe=lambda: _recipe(recovery),
    )


def as_json(recovery: Recovery) -> dict[str, Any]:
    return {
        "settings": asdict(recovery.settings) | {"real_pairs": recovery.real_pairs},
        "models": recovery.table.to_dict("records"),
        "matrix": recovery.matrix.to_dict("index"),
        "matrix_standard_errors": recovery.matrix_standard_errors.to_dict("index"),
    }


def main_table(recovery: Recovery) -> pd.DataFrame:
    return recovery.table


def _finding(recovery: Recovery) -> Iterator[str]:
    settings = recovery.settings
    yield (
        f"{settings.replications} replications of {settings.rows} rows for each of the "
        f"{len(PAPER_MODELS)} generators; seed {settings.seed}. {_environment(recovery)}"
    )
    table = recovery.table
    if not math.isnan(agreement := _spearman(table, "paper_rank_score")):
        yield f"The order agrees with Table 1's at Spearman {agreement:.2f}."
    if not math.isnan(agreement := _spearman(table, "noise_fit")):
        # The cue-blind models and heuristics are low on any measure, and so flatter the agreement.
        flexible = table.nlargest(round(len(table) * 2 / 3), "accuracy")
        among = _spearman(flexible, "noise_fit")
        yield (
            "Noise is a second measure of flexibility: a model's accuracy on coin flips that it "
            f"was fitted to. It agrees with the recovery at Spearman {agreement:.2f}"
            + (
                "."
                if math.isnan(among)
                else f", and at {among:.2f} among the {len(flexible)} that recover most."
            )
        )


def _spearman(table: pd.DataFrame, column: str) -> float:
    """With the recovery; NaN for under three models."""
    return float(table[["accuracy", column]].dropna().rank().corr(min_periods=3).to_numpy()[0, 1])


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


@section("Learner by generator")
def _matrix_section(recovery: Recovery) -> Iterator[Block]:
    """21 columns fit a terminal only as two digits each, under numbers in place of names."""
    numbers = {name: str(index) for index, name in enumerate(PAPER_MODELS, start=1)}
    yield Paragraph(
        "Percent recovered by each learner (row) from each generator (column, numbered as the "
        "rows; ** is 100). The largest standard error is "
        f"{100 * recovery.matrix_standard_errors.to_numpy().max():.1f}."
    )
    learners = [(numbers.get(name, ""), name) for name in recovery.matrix.index]
    percent = recovery.matrix.map(lambda share: f"{100 * share:.0f}".replace("100", "**"))
    cells = percent.rename(columns=numbers).reset_index(drop=True)
    cells.insert(0, "Learner", [f"{number} {model_name(name)}" for number, name in learners])
    short = [f"{number:>2} {model_name(name):.14}" for number, name in learners]
    yield Table("recovery", cells, "", short_names=short)


def _recipe(recovery: Recovery) -> Recipe:
    options, needs = (
        changed_options(recovery.settings),
        ["Install movierev, and run this in Python."],
    )
    if recovery.real_pairs:
        options = changed_options(recovery.settings, "cues") | {"real_pairs": True}
        needs.append("If the sender's films are not the bundled ones, first ingest their snapshot.")
    call = Call("measure_flexibility", options, list(recovery.table["model"]))
    return Recipe([*needs, *call.needs], call.page_in_python, made_with({}))
