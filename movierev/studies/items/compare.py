"""The zoo on any table of items: which of two is higher on the criterion?"""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from movierev.errors import MovierevError, require_between, require_seed
from movierev.models import Model, compile_models, predict_choices
from movierev.models.base import Floats, Integers
from movierev.models.heuristics import directions_and_validities
from movierev.models.scoring import explain, fit_model, warn_if_slow
from movierev.pairing import Pairs, count_pairs, draw_pairs
from movierev.parallel.runner import perform, run_tasks
from movierev.progress import Progress, silent
from movierev.seeds import random_stream
from movierev.stats.scores import Scores, normal_replicates
from movierev.stats.tradeoff import CHOICE_FORMS
from movierev.store.warehouse import Home
from movierev.studies.accuracy import AccuracyResult, model_table, tradeoffs_where_possible
from movierev.studies.flexibility import Bench, Models, flexibility_scales, require_ranks
from movierev.studies.items.item_table import ItemTable, read_items
from movierev.studies.movies.robustness import TRAINING_SIZES
from movierev.tabular.columns import TableLike, UserTable, read_user_table

PAIRS_IN_SAMPLE = 100_000
PAIRS_A_FOLD = 1000

_CELLS = [
    f"{truth}_{answer}"
    for truth in ("first_wins", "second_wins")
    for answer in ("right", "guess", "wrong")
]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Comparison(AccuracyResult):
    """The result of `compare`. A guess counts half.

    Attributes:
        cues: Each cue's `direction`, its `validity` in that direction, its `discrimination` rate,
            and how many items lack it.
        confusion: By model, the test pairs answered rightly, by a guess, or wrongly, where the
            first item wins and where the second does. A model that draws has expected counts.
        learning_curves: Accuracy as training pairs x model; empty in sample, and NaN where a model
            cannot be fitted to so few.
        learned: What each heuristic learns from the whole table.
        counts: Items, pairs, ties and missing values.
    """

    cues: pd.DataFrame
    confusion: pd.DataFrame
    learning_curves: pd.DataFrame
    learned: dict[str, pd.DataFrame]
    counts: dict[str, int]
    passed_over: dict[str, str]
    settings: dict[str, Any]
    source: UserTable


