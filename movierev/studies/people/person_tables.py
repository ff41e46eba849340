"""From each person's fits to the tables of a `Choices`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from movierev.stats.best_models import CHANCE_LEVEL
from movierev.studies.people.person_fits import Person, PersonFit
from movierev.studies.people.readers.choice_table import SIMULATED_BY

UNCLASSIFIED = "unclassified"
TIE = " = "


@dataclass(frozen=True)
class FittedPeople:
    """The fits as arrays, from which a long table is made only when it is asked for."""

    models: list[str]
    cues: Sequence[str]
    people: Sequence[Person]
    fits: Sequence[PersonFit]

    def labels(self) -> pd.DataFrame:
        names = np.array(self.models)
        best = [
            sorted(names[fit.tied_with_best]) if fit.p_by_chance <= CHANCE_LEVEL else []
            for fit in self.fits
        ]
        return pd.DataFrame(
            {
                "participant": [person.name for person in self.people],
                "best_model": [TIE.join(tied) or UNCLASSIFIED for tied in best],
                "accuracy": [fit.best_accuracy for fit in self.fits],
                "trials": [len(person.days) for person in self.people],
                "best_model_count": [len(tied) for tied in best],
                "p_by_chance": [fit.p_by_chance for fit in self.fits],
            }
        )

    def predictions(self) -> pd.DataFrame:
        people = self.people
        names = np.array([person.name for person in people], dtype=object)
        trials = pd.DataFrame(
            {
                "participant": names.repeat([len(person.days) for person in people]),
                "day": np.concatenate([person.days for person in people]),
                "position": np.concatenate(
                    [np.arange(p.training, len(p.chose_first)) + 1 for p in people]
                ),
                "chose_first": np.concatenate([p.chose_first[p.training :] for p in people]),
            }
        )
        chances = np.concatenate([fit.chances for fit in self.fits], axis=1, dtype=float)
        # Single precision holds no more digits.
        chances.round(6, out=chances)
        return pd.concat([trials, pd.DataFrame(chances.T, columns=self.models, copy=False)], axis=1)

    def parameters(self) -> pd.DataFrame:
        rows = [
            (person.name, model, parameter, cue, value)
            for person, fit in zip(self.people, self.fits, strict=True)
            for (model, parameter), values in fit.parameters.items()
            for cue, value in (
                zip(self.cues, values.tolist(), strict=True)
                if isinstance(values, np.ndarray)
                else [(None, values)]
            )
        ]
        return pd.DataFrame(rows, columns=["participant", "model", "parameter", "cue", "value"])


def recovered_models(people: pd.DataFrame) -> pd.DataFrame:
    """For each model that simulated people, how many of them it is found in."""
    simulated = people.reindex(columns=["best_model", "best_model_count", SIMULATED_BY]).dropna()
    truth, count = simulated[SIMULATED_BY], simulated["best_model_count"]
    found = [
        name in best.split(TIE) for name, best in zip(truth, simulated["best_model"], strict=True)
    ]
    among = pd.Series(found, simulated.index, dtype=bool)
    outcomes = {
        "people": 1,
        "alone": among & (count == 1),
        "among_best": among,
        "missed": ~among & (count > 0),
        UNCLASSIFIED: count == 0,
    }
    return pd.DataFrame(outcomes).groupby(truth).sum().reset_index()
