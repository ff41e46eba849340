"""The paper's three hypotheses, each with its verdict and the evidence for it."""

import math
from collections.abc import Iterator, Mapping

import pandas as pd

from movierev.report.document import Block, Level, Table, section
from movierev.report.views.sections.tradeoff import with_interval
from movierev.report.wording import points_span, span
from movierev.stats.tradeoff import Tradeoff
from movierev.studies.accuracy import AccuracyResult

Row = tuple[str, str, str]


@section("Beside the paper", Level.PAGE)
def hypotheses_section(result: AccuracyResult, published: Mapping[str, float]) -> Iterator[Block]:
    if not result.tradeoffs:
        return
    tradeoff = result.tradeoff
    rows = [_rise(tradeoff, published["r"]), _fall(tradeoff), _place(tradeoff, published["peak"])]
    cells = pd.DataFrame(rows, columns=["Hypothesis", "Verdict", "Evidence"])
    yield Table("hypotheses", cells, "The paper's hypotheses. Intervals are 95%.", 3)


def _rise(tradeoff: Tradeoff, papers_r: float) -> Row:
    low = tradeoff.intervals["low"]
    if not len(tradeoff.replicates):
        verdict = "Cannot be judged without intervals"
    elif not low["r"] > 0:
        verdict = "Not supported"
    elif low["r_cue_users"] > 0:
        verdict = "Supported"
    else:
        verdict = "Supported only with the models that ignore the cues"
    return (
        "More flexible models predict better on average",
        verdict,
        f"r = {with_interval(tradeoff.intervals, 'r')}; the paper has {papers_r:.2f}",
    )


def _fall(tradeoff: Tradeoff) -> Row:
    contrast = tradeoff.contrast
    return (
        "Past some point, more flexibility lowers accuracy",
        "Supported" if tradeoff.shows_tradeoff else "Not supported",
        f"The direct contrast is {100 * contrast.difference:.1f} points (95% interval "
        f"{points_span(contrast.low, contrast.high)})"
        if contrast
        else "The fitted curve is highest at the flexible end",
    )


def _place(tradeoff: Tradeoff, papers_peak: float) -> Row:
    low, high = tradeoff.intervals["low"]["peak"], tradeoff.intervals["high"]["peak"]
    if not tradeoff.shows_tradeoff:
        verdict = "Cannot be judged without a trade-off"
    elif tradeoff.contrast and tradeoff.contrast.from_the_start:
        verdict = "Not supported: the least flexible do best"
    elif math.isnan(low):
        verdict = "Cannot be judged without an interval"
    else:
        verdict = "Compatible" if low <= papers_peak <= high else "Not supported"
    evidence = "There are no replicates"
    if len(tradeoff.replicates):
        share = tradeoff.replicates["peak"].notna().mean()
        evidence = f"The curve has an interior peak in {share:.0%} of replicates"
    if not math.isnan(low):
        evidence += f", mostly from {span(low, high)}"
    return f"That point is near {papers_peak:.2f}", verdict, evidence
