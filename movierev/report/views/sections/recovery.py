"""The models' flexibility, from how well they recover each other's choices."""

from collections.abc import Iterator

import pandas as pd

from movierev.flexibility.recovery import Recovery
from movierev.report.charts.heat_map import heat_map
from movierev.report.document import Block, Chart, Level, section
from movierev.report.views.sections.tables import table_of_models
from movierev.report.wording import model_name, number, span


@section("Flexibility")
def recovery_section(recovery: Recovery | None, level: Level = Level.PAGE) -> Iterator[Block]:
    if recovery is None:
        return
    matrix = recovery.matrix.rename(index=model_name, columns=model_name)
    yield Chart(
        "recovery",
        heat_map(matrix, "Learner", "Generator"),
        "Percent of each generator's choices that each learner predicts, over "
        f"{recovery.settings.replications} replications. A row's mean is the learner's "
        "flexibility.",
    )
    has_noise = "noise_fit" in recovery.table
    ordered = recovery.table.set_index("model").sort_values("accuracy", ascending=False)
    rows = {
        name: {
            "Recovery": f"{model['accuracy']:.1%}",
            "SE": f"{100 * model['standard_error']:.2f}",
            "Rank": number(model["rank_score"]),
            "Its 95%": span(model["rank_low"], model["rank_high"]).replace(" to ", "-"),
            **({"Noise": f"{model['noise_fit']:.1%}"} if has_noise else {}),
            "Own data": number(model["specificity"], ".1%"),
            "Paper": number(model["paper_accuracy"], ".1%"),
            "Its rank": number(model["paper_rank_score"]),
        }
        for name, model in ordered.iterrows()
    }
    noise = "Noise is a second measure: a model's accuracy on coin flips that it was fitted to. "
    yield table_of_models(
        "flexibility",
        pd.DataFrame.from_dict(rows, orient="index"),
        f"{noise if has_noise else ''}Own data is a model's recovery of its own choices, and Paper "
        "the recovery in the paper's Table 1. The ranks' intervals cover simulation error, and are "
        "carried into the intervals of r, the curve and the peak.",
        level=level,
        detail_columns=["SE", "Own data"],
    )
