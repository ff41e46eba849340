"""The cues' validities, as a user gives them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from movierev.errors import MovierevError
from movierev.tabular.grid import plain_name

Validities = str | Iterable[float] | Mapping[str, float]


def validities_by_cue(given: Validities, cues: Sequence[str]) -> dict[str, float]:
    """From numbers in the cues' order, as ".9,.8", or by name, as "price=.9,taste=.8"."""
    entries = _entries(given)
    named = {plain_name(name): _share(value) for name, value in entries if name}
    if named:
        for cue in cues:
            if plain_name(cue) not in named:
                raise MovierevError(
                    f"--validities has none for {cue}. The cues are {', '.join(cues)}."
                )
        return {cue: named[plain_name(cue)] for cue in cues}
    values = [_share(value) for _, value in entries]
    if len(values) != len(cues):
        raise MovierevError(
            f"There are {len(values)} validities for {len(cues)} cues: {', '.join(cues)}. Give one "
            "for each, or choose other --cues."
        )
    return dict(zip(cues, values, strict=True))


def _entries(given: Any) -> list[tuple[str, object]]:
    """Each value with its cue's name, which is empty if it has none."""
    if hasattr(given, "items"):
        return [(name if isinstance(name, str) else "", value) for name, value in given.items()]
    if isinstance(given, str) and "=" in given:
        return [(name, value) for name, _, value in (it.rpartition("=") for it in given.split(","))]
    if isinstance(given, str):
        return [("", value) for value in given.strip("[]() ").replace(",", " ").split()]
    return [("", value) for value in np.ravel(list(given) if np.iterable(given) else given)]


def _share(given: object) -> float:
    try:
        value = float(str(given).strip().removesuffix("%"))
    except ValueError:
        value = float("nan")
    share = value / 100 if value >= 50 else value
    if share == 1:
        raise MovierevError(
            "A validity of 1 would weigh infinitely much. Give .99 for a cue that never errs."
        )
    if not 0.5 <= share < 1:
        raise MovierevError(
            f"A validity is from 0.5 to below 1, not {given}. Write them as .9,.8,.7,.6, and name "
            "a cue that points the other way in --lower-is-better."
        )
    return share
