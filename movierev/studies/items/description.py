"""What one table is like as a whole: its cues, its counts, and what the heuristics learn."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from movierev.models import Model
from movierev.models.base import Items
from movierev.models.heuristics import directions_and_validities, fit_linear_regression
from movierev.models.scoring import explain, fit_model
from movierev.pairing import Pairs, count_pairs
from movierev.seeds import random_stream
from movierev.studies.items.cue_coding import cue_signs, split_at_medians
from movierev.studies.items.environments import Environment
from movierev.studies.items.item_table import ItemTable
from movierev.studies.items.settings import PAIRS_IN_SAMPLE, ComparisonSettings
from movierev.studies.items.splits import pairs_among

FEATURES = ["items", "cues", "linear_predictability", "redundancy", "validity_spread"]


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
class Description:
    cues: pd.DataFrame
    learned: dict[str, pd.DataFrame]
    counts: ItemCounts
    features: dict[str, float]
    """A value for each of `FEATURES`."""


def describe(
    environment: Environment, settings: ComparisonSettings, models: Sequence[Model]
) -> Description:
    """Directions and weights are in the table's own signs."""
    items, rows = environment.items, np.arange(len(environment.cues))
    most = settings.most_pairs if settings.in_sample else PAIRS_IN_SAMPLE
    pairs = pairs_among(environment.cues, environment.criterion, rows, most, settings.seed, "all")
    if settings.median_split:
        pairs, _ = split_at_medians(pairs, pairs)
    cues = _cue_table(items, pairs)
    values = (
        len(rows),
        len(cues),
        _adjusted_r_squared(pairs),
        _mean_correlation(pairs),
        float(cues["validity"].std()),
    )
    return Description(
        cues,
        _learned(models, pairs, list(items.cues.columns), settings.seed),
        _counts(items, pairs),
        dict(zip(FEATURES, values, strict=True)),
    )


def _adjusted_r_squared(pairs: Pairs) -> float:
    """Adjusted, or a table with many cues and few items would always seem predictable."""
    cues, criterion = pd.DataFrame(pairs.cues), pairs.criterion
    centred = (cues - cues.mean()).fillna(0).to_numpy()
    freedom = (
        len(cues) - 1 - np.linalg.matrix_rank(centred / np.abs(centred).max(axis=0).clip(1e-300))
    )
    if freedom < 1:
        return np.nan
    items = Items(pairs.cues, criterion)
    fitted = fit_linear_regression(centred, criterion > 0, random_stream(0), items)
    residuals = criterion - criterion.mean() - centred @ fitted.weights
    return float(1 - residuals @ residuals / freedom / criterion.var(ddof=1))


def _mean_correlation(pairs: Pairs) -> float:
    sizes = pd.DataFrame(pairs.cues).corr().abs().to_numpy()
    return float(pd.Series(sizes[np.triu_indices(len(sizes), 1)]).mean())


def _cue_table(items: ItemTable, pairs: Pairs) -> pd.DataFrame:
    differences = pairs.differences
    directions, validities = directions_and_validities(differences, pairs.first_wins)
    table = {
        "cue": list(items.cues.columns),
        "direction": directions.astype(int),
        "validity": validities,
        "discrimination": (differences != 0).mean(axis=0),
        "missing": items.cues.isna().sum().to_numpy(),
    }
    return pd.DataFrame(table).sort_values(
        "validity", ascending=False, kind="stable", ignore_index=True
    )


def _learned(
    models: Sequence[Model], pairs: Pairs, cues: list[str], seed: int
) -> dict[str, pd.DataFrame]:
    learned = {}
    for model in (model for model in models if model.explains):
        rng = random_stream(seed, "learned", model.name)
        fitted = fit_model(model, pairs.differences, pairs.first_wins, rng, pairs.items)
        learned[model.name] = table = explain(fitted, cues)
        if model.assumes_directions:
            table["weight"] = table["weight"] * cue_signs(pairs)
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
