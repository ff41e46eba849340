"""The figures. Colours are Okabe and Ito's or viridis, and never carry a meaning alone."""

from collections.abc import Callable, Sequence
from functools import wraps
from itertools import cycle
from typing import Any, ParamSpec

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter

from movierev.escaping import printable
from movierev.stats.known_shapes import RANKS, Simulated
from movierev.stats.scores import INTERVAL
from movierev.stats.tradeoff import Tradeoff
from movierev.studies.accuracy import AccuracyResult

Arguments = ParamSpec("Arguments")

BLUE, ORANGE, GREEN, VERMILION, PURPLE = "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7"
GREY, INK = "#b4bbc1", "#1b1f23"

_WIDTH = 7.6
_SPELLINGS = {
    word.lower(): word
    for word in ("Bayes", "Facebook", "GRNN", "IMDb", "LDA", "MARS", "SVM", "Wikipedia")
}
_STYLE: Any = {
    "font.size": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    # A name such as "$5 to $10" is not mathematics.
    "text.parse_math": False,
}


def styled(draw: Callable[Arguments, Figure]) -> Callable[Arguments, Figure]:
    """Draw in the report's style, whatever the user's own, and fix the layout once."""

    @wraps(draw)
    def drawn(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Figure:
        with matplotlib.rc_context(_STYLE):
            figure = draw(*arguments, **keywords)
            figure.get_layout_engine().execute(figure)  # type: ignore[union-attr]
        figure.set_layout_engine("none")
        return figure

    return drawn


def canvas(height: float, rows: int = 1, columns: int = 1, **layout: Any) -> tuple[Figure, Any]:
    figure = Figure((_WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **layout)


def plain(name: object) -> str:
    words = printable(str(name)).replace("_", " ").split(" ")
    return " ".join(_SPELLINGS.get(word, word) for word in words)


def label(name: object) -> str:
    text = plain(name)
    return text if len(text) <= 32 else f"...{text[-29:]}"


def legend_above(figure: Figure, columns: int = 3) -> None:
    figure.legend(loc="outside upper center", ncols=columns)


@styled
def accuracy_by_model(outcome: AccuracyResult) -> Figure:
    """The paper's Figure 1, with intervals."""
    table = outcome.accuracy.assign(shown=outcome.mean_accuracy.to_numpy()).sort_values("shown")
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
    axes.set_yticks(rows, map(label, table["model"]))
    axes.set(xlabel="Correct predictions", ylim=(-0.7, len(table) - 0.3))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    legend_above(figure)
    return figure


@styled
def accuracy_by_flexibility(outcome: AccuracyResult) -> Figure:
    tradeoff = outcome.tradeoff
    ranks, table = tradeoff.rank_scores, outcome.accuracy.set_index("model")
    figure, axes = canvas(5.6)
    x = np.linspace(ranks.min(), ranks.max(), 101)
    estimate, *replicates = tradeoff.curves.accuracy_at(x)
    if replicates:
        axes.fill_between(
            x,
            *np.quantile(replicates, INTERVAL, axis=0),
            color=BLUE,
            alpha=0.18,
            linewidth=0,
            label="95% band",
        )
        axes.vlines(ranks, table["mean_low"][ranks.index], table["mean_high"][ranks.index], GREY)
    axes.plot(x, estimate, color=BLUE, label="The paper's curve, fitted")
    axes.plot(
        ranks, outcome.mean_accuracy[ranks.index], "o", color=INK, markersize=4.5, label="Model"
    )
    if np.isnan(peak := tradeoff.estimates["peak"]):
        axes.plot([], [], " ", label="No interior peak")
    else:
        axes.axvline(peak, color=VERMILION, linestyle="--", label=f"Peak at {peak:.2f}")
    _name_ranks(axes, ranks)
    axes.set(xlabel="Flexibility (rank score)", ylabel="Correct predictions", xlim=(-0.03, 1.03))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    figure.legend(loc="outside lower center", ncols=4)
    return figure


def _name_ranks(axes: Axes, ranks: "pd.Series[float]") -> None:
    """Ranks are evenly spaced, so names along the top cannot collide as names beside points do."""
    ordered = ranks.sort_values(kind="stable")
    # Tied models stand side by side.
    step = 1 / max(len(ranks) - 1, 28)
    tied = ordered.groupby(ordered)
    places = ordered + step * (tied.cumcount() - (tied.transform("size") - 1) / 2)
    top = axes.secondary_xaxis("top")
    top.set_ticks(places, [label(name) for name in ordered.index], rotation=90, fontsize=8.5)
    axes.vlines(
        ordered, 0, 1, "#eceff1", transform=axes.get_xaxis_transform(), zorder=0, linewidth=0.8
    )


@styled
def heat_map(accuracy: pd.DataFrame, rows: str, columns: str) -> Figure:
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
    figure.colorbar(mesh, format=PercentFormatter(1, decimals=0), aspect=40, pad=0.02)
    return figure


@styled
def peak_distribution(tradeoff: Tradeoff, papers_peak: float) -> Figure:
    samples = {
        "Single draws": tradeoff.spread["peak"],
        "Replicates of the mean": tradeoff.replicates["peak"],
    }
    samples = {title: peaks for title, peaks in samples.items() if len(peaks)}
    figure, panels = canvas(2.9, 1, len(samples), sharey=True, squeeze=False)
    for axes, (title, peaks) in zip(panels[0], samples.items(), strict=True):
        _peak_histogram(axes, peaks.to_numpy(), papers_peak)
        axes.set_title(title, fontsize=10)
    return figure


def _peak_histogram(axes: Axes, peaks: Any, papers_peak: float) -> None:
    found = peaks[~np.isnan(peaks)]
    axes.hist(
        found,
        np.linspace(0, 1, 21).tolist(),
        weights=np.full(len(found), 1 / len(peaks)),
        color=BLUE,
        rwidth=0.9,
    )
    axes.bar(1.17, 1 - len(found) / len(peaks), 0.1, color=GREY, hatch="//", edgecolor="white")
    axes.axvline(papers_peak, color=VERMILION, linestyle="--", label="The paper's")
    axes.set_xticks([0, 0.25, 0.5, 0.75, 1, 1.17], ["0", "0.25", "0.5", "0.75", "1", "none"])
    axes.set_xlabel("Fitted peak")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend(loc="upper left")


@styled
def peak_without_decline(simulated: Simulated, papers_peak: float) -> Figure:
    figure, (shape, peaks) = canvas(2.9, 1, 2)
    x = np.linspace(0, 1, 101)
    shape.plot(RANKS, simulated.truth, "o", color=INK, markersize=3.5, label="Truth")
    shape.plot(x, simulated.curves.accuracy_at(x).mean(axis=0), color=BLUE, label="Fitted curve")
    shape.set_xlabel("Flexibility (rank score)")
    shape.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    shape.legend(loc="lower right")
    _peak_histogram(peaks, simulated.curves.peak, papers_peak)
    return figure


@styled
def learning_curves(accuracy: pd.DataFrame, named: Sequence[str]) -> Figure:
    """`accuracy` is training pairs x model. The `named` models stand out from the rest."""
    figure, axes = canvas(4.2)
    for place, name in enumerate(accuracy.columns.difference(list(named))):
        axes.plot(
            accuracy[name], color=GREY, linewidth=0.7, label=None if place else "Other models"
        )
    for name, colour, marker in zip(
        named, cycle([BLUE, ORANGE, GREEN, VERMILION, PURPLE, INK]), cycle("os^Dvx")
    ):
        axes.plot(accuracy[name], color=colour, marker=marker, markersize=4.5, label=label(name))
    axes.set(xscale="log", xlabel="Training pairs", ylabel="Correct predictions")
    # A size close to its neighbour would print over it.
    sizes = accuracy.index[np.diff(np.log(accuracy.index), prepend=-np.inf) > 0.3]
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    legend_above(figure, 4)
    return figure


@styled
def specification_curve(table: pd.DataFrame) -> Figure:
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
