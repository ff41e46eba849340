"""Each strategy's share of the population."""

import textwrap
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from movierev.report.charts.style import BLUE, INK, Canvas, drawing, percentages
from movierev.report.wording import label

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@drawing()
def strategy_shares(canvas: Canvas, groups: dict[str, pd.DataFrame]) -> "Figure":
    """A panel for each group, whose table has `share`, `low` and `high` by strategy."""
    count = max(map(len, groups.values()))
    each = 0.8 + (0.32 if canvas.narrow else 0.22) * count
    figure, panels = canvas.panels(0.3 + each * len(groups), len(groups), squeeze=False)
    for axes, (title, table) in zip(panels[:, 0], groups.items(), strict=True):
        rows = np.arange(len(table))
        axes.hlines(rows, table["low"], table["high"], BLUE, linewidth=3.5)
        axes.plot(table["share"], rows, "o", color=INK, markersize=4.5)
        names = [textwrap.fill(name, 19 if canvas.narrow else 34) for name in table.index]
        axes.set_yticks(rows, names, linespacing=0.95)
        axes.set(xlabel="Share of people", ylabel="Strategy", title=label(title))
        axes.set(xlim=(-0.02, 1), ylim=(len(table) - 0.4, -0.6))
        axes.xaxis.set_major_formatter(percentages())
    return figure
