"""What a model is, and the small pieces that every family uses."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from movierev.errors import MovierevError

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Integers = NDArray[np.integer]


class Fitted(Protocol):
    """What a model has learned.

    One that stops searching early also has `cues_looked_up(differences)`, the mean over the rows.
    """

    def probability(self, differences: Floats) -> Floats:
        """For each row of cue differences, the model's probability that the first item wins."""
        ...


@dataclass(frozen=True)
class Model:
    """A model of paired comparison."""

    name: str
    fit: Callable[..., Fitted]
    """Called as `fit(differences, first_wins, rng, **settings)`; differences are pairs x cues."""
    draws: bool = False
    """It chooses at random with its probability, where other models take the likelier item."""
    ignores_cues: bool = False
    quadratic_cost: bool = False
    """Its time grows as training pairs times test pairs."""
    uses_items: bool = False
    """Its `fit` also takes `items`, where the experiment has a criterion and not just winners."""
    explains: bool = False
    """What it learns has a method `by_cue`: each cue's order, direction or weight."""
    fingerprint: str | None = None
    """What its results depend on outside this package; None where that cannot be told."""
    title: str = ""
    """Its name as a reader would write it, such as "Take The Best". By default, from `name`."""
    heuristic: bool = False
    """It uses the cues by a simple rule that a person could follow."""
    assumes_directions: bool = False
    """It takes more of every cue to be better, where other models learn each cue's direction."""

    def __post_init__(self) -> None:
        if not self.title:
            object.__setattr__(self, "title", default_title(self.name))


def default_title(name: str) -> str:
    """An import path stays as it was typed."""
    return name[:1].upper() + name[1:].replace("_", " ") if name.isidentifier() else name


class Items(NamedTuple):
    """The items behind the training pairs. A missing cue is NaN."""

    cues: Floats
    criterion: Floats


@dataclass(frozen=True)
class Constant:
    """The same probability for every pair."""

    share: float

    def probability(self, differences: Floats) -> Floats:
        return np.full(len(differences), self.share)

    def overall(self) -> dict[str, float]:
        return {"probability_first": self.share}


def one_class(first_wins: Flags) -> bool:
    """Whether all pairs have the same label."""
    return np.count_nonzero(first_wins) in (0, len(first_wins))


def verdict(evidence: Floats, tolerance: float | Floats = 0.0) -> Floats:
    """1 where the evidence favours the first item, 0 the second, and 0.5 within `tolerance`."""
    return 0.5 + 0.5 * np.sign(evidence) * (np.abs(evidence) > tolerance)


def sigmoid(log_odds: Floats) -> Floats:
    """The probability for these log odds, without overflow."""
    return 1 / (1 + np.exp(np.minimum(-log_odds, 700.0)))


class SettingError(MovierevError, ValueError):
    """A setting outside its range. Also a ValueError, which scikit-learn's users expect."""


def whole_number(name: str, value: object, *, least: int) -> int:
    """`value` as a plain int, so that a kernel always meets the type it was compiled for."""
    if isinstance(value, bool) or not isinstance(value, int | Integral) or int(value) < least:
        raise SettingError(f"{name} must be a whole number of {least} or more, not {value!r}.")
    if int(value) >= 2**31:
        raise SettingError(f"{name} must be below {2**31}, not {value!r}.")
    return int(value)


def real_number(name: str, value: object, *, zero: bool = False, below: float = math.inf) -> float:
    """`value` as a plain float above 0 (or 0 itself, if `zero`) and under `below`."""
    if isinstance(value, float | Real) and not isinstance(value, bool):
        number = float(value)
        if 0 < number < below or (zero and number == 0):
            return number
    lower = "of 0 or more" if zero else "above 0"
    upper = f" and below {below:g}" if below < math.inf else ""
    raise SettingError(f"{name} must be a finite number {lower}{upper}, not {value!r}.")
