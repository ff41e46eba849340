"""Score the models on each environment's pairs: split by item, or in sample."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from movierev.errors import MovierevError
from movierev.models import Model
from movierev.models.base import Floats
from movierev.models.cue_units import units_of_items, with_units
from movierev.models.scoring import cues_looked_up, fit_and_ask, warn_if_slow
from movierev.pairing import Pairs
from movierev.recording.context import RunContext
from movierev.seeds import random_stream
from movierev.studies.items.cue_coding import split_at_medians, turned
from movierev.studies.items.environments import Environment
from movierev.studies.items.settings import ComparisonSettings
from movierev.studies.items.splits import Split, curve_splits, pairs_among, training_size

CELLS = [
    f"{truth}_{answer}"
    for truth in ("first_wins", "second_wins")
    for answer in ("right", "guess", "wrong")
]
_LOOKED_UP, _GAP = len(CELLS), len(CELLS) + 1
_ANSWERS_A_TASK = 40_000
_PAIRS_WORTH_A_FIT = 150

_Batch = tuple[Floats, dict[str, str]]
"""Split x model x tally, and the cause for each model that failed."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Tallies:
    """How the models answered, as split x model x tally.

    The tallies are the `CELLS`, the cues looked up over all pairs, and the gap in accuracy between
    two halves of the test items.
    """

    values: Floats

    @property
    def cells(self) -> Floats:
        return self.values[..., : len(CELLS)]

    @property
    def correct(self) -> Floats:
        return np.asarray(self.cells @ [1, 0.5, 0, 1, 0.5, 0])

    @property
    def trials(self) -> Floats:
        """By split and model; NaN where the model failed."""
        return np.asarray(self.cells.sum(axis=2).round())

    @property
    def accuracy(self) -> Floats:
        return np.asarray(self.correct.sum(axis=0) / self.trials.sum(axis=0))

    @property
    def cues_looked_up(self) -> Floats:
        return np.asarray(self.values[..., _LOOKED_UP].sum(axis=0) / self.trials.sum(axis=0))

    @property
    def gaps(self) -> Floats:
        return self.values[..., _GAP]


@dataclass(frozen=True)
class Scored:
    """`curves` is accuracy as training items x model, and is empty in sample."""

    environment: Environment
    tallies: Tallies
    curves: pd.DataFrame


def score_environments(
    environments: Sequence[Environment], settings: ComparisonSettings, context: RunContext
) -> tuple[list[Scored], dict[str, str]]:
    """The environments in which every model could be fitted, and the cause for each other one."""
    planned = [
        ((environment.name, size), task)
        for environment in environments
        for size, task in _tasks(environment, settings, context.models)
    ]
    batches: dict[tuple[str, int | None], list[_Batch]] = {}
    done = context.run("Scoring", [task for _, task in planned])
    for (key, _), batch in zip(planned, done, strict=True):
        batches.setdefault(key, []).append(batch)

    scored, failed, gaps = [], {}, {}
    for environment in environments:
        its = {size: found for (name, size), found in batches.items() if name == environment.name}
        if causes := _failures(its[None]):
            failed[environment.name] = next(iter(causes.values()))
            continue
        tallies = {size: _joined(found, settings) for size, found in its.items()}
        whole, curves = tallies.pop(None), pd.DataFrame()
        if not settings.in_sample:
            tallies[training_size(environment.splits)] = whole
            rows = [one.accuracy for one in tallies.values()]
            curves = pd.DataFrame(rows, pd.Index(list(tallies), name="train_items"), context.names)
        for size, found in its.items():
            for model, cause in _failures(found).items():
                gaps[model] = f"With {size} training items: {cause}"
        scored.append(Scored(environment, whole, curves))
    for gap in gaps.values():
        log.warning("%s Its learning curve has a gap there.", gap)
    return scored, failed


def _failures(batches: Sequence[_Batch]) -> dict[str, str]:
    return {model: cause for _, failures in batches for model, cause in failures.items()}


