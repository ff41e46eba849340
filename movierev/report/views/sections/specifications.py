"""How the finding holds across other ways to run the analysis."""

from collections.abc import Iterator

import pandas as pd

from movierev.models import MODELS
from movierev.report.charts.specifications import specification_curve
from movierev.report.document import Block, Chart, Level, Paragraph, Table, section
from movierev.report.views.sections.accuracy import learning_chart, learning_table
from movierev.report.views.sections.opening import ORDINALS
from movierev.report.wording import model_name, number, variable_name
from movierev.studies.movies.robustness import Robustness


@section("Other ways to run the analysis")
def specifications_section(result: Robustness) -> Iterator[Block]:
    yield Paragraph(robustness_finding(result), Level.PAGE)
    yield Chart(
        "specifications",
        specification_curve(result.table),
        f"Each specification's contrast with its 95% interval, from {result.settings.draws} "
        "draws, and its r.",
    )
    yield from _by_choice(result.table)
    yield Paragraph(
        "A specification is one way to run the analysis. Each line sums up those that make that "
        "choice: the median r with all models and with those that use the cues, and how many say "
        "yes to each of the three questions."
    )
    yield Paragraph(learning_finding(result.learning_curves), Level.PAGE)
    yield learning_chart(result.learning_curves)
    yield learning_table(result.learning_curves, Level.DETAILS)


def robustness_finding(result: Robustness) -> str:
    table = result.table
    r = table.groupby("cue_users_only")["r"].median()
    without = f", and {r[True]:.2f} without the models that ignore the cues" if len(r) > 1 else ""
    first, second, third = ((table[key] == "yes").sum() for key in ORDINALS)
    return (
        f"Of {len(table):,} ways to run the analysis, {first:,} say yes to the first question, "
        f"{second:,} to the second and {third:,} to the third. The median r is "
        f"{r.iloc[0]:.2f}{without}."
    )


def learning_finding(curves: pd.DataFrame) -> str:
    """Where the heuristics give way, and by how much: a first lead may be too slight to matter."""
    heuristics = curves.filter([name for name, model in MODELS.items() if model.heuristic])
    most = curves.index[-1]
    best = model_name(curves.iloc[-1].idxmax())
    if heuristics.shape[1] in (0, curves.shape[1]):
        return f"With {most:,} training pairs, {best} is best."
    lead = 100 * (curves.drop(columns=heuristics.columns).max(axis=1) - heuristics.max(axis=1))
    if lead[most] <= 0:
        return f"A heuristic is still best with {most:,} training pairs."
    last = f"With {most:,} training pairs, {best} is {lead[most]:.1f} points above any heuristic"
    if (lead > 0).all():
        return f"{last}, and none is best with fewer."
    holds = lead.index[lead <= 0].max()
    after = lead.index[lead.index > holds][0]
    shows = after < most and lead[after] >= 0.05
    between = f", and trails by {lead[after]:.1f} with {after:,}" if shows else ""
    return f"{last}. A heuristic is best with {holds:,}{between}."


def _by_choice(table: pd.DataFrame) -> Iterator[Table]:
    varied = (
        table["varied"].str.replace("_", " ") + ": " + table["choice"].fillna("").map(variable_name)
    )
    choices = [
        varied.replace("nothing: ", "as given"),
        table["log"].map({False: "raw cues", True: "log cues"}),
        "scale: " + table["scale"],
        table["cue_users_only"].map({False: "all models", True: "cue users only"}),
    ]
    rows = [
        {
            "Choice": name,
            "Best model": model_name(its["best_model"].mode().iloc[0]),
            "r": number(its.loc[~its["cue_users_only"], "r"].median()),
            "r, users": number(its.loc[its["cue_users_only"], "r"].median()),
            "Ways": len(its),
            **{f"Yes: {nth}": (its[key] == "yes").sum() for key, nth in ORDINALS.items()},
        }
        for choice in choices
        for name, its in table.groupby(choice, sort=False)
    ]
    cells = pd.DataFrame(rows)
    yield Table(
        "specifications", cells.drop(columns="Best model"), "The specifications, by choice."
    )
    best = cells[["Choice", "Best model"]]
    yield Table("best_by_choice", best, "The model that is most often best.", 2, Level.DETAILS)
