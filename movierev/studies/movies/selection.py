"""Choose the years, criterion, films and cues of a run from what the warehouse holds."""

import hashlib
import shlex
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Generic, TypeVar

import pandas as pd

from movierev.errors import MovierevError
from movierev.pairing import count_pairs
from movierev.recording.runs import RunRecord
from movierev.store.film_data import FilmData
from movierev.store.snapshots.read import BUNDLED_YEARS
from movierev.studies.movies.cues import (
    cues_named,
    negative_cues,
    number_named,
    variable_of,
    with_cues,
)
from movierev.studies.movies.settings import FilmSettings
from movierev.studies.movies.unplaced import MOST_UNPLACED, SETTLE, unplaced_notes, waiting_by_year
from movierev.years import format_years

# The paper's four cues, in its order, each with the stand-ins that may take its place.
PAPER_CUES = {
    "budget": (),
    "search_hits": ("critic_reviews", "wikipedia_views", "wikipedia_hits"),
    "imdb_score": (),
    "facebook_likes": ("imdb_votes",),
}
WELL_COVERED = 0.9
USABLE = 0.5
GROSSES = ("gross_domestic", "gross_worldwide")

_BUNDLED_CUES = ("budget", "critic_reviews", "imdb_score", "imdb_votes")
_FILM_COLUMNS = ["year", "rank", "imdb_id", "title"]

ItsSettings = TypeVar("ItsSettings", bound=FilmSettings)


class TooFewFilmsError(MovierevError):
    """A year lacks the films that the run needs."""

    def __init__(self, message: str, year: int) -> None:
        super().__init__(message)
        self.year = year


@dataclass(frozen=True)
class Provenance:
    """Where a run's films came from.

    Attributes:
        known: For each year, how many films could be ranked.
        origin: Each variable's collections.
        stand_ins: For each stand-in used, the paper's cue that it replaces.
        notes: What the user should know of the selection.
        collections: The size of each collection in the warehouse.
        decisions: The corrections, matches and withdrawals in force.
        unplaced: For each year, how many films that may be among its top could not be ranked.
        unplaced_films: The `imdb_id`, `title`, `year` and `reason` of each of those.
    """

    known: list[int]
    origin: dict[str, list[str]]
    stand_ins: dict[str, str]
    notes: list[str]
    collections: dict[str, int]
    decisions: list[str]
    unplaced: list[int] = field(default_factory=list)
    unplaced_films: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class Selection(Generic[ItsSettings]):
    """The films of a run.

    Attributes:
        settings: With nothing left to choose.
        films: Each year's top films in order of rank, with the criterion and the cues.
    """

    settings: ItsSettings
    films: pd.DataFrame
    provenance: Provenance

    @property
    def cues(self) -> list[str]:
        return list(self.settings.cues or ())

    @property
    def criterion(self) -> str:
        return str(self.settings.criterion)

    @property
    def test_years(self) -> list[int]:
        return list(self.settings.years_to_test)

    @property
    def complete(self) -> pd.DataFrame:
        """The films that can be paired."""
        return self.films.dropna(subset=self.cues)

    @property
    def values(self) -> pd.DataFrame:
        """The films as `run_films` keeps them, one value a row."""
        return self.films.melt(_FILM_COLUMNS, var_name="variable").assign(variation=0)

    @cached_property
    def checksum(self) -> str:
        return hashlib.sha256(
            self.films.to_csv(index=False, lineterminator="\n").encode()
        ).hexdigest()

    @classmethod
    def recorded(
        cls, settings: ItsSettings, record: RunRecord, variation: int = 0
    ) -> "Selection[ItsSettings]":
        """The films as a recorded run saw them."""
        values = record.tables["run_films"]
        values = values[values["variation"] == variation]
        if values.empty:
            raise MovierevError(
                "That run used a source that has been purged, and cannot be repeated."
            )
        films = values.pivot(index=_FILM_COLUMNS, columns="variable", values="value").sort_index()
        films = films[[settings.criterion, *(settings.cues or ())]]
        provenance = Provenance(
            **{it.name: record.data[it.name] for it in fields(Provenance) if it.name in record.data}
        )
        return cls(settings, films.rename_axis(columns=None).reset_index(), provenance)

    @property
    def omitted(self) -> pd.DataFrame:
        """The films with an unknown cue, the highest-ranked first."""
        return self.films.drop(self.complete.index).sort_values(["rank", "year"])


