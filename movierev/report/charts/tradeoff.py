"""The main figure: accuracy against flexibility, with the peak or plateau that the answers name."""

import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from movierev.models.base import Model
from movierev.report.charts.labels import label_points
from movierev.report.charts.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    PAPER,
    SLATE,
    VERMILION,
    Canvas,
    drawing,
    fix_layout,
    percentages,
)
from movierev.report.wording import model_name, points_span
from movierev.stats.peak_and_plateau import Peak
from movierev.stats.verdicts import Evidence
from movierev.studies.accuracy import AccuracyResult

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FLEXIBILITY = "Flexibility (0 = least, 1 = most)"

_MARKS: dict[str, dict[str, Any]] = {
    "Heuristic": {"marker": "^", "color": VERMILION, "markersize": 7.5, "markeredgecolor": PAPER},
    "Other model": {"marker": "o", "color": BLUE, "markersize": 6.5, "markeredgecolor": PAPER},
    "Ignores the cues": {"marker": "s", "color": SLATE, "markersize": 5, "markerfacecolor": PAPER},
}


def _models(result: AccuracyResult) -> pd.DataFrame:
    tradeoff = result.tradeoff
    kinds = {model.name: _kind(model) for model in tradeoff.scores.models}
    table = result.accuracy.set_index("model")[["mean_low", "mean_high"]].assign(
        accuracy=result.mean_accuracy, flexibility=tradeoff.rank_scores, kind=pd.Series(kinds)
    )
    return table.loc[tradeoff.rank_scores.sort_values(kind="stable").index]


def _kind(model: Model) -> str:
    heuristic, other, blind = _MARKS
    return blind if model.ignores_cues else heuristic if model.heuristic else other


def _numbers(result: AccuracyResult) -> pd.DataFrame:
    table = _models(result)
    cells = {
        "Model": table.index.map(model_name),
        "Flexibility": table["flexibility"].map("{:.2f}".format),
        "Accuracy": table["accuracy"].map("{:.1%}".format),
        "95% interval": list(map(points_span, table["mean_low"], table["mean_high"])),
        "Kind": table["kind"],
    }
    return pd.DataFrame(cells)


@drawing(_numbers)
def accuracy_by_flexibility(canvas: Canvas, result: AccuracyResult) -> "Figure":
    """A phone has flexibility upright, which gives each model's name a line of its own."""
    from matplotlib.collections import LineCollection
    from matplotlib.ticker import MaxNLocator

    table, evidence = _models(result), result.evidence
    height = 2.8 + (0.16 if canvas.narrow else 0.1) * len(table)
    figure, axes = canvas.panels(max(3.8, height))
    turn = slice(None, None, -1 if canvas.narrow else 1)

    points = table[["flexibility", "accuracy"]].to_numpy()[:, turn]
    for kind, mark in _MARKS.items():
        if (its := (table["kind"] == kind).to_numpy()).any():
            axes.plot(*points[its].T, linestyle="", mew=0.8, zorder=4, label=kind, **mark)
    ends = table.dropna()[["flexibility", "mean_low", "flexibility", "mean_high"]].to_numpy()
    bars = list(ends.reshape(-1, 2, 2)[..., turn])
    if bars:
        intervals = LineCollection(bars, colors=GREY, linewidths=2.5, alpha=0.45, zorder=1)
        axes.add_collection(intervals).set_label("95% interval")

    shown = table[["accuracy", "mean_low", "mean_high"]].to_numpy()
    low, high = np.nanmin(shown), np.nanmax(shown)
    room = max(high - low, 0.02)
    # Names need room above the best models, which tend to crowd together.
    low, high = low - 0.1 * room, high + (0.08 if canvas.narrow else 0.2) * room
    lines = [
        axes.plot(*np.array(line)[:, turn].T, **style)[0].get_xydata()
        for line, style in _findings(evidence, low, high)
    ]
    if peak := _peak(evidence):
        shade = axes.axhspan if canvas.narrow else axes.axvspan
        shade(peak.low, peak.high, color=GREEN, alpha=0.1, lw=0, label="The peak's 95% interval")

    across, up = (axes.xaxis, axes.yaxis)[turn]
    across.set_label_text(FLEXIBILITY)
    up.set_label_text("Correct predictions")
    up.set_major_formatter(percentages())
    ticks = MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(low, high)
    up.set_ticks([tick for tick in ticks if 0 <= tick <= 1 + 1e-9])
    across.set_ticks(np.linspace(0, 1, 6))
    axes.set(**dict(zip(("xlim", "ylim")[turn], [(-0.05, 1.08), (low, high)], strict=True)))
    figure.legend(loc="outside upper center", ncols=2 if canvas.narrow else 3, columnspacing=1)
    fix_layout(figure)
    width = 32 if canvas.narrow else 16
    names = [textwrap.fill(model_name(name), width) for name in table.index]
    label_points(axes, points, names, lines, bars)
    return figure


def _peak(evidence: Evidence) -> Peak | None:
    """A decline from the very start has no peak on the way."""
    return None if evidence.decline.from_the_start else evidence.peak


def _findings(evidence: Evidence, low: float, high: float) -> list[tuple[Any, dict[str, Any]]]:
    """Lines, as their ends and style. `low` and `high` are the ends of the accuracy axis."""
    papers, plateau = evidence.papers_peak, evidence.plateau
    dashed = {"color": INK, "ls": (0, (4, 4)), "lw": 0.7, "label": f"Paper's peak ({papers:.2f})"}
    lines: list[tuple[Any, dict[str, Any]]] = [([(papers, low), (papers, high)], dashed)]
    found = {"color": GREEN, "lw": 1.5}
    if plateau and plateau.start < plateau.end and len(evidence.tradeoff.replicates):
        ends = [(plateau.start, plateau.accuracy), (plateau.end, plateau.accuracy)]
        lines.append((ends, found | {"label": f"Plateau ({plateau.accuracy:.1%})"}))
    elif peak := _peak(evidence):
        ends = [(peak.place, low), (peak.place, high)]
        lines.append((ends, found | {"label": f"Peak here ({peak.place:.2f})"}))
    return lines
