"""The specification curve of `robustness`."""

from typing import TYPE_CHECKING

import pandas as pd

from movierev.report.charts.style import BLUE, GREY, INK, VERMILION, canvas, drawing, legend_above
from movierev.report.wording import label

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@drawing
def specification_curve(table: pd.DataFrame) -> "Figure":
    """Each specification's contrast and r, in order of the contrast, over the choices behind it."""
    ordered = table.sort_values(["contrast", "r"], na_position="first").reset_index(drop=True)
    choices = {
        **{f"scale: {scale}": ordered["scale"] == scale for scale in table["scale"].unique()},
        "cue users only": ordered["cue_users_only"],
        "log cues": ordered["log"],
        **{
            f"other {label(name)}": ordered["varied"] == name
            for name in table["varied"].unique()[1:]
        },
    }
    figure, (contrast, r, grid) = canvas(6.4, 3, sharex=True, height_ratios=[3, 1.6, 2.2])
    contrast.vlines(
        ordered.index,
        100 * ordered["contrast_low"],
        100 * ordered["contrast_high"],
        GREY,
        linewidth=0.6,
    )
    for found, colour, marker, name in (
        (False, BLUE, ".", "No clear trade-off"),
        (True, VERMILION, "^", "Trade-off"),
    ):
        rows = ordered[ordered["tradeoff"] == found]
        contrast.plot(100 * rows["contrast"], marker, color=colour, markersize=3.5, label=name)
    if peakless := ordered["contrast"].isna().sum():
        contrast.axvspan(-0.5, peakless - 0.5, color="#eceff1", label="No peak, so no contrast")
    contrast.set_ylabel("Near the peak less\nmost flexible (points)")
    r.plot(ordered["r"], ".", color=INK, markersize=2.5)
    r.set_ylabel("r")
    for axes in (contrast, r):
        axes.axhline(0, color=INK, linewidth=0.7)
    for row, chosen in enumerate(choices.values()):
        grid.vlines(ordered.index[chosen.astype(bool)], row - 0.35, row + 0.35, INK, linewidth=0.6)
    grid.set_yticks(range(len(choices)), list(choices), fontsize=8.5)
    grid.set(xlabel="Specifications, in order of the contrast", ylim=(len(choices) - 0.4, -0.6))
    legend_above(figure)
    return figure
