"""Where the fitted peak falls, and why a peak alone shows no trade-off."""

from collections.abc import Iterator

import numpy as np

from movierev.report.charts.peaks import peak_distribution, peak_without_decline
from movierev.report.document import Block, Chart, Level, Paragraph, section
from movierev.stats.known_shapes import TRIALS, simulate_experiments
from movierev.studies.accuracy import AccuracyResult


@section("The bend of the fitted curve", Level.PAGE)
def peak_section(
    result: AccuracyResult, papers_peak: float, with_plateau: bool = False
) -> Iterator[Block]:
    if result.tradeoffs and not result.tradeoff.shows_tradeoff:
        yield Paragraph(
            "Accuracy shows no clear decline here, so a bend in the paper's curve is no finding: "
            "a cubic can bend down where accuracy only levels off. The paper calls that bend the "
            "peak, and it is given for comparison alone."
        )
    if result.tradeoffs and (len(result.tradeoff.spread) or len(result.tradeoff.replicates)):
        caption = (
            "The paper's curve fitted to these models, and where it bends down with other luck. "
            "The hatched bar is the share in which it never does."
        )
        yield Chart("peaks", peak_distribution(result.tradeoff, papers_peak), caption)
    if with_plateau:
        step = simulate_experiments()
        yield Paragraph(
            "A fitted peak is not a trade-off. The paper's curve is point-symmetric, so it bends "
            f"down whenever it flattens. In {len(step.curves.peak):,} simulated experiments of "
            f"{TRIALS} predictions, accuracy steps from {step.truth[0]:.0%} to "
            f"{step.truth[-1]:.0%} and never falls. The curve finds a peak in "
            f"{step.peak_share:.0%} of them, typically at {np.median(step.peaks):.2f}. "
            f"The direct contrast claims a trade-off in {step.tradeoff_share:.0%}."
        )
        caption = "A peak where nothing declines."
        yield Chart("plateau", peak_without_decline(step, papers_peak), caption)
