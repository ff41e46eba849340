"""What `robustness` prints."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from movierev.analysis.variations import Robustness
from movierev.report.text import aligned, number, paragraph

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
        "finding": f"{robustness_finding(result)} {learning_finding(result)}",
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
            paragraph(f"{robustness_finding(result)} {learning_finding(result)}"),
        ]
    )


def robustness_finding(result: Robustness) -> str:
    table = result.table
    r = table.groupby("cue_users_only")["r"].median()
    without = f", and {r[True]:.2f} without the models that ignore the cues" if len(r) > 1 else ""
    return (
        f"Across {len(table):,} ways to run the analysis, {table['tradeoff'].sum():,} "
        f"({table['tradeoff'].mean():.0%}) show a trade-off. The median r is "
        f"{r.iloc[0]:.2f}{without}."
    )


def learning_finding(result: Robustness) -> str:
    """Where the heuristics give way."""
    curves = result.learning_curves
    heuristics = curves.filter(list(_HEURISTICS))
    if heuristics.shape[1] in (0, curves.shape[1]):
        return f"With {curves.index[-1]:,} training pairs, {curves.iloc[-1].idxmax()} is best."
    lead = curves.drop(columns=heuristics.columns).max(axis=1) - heuristics.max(axis=1)
    if lead.iloc[-1] <= 0:
        return f"A heuristic is still best with {curves.index[-1]:,} training pairs."
    behind = lead.index[lead <= 0]
    first = lead.index[lead.index > (behind.max() if len(behind) else 0)][0]
    return (
        f"The best heuristic gives way from {first:,} training pairs on; at {curves.index[-1]:,}, "
        f"{curves.iloc[-1].idxmax()} leads it by {100 * lead.iloc[-1]:.1f} points."
    )
