"""The parts of a report that every experiment shares."""

import math
import shlex
from collections.abc import Mapping
from typing import Any

import pandas as pd

from movierev.flexibility.recovery import Recovery
from movierev.models import PAPER_MODELS
from movierev.report import figures
from movierev.report.page import Chart, Section, Table
from movierev.report.text import listed, number, span
from movierev.report.tradeoff_text import statistics_table, without_empty_columns
from movierev.report.wording import SCALES, differs, verdict
from movierev.stats.known_shapes import TRIALS, simulate_experiments
from movierev.stats.tradeoff import Tradeoff
from movierev.studies.accuracy import AccuracyResult

_TELLING_MODELS = ("tallying", "take_the_best", "logistic", "random_forest", "feed_forward_network")


def headline(tradeoff: Tradeoff, subject: str) -> str:
    if tradeoff.contrast and tradeoff.shows_tradeoff:
        if tradeoff.contrast.from_the_start:
            return f"More flexible models predict worse {subject}"
        return f"Flexibility stops paying near {tradeoff.contrast.peak:.2f} {subject}"
    return f"No clear trade-off between flexibility and accuracy {subject}"


def best_models(outcome: AccuracyResult) -> str:
    table, accuracy = outcome.accuracy.set_index("model"), outcome.mean_accuracy
    best = str(accuracy.idxmax())
    interval = span(100 * table["mean_low"][best], 100 * table["mean_high"][best], ".1f")
    is_level = table["behind_low"].fillna(table["behind"].round(12)) <= 0
    close = accuracy[is_level & (table.index != best)].sort_values(ascending=False)
    names = [figures.label(name) for name in close.index]
    rivals = listed(names[:3] + ([f"{len(names) - 3} more"] if names[3:] else []))
    return (
        f"The best model is {figures.label(best)}, with {accuracy[best]:.1%} correct"
        + (f" (95% interval {interval})" if interval else "")
        + (f". It cannot be told apart from {rivals}." if names else ".")
    )


def correlation_finding(outcome: AccuracyResult) -> str:
    intervals = outcome.tradeoff.intervals
    if math.isnan(intervals["estimate"]["r"]):
        return "All models do equally well."
    text = (
        f"On {SCALES[outcome.scale]}, flexibility and accuracy correlate at r = "
        f"{_with_interval(intervals, 'r')}."
    )
    if differs(intervals["estimate"]["r"], intervals["estimate"]["r_cue_users"]):
        text += (
            " Without the models that ignore the cues, r = "
            f"{_with_interval(intervals, 'r_cue_users')}."
        )
    return text


def hypotheses(outcome: AccuracyResult, published: Mapping[str, float]) -> Table:
    tradeoff = outcome.tradeoff
    intervals, contrast = tradeoff.intervals, tradeoff.contrast
    helps = "Not supported" if len(tradeoff.replicates) else "Cannot be judged without intervals"
    if intervals["low"]["r"] > 0:
        helps = (
            "Supported"
            if intervals["low"]["r_cue_users"] > 0
            else "Supported only with the models that ignore the cues"
        )
    low, high = intervals["low"]["peak"], intervals["high"]["peak"]
    place = "Cannot be judged without a trade-off"
    peaks = "There are no replicates"
    if len(tradeoff.replicates):
        peaks = (
            "The curve has an interior peak in "
            f"{tradeoff.replicates['peak'].notna().mean():.0%} "
            "of replicates"
        )
    if contrast and contrast.shows_tradeoff and contrast.from_the_start:
        place = "Not supported: the least flexible do best"
    elif tradeoff.shows_tradeoff and math.isnan(low):
        place = "Cannot be judged without an interval"
    elif tradeoff.shows_tradeoff:
        place = "Compatible" if low <= published["peak"] <= high else "Not supported"
    rows = [
        (
            "More flexible models predict better on average",
            helps,
            f"r = {_with_interval(intervals, 'r')}; the paper has {published['r']:.2f}",
        ),
        (
            "Past some point, more flexibility lowers accuracy",
            "Supported" if tradeoff.shows_tradeoff else "Not supported",
            f"The direct contrast is {100 * contrast.difference:.1f} points (95% interval "
            f"{span(100 * contrast.low, 100 * contrast.high, '.1f')})"
            if contrast
            else "The fitted curve is highest at the flexible end",
        ),
        (
            f"That point is near {published['peak']:.2f}",
            place,
            peaks + ("" if math.isnan(low) else f", mostly from {span(low, high)}"),
        ),
    ]
    cells = pd.DataFrame(rows, columns=["Hypothesis", "Verdict", "Evidence"])
    return Table("hypotheses", cells, "The paper's hypotheses. Intervals are 95%.", 3)


def statistics(tradeoff: Tradeoff, scale: str, published: Mapping[str, float]) -> Table:
    caption = (
        f"The regression on {SCALES[scale]}, with x = rank score - 0.5. The peak's interval is "
        "among the replicates that have one."
    )
    return Table(f"statistics_{scale}", statistics_table(tradeoff, published), caption)


def accuracy_section(outcome: AccuracyResult, coverage: str) -> Section:
    table = outcome.accuracy.assign(shown=outcome.mean_accuracy.to_numpy())
    rows = [
        {
            "Model": figures.label(model["model"]),
            "Accuracy": f"{model['shown']:.1%}",
            "95% interval": span(100 * model["mean_low"], 100 * model["mean_high"], ".1f"),
            "Points behind": f"{100 * model['behind']:.1f}",
            "Its interval": span(100 * model["behind_low"], 100 * model["behind_high"], ".1f")
            if model["behind"]
            else "",
            "Best in draws": number(model["best_in_draws"], ".0%") if "mean" in table else "",
            "Best in replicates": number(model["best_in_replicates"], ".0%"),
        }
        for model in table.sort_values("shown", ascending=False).to_dict("records")
    ]
    caption = (
        "Differences from the best are paired: all models answer the same pairs. They are not "
        "corrected for the number of models, or for picking the best."
    )
    return Section(
        "Accuracy by model",
        [
            Chart(
                "accuracy",
                figures.accuracy_by_model(outcome),
                f"The dotted line is chance. {coverage}",
            ),
            Table("accuracy", without_empty_columns(rows), caption),
        ],
    )


