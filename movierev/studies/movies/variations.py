"""The defensible choices that `robustness` tries, one at a time."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from movierev.errors import MovierevError
from movierev.pairing import TRAINING_SIZES
from movierev.store.film_data import FilmData, film_data
from movierev.store.warehouse import Warehouse
from movierev.studies.movies.selection import GROSSES, Selection, select_films
from movierev.studies.movies.settings import RobustnessSettings

_KNOWN_BEFORE_RELEASE = ("budget",)
_AUDIENCE_COUNTS = (
    "imdb_votes",
    "facebook_likes",
    "facebook_fans",
    "search_hits",
    "wikipedia_views",
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Variation:
    varied: str
    choice: str
    selection: Selection[RobustnessSettings]


def vary(base: Selection[RobustnessSettings], warehouse: Warehouse) -> list[Variation]:
    """The base run and each variation, and then all of them with `log` reversed."""
    with film_data(warehouse, as_of=base.settings.cutoff) as data:
        variations = [Variation("nothing", "", base), *_variations(data, base.settings)]
    for variation in list(variations):
        other = replace(variation.selection.settings, log=not base.settings.log)
        variations.append(
            replace(variation, selection=replace(variation.selection, settings=other))
        )
    return variations


def _variations(data: FilmData, base: RobustnessSettings) -> Iterator[Variation]:
    cues = tuple(base.cues or ())
    cue_sets = {
        "known before release": tuple(cue for cue in cues if cue in _KNOWN_BEFORE_RELEASE),
        "no audience counts": tuple(cue for cue in cues if cue not in _AUDIENCE_COUNTS),
        "no budget": tuple(cue for cue in cues if cue != "budget"),
    }
    changes: list[tuple[str, str, Any]] = [
        *(("train_year", str(year), year) for year in data.counts(str(base.criterion))),
        *(("train_pairs", str(size), size) for size in TRAINING_SIZES),
        *(("cues", name, chosen) for name, chosen in cue_sets.items() if chosen),
        *(("ranking", name, name) for name in (*GROSSES, "imdb_votes", "imdb_score")),
    ]
    impossible = []
    for name, choice, value in changes:
        if value == getattr(base, name):
            continue
        try:
            years = None if name == "train_year" else base.test_years
            selection = select_films(data, replace(base, test_years=years, **{name: value}))
        except MovierevError:
            impossible.append(f"{name} {choice}")
        else:
            yield Variation(name, choice, selection)
    if impossible:
        log.info("Left out for lack of films: %.300s.", ", ".join(impossible))
