"""Name each person's strategy, where the cues' validities are known."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from movierev import limits
from movierev.datasets.catalog import DATASETS
from movierev.errors import MovierevError
from movierev.flexibility.scales import Flexibility
from movierev.models.base import Floats, Integers
from movierev.progress import Progress, silent
from movierev.recording.context import RunContext
from movierev.recording.study import Inputs, run_study
from movierev.seeds import random_stream
from movierev.stats.group_shares import group_shares
from movierev.store.warehouse import Home
from movierev.studies.own_tables import TablesResult, study_of_tables
from movierev.studies.people.classification import (
    Choosers,
    Predictions,
    classify,
    predict,
    simulate,
    weigh,
)
from movierev.studies.people.readers.choice_table import SIMULATED_BY
from movierev.studies.people.readers.given_tables import ChoiceTables, each_table
from movierev.studies.people.readers.joining import AnsweredTrials, ChoiceFacts, answered_trials
from movierev.studies.people.settings import StrategySettings
from movierev.studies.people.strategy_rules import (
    OTHER,
    STRATEGIES,
    UNCLASSIFIED,
    OwnStrategies,
    Strategy,
    own_strategies,
)
from movierev.studies.people.validities import Validities, validities_by_cue
from movierev.tabular.columns import TableLike, UserTable

EVERYONE = "all"

_PEOPLE_PER_TASK = 250
_MOST_CONDITIONS = 50
_OTHER_COLUMNS = (
    "participant",
    "condition",
    "strategy",
    "probability",
    "likeliest",
    "runner_up",
    "error_rate",
    "trials",
    SIMULATED_BY,
)

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Strategies(TablesResult):
    """The result of `strategies`.

    Attributes:
        people: Each person's strategy, and the probability of every strategy.
        group: Each strategy's share, for everyone and in each condition.
        confusion: For simulated choosers of each strategy (a row), the share given each label.
        alike: The pairs of strategies that the stimuli cannot tell apart.
        against_cues: The people who mostly chose the option that the cues speak against.
        validities: By cue.
        titles: Each label's readable name.
        families: Each strategy's plain form.
        facts: How the tables were read.
    """

    study = "strategies"

    settings: StrategySettings
    people: pd.DataFrame
    group: pd.DataFrame
    confusion: pd.DataFrame
    alike: list[tuple[str, str]]
    against_cues: list[str]
    validities: dict[str, float]
    titles: dict[str, str]
    families: dict[str, str]
    facts: ChoiceFacts

    @property
    def recovered(self) -> "pd.Series[float]":
        """The share of each strategy's simulated choosers who are given it, in either form."""
        families = self.confusion.T.groupby(self.confusion.columns.map(self.families)).sum().T
        return pd.Series({name: families.at[name, self.families[name]] for name in families.index})

    @property
    def main_numbers(self) -> list[float]:
        return self.people["probability"].tolist()


@dataclass(frozen=True)
class StrategyData:
    settings: StrategySettings
    sources: list[UserTable]
    trials: AnsweredTrials
    validities: dict[str, float]
    strategies: tuple[Strategy, ...]


