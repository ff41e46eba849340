"""Whether accuracy rises with flexibility, and whether it falls again."""

from collections.abc import Iterator

from movierev.report.charts.tradeoff import accuracy_by_flexibility
from movierev.report.document import Block, Chart, Level, Paragraph, section
from movierev.report.wording import SCALES, listed, model_name, points_span
from movierev.studies.accuracy import AccuracyResult


@section("Accuracy against flexibility", Level.PAGE)
def curve_section(result: AccuracyResult) -> Iterator[Block]:
    if not result.tradeoffs:
        return
    yield Chart(
        "tradeoff",
        accuracy_by_flexibility(result),
        f"Each model's accuracy against its flexibility, on {SCALES[result.scale]}. A heuristic is "
        "a simple rule that a person could follow. Models that ignore the cues are baselines.",
    )
    decline = result.evidence.decline
    most, others = (
        listed([model_name(name) for name in names])
        for names in (decline.most_flexible, decline.near_peak)
    )
    interval = points_span(decline.low, decline.high)
    yield Paragraph(
        f"Whether accuracy declines is tested directly, by setting the most flexible ({most}) "
        f"against those near the flexibility where a peak would lie ({others}). The second "
        f"group's lead is {100 * decline.difference:z.1f} points"
        + (f" (95% interval {interval})" if interval else "")
        + ". Only an interval above 0 shows a decline. It also covers the scatter among those "
        "models, so that one weak model cannot make one."
    )
