"""The project's own error, and the wording of the commonest one."""

from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Real
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from movierev.store.changes import IngestSummary


class MovierevError(Exception):
    """A fault that the user can mend. Its message names the cause and the cure."""


class IncompleteIngestError(MovierevError):
    """Part of an ingest failed. The rest is stored, and `summary` counts it."""

    def __init__(self, message: str, summary: "IngestSummary") -> None:
        super().__init__(message)
        self.summary = summary


def unknown_name(kind: str, name: str, known: Iterable[str]) -> MovierevError:
    """The error for a name that is not among `known`, with the nearest one suggested."""
    choices = list(known)
    nearest = get_close_matches(name.lower(), choices, n=1)
    hint = f" Did you mean {nearest[0]}?" if nearest else ""
    return MovierevError(f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(choices)}.")


def require_between(option: str, value: float, lowest: float, highest: float) -> None:
    """Refuse a setting outside its range."""
    if not isinstance(value, Real):
        raise MovierevError(f"{option} must be a number, not {value!r}.")
    if not lowest <= value <= highest:
        # A year takes no separator.
        ends = (f"{end:,}" if abs(end) > 9999 else str(end) for end in (lowest, highest))
        raise MovierevError(f"{option} must be from {' to '.join(ends)}, not {value}.")


def require_seed(seed: int) -> None:
    require_between("--seed", seed, 0, 2**63 - 1)
