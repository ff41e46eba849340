"""The defensible choices that `robustness` tries, one at a time."""

import logging
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from movierev.errors import MovierevError
from movierev.pairing import TRAINING_SIZES
from movierev.store.film_data import FilmData, film_data
from movierev.store.warehouse import Warehouse
from movierev.studies.movies.cues import negative_cues, with_cues
from movierev.studies.movies.selection import GROSSES, USABLE, Selection, select_films
from movierev.studies.movies.settings import RobustnessSettings

_COMMON_LEVEL = 0.2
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
        variations = [Variation("nothing", "", base), *_variations(_remembering(data), base)]
    negative = [negative_cues(one.selection.films, one.selection.cues) for one in variations]
    for cue in sorted({cue for cues in negative for cue in cues}):
        log.info("%s is below zero for some films, so it is not tried as a logarithm.", cue)
    for variation in [one for one, cues in zip(variations, negative, strict=True) if not cues]:
        other = replace(variation.selection.settings, log=not base.settings.log)
        variations.append(
            replace(variation, selection=replace(variation.selection, settings=other))
        )
    return variations


def _remembering(data: FilmData) -> FilmData:
    """Most variations ask the warehouse the same questions, and it cannot change meanwhile."""
    answers: dict[str, Any] = {}

    def ask(question: str, *arguments: object) -> Any:
        if (key := repr((question, arguments))) not in answers:
            answers[key] = getattr(data, question)(*arguments)
        return answers[key]

    remembering = copy(data)
    for question in ("films", "unplaced", "counts", "grosses", "seen"):
        setattr(remembering, question, partial(ask, question))
    return remembering


def _variations(data: FilmData, selected: Selection[RobustnessSettings]) -> Iterator[Variation]:
    base = selected.settings
    cues = tuple(base.cues or ())
    cue_sets = {
        "known before release": tuple(_known_before_release(data, selected)),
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


def _known_before_release(data: FilmData, base: Selection[RobustnessSettings]) -> Iterator[str]:
    """Each such variable that covers the run's films, and each common level of such a category.

    Neither rule looks at the criterion.
    """
    films, _ = data.films([base.settings.train_year, *base.test_years])
    films = films[films["imdb_id"].isin(base.films["imdb_id"])]
    coverage = films.notna().groupby(films["year"]).mean().min()
    training = films[films["year"] == base.settings.train_year]
    for name, variable in data.variables.items():
        if not variable.before_release or name == base.criterion or coverage[name] < USABLE:
            continue
        if variable.kind != "category":
            yield name
            continue
        cues = [f"{name}:{level}" for level in sorted(data.levels(variable))]
        shares = with_cues(training, cues, data.variables)[cues].mean()
        yield from shares.index[shares.between(_COMMON_LEVEL, 1 - _COMMON_LEVEL)]
