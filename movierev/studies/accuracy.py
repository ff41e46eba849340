"""What every experiment finds: accuracy by model, and how it goes with flexibility."""

from dataclasses import dataclass

import pandas as pd

from movierev.flexibility.recovery import Recovery
from movierev.stats.curves import POWERS
from movierev.stats.scores import Scores
from movierev.stats.tradeoff import Forms, Scale, Tradeoff, analyse


@dataclass(frozen=True)
class AccuracyResult:
    """The part of a result that all experiments share.

    Attributes:
        accuracy: One row a model: `accuracy`, the columns of `Scores.intervals`, `rank_score` with
            its interval, and `paper_rank_score`.
        tradeoffs: The regression and the contrast, on "measured" ranks and the "paper"'s. The
            scale that was asked for comes first. There is none with too few models.
        recovery: The flexibility simulation, if it was used.
    """

    accuracy: pd.DataFrame
    tradeoffs: dict[str, Tradeoff]
    recovery: Recovery | None

    @property
    def scale(self) -> str:
        return next(iter(self.tradeoffs))

    @property
    def tradeoff(self) -> Tradeoff:
        return self.tradeoffs[self.scale]

    @property
    def mean_accuracy(self) -> "pd.Series[float]":
        """By model, over all draws."""
        return self.accuracy.set_index("model")["mean" if "mean" in self.accuracy else "accuracy"]


def model_table(
    scores: Scores, scales: dict[str, Scale], recovery: Recovery | None
) -> pd.DataFrame:
    table = scores.intervals().rename(columns={"mean": "accuracy"})
    ranks = ["rank_score", "rank_low", "rank_high"]
    table[ranks] = recovery.table.set_index("model")[ranks] if recovery else float("nan")
    table["paper_rank_score"] = scales["paper"].scores if "paper" in scales else float("nan")
    return table.reset_index()


def tradeoffs_where_possible(
    scores: Scores, scales: dict[str, Scale], forms: Forms
) -> dict[str, Tradeoff]:
    """With too few models, the forms that need more are left out, or the whole scale is."""
    found = {}
    for name, scale in scales.items():
        compared = tuple(
            form for form in forms.compared if len(POWERS[form]) <= scale.scores.nunique()
        )
        if forms.reported in compared:
            found[name] = analyse(scores, scale, Forms(compared, forms.reported))
    return found
