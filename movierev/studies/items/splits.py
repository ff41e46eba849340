"""Which items a model learns from, and which it is tested on."""

import numpy as np

from movierev import limits
from movierev.errors import MovierevError
from movierev.models.base import Floats, Integers
from movierev.pairing import Pairs, count_pairs, draw_pairs
from movierev.seeds import random_stream
from movierev.studies.items.settings import ComparisonSettings

Split = tuple[Integers, Integers]
"""Training items and test items."""

_CURVE_SIZES = (4, 8, 16, 32, 128)
"""Beyond 45 items the usual limit on pairs is reached, and the curves change little."""
_CURVE_REPEATS = 10
_FEWEST_SPLITS = 4
_ROW_NUMBER = "int32"


def pairs_among(
    cues: Floats, criterion: Floats, rows: Integers, most: int, seed: int, *labels: str | int
) -> Pairs:
    values, rng = criterion.take(rows), random_stream(seed, "pairs", *labels)
    return draw_pairs(cues.take(rows, axis=0), values, min(most, count_pairs(values)), rng)


def split_items(criterion: Floats, settings: ComparisonSettings) -> list[Split]:
    """A split in which either side has no pair is left out."""
    count, folds, size = len(criterion), settings.folds, settings.train_items
    if size and size > count - 2:
        raise MovierevError(
            f"It has {count:,} items, too few to train on {size:,} and test on two."
        )
    limits.require_to_fit(
        count * folds * settings.repeats,
        limits.ITEMS_IN_SPLITS,
        "Items times folds times repeats",
        "Lower --repeats or --folds.",
    )
    splits: list[Split] = []
    items: Integers = np.arange(count, dtype=_ROW_NUMBER)
    for repeat in range(settings.repeats):
        shuffled = random_stream(settings.seed, "folds", repeat).permutation(items)
        # With a stated size, the training items come from each end of the shuffle in turn.
        tests = (shuffled[size:], shuffled[:-size]) if size else np.array_split(shuffled, folds)
        for test in tests:
            trains = np.ones(count, bool)
            trains[test] = False
            if _has_pair(criterion[trains]) and _has_pair(criterion[test]):
                splits.append((items[trains], test))
    if size and len(splits) < _FEWEST_SPLITS:
        raise MovierevError(
            f"With {size:,} of its {count:,} items to learn from, one side has no two items that "
            "differ on the criterion. Change --train-items."
        )
    if not size and (len(splits) < _FEWEST_SPLITS or count < max(8, 2 * folds)):
        raise MovierevError(
            f"{count} items are too few to cross-validate in {folds} folds. Lower "
            "--folds, or use --in-sample."
        )
    return splits


def training_size(splits: list[Split]) -> int:
    return min(len(train) for train, _ in splits)


def curve_splits(
    criterion: Floats, splits: list[Split], settings: ComparisonSettings
) -> dict[int, list[Split]]:
    """For each smaller size, the first splits again with only that many training items.

    Each size holds the items of the smaller ones, and is tested on the same pairs.
    """
    first = splits[: _CURVE_REPEATS * settings.folds]
    orders = []
    for number, (train, _) in enumerate(first):
        order = random_stream(settings.seed, "curve", number).permutation(train)
        # Among many ties, the second item is one that gives the smallest size a pair.
        other = (criterion[order] != criterion[order[0]]).argmax()
        if other >= _CURVE_SIZES[0]:
            order[[1, other]] = order[[other, 1]]
        orders.append(order[: _CURVE_SIZES[-1]].copy())
    # With fewer pairs than items, many items would be in no pair.
    limit = min(training_size(splits), settings.most_pairs)
    return {
        size: [(order[:size], test) for order, (_, test) in zip(orders, first, strict=True)]
        for size in _CURVE_SIZES
        if size < limit
    }


def _has_pair(criterion: Floats) -> bool:
    return bool((criterion[1:] != criterion[:-1]).any())