def _joined(batches: Sequence[_Batch], settings: ComparisonSettings) -> Tallies:
    """In sample a task is a model, and otherwise a few splits."""
    return Tallies(np.concatenate([values for values, _ in batches], axis=int(settings.in_sample)))


def _tasks(
    environment: Environment, settings: ComparisonSettings, models: Sequence[Model]
) -> Iterator[tuple[int | None, Callable[[], _Batch]]]:
    """Each with its size on the learning curve, or None for the main result."""
    cues, criterion, splits = environment.cues, environment.criterion, environment.splits
    models = with_units(models, "same" if settings.median_split else units_of_items(cues))
    if settings.in_sample:
        pairs = pairs_among(
            cues, criterion, np.arange(len(cues)), settings.most_pairs, settings.seed, "all"
        )
        warn_if_slow(models, len(pairs), len(pairs))
        for model in models:
            yield None, partial(_score_pairs, [model], pairs, pairs, settings, "all")
        return
    trained, tested = (min(settings.most_pairs, len(side) ** 2 // 2) for side in splits[0])
    warn_if_slow(models, trained, tested * len(splits))
    step = max(1, _ANSWERS_A_TASK // (len(models) * (max(trained, tested) + _PAIRS_WORTH_A_FIT)))
    for size, its in ((None, splits), *curve_splits(criterion, splits, settings).items()):
        for start in range(0, len(its), step):
            numbered = list(enumerate(its[start : start + step], start))
            yield size, partial(score_splits, models, cues, criterion, numbered, settings)


def score_splits(
    models: Sequence[Model],
    cues: Floats,
    criterion: Floats,
    numbered: Sequence[tuple[int, Split]],
    settings: ComparisonSettings,
) -> _Batch:
    """No random stream knows the environment, so its numbers are the same alone as in a pool."""
    most, seed, batches = settings.most_pairs, settings.seed, []
    for number, (train_rows, test_rows) in numbered:
        train = pairs_among(cues, criterion, train_rows, most, seed, "train", number)
        test = pairs_among(cues, criterion, test_rows, most, seed, "test", number)
        batches.append(_score_pairs(models, train, test, settings, number))
    return np.concatenate([values for values, _ in batches]), _failures(batches)


def _score_pairs(
    models: Sequence[Model],
    train: Pairs,
    test: Pairs,
    settings: ComparisonSettings,
    label: str | int,
) -> _Batch:
    if settings.median_split:
        train, test = split_at_medians(train, test)
    train, test = turned(train, test)
    known, outcomes, asked = train.differences, train.first_wins, test.differences
    items = train.items if any(model.uses_items for model in models) else None
    values, failures = np.full((len(models), _GAP + 1), np.nan), {}
    chances = np.full((len(models), len(test)), np.nan)
    for row, model in enumerate(models):
        rng = random_stream(settings.seed, "choices", label, model.name)
        try:
            fitted, chances[row] = fit_and_ask(model, known, outcomes, asked, rng, items)
            values[row, _LOOKED_UP] = len(test) * cues_looked_up(model, fitted, asked)
        except MovierevError as error:
            failures[model.name] = str(error)
    first_wins = test.first_wins
    right, guess = np.where(first_wins, chances, 1 - chances), chances == 0.5
    answers = np.stack([right * ~guess, guess, (1 - right) * ~guess], axis=1)
    values[:, :3] = answers.compress(first_wins, axis=2).sum(axis=2)
    values[:, 3:6] = answers.compress(~first_wins, axis=2).sum(axis=2)
    if settings.train_items:
        values[:, _GAP] = _gap_between_halves(right, test)
    return values[None], failures


def _gap_between_halves(right: Floats, test: Pairs) -> Floats | float:
    """The test items are in random order, so the gap shows how much their luck matters."""
    in_second_half = (test.first % 2) + (test.second % 2)
    one, other = right[:, in_second_half == 0], right[:, in_second_half == 2]
    return np.asarray(one.mean(axis=1) - other.mean(axis=1)) if one.size and other.size else np.nan