def strategies(
    *tables: ChoiceTables,
    validities: Validities | None = None,
    participant: str | None = None,
    choice: str | None = None,
    cues: str | Iterable[str] | None = None,
    first: str | None = None,
    day: str | None = None,
    condition: str | None = None,
    lower_is_better: str | Iterable[str] | None = None,
    add: OwnStrategies = None,
    noise: float = StrategySettings.noise,
    simulations: int = StrategySettings.simulations,
    seed: int = StrategySettings.seed,
    encoding: str | None = None,
    home: Home = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Strategies:
    """Classify each person's strategy, as Heck, Hilbig and Moshagen (2017) do.

    The tables and the options that name their columns are as for `choices`; `seed`, `home`, `jobs`,
    `scheduler` and `progress` are as for `evaluate`.

    Args:
        validities: One for each cue, in their order or by name. A published set brings its own.
        condition: The column by which the group's shares are also given.
        add: Strategies of your own, as functions, import paths, or a dict by name. Each is called
            with one trial's differences and the validities, and returns a number: above 0 for the
            first option, below 0 for the second, and 0 for a guess.
        noise: The error rate of the simulated choosers.
        simulations: Simulated choosers of each strategy.
    """
    given = each_table(tables)
    if validities is None and len(given) == 1:
        validities = _stated_validities(given[0])
    own = own_strategies(add, _OTHER_COLUMNS)
    settings = StrategySettings(
        validities=validities,
        participant=participant,
        choice=choice,
        cues=cues,
        first=first,
        day=day,
        condition=condition,
        lower_is_better=lower_is_better,
        add=[strategy.name for strategy in own] or None,
        noise=noise,
        simulations=simulations,
        seed=seed,
    )
    study = replace(STUDY, read=partial(_read, own=own))
    return run_study(study, settings, given, None, home, jobs, scheduler, progress, encoding)


def _stated_validities(table: TableLike | UserTable) -> Validities | None:
    """A published set has its own, also as a DataFrame."""
    if isinstance(table, UserTable):
        return DATASETS[table.name].validity_by_cue
    return table.attrs.get("validities") if isinstance(table, pd.DataFrame) else None


def _read(given: StrategySettings, inputs: Inputs, own: tuple[Strategy, ...] = ()) -> StrategyData:
    trials = answered_trials(inputs.tables, given)
    cues = list(trials.differences.columns)
    if given.validities is None:
        raise MovierevError(
            f"Give each cue's validity with --validities, in this order: {', '.join(cues)}. Where "
            "they are not known, `movierev choices` predicts people without them."
        )
    validities = validities_by_cue(given.validities, cues)
    settings = replace(given, cues=cues, validities=list(validities.values()))
    trials = replace(
        trials, frame=_with_conditions(trials.frame, named=given.condition is not None)
    )
    rules = (*STRATEGIES, *(own or own_strategies(given.add)))
    return StrategyData(settings, list(inputs.tables), trials, validities, rules)


def _with_conditions(frame: pd.DataFrame, named: bool) -> pd.DataFrame:
    """Unasked, a column that changes within a person is not used: it may be the type of trial."""
    if "condition" not in frame:
        return frame
    count = frame["condition"].nunique()
    varies = frame.groupby("participant")["condition"].nunique(dropna=False).max() > 1
    if not named and (varies or count > _MOST_CONDITIONS):
        log.info("The column condition is not used. If it should be, add --condition.")
        return frame.drop(columns="condition")
    if count > _MOST_CONDITIONS:
        raise MovierevError(f"--condition has {count:,} values; the most is {_MOST_CONDITIONS}.")
    return frame


def name_strategies(data: StrategyData, context: RunContext, _: Flexibility) -> Strategies:
    settings, frame = data.settings, data.trials.frame
    predictions, stimulus = predict(
        data.strategies,
        np.asarray(data.trials.differences, np.float64),
        np.array(list(data.validities.values())),
    )
    # Someone who took part in two conditions is classified in each.
    by_person = frame.groupby(
        list(frame.filter(["participant", "condition"])), sort=False, dropna=False
    )
    person = by_person.ngroup().to_numpy()
    order = np.argsort(person, kind="stable")
    trials = np.bincount(person)
    rows = np.split(order, trials.cumsum()[:-1])
    chose_first = frame["chose_first"].to_numpy(dtype=bool)

    tasks = []
    for start in range(0, len(rows), _PEOPLE_PER_TASK):
        block = np.concatenate(rows[start : start + _PEOPLE_PER_TASK])
        choosers = Choosers(person[block] - start, stimulus[block], chose_first[block])
        tasks.append(partial(weigh, predictions, choosers))
    generators = [strategy.name for strategy in data.strategies]
    # Evenly over the people, whose stimuli may differ by condition.
    copied = [rows[n * len(rows) // settings.simulations] for n in range(settings.simulations)]
    limits.require_to_fit(
        sum(map(len, copied)), limits.SIMULATED_TRIALS, "Simulated trials", "Lower --simulations."
    )
    shown = [stimulus[its] for its in copied]
    simulations = [
        partial(_weigh_simulated, predictions, name, shown, settings) for name in generators
    ]
    results = context.run("Classifying people", [*tasks, *simulations])
    weighed = np.concatenate(results[: len(tasks)], axis=1)

    firsts = frame.iloc[[its[0] for its in rows]].reset_index(drop=True)
    people = firsts[["participant"]].join(classify(predictions, weighed))
    people = people.assign(trials=trials).join(firsts.filter(["condition", SIMULATED_BY]))
    labels = [*predictions.names, UNCLASSIFIED]
    confusion = [
        classify(predictions, its)["strategy"]
        .value_counts(normalize=True)
        .reindex(labels, fill_value=0)
        for its in results[len(tasks) :]
    ]
    # Three standard errors above chance, so that a guesser is seldom named.
    errors = weighed[1, :, predictions.names.index("weighted_additive")]
    against = errors > 0.5 + 1.5 / np.sqrt(trials)
    titles = {it.name: it.title for it in data.strategies}
    return Strategies(
        settings=settings,
        sources=data.sources,
        people=people,
        group=_group(people, weighed[0], predictions.names, settings.seed),
        confusion=pd.DataFrame(confusion, pd.Index(generators, name="simulated")).rename_axis(
            columns=None
        ),
        alike=predictions.alike,
        against_cues=people["participant"][against].tolist(),
        validities=data.validities,
        titles=titles | {OTHER: "Other", UNCLASSIFIED: "Unclassified"},
        families=predictions.families,
        facts=data.trials.facts,
    )


STUDY = replace(study_of_tables(StrategySettings, _read, name_strategies), uses_models=False)


def _weigh_simulated(
    predictions: Predictions, name: str, stimuli: list[Integers], settings: StrategySettings
) -> Floats:
    rng = random_stream(settings.seed, "choosers", name)
    return weigh(predictions, simulate(predictions, name, stimuli, settings.noise, rng))


def _group(people: pd.DataFrame, likelihoods: Floats, names: list[str], seed: int) -> pd.DataFrame:
    """There is no row for everyone where that would count a person twice."""
    groups = [(EVERYONE, people)] if people["participant"].is_unique else []
    if "condition" in people:
        by_condition = people.groupby(
            people["condition"].astype(object).fillna("none").replace(EVERYONE, f"'{EVERYONE}'")
        )
        groups += [(str(name), its) for name, its in by_condition] if len(by_condition) > 1 else []
    tables = []
    for condition, members in groups:
        counts = {
            "condition": condition,
            "strategy": names,
            "classified": members["strategy"]
            .value_counts()
            .reindex(names, fill_value=0)
            .to_numpy(),
            "likeliest": members["likeliest"]
            .value_counts()
            .reindex(names, fill_value=0)
            .to_numpy(),
        }
        shares = group_shares(likelihoods[members.index], random_stream(seed, "shares", condition))
        tables.append(pd.DataFrame(counts).join(shares))
    return pd.concat(tables, ignore_index=True)
