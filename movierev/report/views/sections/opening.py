"""What opens a page and closes a summary: the three answers, and what follows from them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from movierev.report.document import Document, Recipe, Section
from movierev.report.views.sections.accuracy import best_models, leader
from movierev.report.wording import SCALES, listed
from movierev.stats.verdicts import weigh_evidence
from movierev.studies.accuracy import AccuracyResult
from movierev.studies.answers import QUESTIONS, Answer

PAPER = "Schulz, Speekenbrink and Shanks (2014)"
ORDINALS = dict(zip(QUESTIONS, ("first", "second", "third"), strict=True))

_INTERVAL = {"95% interval": "The range of values that the data leave plausible."}
TERMS = {
    "Flexibility": "How well a model can imitate the choices of many other models, as a rank from "
    "0 (the least flexible) to 1 (the most).",
    "r": "The correlation of flexibility with accuracy, from -1 to 1. At 0 there is no trend.",
    "Points": "Percentage points of correct predictions: 72% is 2 points above 70%.",
    **_INTERVAL,
}
_ON_NOISE = {
    "Flexibility": "How well a model can fit choices that are pure noise, as a rank from 0 (the "
    "least flexible) to 1 (the most)."
}
_CLAUSES = {
    ("flexibility_helps", "yes"): "more flexible models tend to predict better",
    ("flexibility_helps", "no"): "more flexible models predict worse",
    ("simpler_model_wins", "yes"): "a simpler model beats the most flexible",
    ("simpler_model_wins", "no"): "no simpler model beats the most flexible",
    ("peak_replicates", "yes"): "accuracy shows the reported peak",
    ("peak_replicates", "no"): "accuracy does not show the reported peak",
}


def accuracy_document(
    result: AccuracyResult,
    title: str,
    subject: str,
    task: str,
    sections: list[Section],
    make_recipe: Callable[[], Recipe] | None = None,
    *,
    noun: str = "model",
    further: Sequence[str] = (),
    caveats: Sequence[str] = (),
) -> Document:
    """`subject` is such as "on these films". A summary has no room for the `further` sentences."""
    best = best_models(result, noun)
    if not result.tradeoffs:
        why = result.answers["flexibility_helps"].text
        return Document(
            title,
            f"The best {noun} {subject} is {leader(result)}",
            [best, *caveats, *further, why],
            sections,
            [task],
            terms=_INTERVAL if result.accuracy["mean_low"].notna().any() else {},
            make_recipe=make_recipe,
            brief_finding=[best, *caveats, why],
        )
    caveats = [*_dissent(result), *caveats]
    return Document(
        title,
        headline(result.answers, subject),
        [best, *caveats, *further],
        sections,
        [task, papers_claim(result.published)],
        list(result.answers.values()),
        TERMS | _ON_NOISE if result.scale == "noise" else TERMS,
        make_recipe,
        caveats,
    )


def papers_claim(published: Mapping[str, float]) -> str:
    return (
        f"{PAPER} reported that more flexible models, which can fit more patterns, predict better, "
        f"but only up to a flexibility of {published['peak']:.2f} on a scale from 0 to 1."
    )


def headline(answers: Mapping[str, Answer], subject: str) -> str:
    """Whether the paper replicated. It says nothing that the answers do not."""
    held, failed = (
        [_CLAUSES[key, verdict] for key, one in answers.items() if one.answer == verdict]
        for verdict in ("yes", "no")
    )
    if len(held) == len(answers):
        return f"The paper replicates {subject}: {_CLAUSES['peak_replicates', 'yes']}"
    if held:
        but = f", but {failed[-1]}" if failed else ""
        return f"The paper replicates only in part {subject}: {held[-1]}{but}"
    if failed:
        return f"The paper does not replicate {subject}: {listed(failed)}"
    return f"It is unclear whether the paper replicates {subject}"


def answers_json(answers: Mapping[str, Answer], document: Document) -> dict[str, Any]:
    return {
        "answers": {key: asdict(answer) for key, answer in answers.items()},
        "finding": " ".join([*(answer.text for answer in document.answers), *document.finding]),
    }


def _dissent(result: AccuracyResult) -> Iterator[str]:
    for scale, other in result.tradeoffs.items():
        if scale == result.scale:
            continue
        if changed := [
            f"the {ORDINALS[key]} answer is {verdict}"
            for key, verdict in weigh_evidence(other, result.published["peak"]).verdicts.items()
            if verdict != result.answers[key].answer
        ]:
            yield f"With {SCALES[scale]} of flexibility, {listed(changed)}."