def select_films(data: FilmData, settings: ItsSettings) -> Selection[ItsSettings]:
    settings = replace(
        settings,
        ranking=number_named(settings.ranking, "ranking", data),
        criterion=number_named(settings.criterion, "criterion", data),
        cues=cues_named(settings.cues or (), data) or None,
    )
    gross = _gross_that_covers(data, settings)
    criterion = settings.criterion or gross
    ranking = settings.ranking or (criterion if criterion in GROSSES else gross)
    if criterion in (settings.cues or ()):
        raise MovierevError(f"{criterion} is the criterion, so it cannot be a cue. Change --cues.")

    years = _years(data.counts(criterion), criterion, settings)
    if ranking == GROSSES[0] and not (
        settings.criterion or settings.ranking or settings.test_years
    ):
        # Scattered US grosses make no top list.
        own = data.grosses(settings.top)
        years = [year for year in years if year == settings.train_year or own.get(year) == ranking]
    every_film, origin = data.films(years)
    rankable = every_film.dropna(subset=[criterion, ranking])
    ordered = rankable.sort_values(["year", ranking, "imdb_id"], ascending=[True, False, True])
    top = ordered.assign(rank=ordered.groupby("year").cumcount() + 1)
    top = with_cues(top[top["rank"] <= settings.top], settings.cues or (), data.variables)

    unplaced = data.unplaced(settings.top, ranking) if ranking in GROSSES else []
    waiting = waiting_by_year([film for film in unplaced if film["year"] in years])
    for year, count in waiting.items():
        if count > MOST_UNPLACED * min(settings.top, count + (top["year"] == year).sum()):
            if year in (settings.train_year, *settings.years_to_test):
                raise MovierevError(
                    f"{count} of the top films of {year} could not be placed, so the rest are "
                    f"no top {settings.top}. {SETTLE}"
                )
            years.remove(year)

    cues, notes = list(settings.cues or ()), list[str]()
    if not cues:
        # The cues decide which years can be used, and those years whether the paper's own cues can.
        cues, notes = _default_cues(top, criterion, settings)
        usable = [settings.train_year, *_enough_pairs(top, years, criterion, cues, settings)]
        top = top[top["year"].isin(usable)]
        cues, notes = _default_cues(top, criterion, settings)
    test_years = _enough_pairs(top, years, criterion, cues, settings)
    following = range(settings.train_year + 1, settings.train_year + 11)
    if settings.test_years is None and (lacking := set(following) - set(test_years)):
        notes.append(f"Too few films to test on in {format_years(lacking)}.")
    used = [settings.train_year, *test_years]
    notes += unplaced_notes([film for film in unplaced if film["year"] in (*used, *waiting)])
    unplaced = [film for film in unplaced if film["year"] in used]
    if notes and not data.holds_bundled_films() and settings.train_year in BUNDLED_YEARS:
        notes.append("These are your own films alone. `movierev ingest` adds the bundled ones.")
    if settings.cutoff:
        notes.append(
            f"Only scores, counts and grosses of unfinished runs that were observed by "
            f"{settings.cutoff.date()} are used. Your undated ones count from their ingestion."
        )

    if settings.log and (negative := negative_cues(top[top["year"].isin(used)], cues)):
        raise MovierevError(
            f"{negative[0]} is below zero for some films, so it has no logarithm. Leave out --log, "
            "or choose other --cues."
        )
    columns = [*_FILM_COLUMNS, criterion, *cues]
    return Selection(
        replace(
            settings, test_years=test_years, criterion=criterion, ranking=ranking, cues=tuple(cues)
        ),
        top.loc[top["year"].isin(used), columns].reset_index(drop=True),
        Provenance(
            known=[int((rankable["year"] == year).sum()) for year in used],
            origin={name: origin.get(variable_of(name), []) for name in (criterion, *cues)},
            stand_ins={
                cue: own
                for own, others in PAPER_CUES.items()
                for cue in others
                if cue in cues and own not in cues
            },
            notes=notes,
            unplaced=[sum(film["year"] == year for film in unplaced) for year in used],
            unplaced_films=unplaced,
            **data.seen(),
        ),
    )


def _gross_that_covers(data: FilmData, settings: FilmSettings) -> str:
    grosses = data.grosses(settings.top)
    domestic = {year for year, gross in grosses.items() if gross == GROSSES[0]}
    # A year without any gross is refused later, by name.
    named = {settings.train_year, *settings.years_to_test} & set(grosses)
    later = {year for year in grosses if 0 < year - settings.train_year <= 10}
    can_test = settings.test_years or not later or later & domestic
    return GROSSES[0] if named <= domestic and can_test else GROSSES[1]


