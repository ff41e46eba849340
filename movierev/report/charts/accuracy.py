"""Accuracy by model, and as the training set grows."""

import textwrap
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from movierev.report.charts.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    SKY,
    VERMILION,
    Canvas,
    drawing,
    percentages,
)
from movierev.report.wording import model_name
from movierev.studies.accuracy import AccuracyResult

if TYPE_CHECKING:
    from matplotlib.figure import Figure


_CURVE_MARKS = list(zip([BLUE, ORANGE, GREEN, VERMILION, PURPLE, INK, SKY], "os^DvxP", strict=True))


@drawing()
def accuracy_by_model(canvas: Canvas, result: AccuracyResult) -> "Figure":
    """The paper's Figure 1, with intervals."""
    table = result.accuracy.assign(shown=result.mean_accuracy.to_numpy()).sort_values("shown")
    figure, axes = canvas.panels(1.1 + (0.29 if canvas.narrow else 0.19) * len(table))
    rows = np.arange(len(table))
    if "low" in table and table["low"].notna().any():
        axes.hlines(
            rows, table["low"], table["high"], GREY, linewidth=1.2, label="90% of single draws"
        )
    if table["mean_low"].notna().any():
        axes.hlines(
            rows, table["mean_low"], table["mean_high"], BLUE, linewidth=3.5, label="95% interval"
        )
    axes.plot(table["shown"], rows, "o", color=INK, markersize=4.5, label="Mean accuracy")
    axes.axvline(0.5, color=INK, linestyle=":", linewidth=0.8)
    width = 19 if canvas.narrow else 32
    names = [textwrap.fill(model_name(name), width) for name in table["model"]]
    axes.set_yticks(rows, names, linespacing=0.95)
    axes.locator_params("x", nbins=4 if canvas.narrow else 8, steps=[1, 2, 5, 10])
    axes.set(xlabel="Correct predictions", ylabel="Model", ylim=(-0.7, len(table) - 0.3))
    axes.xaxis.set_major_formatter(percentages())
    canvas.legend_above(figure)
    return figure


@drawing()
def learning_curves(canvas: Canvas, accuracy: pd.DataFrame, unit: str = "pairs") -> "Figure":
    """`accuracy` is training size x model. A panel has no more curves than can be told apart."""
    from matplotlib.collections import LineCollection

    order = accuracy.iloc[-1].sort_values(ascending=False, kind="stable").index
    groups = np.array_split(order.to_numpy(), -(-len(order) // len(_CURVE_MARKS)))
    each = 1.9 + 0.17 * len(groups[0]) if canvas.narrow else max(1.75, 3 / len(groups))
    figure, panels = canvas.panels(0.3 + each * len(groups), len(groups), squeeze=False)
    # On a plain axis, since a logarithmic one is slow to lay out.
    x = np.log(accuracy.index.to_numpy(float))
    # A size close to its neighbour would print over it.
    named = [0]
    for place in range(len(x)):
        if x[place] - x[named[-1]] > np.ptp(x) / 8:
            named.append(place)
    every_curve = [np.column_stack([x, accuracy[name]]) for name in order]
    beside = {"loc": "center left", "bbox_to_anchor": (1, 0.5)}
    above = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0}
    for axes, group in zip(panels[:, 0], groups, strict=True):
        axes.add_collection(LineCollection(every_curve, colors=GREY, linewidths=0.5, alpha=0.5))
        lines = [
            axes.plot(x, accuracy[name], color=colour, marker=marker, markersize=4, lw=1.2)[0]
            for name, (colour, marker) in zip(group, _CURVE_MARKS, strict=False)
        ]
        axes.legend(
            lines, map(model_name, group), labelspacing=0.3, **(above if canvas.narrow else beside)
        )
        axes.set_xticks(x[named], [f"{size:,}" for size in accuracy.index[named]])
        axes.set(xlabel=f"Training {unit}", ylabel="Correct predictions")
        axes.yaxis.set_major_formatter(percentages())
    return figure