def curve_section(outcome: AccuracyResult) -> Section:
    contrast = outcome.tradeoff.contrast
    blocks: list[Any] = [
        Chart(
            "tradeoff",
            figures.accuracy_by_flexibility(outcome),
            f"Accuracy against {SCALES[outcome.scale]}. The band holds at each point by itself.",
        ),
        verdict(outcome.tradeoff),
    ]
    if contrast:
        most, near = (
            listed([figures.label(n) for n in names])
            for names in (contrast.most_flexible, contrast.near_peak)
        )
        blocks[-1] += (
            f" The most flexible: {most}. Nearest the peak: {near}. This interval also covers the "
            "scatter among those models, so that one weak model cannot make a trade-off."
        )
    return Section("Accuracy against flexibility", blocks)


def peak_section(tradeoff: Tradeoff, papers_peak: float, with_plateau: bool) -> Section:
    blocks: list[Any] = []
    if len(tradeoff.spread) or len(tradeoff.replicates):
        caption = "Where the fitted peak falls. The hatched bar is the share with no interior peak."
        blocks.append(Chart("peaks", figures.peak_distribution(tradeoff, papers_peak), caption))
    if with_plateau:
        step = simulate_experiments()
        blocks += [
            "A fitted peak is not a trade-off. The paper's curve is point-symmetric, so it bends "
            f"down whenever it flattens. In {len(step.curves.peak):,} simulated experiments of "
            f"{TRIALS} predictions, accuracy steps from {step.truth[0]:.0%} to "
            f"{step.truth[-1]:.0%} and never falls. The curve finds a peak in "
            f"{step.peak_share:.0%} of them, typically at {pd.Series(step.peaks).median():.2f}. "
            f"The direct contrast claims a trade-off in {step.tradeoff_share:.0%}.",
            Chart(
                "plateau",
                figures.peak_without_decline(step, papers_peak),
                "A peak where nothing declines.",
            ),
        ]
    return Section("The peak", blocks)


def flexibility_findings(outcome: AccuracyResult) -> list[str]:
    return [verdict(outcome.tradeoff), correlation_finding(outcome)] if outcome.tradeoffs else []


def flexibility_sections(outcome: AccuracyResult, published: Mapping[str, float]) -> list[Section]:
    """Whatever an experiment on a user's own data has to say of flexibility."""
    parts = []
    if outcome.tradeoffs:
        parts.append(curve_section(outcome))
        if published:
            parts[0].blocks.append(hypotheses(outcome, published))
        parts[0].blocks.extend(
            statistics(found, scale, published) for scale, found in outcome.tradeoffs.items()
        )
        if published and len(outcome.tradeoff.replicates):
            parts.append(peak_section(outcome.tradeoff, published["peak"], with_plateau=False))
    return parts + ([recovery_section(outcome.recovery)] if outcome.recovery else [])


def models_option(outcome: AccuracyResult) -> dict[str, Any]:
    models = tuple(outcome.accuracy["model"])
    return {"models": None if models == PAPER_MODELS else models}


def recovery_section(recovery: Recovery) -> Section:
    table = recovery.table.sort_values("accuracy", ascending=False)
    rows = [
        {
            "Model": figures.label(model["model"]),
            "Recovery": f"{model['accuracy']:.1%}",
            "Rank score": number(model["rank_score"]),
            "95% interval": span(model["rank_low"], model["rank_high"]),
            "Paper's recovery": number(model["paper_accuracy"], ".1%"),
            "Paper's rank": number(model["paper_rank_score"]),
        }
        for model in table.to_dict("records")
    ]
    caption = (
        "Percent of each generator's choices that each learner predicts, over "
        f"{recovery.settings.replications} replications. A row's mean is the learner's flexibility."
    )
    return Section(
        "Flexibility",
        [
            Chart("recovery", figures.heat_map(recovery.matrix, "Learner", "Generator"), caption),
            Table(
                "flexibility",
                pd.DataFrame(rows),
                "The ranks' intervals cover simulation error, and are carried into the intervals "
                "of r, the curve and the peak.",
            ),
        ],
    )


def learning_chart(accuracy: pd.DataFrame) -> Chart:
    named = [name for name in _TELLING_MODELS if name in accuracy]
    named = (
        list(dict.fromkeys([*named, str(accuracy.iloc[-1].idxmax())]))
        if accuracy.shape[1] > 6
        else list(accuracy.columns)
    )
    return Chart(
        "learning_curves",
        figures.learning_curves(accuracy, named),
        "Mean accuracy as the training set grows.",
    )


def facts_table(facts: list[tuple[str, str]]) -> Table:
    return Table("data", pd.DataFrame(facts, columns=["What", "In this run"]), "", 2)


def command_line(words: list[str], options: Mapping[str, Any]) -> str:
    """A shell command. Options that are None or False are left out."""
    for name, value in options.items():
        if value is not None and value is not False:
            text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
            words = [*words, f"--{name.replace('_', '-')}", *([] if value is True else [text])]
    return shlex.join(["movierev", *words])


def _with_interval(intervals: pd.DataFrame, name: str) -> str:
    interval = span(intervals["low"][name], intervals["high"][name])
    return number(intervals["estimate"][name], missing="undefined") + (
        f" ({interval})" if interval else ""
    )
