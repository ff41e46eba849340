"""What `choices` gives back."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from movierev.stats.paper_results import EXPERIMENT_1
from movierev.studies.accuracy import OwnTablesResult
from movierev.studies.people.person_tables import FittedPeople, recovered_models
from movierev.studies.people.readers.joining import ChoiceFacts
from movierev.studies.people.settings import ChoiceSettings


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Choices(OwnTablesResult):
    """The result of `choices`.

    Attributes:
        scores: Correct answers and trials by model, participant and day.
        people: Each participant's `best_model`: those that cannot be told from the best, joined by
            " = ", or "unclassified". They predict the person, which does not name a strategy.
        time_effect: The mean change in accuracy a day, with its 95% interval and p, from a t test
            of people's own slopes: for "all models" together, and for each with Holm's correction.
        too_few: The participants left out, with their number of trials.
        facts: How the table was read, and counts of what was missing.
        cue_units: "same" if tallying summed the cues as they are, "different" if it scaled them,
            and None if no model asked.
        lower_chosen: The cues of which people mostly chose the lower value.
        assume_directions: The models that take more of every cue to be better.
    """

    study = "choices"
    published = EXPERIMENT_1

    settings: ChoiceSettings
    scores: pd.DataFrame
    people: pd.DataFrame
    time_effect: pd.DataFrame
    too_few: dict[str, int]
    facts: ChoiceFacts
    cue_units: str | None
    lower_chosen: list[str]
    assume_directions: list[str]
    _fitted: FittedPeople

    @property
    def by_person(self) -> pd.DataFrame:
        """Accuracy as participant x model."""
        return _accuracy_by(self.scores, "participant")

    @property
    def by_day(self) -> pd.DataFrame:
        """Accuracy as day x model; without days, as block x model."""
        return _accuracy_by(self.scores, "day").sort_index()

    @cached_property
    def parameters(self) -> pd.DataFrame:
        """What the heuristics and linear models learned of each person, one row a value."""
        return self._fitted.parameters()

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """One row a test trial, with how likely each model is to choose the first option."""
        return self._fitted.predictions()

    @property
    def recovered(self) -> pd.DataFrame:
        """The best models of simulated people against `simulated_by`; empty for real people."""
        return recovered_models(self.people)


def _accuracy_by(scores: pd.DataFrame, column: str) -> pd.DataFrame:
    totals = scores.groupby([column, "model"], sort=False)[["correct", "trials"]].sum()
    return (totals["correct"] / totals["trials"]).unstack(sort=False)
