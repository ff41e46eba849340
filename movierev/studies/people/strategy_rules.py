"""The strategies of Heck, Hilbig and Moshagen (2017), and a user's own."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from movierev.errors import MovierevError
from movierev.models.base import Floats, default_title
from movierev.models.user_classifiers import imported
from movierev.names import split_names

OwnStrategies = str | Callable[..., Any] | Iterable[Any] | Mapping[str, Callable[..., Any]] | None

GUESSING, OTHER, UNCLASSIFIED = "guessing", "other", "unclassified"


@dataclass(frozen=True)
class Strategy:
    """A rule that chooses between two options, and errs at some rate.

    Attributes:
        evidence: From differences (trial x cue) and validities, a number for each trial: above 0
            for the first option, below 0 for the second, and 0 for a guess.
        form_of: For a probabilistic form, the plain one. It errs less the larger the evidence.
        signs_only: Its evidence depends only on which option is higher on each cue.
    """

    name: str
    title: str
    evidence: Callable[[Floats, Floats], Floats]
    form_of: str | None = None
    signs_only: bool = True


def _most_valid_cue(differences: Floats, validities: Floats) -> Floats:
    """The further the search goes, the smaller the evidence."""
    signs = np.sign(differences)[:, np.argsort(-validities, kind="stable")]
    looked_up = (signs != 0).argmax(axis=1)
    return np.asarray(signs[np.arange(len(signs)), looked_up] / (1 + looked_up))


def _log_odds(differences: Floats, validities: Floats) -> Floats:
    return np.asarray(np.sign(differences) @ np.log(validities / (1 - validities))).round(9)


def _votes(differences: Floats, validities: Floats) -> Floats:
    return np.asarray(np.sign(differences).sum(axis=1))


def _nothing(differences: Floats, validities: Floats) -> Floats:
    return np.zeros(len(differences))


STRATEGIES = (
    Strategy("take_the_best", "Take The Best", _most_valid_cue),
    Strategy(
        "take_the_best_probabilistic",
        "Probabilistic Take The Best",
        _most_valid_cue,
        "take_the_best",
    ),
    Strategy("weighted_additive", "Weighted additive", _log_odds),
    Strategy(
        "weighted_additive_probabilistic",
        "Probabilistic weighted additive",
        _log_odds,
        "weighted_additive",
    ),
    Strategy("equal_weights", "Equal weights", _votes),
    Strategy(GUESSING, "Guessing", _nothing),
)


def own_strategies(given: OwnStrategies, taken: Iterable[str] = ()) -> tuple[Strategy, ...]:
    """Functions, their import paths, or a mapping from names to functions, as strategies."""
    named: list[tuple[str, Any]]
    if isinstance(given, Mapping):
        named = list(given.items())
    else:
        entries = [given] if callable(given) else split_names(given or ())
        named = [
            (it, imported(it)) if isinstance(it, str) else (_name_of(it, place), it)
            for place, it in enumerate(entries, start=1)
        ]
    names = {OTHER, UNCLASSIFIED, *taken, *(strategy.name for strategy in STRATEGIES)}
    for name, function in named:
        if not callable(function):
            raise MovierevError(
                f"The strategy {name} is no function of differences and validities."
            )
        if name in names:
            raise MovierevError(
                f'The name {name} is taken. Give another, as in {{"mine": function}}.'
            )
        names.add(name)
    return tuple(
        Strategy(name, default_title(name), partial(_each_trial, name, function), signs_only=False)
        for name, function in named
    )


def _name_of(function: object, place: int) -> str:
    name = getattr(function, "__name__", "")
    return name if name.isidentifier() else f"own_{place}"


def _each_trial(
    name: str, function: Callable[..., Any], differences: Floats, validities: Floats
) -> Floats:
    try:
        answers = np.array([function(row.copy(), validities.copy()) for row in differences])
    except Exception as error:
        raise MovierevError(f"The strategy {name} failed: {error!r}.") from error
    # False would be read as a guess, not as the second option.
    if answers.ndim != 1 or answers.dtype.kind not in "iuf" or np.isnan(answers).any():
        raise MovierevError(
            f"The strategy {name} must return one number: above 0 for the first option, below 0 "
            "for the second, and 0 for a guess."
        )
    return answers.astype(float)
