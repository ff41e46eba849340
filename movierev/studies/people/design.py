"""Stimuli for a new Experiment 1, and simulated people who choose between them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from movierev.errors import MovierevError, unknown_name
from movierev.flexibility.cues import correlated_normal
from movierev.models import Model, predict_choices, resolve_models
from movierev.models.base import Flags, Floats
from movierev.names import split_names
from movierev.recording.context import Models
from movierev.seeds import random_stream
from movierev.studies.people import classification
from movierev.studies.people.pilot import pick_scales
from movierev.studies.people.readers.choice_table import SIMULATED_BY
from movierev.studies.people.settings import DesignSettings
from movierev.studies.people.strategy_rules import STRATEGIES, Strategy
from movierev.studies.people.validities import Validities, validities_by_cue
from movierev.tabular.columns import TableLike
from movierev.tabular.grid import plain_name

SCALES = ("Design", "Calories", "Crunchiness", "Richness of taste")
CORRELATIONS = (0, 0.2, 0.4, 0.6, 0.8)
PAIRS_BY_DAY = (50, 20, 20, 20, 20, 20)

_MEAN, _SD, _TOP = 5, 2.5, 10


def design(
    participants: int = DesignSettings.participants,
    *,
    scales: str | Iterable[str] | None = None,
    pilot: TableLike | None = None,
    simulate: Models = None,
    validities: Validities | None = None,
    noise: float = DesignSettings.noise,
    seed: int = DesignSettings.seed,
) -> pd.DataFrame:
    """Each participant's pairs, one row a trial, with an empty `choice` to fill in as A or B.

    Args:
        participants: People, spread evenly over the five correlations.
        scales: The attributes' names; by default the paper's four.
        pilot: Ratings from which `pick_scales` takes four, among `scales` if those are given.
        simulate: Models that fill in the choices, taking the participants in turn.
        validities: Those of the scales. With them, `simulate` names the strategies of `strategies`.
        noise: The chance that a simulated choice is reversed.
        seed: Decides the pairs and the simulated choices.
    """
    participants = DesignSettings(participants=participants, noise=noise, seed=seed).participants
    names = list(SCALES if scales is None else split_names(scales))
    if pilot is not None:
        names = list(pick_scales(pilot, None if scales is None else names)["scale"])
    if not 2 <= len(set(map(plain_name, names)) - {""}) == len(names) <= 20:
        raise MovierevError("--scales needs 2 to 20 different names, separated by commas.")
    choosers = () if simulate is None else _choosers(simulate, validities)
    stated = None if validities is None else list(validities_by_cue(validities, names).values())

    count, days = sum(PAIRS_BY_DAY), np.repeat(np.arange(len(PAIRS_BY_DAY)) + 1, PAIRS_BY_DAY)
    conditions, options, chosen = [], [], []
    for number in range(participants):
        # Each block of five has every condition once, so adding people changes nobody's pairs.
        block, place = divmod(number, len(CORRELATIONS))
        conditions.append(random_stream(seed, "conditions", block).permutation(CORRELATIONS)[place])
        options.append(
            _options(count, len(names), conditions[-1], random_stream(seed, "stimuli", number))
        )
        if choosers:
            rng = random_stream(seed, "chooser", number)
            chooser = choosers[number % len(choosers)]
            chosen.append(
                _by_model(chooser, options[-1], conditions[-1], noise, rng)
                if isinstance(chooser, Model)
                else _by_strategy(chooser, options[-1], np.array(stated), noise, rng)
            )
    table = pd.DataFrame(
        {
            "participant": np.repeat(np.arange(participants) + 1, count),
            "correlation": np.repeat(conditions, count),
            "day": np.tile(days, participants),
            "trial": np.tile(np.arange(count) + 1, participants),
        }
    )
    table[[f"{name}_{side}" for side in "AB" for name in names]] = np.vstack(
        [np.hstack(list(pair)) for pair in options]
    )
    if not choosers:
        return table.assign(choice=None)
    table[SIMULATED_BY] = [
        choosers[(number - 1) % len(choosers)].name for number in table["participant"]
    ]
    return table.assign(choice=np.where(np.concatenate(chosen), "A", "B"))


def _options(pairs: int, scales: int, correlation: float, rng: np.random.Generator) -> Floats:
    """Side x pair x scale. Squeezing into 0 to 10 keeps the correlation; rejecting would not."""
    shares = ndtr(correlated_normal(2 * pairs, scales, correlation, rng))
    low, high = ndtr(-_MEAN / _SD), ndtr((_TOP - _MEAN) / _SD)
    values = _MEAN + _SD * ndtri(low + shares * (high - low))
    return np.asarray(values.round(1).reshape(2, pairs, scales))


def _choosers(simulate: Any, validities: Validities | None) -> Sequence[Model | Strategy]:
    if validities is None:
        return resolve_models(simulate)
    known = {strategy.name: strategy for strategy in STRATEGIES}
    for name in (names := split_names(simulate)):
        if name not in known:
            raise unknown_name("strategy", str(name), known)
    return [known[name] for name in names]


def _by_strategy(
    strategy: Strategy, options: Floats, validities: Floats, noise: float, rng: np.random.Generator
) -> Flags:
    predictions, stimuli = classification.predict(
        [strategy], np.subtract(*options).round(1), validities
    )
    return classification.simulate(predictions, strategy.name, [stimuli], noise, rng).chose_first


def _by_model(
    model: Model, options: Floats, correlation: float, noise: float, rng: np.random.Generator
) -> Flags:
    """The model first learns a taste: 100 other pairs, judged by random positive weights."""
    taste = rng.dirichlet(np.ones(options.shape[2]))
    earlier = np.subtract(*_options(100, options.shape[2], correlation, rng)).round(1)
    first = (
        predict_choices(model, earlier, earlier @ taste > 0, np.subtract(*options).round(1), rng)
        == 1
    )
    return np.asarray(first ^ (rng.random(len(first)) < noise))
