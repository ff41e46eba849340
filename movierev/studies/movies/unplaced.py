"""What a run says of the films that may be among a year's top, but that it could not rank."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

MOST_UNPLACED = 0.2
"""With a larger share of its top films waiting for a match, the rest of a year is no top list."""

SETTLE = "`movierev status` shows the films that each may be, and `movierev match` settles it."

# Such a row has the gross that ranks its year, so it is sure to belong. The others only may.
_WAITS = "no match"


def waiting_by_year(unplaced: Sequence[dict[str, Any]]) -> dict[int, int]:
    return Counter(sorted(film["year"] for film in unplaced if film["reason"] == _WAITS))


def unplaced_notes(unplaced: Sequence[dict[str, Any]]) -> list[str]:
    """The count for each reason, with its first films."""
    by_reason: dict[str, list[dict[str, Any]]] = {}
    for film in unplaced:
        by_reason.setdefault(film["reason"], []).append(film)
    notes = []
    if waiting := by_reason.pop(_WAITS, []):
        years = ", ".join(f"{year}\xa0({n})" for year, n in waiting_by_year(waiting).items())
        notes.append(
            f"{len(waiting)} of the top films could not be placed: {years}, among them "
            f"{_named(waiting[:1])}. {SETTLE}"
        )
    if by_reason:
        shown = 2 if len(by_reason) > 1 else 3
        counts = "; ".join(
            f"{len(films):,} with {reason} ({_named(films[:shown])}"
            f"{', ...' if films[shown:] else ''})"
            for reason, films in by_reason.items()
        )
        notes.append(f"Left out, though they may be top films: {counts}.")
    return notes


def _named(films: Sequence[dict[str, Any]]) -> str:
    return ", ".join(film["title"] or film["imdb_id"] or "a row without a title" for film in films)
