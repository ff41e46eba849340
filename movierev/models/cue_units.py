"""Whether the cues share one scale, which decides if they can be summed as they are."""

import inspect
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from movierev.models.base import Floats, Model, SettingError

_MOST_STEPS = 100
"""The finest rating scales in use run from 0 to 100, or from 0 to 10 in tenths."""


def units_of(differences: Floats, stated: str | None = None) -> str:
    """As stated, or else "same" for binary cues and ratings and "different" for the rest.

    Those show in the numbers: all differences are whole steps of one size, at most 100, and each
    cue reaches more than half as far as the widest. Measurements that pass by accident are then so
    alike in size that none can drown the others.
    """
    if stated is not None:
        if stated not in ("same", "different"):
            raise SettingError(f"cue_units must be 'same' or 'different', not {stated!r}.")
        return stated
    sizes = np.abs(differences)
    reach = sizes.max(axis=0, initial=0.0)
    reach = reach[reach > 0]
    if not len(reach) or reach.min() / reach.max() < 0.5 + 1e-6:
        return "different"
    levels = np.unique((sizes / reach.max()).round(6))
    # Rounding error can split a level in two.
    if len(levels) > 2 * (_MOST_STEPS + 1):
        return "different"
    steps = np.arange(1, _MOST_STEPS + 1)[:, None] * levels
    return "same" if (np.abs(steps - steps.round()) < 1e-4).all(axis=1).any() else "different"


def units_of_items(cues: Floats) -> str:
    """The same, from items x cues, where a missing value is NaN."""
    return units_of(np.nan_to_num(cues - np.fmin.reduce(cues, axis=0)))


def asks_for_units(model: Model) -> bool:
    """Whether it has the setting `cue_units`, and would judge that from its training pairs."""
    if not model.assumes_directions:  # a model that learns weights is free of units
        return False
    setting = inspect.signature(model.fit).parameters.get("cue_units")
    return setting is not None and setting.default is None


def with_units(models: Iterable[Model], units: str) -> tuple[Model, ...]:
    """The models, told the units once, so that they cannot differ between people or draws."""
    return tuple(
        replace(model, fit=partial(model.fit, cue_units=units)) if asks_for_units(model) else model
        for model in models
    )
