"""The flexible models' advantage, against what the environments are like and the training size."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from movierev.report.charts.style import BLUE, INK, Canvas, drawing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ADVANTAGE = "Flexible models' advantage (points)"


@drawing()
def advantage_by_feature(
    canvas: Canvas, environments: pd.DataFrame, labels: Mapping[str, str]
) -> "Figure":
    """A panel for each column in `labels`, and a dot for each environment."""
    columns = min(len(labels), 2 if canvas.narrow else 3)
    rows = -(-len(labels) // columns)
    figure, panels = canvas.panels(max(2.7, 1.8 * rows), rows, columns, sharey=True, squeeze=False)
    for axes, (feature, label) in zip(panels.flat, labels.items(), strict=False):
        values = environments[feature]
        if feature == "items":
            # On a plain axis, since a logarithmic one is slow to lay out.
            ticks = np.unique(np.geomspace(values.min(), values.max(), 3).round())
            axes.set_xticks(np.log(ticks), [f"{tick:,.0f}" for tick in ticks])
            values, label = np.log(values), f"{label} (log scale)"
        else:
            axes.locator_params("x", nbins=3, integer=feature == "cues")
        axes.plot(values, 100 * environments["advantage"], "o", color=BLUE, markersize=4, alpha=0.8)
        axes.axhline(0, color=INK, linestyle=":", linewidth=0.8)
        axes.set_xlabel(label)
    for axes in panels.flat[len(labels) :]:
        axes.remove()
    figure.supylabel(_ADVANTAGE)
    return figure


@drawing()
def advantage_by_size(canvas: Canvas, by_size: pd.DataFrame) -> "Figure":
    figure, axes = canvas.panels(2.7)
    x = np.log(by_size["train_items"].to_numpy(float))
    axes.vlines(x, 100 * by_size["low"], 100 * by_size["high"], BLUE, linewidth=3.5)
    axes.plot(x, 100 * by_size["estimate"], "o-", color=INK, markersize=4.5, linewidth=1)
    axes.axhline(0, color=INK, linestyle=":", linewidth=0.8)
    axes.set_xticks(x, [f"{size:,}" for size in by_size["train_items"]])
    axes.set(xlabel="Training items", ylabel="Advantage (points)")
    return figure
