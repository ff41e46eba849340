"""Experiment 1: fit each model to each person's first choices, and predict the rest."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from movierev import limits
from movierev.errors import MovierevError
from movierev.flexibility.scales import Flexibility
from movierev.models.cue_units import asks_for_units, units_of, with_units
from movierev.models.scoring import warn_if_slow
from movierev.progress import Progress, silent
from movierev.recording.context import Models, RunContext
from movierev.recording.study import Inputs, run_study
from movierev.stats.over_people import resample_people, time_effect
from movierev.stats.scores import Scores
from movierev.stats.tradeoff import CHOICE_FORMS
from movierev.store.warehouse import Home
from movierev.studies.accuracy import model_table, tradeoffs_where_possible
from movierev.studies.own_tables import study_of_tables
from movierev.studies.people.choice_result import Choices
from movierev.studies.people.person_fits import Person, fit_people
from movierev.studies.people.person_tables import FittedPeople
from movierev.studies.people.readers.choice_table import SIMULATED_BY
from movierev.studies.people.readers.given_tables import ChoiceTables, each_table
from movierev.studies.people.readers.joining import AnsweredTrials, answered_trials
from movierev.studies.people.settings import TRAINING_TRIALS, ChoiceSettings
from movierev.tabular.columns import UserTable
from movierev.tabular.grid import plain_name

BLOCKS = 5
"""Without days, each person's test trials are cut into this many blocks of time."""


@dataclass(frozen=True)
class ChoiceData:
    settings: ChoiceSettings
    sources: list[UserTable]
    trials: AnsweredTrials
    people: list[Person]
    too_few: dict[str, int]


def choices(
    *tables: ChoiceTables,
    participant: str | None = None,
    choice: str | None = None,
    cues: str | Iterable[str] | None = None,
    first: str | None = None,
    day: str | None = None,
    lower_is_better: str | Iterable[str] | None = None,
    train: int | None = None,
    cue_units: str | None = None,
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
        tables: Files, folders or DataFrames, with both options' attributes or their differences,
            or a name from `datasets()`.
        participant, choice, day: Those columns, unless they have these names.
        cues: Attributes (price, or price1:price2), or columns of differences.
        first: The choice that means the first option, unless that is plain.
        lower_is_better: The cues, such as price, whose differences are reversed.
        train: Each person's trials to fit; by default the first day, or without days the first 50.
        cue_units: "same" has tallying sum the cues as they are, and "different" scales them first.
            By default binary cues and ratings are the same.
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
        cue_units=cue_units,
        ranks=ranks,
        replications=replications,
        seed=seed,
    )
    given = each_table(tables)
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
    # With --train, no day is the one to fit.
    late = [] if settings.train else trials.facts.no_first_day
    trials = replace(trials, facts=replace(trials.facts, no_first_day=late))
    people, too_few = _people(trials.frame, trials.differences, settings.train, late)
    _require_to_fit(people)
    return ChoiceData(settings, list(inputs.tables), trials, people, too_few)


def _require_to_fit(people: list[Person]) -> None:
    in_groups, cues = "Analyse the people in groups.", people[0].differences.shape[1]
    limits.require_to_fit(len(people), limits.PEOPLE_FITTED, "People", in_groups)
    limits.require_to_fit(len(people) * cues, limits.CUES_FITTED, "People times cues", in_groups)
    days = sum(len(np.unique(person.days)) for person in people)
    limits.require_to_fit(days, limits.PEOPLE_DAYS, "Test days of all people", in_groups)


def score_people(data: ChoiceData, context: RunContext, flexibility: Flexibility) -> Choices:
    people, seed = data.people, data.settings.seed
    warn_if_slow(context.models, max(p.training for p in people), sum(len(p.days) for p in people))
    differences = data.trials.differences
    units = units_of(differences.to_numpy(dtype=float), data.settings.cue_units)
    models = with_units(context.models, units)
    tasks = [
        partial(fit_people, models, seed, people[start : start + 4])
        for start in range(0, len(people), 4)
    ]
    fits = [fit for batch in context.run("Scoring people", tasks) for fit in batch]
    fitted = FittedPeople(context.names, list(differences.columns), people, fits)
    correct = np.hstack([fit.correct for fit in fits])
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
    tested = {person.name for person in people}
    facts, frame, labels = data.trials.facts, data.trials.frame, fitted.labels()
    if SIMULATED_BY in frame:
        labels = labels.join(frame.groupby("participant")[SIMULATED_BY].first(), on="participant")
    return Choices(
        settings=data.settings,
        sources=data.sources,
        accuracy=model_table(scores, flexibility).drop(columns="best_in_draws"),
        tradeoffs=tradeoffs_where_possible(scores, flexibility, CHOICE_FORMS),
        recovery=flexibility.recovery,
        scores=long,
        people=labels,
        time_effect=time_effect(correct, groups, context.names),
        too_few=data.too_few,
        facts=replace(facts, one_sided=[p for p in facts.one_sided if p in tested]),
        cue_units=units if any(map(asks_for_units, context.models)) else None,
        lower_chosen=_lower_chosen(data),
        assume_directions=[model.name for model in models if model.assumes_directions],
        _fitted=fitted,
    )


STUDY = study_of_tables(ChoiceSettings, _read, score_people)


def _people(
    frame: pd.DataFrame, differences: pd.DataFrame, train: int | None, late: list[str]
) -> tuple[list[Person], dict[str, int]]:
    values, chosen = differences.to_numpy(dtype=float), frame["chose_first"].to_numpy(dtype=bool)
    days = frame["day"].to_numpy() if "day" in frame else None
    people, too_few, left_out = [], {}, set(late)
    for name, places in frame.groupby("participant", sort=False).indices.items():
        if name in left_out:
            continue
        rows = np.asarray(places)
        training = train if days is None or train else int((days[rows] == days[rows[0]]).sum())
        assert training is not None
        if (tested := len(rows) - training) < 1:
            too_few[str(name)] = len(rows)
            continue
        blocks = 1 + np.arange(tested) * BLOCKS // tested
        people.append(
            Person(
                str(name),
                values[rows],
                chosen[rows],
                training,
                blocks if days is None else days[rows[training:]],
            )
        )
    if not people and not too_few:
        raise MovierevError("Nobody has a day 1 to fit. Add its files, or give --train.")
    if not people:
        had = f"more than {train} trials" if train else "a second day"
        raise MovierevError(
            f"Nobody has {had}; the most trials is {max(too_few.values())}. Give a lower --train, "
            "or check --participant."
        )
    return people, too_few


def _lower_chosen(data: ChoiceData) -> list[str]:
    """By the table's own values, before `lower_is_better` reversed any."""
    chosen = np.where(data.trials.frame["chose_first"], 1, -1)
    turned = [plain_name(cue) for cue in data.settings.lower_is_better or ()]
    return [
        str(cue)
        for cue, values in data.trials.differences.items()
        if chosen @ np.sign(values.to_numpy()) * (-1 if plain_name(str(cue)) in turned else 1) < 0
    ]