def _years(counts: dict[int, int], criterion: str, settings: FilmSettings) -> list[int]:
    """The training year, then the test years."""
    for year in (settings.train_year, *settings.years_to_test):
        if year not in counts:
            held = f"It is known for {format_years(counts)}. " if counts else ""
            dated = f" observed by {settings.cutoff.date()}" if settings.cutoff else ""
            cure = "a later --as-of" if settings.cutoff else "another year"
            raise TooFewFilmsError(
                f"No film of {year} has a known {criterion}{dated}. {held}Choose {cure}, or add "
                "data with `movierev ingest`.",
                year,
            )
    # A few stray films, such as an import brings, do not make a year's top list.
    needed = USABLE * min(counts[settings.train_year], settings.top)
    following = range(settings.train_year + 1, settings.train_year + 11)
    default = [year for year in following if counts.get(year, 0) >= needed]
    return [settings.train_year, *(settings.years_to_test or default)]


def _default_cues(
    top: pd.DataFrame, criterion: str, settings: FilmSettings
) -> tuple[list[str], list[str]]:
    coverage = top.notna().groupby(top["year"]).mean()
    cues, notes, forceable = [], [], {}

    def is_usable(cue: str) -> bool:
        covered = coverage[cue] >= USABLE
        # Importing later years without these cues must not cost a run the cues that it had.
        if cue in _BUNDLED_CUES and not settings.test_years and covered.sum() > 1:
            return bool(covered.get(settings.train_year))
        return bool(coverage[cue].median() >= USABLE)

    for own, substitutes in PAPER_CUES.items():
        if own == criterion:
            continue
        usable = [cue for cue in (*substitutes, own) if cue != criterion and is_usable(cue)]
        if coverage[own].min() >= WELL_COVERED or usable[:1] == [own]:
            cues.append(own)
        elif usable:
            cues.append(usable[0])
            if coverage[own].max() > 0:
                forceable[usable[0]] = own
        else:
            notes.append(f"{own} is left out: too few of these films have it or a stand-in.")
    for stand_in, own in forceable.items():
        forced = shlex.quote(",".join(own if cue == stand_in else cue for cue in cues))
        notes.append(
            f"The fullest collection of {own} covers only {coverage[own].min():.0%} of the films "
            f"of {coverage[own].idxmin()}"
            f" ({WELL_COVERED:.0%} of every year is needed). To use it anyway: --cues {forced}"
        )
    if not cues:
        raise TooFewFilmsError(
            "None of the paper's cues is known for half of these films. Name others with --cues, "
            "or add data with `movierev ingest`.",
            int(top["year"].min()) if len(top) else 0,
        )
    return cues, notes


def _enough_pairs(
    top: pd.DataFrame, years: list[int], criterion: str, cues: list[str], settings: FilmSettings
) -> tuple[int, ...]:
    """The test years that can supply their pairs. A year that the user named must."""
    test_years, complete = [], top.dropna(subset=cues)
    its_year, outcome = (complete[name].to_numpy(dtype=float) for name in ("year", criterion))
    for year in years:
        training = year == settings.train_year
        wanted = settings.train_pairs if training else settings.test_pairs
        available = count_pairs(outcome[its_year == year])
        if available < wanted and (training or settings.test_years):
            option = "--train-pairs" if training else "--test-pairs"
            shortage = _shortage(top[top["year"] == year], cues, year, available, wanted, option)
            if settings.cutoff:
                shortage += f" Scores and counts must be observed by {settings.cutoff.date()}."
            raise TooFewFilmsError(shortage, year)
        if available >= wanted and not training:
            test_years.append(year)
    if not test_years:
        raise MovierevError(
            f"None of the ten years after {settings.train_year} has the films for "
            f"{settings.test_pairs} test pairs. Name other years with --test-years, lower "
            "--test-pairs, or train on an earlier year."
        )
    return tuple(test_years)


def _shortage(
    films: pd.DataFrame, cues: list[str], year: int, available: int, wanted: int, option: str
) -> str:
    known = films[cues].count()
    if len(films) and known.min() == 0:
        return (
            f"None of the top films of {year} has {known.idxmin()}. Choose other --cues, or add "
            "it with `movierev ingest`."
        )
    return (
        f"Only {len(films.dropna(subset=cues))} of the top {len(films)} films of {year} have every "
        f"cue. They give {available:,} pairs, and {wanted:,} are needed. Lower {option}, raise "
        "--top, or choose other --cues."
    )
