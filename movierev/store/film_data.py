"""The films that an analysis sees."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from typing import Any

import pandas as pd
from duckdb import DuckDBPyConnection

from movierev.schema import Variable, variables
from movierev.sources.catalog import SOURCES
from movierev.sources.records import FACTS
from movierev.store.derive import derive
from movierev.store.known_variables import variables_in
from movierev.store.stored_rows import StoredRows
from movierev.store.typed_frames import append, select_frame
from movierev.store.warehouse import Warehouse, scratch_warehouse

# A film's run is taken to be over by the middle of the year after its release.
_NEEDS_DATE = """
CREATE TEMP TABLE years AS
SELECT imdb_id, max(year) AS film_year FROM records WHERE imdb_id IS NOT NULL GROUP BY imdb_id;
CREATE TEMP MACRO needs_date(name, film, given_year, moment, fixed) AS
    NOT list_contains(fixed, name) AND NOT (
        name IN ('gross_domestic', 'gross_worldwide')
        AND coalesce(given_year, (SELECT film_year FROM years WHERE years.imdb_id = film))
            < year(moment + INTERVAL 1 DAY - INTERVAL 6 MONTH)
    ) IS TRUE
"""
# Later records still say which film is which, and a mistaken import stays withdrawn.
_FORGET_LATER = """
UPDATE records SET variable = 'title', value = NULL FROM arrivals
WHERE (arrivals.collection, arrivals.raw_sha256) = (records.collection, records.raw_sha256)
    AND NOT list_contains($facts, variable) AND coalesce(observed_at, ingested_at) > $time
    AND NOT list_contains($made_earlier, source)
    AND needs_date(variable, records.imdb_id, year, $time::TIMESTAMP, $fixed)
"""
_FORGET_LATER_CORRECTIONS = """
DELETE FROM decisions WHERE kind = 'correct' AND decided_at > $time
    AND needs_date(variable, decisions.imdb_id, year, $time::TIMESTAMP, $fixed)
"""


class FilmData:
    """Questions that an analysis asks of the data, while its connection is open."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self._connection = connection

    @cached_property
    def variables(self) -> dict[str, Variable]:
        return variables_in(self._connection)

    def levels(self, variable: Variable) -> list[str]:
        """A category's levels, the commonest first. Those that differ only in case are one."""
        query = """
            SELECT min(label), count(*) FROM chosen WHERE variable = ? AND label IS NOT NULL
            GROUP BY lower(label) ORDER BY 1
        """
        counts = Counter[str]()
        for label, films in self._connection.execute(query, [variable.name]).fetchall():
            counts.update(dict.fromkeys(variable.levels_in(label), films))
        return [level for level, _ in counts.most_common()]

    def films(self, years: Sequence[int]) -> tuple[pd.DataFrame, dict[str, list[str]]]:
        """These years' films with a column for each variable, and each variable's collections."""
        chosen = self._connection.execute(
            "SELECT imdb_id, title, year, variable, value, label, collection "
            "FROM chosen_in(?) JOIN films USING (imdb_id) "
            "ANTI JOIN doubted_films USING (imdb_id) ORDER BY imdb_id",
            [list(years)],
        ).df()
        wide = chosen.pivot(index="imdb_id", columns="variable", values="value")
        labels = chosen.dropna(subset="label").pivot(
            index="imdb_id", columns="variable", values="label"
        )
        wide = wide.drop(columns=labels.columns).join(labels)
        names = chosen[["imdb_id", "title", "year"]].drop_duplicates("imdb_id")
        films = names.join(wide.reindex(columns=list(self.variables)), on="imdb_id")
        origin = {
            str(variable): list(collections.value_counts().index)
            for variable, collections in chosen.groupby("variable")["collection"]
        }
        return films.reset_index(drop=True), origin

    def unplaced(self, top: int, ranking: str) -> list[dict[str, Any]]:
        """The films that may be among a year's `top` by a gross, but cannot be ranked by it."""
        query = "SELECT film FROM unplaced_films($1, ranking := $2::VARCHAR) AS film"
        return [film for (film,) in self._connection.execute(query, [top, ranking]).fetchall()]

    def counts(self, variable: str) -> dict[int, int]:
        """How many films of each year have a value."""
        query = """
            SELECT year, count(DISTINCT imdb_id) FROM observations JOIN films USING (imdb_id)
            WHERE variable = ? AND preference = 1 AND value IS NOT NULL AND year IS NOT NULL
            GROUP BY year ORDER BY year
        """
        return dict(self._connection.execute(query, [variable]).fetchall())

    def grosses(self, top: int) -> dict[int, str]:
        """The gross that ranks each year, as in `top_films`."""
        return dict(self._connection.execute("FROM ranking_gross(?)", [top]).fetchall())

    def listed_by(self, source: str) -> dict[int, int]:
        """How many films of each year a source has."""
        query = """
            SELECT year, count(DISTINCT imdb_id) FROM current_records WHERE source = ? GROUP BY year
        """
        return dict(self._connection.execute(query, [source]).fetchall())

    def facebook_pages(self) -> dict[str, str]:
        query = """
            SELECT imdb_id, first(text ORDER BY observed_at DESC, text) FROM current_records
            WHERE variable = 'facebook_page' AND problem IS NULL GROUP BY imdb_id
        """
        return dict(self._connection.execute(query).fetchall())

    def holds_bundled_films(self) -> bool:
        """Whether the bundled snapshot, or a part of it, was ever loaded."""
        query = "FROM records WHERE collection LIKE 'bundled-%' LIMIT 1"
        return bool(self._connection.execute(query).fetchall())

    def seen(self) -> dict[str, Any]:
        """The collections, with their sizes, and the decisions behind the data."""
        sizes = "SELECT collection, count(value) FROM current_records GROUP BY ALL ORDER BY ALL"
        decisions = (
            "SELECT concat_ws(' ', *COLUMNS(* EXCLUDE (undone, reason))) FROM current_decisions"
        )
        return {
            "collections": dict(self._connection.execute(sizes).fetchall()),
            "decisions": sorted(text for (text,) in self._connection.execute(decisions).fetchall()),
        }


@contextmanager
def film_data(
    warehouse: Warehouse, also: StoredRows | None = None, as_of: datetime | None = None
) -> Iterator[FilmData]:
    """The warehouse's films, as they would be with `also` ingested, or were known `as_of` a time.

    Only what drifts is dated: not a budget, nor the gross of a finished run. Nothing is written.
    """
    if also is None and as_of is None:
        with warehouse.reading() as connection:
            yield FilmData(connection)
        return
    with scratch_warehouse() as scratch:
        if warehouse.exists():
            with warehouse.reading() as connection:
                append(scratch, "arrivals", select_frame(connection, "arrivals"))
                StoredRows.read(connection).insert(scratch)
        if also is not None:
            also.insert(scratch)
        if as_of is not None:
            earlier = [s.name for s in SOURCES.values() if s.made_by and s.made_by <= as_of.date()]
            dating = {"time": as_of, "fixed": [v.name for v in variables().values() if v.fixed]}
            scratch.execute(_NEEDS_DATE)
            scratch.execute(_FORGET_LATER, dating | {"facts": list(FACTS), "made_earlier": earlier})
            scratch.execute(_FORGET_LATER_CORRECTIONS, dating)
        derive(scratch)
        yield FilmData(scratch)
