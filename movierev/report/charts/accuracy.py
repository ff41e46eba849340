"""Accuracy by model, and as the training set grows."""

from collections.abc import Sequence
from itertools import cycle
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
    VERMILION,
    canvas,
    drawing,
    legend_above,
    percentages,
)
from movierev.report.wording import model_name
from movierev.studies.accuracy import AccuracyResult

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@drawing
def accuracy_by_model(result: AccuracyResult) -> "Figure":
    """The paper's Figure 1, with intervals."""
    table = result.accuracy.assign(shown=result.mean_accuracy.to_numpy()).sort_values("shown")
    figure, axes = canvas(1.1 + 0.22 * len(table))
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
    axes.set_yticks(rows, map(model_name, table["model"]))
    axes.set(xlabel="Correct predictions", ylim=(-0.7, len(table) - 0.3))
    axes.xaxis.set_major_formatter(percentages())
    legend_above(figure)
    return figure


@drawing
def learning_curves(accuracy: pd.DataFrame, named: Sequence[str]) -> "Figure":
    """`accuracy` is training pairs x model. The `named` models stand out from the rest."""
    figure, axes = canvas(4.2)
    for place, name in enumerate(accuracy.columns.difference(list(named))):
        axes.plot(
            accuracy[name], color=GREY, linewidth=0.7, label=None if place else "Other models"
        )
    for name, colour, marker in zip(
        named, cycle([BLUE, ORANGE, GREEN, VERMILION, PURPLE, INK]), cycle("os^Dvx")
    ):
        axes.plot(
            accuracy[name], color=colour, marker=marker, markersize=4.5, label=model_name(name)
        )
    axes.set(xscale="log", xlabel="Training pairs", ylabel="Correct predictions")
    # A size close to its neighbour would print over it.
    sizes = accuracy.index[np.diff(np.log(accuracy.index), prepend=-np.inf) > 0.3]
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.minorticks_off()
    axes.yaxis.set_major_formatter(percentages())
    legend_above(figure, 4)
    return figure
