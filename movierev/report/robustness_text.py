"""What `robustness` prints."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import pandas as pd

from movierev.report.text import aligned, number, paragraph
from movierev.studies.movies.robustness import Robustness

_HEURISTICS = (
    "random_cue",
    "tallying",
    "minimalist",
    "take_the_best",
    "unit_weights",
    "validity_weights",
    "greedy_take_the_best",
    "single_cue",
    "fast_and_frugal_tree",
)


def main_table(result: Robustness) -> pd.DataFrame:
    return result.table


def as_json(result: Robustness) -> dict[str, Any]:
    return {
        "settings": asdict(result.settings),
        "specifications": result.table.to_dict("records"),
        "accuracy": result.accuracy.to_dict("records"),
        "finding": _finding(result),
    }


def as_text(result: Robustness) -> str:
    """A line for each choice, over all the specifications that make it."""
    table = result.table
    varied = table["varied"].str.replace("_", " ") + ": " + table["choice"].fillna("")
    groups = [
        *table.groupby(varied.replace("nothing: ", "as given"), sort=False),
        *table.groupby(table["log"].map({False: "raw cues", True: "log cues"}), sort=False),
        *table.groupby("scale: " + table["scale"], sort=False),
        *table.groupby(
            table["cue_users_only"].map({False: "all models", True: "cue users only"}), sort=False
        ),
    ]
    rows = [
        [
            name,
            rows["best_model"].mode().iloc[0],
            number(rows.loc[~rows["cue_users_only"], "r"].median()),
            number(rows.loc[rows["cue_users_only"], "r"].median()),
            f"{rows['tradeoff'].sum()} of {len(rows)}",
        ]
        for name, rows in groups
    ]
    legend = (
        "Each line sums up the specifications that make that choice: the usual best model, the "
        "median r with all models and with cue users only, and how many show a trade-off. --format "
        "csv gives one row a specification."
    )
    return "\n\n".join(
        [
            aligned(["Choice", "best model", "r", "r, users", "trade-off"], rows, left=2),
            paragraph(legend),
            paragraph(_finding(result)),
        ]
    )


def _finding(result: Robustness) -> str:
    return f"{robustness_finding(result)} {learning_finding(result.learning_curves)}"


def robustness_finding(result: Robustness) -> str:
    table = result.table
    r = table.groupby("cue_users_only")["r"].median()
    without = f", and {r[True]:.2f} without the models that ignore the cues" if len(r) > 1 else ""
    return (
        f"A trade-off shows in {table['tradeoff'].sum():,} of {len(table):,} ways to run the "
        f"analysis. The median r is {r.iloc[0]:.2f}{without}."
    )


def learning_finding(curves: pd.DataFrame, spell: Callable[[object], str] = str) -> str:
    """Where the heuristics give way, and by how much: a first lead may be too slight to matter."""
    heuristics, most = curves.filter(list(_HEURISTICS)), curves.index[-1]
    best = spell(curves.iloc[-1].idxmax())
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
    between = f", and trails by {lead[after]:.1f} with {after:,}" if after < most else ""
    return f"{last}. A heuristic is best with {holds:,}{between}."
