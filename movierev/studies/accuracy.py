"""What every experiment finds: accuracy by model, and how it goes with flexibility."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import pandas as pd

from movierev.errors import MovierevError
from movierev.flexibility.recovery import Recovery
from movierev.flexibility.scales import Flexibility
from movierev.flexibility.settings import RankSettings
from movierev.results import Result
from movierev.stats.curves import POWERS
from movierev.stats.paper_results import EXPERIMENT_2
from movierev.stats.scores import INTERVAL, Scores
from movierev.stats.tradeoff import Forms, Tradeoff, analyse
from movierev.stats.verdicts import Evidence, weigh_evidence
from movierev.studies.answers import Answer, answer_claims, no_answers
from movierev.studies.own_tables import TablesResult


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class AccuracyResult(Result):
    """The part of a result that all experiments share.

    Attributes:
        settings: With every choice that was left to the data filled in.
        accuracy: One row a model: `accuracy`, the columns of `Scores.intervals`, `rank_score` with
            its interval, and `paper_rank_score`.
        tradeoffs: The regression and the contrast, on "measured" ranks and the "paper"'s. The
            scale that was asked for comes first. There is none with too few models.
        recovery: The flexibility simulation, if it was used.
    """

    published: ClassVar[Mapping[str, float]] = EXPERIMENT_2
    """The paper's figures that the answers refer to."""

    settings: RankSettings
    accuracy: pd.DataFrame
    tradeoffs: dict[str, Tradeoff]
    recovery: Recovery | None

    @property
    def scale(self) -> str:
        """The name of the scale that `tradeoff` is on."""
        if not self.tradeoffs:
            raise MovierevError(f"There is no trade-off to report. {self._why_no_tradeoff}")
        return next(iter(self.tradeoffs))

    @property
    def tradeoff(self) -> Tradeoff:
        return self.tradeoffs[self.scale]

    @cached_property
    def evidence(self) -> Evidence:
        """The numbers behind `answers`."""
        return weigh_evidence(self.tradeoff, self.published["peak"])

    @cached_property
    def answers(self) -> dict[str, Answer]:
        """`flexibility_helps`, `simpler_model_wins` and `peak_replicates`."""
        if not self.tradeoffs:
            return no_answers(self.published, self._why_no_tradeoff)
        return answer_claims(self.evidence, self.published)

    @property
    def _why_no_tradeoff(self) -> str:
        if self.settings.ranks == "none":
            return "This run left flexibility out; --ranks measured puts it in."
        return "It takes four or more models of different flexibility to tell."

    @property
    def mean_accuracy(self) -> "pd.Series[float]":
        """By model, over all draws."""
        return self.accuracy.set_index("model")["mean" if "mean" in self.accuracy else "accuracy"]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class OwnTablesResult(AccuracyResult, TablesResult):
    """Accuracy on the user's own tables."""

    @property
    def main_numbers(self) -> list[float]:
        return self.accuracy["accuracy"].tolist()


def model_table(scores: Scores, flexibility: Flexibility) -> pd.DataFrame:
    table = scores.intervals().rename(columns={"mean": "accuracy"})
    paper = flexibility.scales.get("paper")
    table[["rank_score", "rank_low", "rank_high"]] = float("nan")
    for scale in list(flexibility.scales.values())[:1]:
        if scale.replicates is not None:
            table["rank_score"] = scale.scores
            table["rank_low"], table["rank_high"] = map(scale.replicates.quantile, INTERVAL)
    table["paper_rank_score"] = paper.scores if paper else float("nan")
    return table.reset_index()


def tradeoffs_where_possible(
    scores: Scores, flexibility: Flexibility, forms: Forms
) -> dict[str, Tradeoff]:
    """With too few models, the forms that need more are left out, or the whole scale is."""
    found = {}
    for name, scale in flexibility.scales.items():
        compared = tuple(
            form for form in forms.compared if len(POWERS[form]) <= scale.scores.nunique()
        )
        if forms.reported in compared:
            found[name] = analyse(scores, scale, Forms(compared, forms.reported))
    return found
