"""The cues' validities, as a user gives them."""

from collections.abc import Iterable, Mapping, Sequence

from movierev.errors import MovierevError, unknown_name
from movierev.names import split_names
from movierev.tabular.grid import plain_name

Validities = str | Iterable[float] | Mapping[str, float]


def validities_by_cue(given: Validities, cues: Sequence[str]) -> dict[str, float]:
    """From numbers in the cues' order, as ".9,.8", or by name, as "price=.9,taste=.8"."""
    if hasattr(given, "items"):
        entries = [(str(name), value) for name, value in given.items()]
    else:
        entries = [
            (name, value)
            for name, _, value in (str(it).rpartition("=") for it in split_names(given))
        ]
    values = [_share(value) for _, value in entries]
    if len(values) != len(cues):
        raise MovierevError(
            f"There are {len(values)} validities for {len(cues)} cues: {', '.join(cues)}. Give one "
            "for each, with a decimal point, or choose other --cues."
        )
    if not any(name for name, _ in entries):
        return dict(zip(cues, values, strict=True))
    by_name = {plain_name(name): value for (name, _), value in zip(entries, values, strict=True)}
    for name, _ in entries:
        if plain_name(name) not in map(plain_name, cues):
            raise unknown_name("cue in --validities", name.strip(), cues)
    if len(by_name) < len(cues):
        raise MovierevError(f"--validities must name each cue once: {', '.join(cues)}.")
    return {cue: by_name[plain_name(cue)] for cue in cues}


def _share(given: object) -> float:
    try:
        value = float(str(given).strip().removesuffix("%"))
    except ValueError:
        value = float("nan")
    share = value / 100 if value >= 50 else value
    if not 0.5 <= share < 1:
        raise MovierevError(
            f"A validity is from 0.5 to below 1, not {given}. Write them as .9,.8,.7,.6, and name "
            "a cue that points the other way in --lower-is-better."
        )
    return share
