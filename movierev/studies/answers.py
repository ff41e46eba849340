"""The three answers that every analysis gives, each in one plain sentence."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import get_args

import pandas as pd

from movierev.stats.verdicts import Evidence, Verdict

QUESTIONS = {
    "flexibility_helps": "Do more flexible models predict better?",
    "simpler_model_wins": "Does a simpler model beat the most flexible?",
    "peak_replicates": "Is the best flexibility near the paper's {peak:.2f}?",
}
_NEARLY_ALL = 0.9
_LARGE_DECLINE = 0.1


@dataclass(frozen=True)
class Answer:
    """`answer` is "yes", "no" or "unclear", and `text` says why."""

    question: str
    answer: Verdict
    text: str


def _answers(
    published: Mapping[str, float], verdicts: Mapping[str, Verdict], texts: Mapping[str, str]
) -> dict[str, Answer]:
    return {
        key: Answer(question.format(**published), verdicts[key], texts[key])
        for key, question in QUESTIONS.items()
    }


def no_answers(published: Mapping[str, float], why: str) -> dict[str, Answer]:
    return _answers(published, dict.fromkeys(QUESTIONS, "unclear"), dict.fromkeys(QUESTIONS, why))


def answer_claims(evidence: Evidence, published: Mapping[str, float]) -> dict[str, Answer]:
    """`published` holds the paper's `r` and `peak`."""
    texts = {
        "flexibility_helps": _rise(evidence, published["r"]),
        "simpler_model_wins": _lead(evidence),
        "peak_replicates": _peak(evidence),
    }
    capitalised = {key: f"{text[0].upper()}{text[1:]}." for key, text in texts.items()}
    return _answers(published, evidence.verdicts, capitalised)


def count_answers(verdicts: pd.DataFrame, published: Mapping[str, float]) -> dict[str, Answer]:
    """Over many ways to run an analysis, one a row: the answer that nearly all give, if any."""
    agreed: dict[str, Verdict] = {}
    texts = {}
    for key in QUESTIONS:
        counts = {verdict: int((verdicts[key] == verdict).sum()) for verdict in get_args(Verdict)}
        usual = max(counts, key=counts.__getitem__)
        agreed[key] = usual if counts[usual] >= _NEARLY_ALL * len(verdicts) else "unclear"
        texts[key] = (
            f"Of {len(verdicts):,} ways to run the analysis on these very films, {counts['yes']:,} "
            f"say yes, {counts['no']:,} no and {counts['unclear']:,} unclear."
        )
    return _answers(published, agreed, texts)


def _rise(evidence: Evidence, papers_r: float) -> str:
    intervals, scores = evidence.tradeoff.intervals, evidence.tradeoff.scores
    r, low, high = intervals.T["r_cue_users"]
    users, everyone = int(scores.uses_cues.sum()), len(scores.models)
    if math.isnan(r):
        found = "all do equally well" if users > 2 else "there are too few to show a trend"
    else:
        trend = {"yes": "rises", "no": "falls", "unclear": "does not clearly rise or fall"}
        found = (
            f"accuracy {trend[evidence.flexibility_helps]} with flexibility, r = {r:.2f} "
            f"{_interval(low, high, '.2f')}"
        )
    beside = f"the paper has r = {papers_r:.2f}"
    if users < everyone and not math.isnan(overall := intervals["estimate"]["r"]):
        beside = f"over all {everyone}, r = {overall:.2f}, and the paper has {papers_r:.2f}"
    return f"among the {users} models that use the cues, {found}; {beside}"


def _lead(evidence: Evidence) -> str:
    lead, verdict = evidence.lead, evidence.simpler_model_wins
    titles = {model.name: model.title for model in evidence.tradeoff.scores.models}
    model, rival, count = titles[lead.model], titles[lead.rival], len(lead.most_flexible)
    ahead = lead.difference >= 0
    gap = _points(lead.difference, lead.low, lead.high, 1 if ahead else -1)
    if verdict == "yes":
        beaten = (
            f"each of the {count} most flexible models, and the best of them, {rival},"
            if count > 1
            else f"the most flexible model, {rival},"
        )
        trend = "also falls" if evidence.tradeoff.shows_tradeoff else "does not clearly fall"
        return f"{model} beats {beaten} by {gap}; in general, accuracy {trend} with flexibility"
    side = "ahead of" if ahead else "behind"
    top = f"the best of the {count} most flexible" if count > 1 else "the most flexible"
    return f"the best simpler model, {model}, is {gap} {side} {top}, {rival}"


def _peak(evidence: Evidence) -> str:
    decline, peak, plateau = evidence.decline, evidence.peak, evidence.plateau
    if not len(evidence.tradeoff.replicates):
        return "a peak cannot be told from luck, since this run has no intervals"
    fall = _points(decline.difference, decline.low, decline.high)
    if decline.shows_tradeoff and decline.from_the_start:
        return f"there is no peak: the least flexible models lead the most flexible by {fall}"
    if peak is not None:
        vague = ", which is too wide to tell" if evidence.peak_replicates == "unclear" else ""
        return (
            f"accuracy is highest at a flexibility of {peak.place:.2f} "
            f"{_interval(peak.low, peak.high, '.2f')}{vague}, and then falls by {fall}"
        )
    assert plateau is not None
    level = (
        f"about level, near {plateau.accuracy:.0%}, from a flexibility of {plateau.start:.2f} to "
        f"{plateau.end:.2f}"
    )
    if plateau.start == plateau.end:
        shape = "tends to rise over the whole scale"
    else:
        shape = f"rises to a plateau, {level}" if plateau.after_rise else f"is {level}"
    most = f"{100 * decline.high:.1f} points"
    if decline.high > _LARGE_DECLINE:
        possible = f"but these data could hide a decline of up to {most} at the flexible end"
    elif decline.high >= 0.0005:
        possible = f"and any decline at the flexible end is {most} at most"
    else:
        possible = "and does not decline at the flexible end"
    return f"there is no clear peak: accuracy {shape}, {possible}"


def _points(difference: float, low: float, high: float, sign: int = 1) -> str:
    """Percentage points, with their interval."""
    ends = (low, high) if sign > 0 else (-high, -low)
    return f"{100 * sign * difference:z.1f} points {_interval(100 * ends[0], 100 * ends[1])}"


def _interval(low: float, high: float, spec: str = ".1f") -> str:
    return "(no interval)" if math.isnan(low) else f"(95% interval {low:z{spec}} to {high:z{spec}})"