def compare(
    table: TableLike,
    criterion: str,
    *,
    cues: str | Iterable[str] | None = None,
    in_sample: bool = False,
    folds: int = 2,
    repeats: int = 10,
    pairs: int | None = None,
    ranks: str = "measured",
    replications: int = 100,
    seed: int = 0,
    models: Models = None,
    home: Home = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Comparison:
    """Have the models say which of two items is higher on `criterion`.

    A missing cue does not tell two items apart. Tied pairs, repeated rows and items without a
    criterion are left out.

    Args:
        table: A file or a DataFrame, one row an item.
        cues: Columns; by default every one that is neither text nor like an id.
        in_sample: Fit and score all pairs, rather than cross-validate by item.
        folds: Parts into which the items are split, `repeats` times over.
        pairs: The most pairs to train or test on at once; beyond it they are drawn at random.
        ranks: "measured", "paper", or "none" to leave flexibility out.
    """
    bench = Bench.of(models, home, jobs, scheduler, progress)
    require_ranks(bench, ranks, replications)
    most = (PAIRS_IN_SAMPLE if in_sample else PAIRS_A_FOLD) if pairs is None else pairs
    require_between("--pairs", most, 2, 1_000_000)
    require_between("--folds", folds, 2, 100)
    require_between("--repeats", repeats, 2, 1000)
    require_seed(seed)
    source = read_user_table(table)
    items = read_items(source.grid, criterion, cues)
    values, outcome = np.asarray(items.cues, np.float64), np.asarray(items.criterion, np.float64)
    if not count_pairs(outcome):
        raise MovierevError(
            f"No two items differ on {items.criterion.name}, so there are no pairs."
        )

    draw = partial(_pairs_among, values, outcome)
    everything = draw(np.arange(len(outcome)), most if in_sample else PAIRS_IN_SAMPLE, seed, "all")
    if in_sample:
        warn_if_slow(bench.models, len(everything), len(everything))
        tasks = [
            partial(_confusion, [model], everything, everything, seed, "all")
            for model in bench.models
        ]
        cells, curves = _run(tasks, bench).swapaxes(0, 1), pd.DataFrame()
    else:
        cells, curves = _cross_validated(
            values, outcome, _splits(outcome, folds, repeats, seed), most, seed, bench
        )

    scores = _scores(bench.models, cells, folds, seed)
    scales, recovery = flexibility_scales(bench, ranks, replications)
    settings = {
        "criterion": items.criterion.name,
        "cues": list(items.cues),
        "in_sample": in_sample,
        "folds": folds,
        "repeats": repeats,
        "pairs": most,
        "ranks": ranks,
        "replications": replications,
        "seed": seed,
    }
    result = Comparison(
        accuracy=model_table(scores, scales, recovery).drop(columns="best_in_draws"),
        tradeoffs=tradeoffs_where_possible(scores, scales, CHOICE_FORMS),
        recovery=recovery,
        cues=_cue_table(items, everything),
        confusion=pd.DataFrame(cells.sum(axis=0), pd.Index(bench.names, name="model"), _CELLS),
        learning_curves=curves,
        learned=_learned(bench.models, everything, list(items.cues), seed),
        counts=_counts(items, everything),
        passed_over=items.passed_over,
        settings=settings,
        source=source,
    )
    bench.record_on_files("compare", settings, [source], result)
    return result


def _pairs_among(
    cues: Floats, criterion: Floats, rows: Integers, most: int, seed: int, *labels: str | int
) -> Pairs:
    count = min(most, count_pairs(criterion[rows]))
    return draw_pairs(cues[rows], criterion[rows], count, random_stream(seed, "pairs", *labels))


def _splits(
    criterion: Floats, folds: int, repeats: int, seed: int
) -> list[tuple[Integers, Integers]]:
    """Training items and test items. A split in which either side has no pair is left out."""
    splits: list[tuple[Integers, Integers]] = []
    for repeat in range(repeats):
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


def _cross_validated(
    cues: Floats,
    criterion: Floats,
    splits: list[tuple[Integers, Integers]],
    most: int,
    seed: int,
    bench: Bench,
) -> tuple[Floats, pd.DataFrame]:
    """Confusion cells as split x model x cell, and the learning curves."""
    available = min(most, *(count_pairs(criterion[train]) for train, _ in splits))
    sizes = [size for size in TRAINING_SIZES if size < 0.7 * available]
    warn_if_slow(bench.models, available, available * len(splits))
    tasks = [
        partial(_split_confusion, bench.models, cues, criterion, split, size, most, seed, number)
        for size in (most, *sizes)
        for number, split in enumerate(splits)
    ]
    cells = _run(tasks, bench).reshape(1 + len(sizes), len(splits), len(bench.models), -1)
    accuracy = _correct(cells).sum(axis=1) / cells.sum(axis=(1, 3))
    curves = pd.DataFrame(accuracy, pd.Index([available, *sizes], name="train_pairs"), bench.names)
    return cells[0], curves.sort_index()


def _run(tasks: Sequence[Any], bench: Bench) -> Floats:
    """Task x model x cell."""
    compile_models(bench.models, bench.progress)
    done = run_tasks(perform, tasks, jobs=bench.jobs, activity="Scoring", progress=bench.progress)
    for failure in {name: why for _, failures in done for name, why in failures.items()}.values():
        log.warning("%s Its learning curve has a gap there.", failure)
    return np.array([cells for cells, _ in done])


def _split_confusion(
    models: Sequence[Model],
    cues: Floats,
    criterion: Floats,
    split: tuple[Integers, Integers],
    size: int,
    most: int,
    seed: int,
    number: int,
) -> tuple[Floats, dict[str, str]]:
    train = _pairs_among(cues, criterion, split[0], size, seed, "train", number)
    test = _pairs_among(cues, criterion, split[1], most, seed, "test", number)
    return _confusion(models, train, test, seed, number, size < most)


def _confusion(
    models: Sequence[Model],
    train: Pairs,
    test: Pairs,
    seed: int,
    label: str | int,
    for_curve: bool = False,
) -> tuple[Floats, dict[str, str]]:
    """Model x cell, in the order of `_CELLS`, and why any model failed on a curve's few pairs."""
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


def _scores(models: tuple[Model, ...], cells: Floats, folds: int, seed: int) -> Scores:
    correct, trials = _correct(cells), cells[:, 0].sum(axis=1).round().astype(int)
    replicates, count = np.empty((0, len(models))), len(trials)
    if count > 1:
        # Splits share their items, so Nadeau and Bengio's correction adds the ratio of test items
        # to training items. The last factor gives the normal the variance of a t distribution.
        factor = (1 / count + 1 / (folds - 1)) * (count - 1) / (count - 3)
        covariance = factor * np.atleast_2d(np.cov(correct / trials[:, None], rowvar=False))
        replicates = normal_replicates(correct.sum(axis=0) / trials.sum(), covariance, seed)
    return Scores(models, correct.T[None], trials, replicates)


def _cue_table(items: ItemTable, pairs: Pairs) -> pd.DataFrame:
    differences = pairs.differences
    directions, validities = directions_and_validities(differences, pairs.first_wins)
    table = {
        "cue": list(items.cues),
        "direction": directions.astype(int),
        "validity": validities,
        "discrimination": (differences != 0).mean(axis=0),
        "missing": items.cues.isna().sum().to_numpy(),
    }
    return pd.DataFrame(table).sort_values(
        "validity", ascending=False, kind="stable", ignore_index=True
    )


def _learned(
    models: Sequence[Model], pairs: Pairs, cues: list[Any], seed: int
) -> dict[str, pd.DataFrame]:
    learned = {}
    for model in (model for model in models if model.explains):
        rng = random_stream(seed, "learned", model.name)
        fitted = fit_model(model, pairs.differences, pairs.first_wins, rng, pairs.items)
        learned[model.name] = explain(fitted, cues)
    return learned


def _counts(items: ItemTable, sampled: Pairs) -> dict[str, int]:
    count, untied = len(items.criterion), count_pairs(sampled.criterion)
    return {
        "items": count,
        "items_without_criterion": items.without_criterion,
        "repeated_rows": items.repeated,
        "pairs": untied,
        "tied_pairs": count * (count - 1) // 2 - untied,
        "pairs_sampled": len(sampled),
        "missing_values": int(items.cues.isna().to_numpy().sum()),
    }
