"""Run the live sources, each seeing the films that those before it found."""

import logging
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from importlib import import_module
from types import ModuleType

import pandas as pd

from movierev.errors import MovierevError
from movierev.loading.ingest_state import Gathered, IngestRequest
from movierev.loading.live_plan import plan_table, require_contact
from movierev.sources.catalog import LIVE_SOURCES
from movierev.sources.live.archive import Pass, archived_folders
from movierev.sources.live.client import Client
from movierev.sources.live.job import Job
from movierev.sources.live.service import Cost
from movierev.sources.records import Film, is_imdb_id
from movierev.store.film_data import FilmData, film_data
from movierev.store.validation import validate
from movierev.store.warehouse import Warehouse
from movierev.years import format_years

PAPER_YEARS = tuple(range(2000, 2011))

log = logging.getLogger(__name__)


class LiveRun:
    """The live sources of one ingest. Nothing is fetched or written before `collect`."""

    def __init__(
        self,
        sources: Sequence[str],
        request: IngestRequest,
        warehouse: Warehouse,
        gathered: Gathered,
    ) -> None:
        self._request, self._home, self._gathered = request, warehouse.home, gathered
        self._films = _FilmsToLookUp(request.years or PAPER_YEARS, request, warehouse, gathered)
        self._passes: dict[str, Pass] = {}
        wanted, self._widens = set(sources), False
        if "wikipedia" in wanted and (pool := self._films.smallest_pool()) < request.candidates:
            # Downloaded files can be read again for more; a user's own copy is not at hand.
            if not pool or (archived_folders(warehouse.home, "imdb") and not request.refresh):
                wanted.add("imdb")
            elif "imdb" not in wanted:
                log.warning(
                    "A year has only %d films from IMDb. Add imdb to --source for more.", pool
                )
            self._widens = "imdb" in wanted
        self._sources = [name for name in LIVE_SOURCES if name in wanted]

    def plan(self) -> pd.DataFrame:
        return plan_table(self._costs())

    def collect(self, *, without_contact: bool) -> None:
        gathered = self._gathered
        if not self._request.offline:
            costs = self._costs()
            for text in plan_table(costs)["text"]:
                log.info(text)
            if not without_contact:
                require_contact(costs)
        for name in self._sources:
            found_before = len(gathered.documents)
            with gathered.attempt(name), closing(self._client(name)) as client:
                _module(name).collect(self._job(client))
            if name == "imdb" and len(gathered.documents) == found_before:
                # Without IMDb's candidates the other sources would rank a narrow pool.
                return
        if self._films.unfinished and self._sources[-1] != "wikipedia":
            gathered.failures.append(
                f"The top films of {format_years(self._films.unfinished)} were not looked up, "
                "because grosses that decide them failed to arrive. Run it again to resume."
            )

    def _costs(self) -> dict[str, Cost | None]:
        if self._request.offline:
            return dict.fromkeys(self._sources, Cost(0, 0, "nothing"))
        costs: dict[str, Cost | None] = {}
        self._films.may_change = self._widens or self._films.are_none()
        for name in self._sources:
            with closing(self._client(name)) as client:
                plan = getattr(_module(name), "plan", None)
                costs[name] = cost = plan(self._job(client)) if plan else None
            self._films.may_change |= cost is None or cost.requests > 0
        self._films.may_change = False
        return costs

    def _client(self, name: str) -> Client:
        request = self._request
        if name not in self._passes:
            # Captures of different days are different passes.
            series = f"wayback-{request.as_of:%Y%m%d}" if name == "wayback" else name
            self._passes[name] = Pass(
                self._home, series, fresh=request.refresh, offline=request.offline
            )
        return Client(self._passes[name], offline=request.offline)

    def _job(self, client: Client) -> Job:
        request = self._request
        return Job(
            client,
            self._films.years,
            request.top,
            request.candidates,
            request.as_of,
            self._films,
            request.progress,
            self._gathered.documents,
            self._gathered.failures,
            request.search_counts,
        )


