"""Experiment 1: fit each model to each person's first choices, and predict the rest."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from movierev.errors import MovierevError, require_between, require_seed
from movierev.models import Model, compile_models, predict_choices
from movierev.models.base import Flags, Floats, Integers
from movierev.models.scoring import warn_if_slow
from movierev.parallel.runner import run_tasks
from movierev.progress import Progress, silent
from movierev.seeds import REPLICATES, random_stream
from movierev.stats.scores import Scores, t_over_z
from movierev.stats.tradeoff import CHOICE_FORMS
from movierev.store.warehouse import Home
from movierev.studies.accuracy import AccuracyResult, model_table, tradeoffs_where_possible
from movierev.studies.flexibility import Bench, Models, flexibility_scales, require_ranks
from movierev.studies.people.readers.choice_table import SIMULATED_BY, Columns
from movierev.studies.people.readers.joining import answered_trials
from movierev.tabular.columns import TableLike, UserTable, read_user_table

TRAINING_TRIALS = 50
BLOCKS = 5
"""Without days, each person's test trials are cut into this many blocks of time."""


@dataclass(frozen=True)
class Choices(AccuracyResult):
    """The result of `choices`.

    Attributes:
        scores: Correct answers and trials by model, participant and day.
        people: Each participant's `best_model` (ties joined by " = ") and its accuracy.
        time_effect: The mean change in accuracy a day, with its 95% interval and p, from a t test
            of people's own slopes: for "all models" together, and for each with Holm's correction.
        too_few: The participants left out, with their number of trials.
        facts: How the table was read, and counts of what was missing.
    """

    scores: pd.DataFrame
    people: pd.DataFrame
    time_effect: pd.DataFrame
    too_few: dict[str, int]
    facts: dict[str, Any]
    settings: dict[str, Any]
    sources: list[UserTable]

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


def choices(
    *tables: TableLike,
    participant: str | None = None,
    choice: str | None = None,
    cues: str | Iterable[str] | None = None,
    first: str | None = None,
    day: str | None = None,
    train: int | None = None,
    ranks: str = "measured",
    replications: int = 100,
    seed: int = 0,
    models: Models = None,
    home: Home = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Choices:
    """Run Experiment 1 on two-alternative choices, one row a trial.

    Args:
        tables: Files or DataFrames, with both options' attributes or their differences.
        participant, choice, day: Those columns, unless they have these names.
        cues: Attributes (price, or price1:price2), or columns of differences.
        first: The choice that means the first option, unless that is plain.
        train: Each person's trials to fit; by default the first day, or without days the first 50.
        ranks: "measured", "paper", or "none" to leave flexibility out.
    """
    bench = Bench.of(models, home, jobs, scheduler, progress)
    require_ranks(bench, ranks, replications)
    require_seed(seed)
    if train is not None:
        require_between("--train", train, 1, 1_000_000)
    if not tables:
        raise MovierevError("Give a table of choices.")
    sources = [read_user_table(table) for table in tables]
    frame, differences, facts = answered_trials(
        sources, Columns(participant, choice, cues, first, day)
    )
    train = train or (None if "day" in frame else TRAINING_TRIALS)
    people, too_few = _people(frame, differences, train)

    warn_if_slow(bench.models, max(p.training for p in people), sum(len(p.days) for p in people))
    compile_models(bench.models, progress)
    batches = [people[start : start + 4] for start in range(0, len(people), 4)]
    score = partial(_score, bench.models, seed)
    correct = np.hstack(
        run_tasks(score, batches, jobs=bench.jobs, activity="Scoring people", progress=progress)
    )
    groups = pd.DataFrame(
        [
            (p.name, its_day, count)
            for p in people
            for its_day, count in zip(*np.unique(p.days, return_counts=True), strict=True)
        ],
        columns=["participant", "day", "trials"],
    )
    long = (
        pd.DataFrame({"model": bench.names})
        .merge(groups, how="cross")
        .assign(correct=correct.ravel().astype(int))
    )
    scores = Scores(
        bench.models, correct[None], groups["trials"].to_numpy(), _resampled(correct, groups, seed)
    )
    scales, recovery = flexibility_scales(bench, ranks, replications)
    settings = facts.pop("columns") | {
        "cues": list(differences),
        "first": first,
        "train": train,
        "ranks": ranks,
        "replications": replications,
        "seed": seed,
    }
    result = Choices(
        accuracy=model_table(scores, scales, recovery).drop(columns="best_in_draws"),
        tradeoffs=tradeoffs_where_possible(scores, scales, CHOICE_FORMS),
        recovery=recovery,
        scores=long,
        people=_best_models(long, frame),
        time_effect=_time_effect(correct, groups, bench.names),
        too_few=too_few,
        facts=facts | {"one_sided": [p.name for p in people if len(set(p.chose_first)) == 1]},
        settings=settings,
        sources=sources,
    )
    bench.record_on_files("choices", settings, sources, result)
    return result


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


def _resampled(correct: Floats, groups: pd.DataFrame, seed: int) -> Floats:
    """Accuracy in bootstrap resamples of the people, as resample x model."""
    totals = (
        pd.DataFrame(correct.T)
        .assign(trials=groups["trials"])
        .groupby(groups["participant"])
        .sum()
        .to_numpy()
    )
    if len(totals) < 2:
        return np.empty((0, len(correct)))
    rng = random_stream(seed, "people")
    sums = np.array(
        [
            np.bincount(rng.integers(len(totals), size=len(totals)), minlength=len(totals)) @ totals
            for _ in range(REPLICATES)
        ]
    )
    # A bootstrap of a few people is too narrow, by the factor that separates t from z.
    count, estimate = len(totals), totals[:, :-1].sum(axis=0) / totals[:, -1].sum()
    stretch = np.sqrt(count / (count - 1)) * t_over_z(count)
    return np.asarray(estimate + stretch * (sums[:, :-1] / sums[:, -1:] - estimate)).clip(0, 1)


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


def _time_effect(correct: Floats, groups: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    accuracy = pd.DataFrame(correct.T / groups[["trials"]].to_numpy(), columns=names)
    accuracy.insert(0, "all models", accuracy.mean(axis=1))
    person = groups["participant"]
    centred = groups["day"] - groups["day"].groupby(person).transform("mean")
    spread = (centred**2).groupby(person).sum()
    slopes = (
        accuracy.mul(centred, axis=0)
        .groupby(person)
        .sum()[spread > 0]
        .div(spread[spread > 0], axis=0)
    )
    if len(slopes) < 2:
        return pd.DataFrame(columns=["model", "slope", "low", "high", "p"])

    from statsmodels.stats.multitest import multipletests
    from statsmodels.stats.weightstats import DescrStatsW

    described = DescrStatsW(slopes.round(12).to_numpy())
    with np.errstate(divide="ignore", invalid="ignore"):
        (low, high), p = described.tconfint_mean(), np.nan_to_num(described.ttest_mean()[1], nan=1)
    p[1:] = multipletests(p[1:], method="holm")[1]
    return pd.DataFrame(
        {"model": slopes.columns, "slope": described.mean, "low": low, "high": high, "p": p}
    )
