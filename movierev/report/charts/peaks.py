"""The paper's curve, and where its peak falls."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from movierev.models.base import Floats
from movierev.report.charts.style import BLUE, GREY, INK, Canvas, drawing, percentages
from movierev.stats.known_shapes import RANKS, Simulated
from movierev.stats.scores import INTERVAL
from movierev.stats.tradeoff import Tradeoff

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_EDGES = np.linspace(0, 1, 21)
_NO_PEAK = 1.2


def _peaks_by_sample(tradeoff: Tradeoff) -> dict[str, Floats]:
    samples = {"Replicates": tradeoff.replicates["peak"], "Single draws": tradeoff.spread["peak"]}
    return {title: peaks.to_numpy() for title, peaks in samples.items() if len(peaks)}


def _shares(peaks: Floats) -> Floats:
    """In each bin, and last with no peak."""
    missing = np.isnan(peaks)
    return np.append(np.histogram(peaks[~missing], _EDGES)[0], missing.sum()) / len(peaks)


def _numbers(samples: dict[str, Floats]) -> pd.DataFrame:
    bins = [*map("{:.2f} to {:.2f}".format, _EDGES, _EDGES[1:]), "none"]
    shares = pd.DataFrame({title: _shares(peaks) for title, peaks in samples.items()}, bins)
    return shares[shares.any(axis=1)].map("{:.1%}".format).reset_index(names="Bend of the curve")


@drawing(lambda tradeoff, _: _numbers(_peaks_by_sample(tradeoff)))
def peak_distribution(canvas: Canvas, tradeoff: Tradeoff, papers_peak: float) -> "Figure":
    samples, ranks = _peaks_by_sample(tradeoff), tradeoff.rank_scores
    figure, (shape, *panels) = canvas.side_by_side(1 + len(samples))
    x = np.linspace(ranks.min(), ranks.max(), 101)
    estimate, *replicates = tradeoff.curves.accuracy_at(x)
    if replicates:
        band = np.quantile(replicates, INTERVAL, axis=0)
        shape.fill_between(x, *band, color=BLUE, alpha=0.2, linewidth=0)
    _curve(shape, np.asarray(ranks), tradeoff.scores.mean, x, estimate)
    for axes, (title, peaks) in zip(panels, samples.items(), strict=True):
        _histogram(axes, peaks, papers_peak, title)
    return figure


@drawing(lambda simulated, _: _numbers({"Experiments": simulated.curves.peak}))
def peak_without_decline(canvas: Canvas, simulated: Simulated, papers_peak: float) -> "Figure":
    figure, (shape, peaks) = canvas.side_by_side(2)
    x = np.linspace(0, 1, 101)
    _curve(shape, RANKS, simulated.truth, x, simulated.curves.accuracy_at(x).mean(axis=0))
    shape.legend(["Truth", "Fitted curve"], loc="lower right")
    _histogram(peaks, simulated.curves.peak, papers_peak, "Simulated experiments")
    return figure


def _curve(axes: "Axes", ranks: Floats, accuracy: Floats, x: Floats, fitted: Floats) -> None:
    axes.plot(ranks, accuracy, "o", color=INK, markersize=3)
    axes.plot(x, fitted, color=BLUE)
    axes.set(title="The paper's curve", xlabel="Flexibility", ylabel="Correct predictions")
    axes.yaxis.set_major_formatter(percentages())


def _histogram(axes: "Axes", peaks: Floats, papers_peak: float, title: str) -> None:
    shares = _shares(peaks)
    axes.stairs(shares[:-1], _EDGES, fill=True, color=BLUE, linewidth=0)
    axes.bar(_NO_PEAK, shares[-1], 0.1, color=GREY, hatch="//", edgecolor=INK, linewidth=0)
    axes.vlines(papers_peak, 0, shares.max(), INK, "--", linewidth=0.8, label="Paper's peak")
    axes.set_xticks([0, 0.4, 0.8, _NO_PEAK], ["0", "0.4", "0.8", "none"])
    axes.set(title=title, xlabel="Bend of the curve", ylabel="Share", ylim=(0, 1.25 * shares.max()))
    axes.set_yticks([tick for tick in axes.get_yticks() if tick <= min(1, axes.get_ylim()[1])])
    axes.yaxis.set_major_formatter(percentages())
    axes.legend(loc="upper left", borderaxespad=0)
