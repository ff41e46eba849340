"""A table of shares, in colour."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from movierev.report.charts.style import SMALL, Canvas, drawing, percentages
from movierev.report.wording import label, number

if TYPE_CHECKING:
    from matplotlib.figure import Figure


# The cells keep their colours on a dark page, so their text is in none that it changes.
_ON_LIGHT, _ON_DARK = "#000000", "#fafafa"
_MOST_COLUMNS = 22


def _numbers(accuracy: pd.DataFrame, rows: str, columns: str) -> pd.DataFrame:
    cells = accuracy.map(number, spec=".1%").rename(index=label, columns=label)
    return cells.reset_index(names=rows or "Model", allow_duplicates=True)


@drawing(_numbers, narrows=False)
def heat_map(canvas: Canvas, accuracy: pd.DataFrame, rows: str, columns: str) -> "Figure":
    """Shares from 0 to 1, with the percentage written in each cell where there is room."""
    names = [label(name) for name in accuracy.columns]
    upright = max(map(len, names)) * min(len(names), _MOST_COLUMNS) > 48
    figure, axes = canvas.panels(
        1.1 + 0.21 * len(accuracy) + (0.065 * max(map(len, names)) if upright else 0)
    )
    values = accuracy.to_numpy(dtype=float)
    mesh = axes.pcolormesh(values, cmap="viridis", antialiased=False)
    if len(names) <= _MOST_COLUMNS:
        for (row, column), value in np.ndenumerate(values):
            if not np.isnan(value):
                colour = _ON_LIGHT if mesh.norm(value) > 0.5 else _ON_DARK
                axes.text(
                    column + 0.5,
                    row + 0.5,
                    f"{100 * value:.0f}",
                    color=colour,
                    fontsize=SMALL,
                    ha="center",
                    va="center",
                    in_layout=False,
                )
    every = -(-len(names) // _MOST_COLUMNS)
    axes.set_xticks(np.arange(0, len(names), every) + 0.5, names[::every], rotation=90 * upright)
    axes.set_yticks(np.arange(len(accuracy)) + 0.5, map(label, accuracy.index))
    axes.set(xlabel=columns, ylabel=rows or "Model", ylim=(len(accuracy), 0))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    figure.colorbar(
        mesh, format=percentages(), label="Correct predictions", location="top", aspect=45, pad=0.02
    )
    return figure
