"""The zoo on any table of items: which of two is higher on the criterion?"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from movierev.errors import MovierevError
from movierev.flexibility.scales import Flexibility
from movierev.models import Model
from movierev.models.heuristics import directions_and_validities
from movierev.models.scoring import explain, fit_model
from movierev.pairing import Pairs, count_pairs
from movierev.progress import Progress, silent
from movierev.recording.context import Models, RunContext
from movierev.recording.study import Inputs, run_study
from movierev.seeds import random_stream
from movierev.stats.tradeoff import CHOICE_FORMS
from movierev.store.warehouse import Home
from movierev.studies.accuracy import OwnTablesResult, model_table, tradeoffs_where_possible
from movierev.studies.items.cross_validation import (
    CELLS,
    Split,
    cross_validated,
    fitted_in_sample,
    pairs_among,
    scores_of,
    split_items,
)
from movierev.studies.items.item_table import ItemTable, read_items
from movierev.studies.items.settings import PAIRS_IN_SAMPLE, ComparisonSettings
from movierev.studies.own_tables import study_of_tables
from movierev.tabular.columns import TableLike, UserTable


@dataclass(frozen=True)
class ItemCounts:
    """`pairs` differ on the criterion, and `pairs_sampled` of them describe the cues."""

    items: int
    items_without_criterion: int
    repeated_rows: int
    pairs: int
    tied_pairs: int
    pairs_sampled: int
    missing_values: int


@dataclass(frozen=True)
class ComparisonData:
    """The items, and their splits into training and test items; there are none in sample."""

    settings: ComparisonSettings
    source: UserTable
    items: ItemTable
    splits: list[Split]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Comparison(OwnTablesResult):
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
        passed_over: The columns not taken for cues, each with the reason.
    """

    study = "compare"

    settings: ComparisonSettings
    cues: pd.DataFrame
    confusion: pd.DataFrame
    learning_curves: pd.DataFrame
    learned: dict[str, pd.DataFrame]
    counts: ItemCounts
    passed_over: dict[str, str]


def compare(
    table: TableLike,
    criterion: str,
    *,
    cues: str | Iterable[str] | None = None,
    in_sample: bool = ComparisonSettings.in_sample,
    folds: int = ComparisonSettings.folds,
    repeats: int = ComparisonSettings.repeats,
    pairs: int | None = None,
    ranks: str = ComparisonSettings.ranks,
    replications: int = ComparisonSettings.replications,
    seed: int = ComparisonSettings.seed,
    encoding: str | None = None,
    models: Models = None,
    home: Home = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Comparison:
    """Have the models say which of two items is higher on `criterion`.

    A missing cue does not tell two items apart. Tied pairs, repeated rows and items without a
    criterion are left out. `replications`, `seed`, `models`, `home`, `jobs`, `scheduler` and
    `progress` are as for `evaluate`.

    Args:
        table: A file or a DataFrame, one row an item.
        criterion: The column on which items are compared.
        cues: Columns; by default every one that is neither text nor like an id.
        in_sample: Fit and score all pairs, rather than cross-validate by item.
        folds: Parts into which the items are split.
        repeats: How often they are split.
        pairs: The most pairs to train or test on at once; beyond it they are drawn at random.
        encoding: That of a text file which is not Unicode, such as "cp1250".
        ranks: "measured", "noise", "paper", or "none" to leave flexibility out.
    """
    settings = ComparisonSettings(
        criterion=criterion,
        cues=cues,
        in_sample=in_sample,
        folds=folds,
        repeats=repeats,
        pairs=pairs,
        ranks=ranks,
        replications=replications,
        seed=seed,
    )
    return run_study(STUDY, settings, [table], models, home, jobs, scheduler, progress, encoding)


def _read(settings: ComparisonSettings, inputs: Inputs) -> ComparisonData:
    [source] = inputs.tables
    items = read_items(source.grid, settings.criterion, settings.cues)
    name, criterion = str(items.criterion.name), np.asarray(items.criterion, np.float64)
    if not count_pairs(criterion):
        raise MovierevError(f"No two items differ on {name}, so there are no pairs.")
    return ComparisonData(
        replace(settings, criterion=name, cues=list(items.cues.columns)),
        source,
        items,
        [] if settings.in_sample else split_items(criterion, settings),
    )


def score_items(data: ComparisonData, context: RunContext, flexibility: Flexibility) -> Comparison:
    settings, items = data.settings, data.items
    cues, criterion = np.asarray(items.cues, np.float64), np.asarray(items.criterion, np.float64)
    most = settings.most_pairs if settings.in_sample else PAIRS_IN_SAMPLE
    everything = pairs_among(cues, criterion, np.arange(len(criterion)), most, settings.seed, "all")
    if settings.in_sample:
        cells, curves = fitted_in_sample(everything, settings.seed, context), pd.DataFrame()
    else:
        cells, curves = cross_validated(cues, criterion, data.splits, settings, context)
    scores = scores_of(context.models, cells, settings)
    return Comparison(
        settings=settings,
        sources=[data.source],
        accuracy=model_table(scores, flexibility).drop(columns="best_in_draws"),
        tradeoffs=tradeoffs_where_possible(scores, flexibility, CHOICE_FORMS),
        recovery=flexibility.recovery,
        cues=_cue_table(items, everything),
        confusion=pd.DataFrame(cells.sum(axis=0), pd.Index(context.names, name="model"), CELLS),
        learning_curves=curves,
        learned=_learned(context.models, everything, list(items.cues), settings.seed),
        counts=_counts(items, everything),
        passed_over=items.passed_over,
    )


STUDY = study_of_tables(ComparisonSettings, _read, score_items)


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


def _counts(items: ItemTable, sampled: Pairs) -> ItemCounts:
    count, untied = len(items.criterion), count_pairs(sampled.criterion)
    return ItemCounts(
        items=count,
        items_without_criterion=items.without_criterion,
        repeated_rows=items.repeated,
        pairs=untied,
        tied_pairs=count * (count - 1) // 2 - untied,
        pairs_sampled=len(sampled),
        missing_values=int(items.cues.isna().to_numpy().sum()),
    )
