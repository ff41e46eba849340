"""Experiment 1: fit each model to each person's first choices, and predict the rest."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from movierev.datasets.catalog import Kind, find_dataset
from movierev.datasets.tables import published_table
from movierev.errors import MovierevError
from movierev.flexibility.scales import Flexibility
from movierev.models import Model, predict_choices
from movierev.models.base import Flags, Floats, Integers
from movierev.models.scoring import warn_if_slow
from movierev.progress import Progress, silent
from movierev.recording.context import Models, RunContext
from movierev.recording.study import Inputs, run_study
from movierev.seeds import random_stream
from movierev.stats.over_people import resample_people, time_effect
from movierev.stats.paper_results import EXPERIMENT_1
from movierev.stats.scores import Scores
from movierev.stats.tradeoff import CHOICE_FORMS
from movierev.store.warehouse import Home
from movierev.studies.accuracy import OwnTablesResult, model_table, tradeoffs_where_possible
from movierev.studies.own_tables import study_of_tables
from movierev.studies.people.readers.choice_table import SIMULATED_BY
from movierev.studies.people.readers.joining import AnsweredTrials, ChoiceFacts, answered_trials
from movierev.studies.people.settings import TRAINING_TRIALS, ChoiceSettings
from movierev.tabular.columns import TableLike, UserTable

BLOCKS = 5
"""Without days, each person's test trials are cut into this many blocks of time."""


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Choices(OwnTablesResult):
    """The result of `choices`.

    Attributes:
        scores: Correct answers and trials by model, participant and day.
        people: Each participant's `best_model` (ties joined by " = ") and its accuracy.
        time_effect: The mean change in accuracy a day, with its 95% interval and p, from a t test
            of people's own slopes: for "all models" together, and for each with Holm's correction.
        too_few: The participants left out, with their number of trials.
        facts: How the table was read, and counts of what was missing.
    """

    study = "choices"
    published = EXPERIMENT_1

    settings: ChoiceSettings
    scores: pd.DataFrame
    people: pd.DataFrame
    time_effect: pd.DataFrame
    too_few: dict[str, int]
    facts: ChoiceFacts

    @property
    def by_person(self) -> pd.DataFrame:
        """Accuracy as participant x model."""
        return _accuracy_by(self.scores, "participant")

    @property
    def by_day(self) -> pd.DataFrame:
        """Accuracy as day x model; without days, as block x model."""
        return _accuracy_by(self.scores, "day").sort_index()


class _Person(NamedTuple):
    name: str
    differences: Floats
    chose_first: Flags
    training: int
    days: Integers
    """Of the test trials."""


@dataclass(frozen=True)
class ChoiceData:
    settings: ChoiceSettings
    sources: list[UserTable]
    trials: AnsweredTrials
    people: list[_Person]
    too_few: dict[str, int]


