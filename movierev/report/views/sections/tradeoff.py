"""Whether accuracy rises with flexibility, and whether it falls again."""

import math
from collections.abc import Iterator

import pandas as pd

from movierev.report.charts.tradeoff import accuracy_by_flexibility
from movierev.report.document import Block, Chart, Level, Paragraph, section
from movierev.report.wording import SCALES, listed, model_name, number, span
from movierev.stats.tradeoff import Tradeoff
from movierev.studies.accuracy import AccuracyResult


def headline(tradeoff: Tradeoff, subject: str) -> str:
    if tradeoff.contrast and tradeoff.shows_tradeoff:
        if tradeoff.contrast.from_the_start:
            return f"More flexible models predict worse {subject}"
        return f"Flexibility stops paying near {tradeoff.contrast.peak:.2f} {subject}"
    return f"No clear trade-off between flexibility and accuracy {subject}"


def flexibility_findings(result: AccuracyResult) -> list[str]:
    """What a study says of flexibility."""
    if not result.tradeoffs:
        too_few = "Looking for a trade-off needs the flexibility of four or more models."
        return [] if result.settings.ranks == "none" else [too_few]
    opposite = "does not" if result.tradeoff.shows_tradeoff else "does"
    dissent = [
        f"On {SCALES[scale]} the contrast {opposite} show one."
        for scale, other in result.tradeoffs.items()
        if other.shows_tradeoff != result.tradeoff.shows_tradeoff
    ]
    return [" ".join([verdict(result.tradeoff), *dissent]), _correlation(result)]


def verdict(tradeoff: Tradeoff) -> str:
    """Whether flexibility stops paying. Only the direct contrast can say that it does."""
    contrast = tradeoff.contrast
    if contrast is None:
        return "There is no evidence of a trade-off: the curve is highest at the flexible end."
    count = len(contrast.most_flexible)
    top = f"{count} most flexible models score" if count > 1 else "most flexible model scores"
    peak = "the full cubic's peak" if math.isnan(tradeoff.estimates["peak"]) else "the fitted peak"
    best = "least flexible" if contrast.from_the_start else f"nearest {peak} at {contrast.peak:.2f}"
    sign = 1 if contrast.difference >= 0 else -1
    low, high = sorted([100 * sign * contrast.low, 100 * sign * contrast.high])
    comparison = (
        f"the {top} {100 * abs(contrast.difference):.1f} points {'below' if sign > 0 else 'above'} "
        f"the {len(contrast.near_peak)} {best} (95% interval "
        f"{low:.1f} to {high:.1f})"
    )
    if contrast.shows_tradeoff and contrast.from_the_start:
        return f"Flexibility costs from the start, with no peak on the way: {comparison}."
    if contrast.shows_tradeoff:
        return f"There is a trade-off: {comparison}."
    return f"There is no clear trade-off: {comparison}."


@section("Accuracy against flexibility", Level.PAGE)
def curve_section(result: AccuracyResult) -> Iterator[Block]:
    if not result.tradeoffs:
        return
    yield Chart(
        "tradeoff",
        accuracy_by_flexibility(result),
        f"Each model's accuracy against its flexibility, on {SCALES[result.scale]}.",
    )
    text = verdict(result.tradeoff)
    if contrast := result.tradeoff.contrast:
        most, near = (
            listed([model_name(name) for name in names])
            for names in (contrast.most_flexible, contrast.near_peak)
        )
        text += (
            f" The most flexible: {most}. Nearest the peak: {near}. This interval also covers the "
            "scatter among those models, so that one weak model cannot make a trade-off."
        )
    yield Paragraph(text)


def with_interval(intervals: pd.DataFrame, name: str) -> str:
    interval = span(intervals["low"][name], intervals["high"][name])
    return number(intervals["estimate"][name], missing="undefined") + (
        f" ({interval})" if interval else ""
    )


def _correlation(result: AccuracyResult) -> str:
    intervals = result.tradeoff.intervals
    if math.isnan(intervals["estimate"]["r"]):
        return "All models do equally well."
    text = (
        f"On {SCALES[result.scale]}, flexibility and accuracy correlate at r = "
        f"{with_interval(intervals, 'r')}."
    )
    if abs(intervals["estimate"]["r"] - intervals["estimate"]["r_cue_users"]) > 1e-9:
        text += (
            " Without the models that ignore the cues, r = "
            f"{with_interval(intervals, 'r_cue_users')}."
        )
    return text