def _module(name: str) -> ModuleType:
    return import_module(f"movierev.sources.live.{name}")


@dataclass(frozen=True)
class _Standing:
    """The films of the years, as one state of the data has them."""

    films: pd.DataFrame
    top: pd.DataFrame
    facebook_pages: dict[str, str]
    listed_by_imdb: dict[int, int]


@dataclass
class _FilmsToLookUp:
    years: Sequence[int]
    request: IngestRequest
    warehouse: Warehouse
    gathered: Gathered
    unfinished: set[int] = field(default_factory=set)
    may_change: bool = False
    _latest: tuple[int, _Standing] | None = None
    _has_warned: bool = False

    def top(self) -> list[Film]:
        return [film for film in self._named(self._known().top) if film.year not in self.unfinished]

    def all(self) -> list[Film]:
        return self._named(self._known().films)

    def having(self, variable: str) -> set[Film]:
        return set(self._named(self._known().films.dropna(subset=variable)))

    def candidates(self) -> list[Film]:
        known = self._known()
        voted = known.films.sort_values(["imdb_votes", "imdb_id"], ascending=[False, True])
        pool = [voted.groupby("year").head(self.request.candidates), known.top]
        return self._named(pd.concat(pool).drop_duplicates("imdb_id"))

    def facebook_pages(self) -> dict[Film, str]:
        pages = self._known().facebook_pages
        return {film: pages[film.imdb_id] for film in self.top() if film.imdb_id in pages}

    def smallest_pool(self) -> int:
        """The fewest films that IMDb's files have given for one of the years."""
        if self.are_none():
            return 0
        return min(self._standing().listed_by_imdb.get(year, 0) for year in self.years)

    def are_none(self) -> bool:
        nothing = self.gathered.is_empty and not self.warehouse.exists()
        return nothing or self._standing().films.empty

    def _standing(self) -> _Standing:
        """Choosing between the sources is slow, so it is done again only after a new find."""
        finds = len(self.gathered.documents)
        if self._latest is None or self._latest[0] != finds:
            stored_only = self.gathered.is_empty and self.warehouse.exists()
            also = None if stored_only else validate(self.gathered.rows())
            with film_data(self.warehouse, also) as data:
                films, _ = data.films(self.years)
                top = films if films.empty else self._top(data, films)
                standing = _Standing(films, top, data.facebook_pages(), data.listed_by("imdb"))
            self._latest = finds, standing
        return self._latest[1]

    def _known(self) -> _Standing:
        if self.are_none():
            raise MovierevError(
                f"No film of {format_years(self.years)} is known yet. Run `movierev ingest` for "
                "the bundled films, or add wikipedia to --source."
            )
        known = self._standing()
        if (lacking := set(self.years) - set(known.films["year"])) and not self._has_warned:
            log.warning("No film of %s is known yet.", format_years(lacking))
            self._has_warned = True
        return known

    def _top(self, data: FilmData, films: pd.DataFrame) -> pd.DataFrame:
        """By gross, and by votes among films without one."""
        is_domestic = films["year"].map(data.grosses(self.request.top)) == "gross_domestic"
        gross = films["gross_domestic"].where(is_domestic, films["gross_worldwide"])
        ranked = films.assign(gross=gross).sort_values(
            ["gross", "imdb_votes", "imdb_id"], ascending=[False, False, True]
        )
        return ranked.groupby("year").head(self.request.top)

    @staticmethod
    def _named(films: pd.DataFrame) -> list[Film]:
        """No service knows a provisional film's key, so none is asked about one."""
        films = films[films["imdb_id"].map(is_imdb_id).astype(bool)]
        rows = films.sort_values(["year", "imdb_id"])[["imdb_id", "title", "year"]]
        return [Film(*row) for row in rows.astype(object).where(rows.notna(), None).to_numpy()]
