"""Which of a classifier's two labels means that the first item wins."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from movierev.errors import MovierevError
from movierev.models.base import Model

# In each pair, the label for the first item comes first.
_OPTIONS = [
    ("a", "b"),
    ("1", "2"),
    ("one", "two"),
    ("l", "r"),
    ("left", "right"),
    ("first", "second"),
]
_OUTCOMES = [
    ("1", "0"),
    ("1", "-1"),
    ("true", "false"),
    ("yes", "no"),
    ("y", "n"),
    ("win", "loss"),
    ("win", "lose"),
    ("won", "lost"),
]


class LabelError(MovierevError, ValueError):
    """Labels that cannot be read. Also a ValueError, which scikit-learn's users expect."""


def two_classes(labels: NDArray[Any]) -> NDArray[Any]:
    """The sorted labels, with the missing one supplied where the coding makes it plain."""
    classes = np.unique(labels)
    if len(classes) > 2:
        raise LabelError(
            f"Only binary classification is supported. y has {len(classes)} labels, "
            "but a pair has two possible choices."
        )
    if len(classes) == 1 and labels.dtype.kind in "biuf" and classes[0] in (-1, 0, 1):
        return np.array([-1 if classes[0] == -1 else 0, 1], dtype=labels.dtype)
    return classes


def index_of_first(classes: NDArray[Any], model: Model) -> int:
    """Where the label that means "the first item wins" stands among the sorted `classes`."""
    if len(classes) == 1:
        return 0
    words = [str(label).strip().casefold().removesuffix(".0") for label in classes]
    endings = [re.sub(r"^(.+[ _.-]|choice|option|alt(ernative)?)", "", word) for word in words]
    for pairs, found in ((_OUTCOMES, words), (_OPTIONS, endings)):  # "Option A" ends in a
        for first, second in pairs:
            if {first, second} == set(found):
                return found.index(first)
    # The wrong guess would reverse its every choice. Other models learn what the labels mean.
    if model.assumes_directions:
        raise LabelError(
            f"{model.name} must know which label means the first item, and {classes[0]} and "
            f"{classes[1]} do not say. Code y as True where the first item wins, and else False."
        )
    return 1
