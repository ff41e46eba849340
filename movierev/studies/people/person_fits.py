"""Fit every model to one person's first choices, and judge it on the rest."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from movierev.errors import MovierevError
from movierev.models import Model
from movierev.models.base import Fitted, Flags, Floats, Integers
from movierev.models.scoring import fit_and_ask, learned_parameters, sample_choices
from movierev.seeds import random_stream
from movierev.stats.best_models import expected_correct, p_by_chance, tied_with_best

_FIXED_START = 0
"""The seed of the fits behind a person's label. As the default, it spares a second fit."""


class Person(NamedTuple):
    name: str
    differences: Floats
    chose_first: Flags
    training: int
    days: Integers
    """Of the test trials."""


class PersonFit(NamedTuple):
    """What is kept of a person's fits. Only `correct` depends on the run's seed."""

    correct: Floats
    """Sampled right answers, as model x test day."""
    chances: NDArray[np.float32]
    """Of choosing the first option, as model x test trial."""
    parameters: dict[tuple[str, str], Floats | float]
    """By model and parameter: one value for each cue, or one in all."""
    best_accuracy: float
    tied_with_best: Flags
    p_by_chance: float


def fit_people(models: Sequence[Model], seed: int, people: Sequence[Person]) -> list[PersonFit]:
    return [_fit_person(models, seed, person) for person in people]


def _fit_person(models: Sequence[Model], seed: int, person: Person) -> PersonFit:
    chose_first = person.chose_first[person.training :]
    day_places = np.unique(person.days, return_inverse=True)[1]
    chances = np.empty((len(models), len(chose_first)))
    correct = []
    parameters: dict[tuple[str, str], Floats | float] = {}
    for row, model in enumerate(models):
        fitted, chances[row], sampled, starts_at_random = _fit(model, seed, person)
        correct.append(np.bincount(day_places, sampled == chose_first))
        if starts_at_random and seed != _FIXED_START:
            fitted, chances[row], *_ = _fit(model, _FIXED_START, person)
        parameters |= {(model.name, name): it for name, it in learned_parameters(fitted).items()}
    expected = expected_correct(chances, chose_first)
    return PersonFit(
        np.array(correct),
        chances.astype(np.float32),
        parameters,
        float(expected.mean(axis=1).max()),
        tied_with_best(expected),
        p_by_chance(chances, chose_first),
    )


def _fit(model: Model, seed: int, person: Person) -> tuple[Fitted, Floats, Floats, bool]:
    """What it learns, its chances, its sampled choices, and whether fitting drew any number."""
    rng = random_stream(seed, "participant", person.name, model.name)
    unused = rng.bit_generator.state
    train, test = np.split(person.differences, [person.training])
    try:
        fitted, chance = fit_and_ask(
            model, train, person.chose_first[: person.training], test, rng, None
        )
    except MovierevError as error:
        raise MovierevError(f"Participant {person.name}: {error}") from error
    drew = rng.bit_generator.state != unused
    return fitted, chance, sample_choices(chance, rng), drew
