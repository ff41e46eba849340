"""A table of shares, in colour."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from movierev.report.charts.style import INK, canvas, drawing, percentages
from movierev.report.wording import label

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@drawing
def heat_map(accuracy: pd.DataFrame, rows: str, columns: str) -> "Figure":
    """Shares from 0 to 1, with the percentage written in each cell where there is room."""
    names = [label(name) for name in accuracy.columns]
    upright = max(map(len, names)) * len(names) > 70
    figure, axes = canvas(
        0.9 + 0.24 * len(accuracy) + (0.065 * max(map(len, names)) if upright else 0)
    )
    values = accuracy.to_numpy(dtype=float)
    mesh = axes.pcolormesh(values, cmap="viridis")
    if len(names) <= 30:
        for (row, column), value in np.ndenumerate(values):
            if not np.isnan(value):
                colour = INK if mesh.norm(value) > 0.6 else "white"
                axes.text(
                    column + 0.5,
                    row + 0.5,
                    f"{100 * value:.0f}",
                    color=colour,
                    fontsize=7.5,
                    ha="center",
                    va="center",
                    in_layout=False,
                )
    every = -(-len(names) // 30)
    axes.set_xticks(np.arange(0, len(names), every) + 0.5, names[::every], rotation=90 * upright)
    axes.set_yticks(np.arange(len(accuracy)) + 0.5, map(label, accuracy.index))
    axes.set(xlabel=columns, ylabel=rows, ylim=(len(accuracy), 0))
    axes.tick_params(length=0, labelsize=8.5)
    axes.spines[:].set_visible(False)
    figure.colorbar(mesh, format=percentages(), aspect=40, pad=0.02)
    return figure