def choices(
    *tables: TableLike,
    participant: str | None = None,
    choice: str | None = None,
    cues: str | Iterable[str] | None = None,
    first: str | None = None,
    day: str | None = None,
    lower_is_better: str | Iterable[str] | None = None,
    train: int | None = None,
    ranks: str = ChoiceSettings.ranks,
    replications: int = ChoiceSettings.replications,
    seed: int = ChoiceSettings.seed,
    encoding: str | None = None,
    models: Models = None,
    home: Home = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Choices:
    """Run Experiment 1 on two-alternative choices, one row a trial.

    `replications`, `seed`, `models`, `home`, `jobs`, `scheduler` and `progress` are as for
    `evaluate`.

    Args:
        tables: Files or DataFrames, with both options' attributes or their differences, or a name
            from `datasets()`.
        participant, choice, day: Those columns, unless they have these names.
        cues: Attributes (price, or price1:price2), or columns of differences.
        first: The choice that means the first option, unless that is plain.
        lower_is_better: The cues, such as price, whose differences are reversed.
        train: Each person's trials to fit; by default the first day, or without days the first 50.
        encoding: That of a text file which is not Unicode, such as "cp1250".
        ranks: "measured", "noise", "paper", or "none" to leave flexibility out.
    """
    settings = ChoiceSettings(
        participant=participant,
        choice=choice,
        cues=cues,
        first=first,
        day=day,
        lower_is_better=lower_is_better,
        train=train,
        ranks=ranks,
        replications=replications,
        seed=seed,
    )
    if not tables:
        raise MovierevError("Give a table of choices.")
    given = [published_table(it) if (it := find_dataset(t, Kind.choices)) else t for t in tables]
    return run_study(STUDY, settings, given, models, home, jobs, scheduler, progress, encoding)


def _read(given: ChoiceSettings, inputs: Inputs) -> ChoiceData:
    trials = answered_trials(inputs.tables, given)
    settings = replace(
        given,
        participant=trials.columns["participant"],
        choice=trials.columns["choice"],
        day=trials.columns["day"],
        cues=list(trials.differences.columns),
        train=given.train or (None if "day" in trials.frame else TRAINING_TRIALS),
    )
    people, too_few = _people(trials.frame, trials.differences, settings.train)
    return ChoiceData(settings, list(inputs.tables), trials, people, too_few)


def score_people(data: ChoiceData, context: RunContext, flexibility: Flexibility) -> Choices:
    people, seed = data.people, data.settings.seed
    warn_if_slow(context.models, max(p.training for p in people), sum(len(p.days) for p in people))
    tasks = [
        partial(_score, context.models, seed, people[start : start + 4])
        for start in range(0, len(people), 4)
    ]
    correct = np.hstack(context.run("Scoring people", tasks))
    groups = pd.DataFrame(
        [
            (p.name, its_day, count)
            for p in people
            for its_day, count in zip(*np.unique(p.days, return_counts=True), strict=True)
        ],
        columns=["participant", "day", "trials"],
    )
    long = (
        pd.DataFrame({"model": context.names})
        .merge(groups, how="cross")
        .assign(correct=correct.ravel().astype(int))
    )
    scores = Scores(
        context.models,
        correct[None],
        groups["trials"].to_numpy(),
        resample_people(correct, groups, seed),
    )
    facts = data.trials.facts
    return Choices(
        settings=data.settings,
        sources=data.sources,
        accuracy=model_table(scores, flexibility).drop(columns="best_in_draws"),
        tradeoffs=tradeoffs_where_possible(scores, flexibility, CHOICE_FORMS),
        recovery=flexibility.recovery,
        scores=long,
        people=_best_models(long, data.trials.frame),
        time_effect=time_effect(correct, groups, context.names),
        too_few=data.too_few,
        facts=replace(facts, one_sided=[p for p in facts.one_sided if p not in data.too_few]),
    )


STUDY = study_of_tables(ChoiceSettings, _read, score_people)


def _people(
    frame: pd.DataFrame, differences: pd.DataFrame, train: int | None
) -> tuple[list[_Person], dict[str, int]]:
    values, chosen = differences.to_numpy(dtype=float), frame["chose_first"].to_numpy(dtype=bool)
    days = frame["day"].to_numpy() if "day" in frame else None
    people, too_few = [], {}
    for name, places in frame.groupby("participant", sort=False).indices.items():
        rows = np.asarray(places)
        training = train if days is None or train else int((days[rows] == days[rows[0]]).sum())
        assert training is not None
        if (tested := len(rows) - training) < 1:
            too_few[str(name)] = len(rows)
            continue
        blocks = 1 + np.arange(tested) * BLOCKS // tested
        people.append(
            _Person(
                str(name),
                values[rows],
                chosen[rows],
                training,
                blocks if days is None else days[rows[training:]],
            )
        )
    if not people:
        had = f"more than {train} trials" if train else "a second day"
        raise MovierevError(
            f"Nobody has {had}; the most trials is {max(too_few.values())}. Give a lower --train, "
            "or check --participant."
        )
    return people, too_few


def _score(models: Sequence[Model], seed: int, people: Sequence[_Person]) -> Floats:
    """Correct answers as model x each person's days."""
    rows = []
    for model in models:
        row: list[float] = []
        for name, differences, chosen, training, days in people:
            rng = random_stream(seed, "participant", name, model.name)
            try:
                predicted = predict_choices(
                    model, differences[:training], chosen[:training], differences[training:], rng
                )
            except MovierevError as error:
                raise MovierevError(f"Participant {name}: {error}") from error
            row.extend(np.bincount(days, predicted == chosen[training:])[np.unique(days)])
        rows.append(row)
    return np.array(rows)


def _accuracy_by(scores: pd.DataFrame, column: str) -> pd.DataFrame:
    totals = scores.groupby([column, "model"], sort=False)[["correct", "trials"]].sum()
    return (totals["correct"] / totals["trials"]).unstack(sort=False)


def _best_models(scores: pd.DataFrame, frame: pd.DataFrame) -> pd.DataFrame:
    accuracy = _accuracy_by(scores, "participant")
    is_best = accuracy.eq(accuracy.max(axis=1), axis=0).to_numpy()
    table = pd.DataFrame(
        {
            "best_model": [" = ".join(accuracy.columns[row]) for row in is_best],
            "accuracy": accuracy.max(axis=1),
            "trials": scores.groupby("participant")["trials"].sum() // accuracy.shape[1],
        },
        index=accuracy.index,
    )
    if SIMULATED_BY in frame:
        table[SIMULATED_BY] = frame.groupby("participant")[SIMULATED_BY].first()
    return table.reset_index()
