"""Run the live sources, each seeing the films that those before it found."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib import import_module

import pandas as pd

from movierev.errors import MovierevError
from movierev.loading.gathering import Gathered, IngestRequest
from movierev.sources.catalog import LIVE_SOURCES
from movierev.sources.live.archive import Pass, archived_folders
from movierev.sources.live.client import Client
from movierev.sources.live.job import Job
from movierev.sources.records import Film, is_imdb_id
from movierev.store.film_data import FilmData, film_data
from movierev.store.validation import validate
from movierev.store.warehouse import Warehouse
from movierev.years import format_years

PAPER_YEARS = tuple(range(2000, 2011))

log = logging.getLogger(__name__)


def collect(
    sources: Sequence[str], request: IngestRequest, warehouse: Warehouse, gathered: Gathered
) -> None:
    years = request.years or PAPER_YEARS
    films = _KnownFilms(years, request, warehouse, gathered)
    wanted = set(sources)
    if "wikipedia" in wanted and (pool := films.smallest_pool()) < request.candidates:
        # Downloaded files can be read again for more; a user's own copy is not at hand.
        if not pool or (archived_folders(warehouse.home, "imdb") and not request.refresh):
            wanted.add("imdb")
        elif "imdb" not in wanted:
            log.warning("A year has only %d films from IMDb. Add imdb to --source for more.", pool)
    for name in (name for name in LIVE_SOURCES if name in wanted):
        found_before = len(gathered.documents)
        with gathered.attempt(name):
            # Captures of different days are different passes.
            series = f"wayback-{request.as_of:%Y%m%d}" if name == "wayback" else name
            archive = Pass(warehouse.home, series, fresh=request.refresh, offline=request.offline)
            with closing(Client(archive, offline=request.offline)) as client:
                job = Job(
                    client,
                    years,
                    request.top,
                    request.candidates,
                    request.as_of,
                    films,
                    request.progress,
                    gathered.documents,
                    gathered.failures,
                )
                import_module(f"movierev.sources.live.{name}").collect(job)
        if name == "imdb" and len(gathered.documents) == found_before:
            # Without IMDb's candidates the other sources would rank a narrow pool.
            return


@dataclass(frozen=True)
class _KnownFilms:
    years: Sequence[int]
    request: IngestRequest
    warehouse: Warehouse
    gathered: Gathered

    def top(self) -> list[Film]:
        with self._data() as data:
            return self._named(self._top(data, self._films(data)))

    def candidates(self) -> list[Film]:
        with self._data() as data:
            films = self._films(data)
            voted = films.sort_values(["imdb_votes", "imdb_id"], ascending=[False, True])
            pool = [voted.groupby("year").head(self.request.candidates), self._top(data, films)]
            return self._named(pd.concat(pool).drop_duplicates("imdb_id"))

    def facebook_pages(self) -> dict[Film, str]:
        with self._data() as data:
            pages, top = data.facebook_pages(), self._named(self._top(data, self._films(data)))
        return {film: pages[film.imdb_id] for film in top if film.imdb_id in pages}

    def smallest_pool(self) -> int:
        """The fewest films that IMDb's files have given for one of the years."""
        with self._data() as data:
            listed = data.listed_by("imdb")
        return min(listed.get(year, 0) for year in self.years)

    @contextmanager
    def _data(self) -> Iterator[FilmData]:
        stored_only = self.gathered.is_empty and self.warehouse.exists()
        with film_data(
            self.warehouse, None if stored_only else validate(self.gathered.rows())
        ) as data:
            yield data

    def _films(self, data: FilmData) -> pd.DataFrame:
        films, _ = data.films(self.years)
        if films.empty:
            raise MovierevError(
                f"No film of {format_years(self.years)} is known yet. Run `movierev ingest` for "
                "the bundled films, or add wikipedia to --source."
            )
        if lacking := set(self.years) - set(films["year"]):
            log.warning("No film of %s is known yet.", format_years(lacking))
        return films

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
