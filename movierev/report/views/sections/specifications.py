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

_YES = {
    "flexibility_helps": "Flexibility helps",
    "simpler_model_wins": "Simpler wins",
    "peak_replicates": "Paper's peak",
}
_VARIED = {
    "nothing": "As given",
    "train_year": "Training year: ",
    "train_pairs": "Training pairs: ",
    "cues": "Cues: ",
    "ranking": "Top films by ",
}
_POOLED = {"train_year": "Other training years", "ranking": "Other lists of top films"}
_SCALES = {
    "measured": "Scale: measured ranks",
    "paper": "Scale: the paper's ranks",
    "noise": "Scale: fit to noise",
    "raw": "Scale: raw recovery",
}


@section("Other ways to run the analysis")
def specifications_section(result: Robustness) -> Iterator[Block]:
    yield Paragraph(robustness_finding(result), Level.PAGE)
    yield Chart(
        "specifications",
        specification_curve(result.table),
        "A specification is one way to run the analysis. Here is each one's contrast with its "
        f"95% interval, from {result.settings.draws} draws, and its r.",
    )
    yield from _by_choice(result.table)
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


def _by_choice(table: pd.DataFrame) -> Iterator[Block]:
    """A summary has one row for all the other years, and one for all the other top lists."""
    choice = table["choice"].fillna("")
    named = table["varied"].map(_VARIED) + choice.map(variable_name)
    pooled = table["varied"].map(_POOLED)
    in_brief = [
        pooled.fillna(named),
        table["log"].map({True: "Log cues"}),
        table["scale"].map(_SCALES),
    ]
    further = [
        table["log"].map({False: "Raw cues"}),
        table["cue_users_only"].map({False: "All models", True: "Models that use the cues"}),
        named.where(pooled.notna()),
    ]
    has_both = bool(table["cue_users_only"].any())
    rows = [
        {
            "Way to run it": name,
            "Best model": model_name(its["best_model"].mode().iloc[0]),
            **{
                heading: f"{(its[key] == 'yes').sum():,} of {len(its):,}"
                for key, heading in _YES.items()
            },
            "r": number(its.loc[its["cue_users_only"] == has_both, "r"].median()),
            "r, all models": number(its.loc[~its["cue_users_only"], "r"].median()),
        }
        for names in (*in_brief, *further)
        for name, its in table.groupby(names, sort=False)
    ]
    cells = pd.DataFrame(rows)
    yield Paragraph(
        "How many ways to run the analysis say yes to each question, and their median correlation "
        f"r of flexibility with accuracy{', among the models that use the cues' * has_both}:"
    )
    yield Table(
        "specifications",
        cells.drop(columns=["Best model", *([] if has_both else ["r, all models"])]),
        "Each row sums up the specifications that make that choice.",
        detail_columns=["r, all models"],
        summary_rows=sum(names.nunique() for names in in_brief),
        all_rows_hint="--details has each year and top list.",
    )
    best = cells[["Way to run it", "Best model"]]
    yield Table("best_by_choice", best, "The model that is most often best.", 2, Level.DETAILS)
