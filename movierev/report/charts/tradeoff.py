"""Accuracy against flexibility, and where the curve's peak falls."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from movierev.report.charts.style import BLUE, GREY, INK, VERMILION, canvas, drawing, percentages
from movierev.report.wording import model_name
from movierev.stats.known_shapes import RANKS, Simulated
from movierev.stats.scores import INTERVAL
from movierev.stats.tradeoff import Tradeoff
from movierev.studies.accuracy import AccuracyResult

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@drawing
def accuracy_by_flexibility(result: AccuracyResult) -> "Figure":
    tradeoff = result.tradeoff
    ranks, table = tradeoff.rank_scores, result.accuracy.set_index("model")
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
        ranks, result.mean_accuracy[ranks.index], "o", color=INK, markersize=4.5, label="Model"
    )
    if np.isnan(peak := tradeoff.estimates["peak"]):
        axes.plot([], [], " ", label="No interior peak")
    else:
        axes.axvline(peak, color=VERMILION, linestyle="--", label=f"Peak at {peak:.2f}")
    _name_ranks(axes, ranks)
    axes.set(xlabel="Flexibility (rank score)", ylabel="Correct predictions", xlim=(-0.03, 1.03))
    axes.yaxis.set_major_formatter(percentages())
    figure.legend(loc="outside lower center", ncols=4)
    return figure


def _name_ranks(axes: "Axes", ranks: "pd.Series[float]") -> None:
    """Ranks are evenly spaced, so names along the top cannot collide as names beside points do."""
    ordered = ranks.sort_values(kind="stable")
    # Tied models stand side by side.
    step = 1 / max(len(ranks) - 1, 28)
    tied = ordered.groupby(ordered)
    places = ordered + step * (tied.cumcount() - (tied.transform("size") - 1) / 2)
    top = axes.secondary_xaxis("top")
    top.set_ticks(places, [model_name(name) for name in ordered.index], rotation=90, fontsize=8.5)
    axes.vlines(
        ordered, 0, 1, "#eceff1", transform=axes.get_xaxis_transform(), zorder=0, linewidth=0.8
    )


@drawing
def peak_distribution(tradeoff: Tradeoff, papers_peak: float) -> "Figure":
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


@drawing
def peak_without_decline(simulated: Simulated, papers_peak: float) -> "Figure":
    figure, (shape, peaks) = canvas(2.9, 1, 2)
    x = np.linspace(0, 1, 101)
    shape.plot(RANKS, simulated.truth, "o", color=INK, markersize=3.5, label="Truth")
    shape.plot(x, simulated.curves.accuracy_at(x).mean(axis=0), color=BLUE, label="Fitted curve")
    shape.set_xlabel("Flexibility (rank score)")
    shape.yaxis.set_major_formatter(percentages())
    shape.legend(loc="lower right")
    _peak_histogram(peaks, simulated.curves.peak, papers_peak)
    return figure


def _peak_histogram(axes: "Axes", peaks: Any, papers_peak: float) -> None:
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
    axes.yaxis.set_major_formatter(percentages())
    axes.legend(loc="upper left")
