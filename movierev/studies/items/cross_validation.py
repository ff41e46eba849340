"""Score the models on pairs of items: split by item, or in sample."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from movierev.errors import MovierevError
from movierev.models import Model, predict_choices
from movierev.models.base import Floats, Integers
from movierev.models.scoring import warn_if_slow
from movierev.pairing import TRAINING_SIZES, Pairs, count_pairs, draw_pairs
from movierev.recording.context import RunContext
from movierev.seeds import random_stream
from movierev.stats.scores import Scores, normal_replicates
from movierev.studies.items.settings import ComparisonSettings

Split = tuple[Integers, Integers]

CELLS = [
    f"{truth}_{answer}"
    for truth in ("first_wins", "second_wins")
    for answer in ("right", "guess", "wrong")
]

log = logging.getLogger(__name__)


def pairs_among(
    cues: Floats, criterion: Floats, rows: Integers, most: int, seed: int, *labels: str | int
) -> Pairs:
    count = min(most, count_pairs(criterion[rows]))
    return draw_pairs(cues[rows], criterion[rows], count, random_stream(seed, "pairs", *labels))


def split_items(criterion: Floats, settings: ComparisonSettings) -> list[Split]:
    """Training items and test items. A split in which either side has no pair is left out."""
    folds, seed = settings.folds, settings.seed
    splits: list[Split] = []
    for repeat in range(settings.repeats):
        shuffled = random_stream(seed, "folds", repeat).permutation(len(criterion))
        for test in np.array_split(shuffled, folds):
            train = np.setdiff1d(shuffled, test)
            if count_pairs(criterion[train]) and count_pairs(criterion[test]):
                splits.append((train, test))
    if len(splits) < 4 or len(criterion) < max(8, 2 * folds):
        raise MovierevError(
            f"{len(criterion)} items are too few to cross-validate in {folds} folds. Lower "
            "--folds, or use --in-sample."
        )
    return splits


def fitted_in_sample(pairs: Pairs, seed: int, context: RunContext) -> Floats:
    """Confusion cells as 1 x model x cell."""
    warn_if_slow(context.models, len(pairs), len(pairs))
    tasks = [partial(_confusion, [model], pairs, pairs, seed, "all") for model in context.models]
    return _run(tasks, context).swapaxes(0, 1)


def cross_validated(
    cues: Floats,
    criterion: Floats,
    splits: list[Split],
    settings: ComparisonSettings,
    context: RunContext,
) -> tuple[Floats, pd.DataFrame]:
    """Confusion cells as split x model x cell, and the learning curves."""
    most, seed = settings.most_pairs, settings.seed
    available = min(most, *(count_pairs(criterion[train]) for train, _ in splits))
    sizes = [size for size in TRAINING_SIZES if size < 0.7 * available]
    warn_if_slow(context.models, available, available * len(splits))
    tasks = [
        partial(_split_confusion, context.models, cues, criterion, split, size, most, seed, number)
        for size in (most, *sizes)
        for number, split in enumerate(splits)
    ]
    cells = _run(tasks, context).reshape(1 + len(sizes), len(splits), len(context.models), -1)
    accuracy = _correct(cells).sum(axis=1) / cells.sum(axis=(1, 3))
    curves = pd.DataFrame(
        accuracy, pd.Index([available, *sizes], name="train_pairs"), context.names
    )
    return cells[0], curves.sort_index()


def _run(tasks: Sequence[Any], context: RunContext) -> Floats:
    """Task x model x cell."""
    done = context.run("Scoring", tasks)
    for failure in {name: why for _, failures in done for name, why in failures.items()}.values():
        log.warning("%s Its learning curve has a gap there.", failure)
    return np.array([cells for cells, _ in done])


def _split_confusion(
    models: Sequence[Model],
    cues: Floats,
    criterion: Floats,
    split: Split,
    size: int,
    most: int,
    seed: int,
    number: int,
) -> tuple[Floats, dict[str, str]]:
    train = pairs_among(cues, criterion, split[0], size, seed, "train", number)
    test = pairs_among(cues, criterion, split[1], most, seed, "test", number)
    return _confusion(models, train, test, seed, number, size < most)


def _confusion(
    models: Sequence[Model],
    train: Pairs,
    test: Pairs,
    seed: int,
    label: str | int,
    for_curve: bool = False,
) -> tuple[Floats, dict[str, str]]:
    """Model x cell, in the order of `CELLS`, and why any model failed on a curve's few pairs."""
    failures = {}
    known, outcomes, items = train.differences, train.first_wins, train.items
    asked, first_wins, rows = test.differences, test.first_wins, []
    for model in models:
        rng = random_stream(seed, "choices", label, model.name)
        try:
            chance = predict_choices(model, known, outcomes, asked, rng, sample=False, items=items)
        except MovierevError as error:
            if not for_curve:
                raise
            failures[model.name] = f"With {len(train):,} training pairs: {error}"
            chance = np.full(len(test), np.nan)
        right, guess = np.where(first_wins, chance, 1 - chance), chance == 0.5
        answers = np.array([right * ~guess, guess, (1 - right) * ~guess])
        rows.append([*answers[:, first_wins].sum(axis=1), *answers[:, ~first_wins].sum(axis=1)])
    return np.array(rows), failures


def _correct(cells: Floats) -> Floats:
    return np.asarray(cells @ [1, 0.5, 0, 1, 0.5, 0])


def scores_of(models: tuple[Model, ...], cells: Floats, settings: ComparisonSettings) -> Scores:
    correct, trials = _correct(cells), cells[:, 0].sum(axis=1).round().astype(int)
    replicates, count = np.empty((0, len(models))), len(trials)
    if count > 1:
        # Splits share their items, so Nadeau and Bengio's correction adds the ratio of test items
        # to training items. The last factor gives the normal the variance of a t distribution.
        factor = (1 / count + 1 / (settings.folds - 1)) * (count - 1) / (count - 3)
        covariance = factor * np.atleast_2d(np.cov(correct / trials[:, None], rowvar=False))
        replicates = normal_replicates(
            correct.sum(axis=0) / trials.sum(), covariance, settings.seed
        )
    return Scores(models, correct.T[None], trials, replicates)
