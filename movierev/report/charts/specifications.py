"""The specification curve of `robustness`."""

from typing import TYPE_CHECKING

import pandas as pd

from movierev.report.charts.style import BLUE, FAINT, GREY, INK, VERMILION, Canvas, drawing
from movierev.report.wording import label, number, points_span

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _ordered(table: pd.DataFrame) -> pd.DataFrame:
    return table.sort_values(["contrast", "r"], na_position="first").reset_index(drop=True)


def _numbers(table: pd.DataFrame) -> pd.DataFrame:
    rows = _ordered(table)
    varied = rows["varied"].map(label) + ": " + rows["choice"].fillna("")
    cells = {
        "Varied": varied.replace("nothing: ", "nothing"),
        "Scale": rows["scale"],
        "Cues": rows["log"].map({False: "raw", True: "log"}),
        "Models": rows["cue_users_only"].map({False: "all", True: "cue users"}),
        "Contrast": (100 * rows["contrast"]).map(number, spec=".1f"),
        "95% interval": list(map(points_span, rows["contrast_low"], rows["contrast_high"])),
        "r": rows["r"].map(number),
    }
    return pd.DataFrame(cells)


@drawing(_numbers)
def specification_curve(canvas: Canvas, table: pd.DataFrame) -> "Figure":
    """Each specification's contrast and r, in order of the contrast, over the choices behind it."""
    ordered = _ordered(table)
    choices = {
        **{f"scale: {scale}": ordered["scale"] == scale for scale in table["scale"].unique()},
        "cue users only": ordered["cue_users_only"],
        "log cues": ordered["log"],
        **{
            f"other {label(name)}": ordered["varied"] == name
            for name in table["varied"].unique()[1:]
        },
    }
    figure, (contrast, r, grid) = canvas.panels(6.4, 3, sharex=True, height_ratios=[3, 1.6, 2.2])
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
        contrast.axvspan(-0.5, peakless - 0.5, color=FAINT, label="No peak, so no contrast")
    contrast.set_ylabel("Near the peak less\nmost flexible (points)")
    r.plot(ordered["r"], ".", color=INK, markersize=2.5)
    r.set_ylabel("Correlation, r")
    for axes in (contrast, r):
        axes.axhline(0, color=INK, linewidth=0.7)
    for row, chosen in enumerate(choices.values()):
        grid.vlines(ordered.index[chosen.astype(bool)], row - 0.35, row + 0.35, INK, linewidth=0.6)
    grid.set_yticks(range(len(choices)), list(choices))
    grid.set(
        xlabel="Specifications, by contrast", ylabel="Choice made", ylim=(len(choices) - 0.4, -0.6)
    )
    canvas.legend_above(figure)
    return figure
