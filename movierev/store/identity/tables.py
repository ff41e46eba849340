"""Match the warehouse's rows, and write the tables `films` and `identities`."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
from duckdb import DuckDBPyConnection

from movierev import limits
from movierev.sources.records import is_imdb_id
from movierev.store.identity.bystanders import independent_parts
from movierev.store.identity.matching import Decided, match_rows
from movierev.store.identity.profiles import Profile, Row
from movierev.store.identity.titles import mend, read_title

_MANY_FILMS = 50_000
_DOMESTIC, _WORLDWIDE, _BUDGET, _VOTES = (
    f"max(value) FILTER (variable = '{name}' AND value > 0 AND coalesce(currency, 'USD') = 'USD')"
    for name in ("gross_domestic", "gross_worldwide", "budget", "imdb_votes")
)
# A film has few votes until it opens, however well known it will be.
_VOTED_BEFORE_RELEASE = """
max(observed_at) FILTER (variable = 'imdb_votes')
    < max(try_cast(text AS DATE)) FILTER (variable = 'release_date')
"""
# In the order in which they may name a film.
_ROWS = f"""
SELECT
    collection || chr(10) || raw_sha256, imdb_id, title, year, {_DOMESTIC}, {_WORLDWIDE}, {_BUDGET},
    if({_VOTED_BEFORE_RELEASE}, NULL, {_VOTES}),
    starts_with(collection, 'bundled-'), source = 'table',
    list(text ORDER BY text) FILTER (variable = 'other_title')
FROM current_records JOIN sources USING (source)
WHERE problem IS NULL
GROUP BY collection, raw_sha256, imdb_id, title, year, source, names_from_imdb, precedence
ORDER BY NOT names_from_imdb, precedence, max(observed_at) DESC, title, year, 1, imdb_id
"""
_MERGES = """
SELECT imdb_id, first(text ORDER BY observed_at DESC, text) FROM current_records
WHERE variable = 'merged_into' AND problem IS NULL AND is_imdb_id(text) AND is_imdb_id(imdb_id)
GROUP BY imdb_id
"""
_MATCHES = """
SELECT title, year, imdb_id FROM current_decisions WHERE kind = 'match' ORDER BY decided_at, imdb_id
"""
_WRITE = """
CREATE OR REPLACE TABLE films AS
SELECT imdb_id::VARCHAR AS imdb_id, title::VARCHAR AS title, year::BIGINT AS year
FROM found_films ORDER BY imdb_id;

CREATE OR REPLACE TABLE identities AS
SELECT
    split_part(file::VARCHAR, chr(10), 1) AS collection,
    split_part(file::VARCHAR, chr(10), 2) AS raw_sha256,
    given_id::VARCHAR AS given_id, title::VARCHAR AS title, year::BIGINT AS year,
    imdb_id::VARCHAR AS imdb_id, alias::VARCHAR AS alias,
    regexp_extract_all(candidates::VARCHAR, '\\S+') AS candidates, problem::VARCHAR AS problem
FROM found_rows ORDER BY ALL
"""


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Matching makes many small objects and keeps them, so looking for garbage only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_garbage_collection()
def identify(connection: DuckDBPyConnection, within_limits: bool) -> None:
    given = list(_rows(connection))
    final_ids = _final_ids(dict(connection.execute(_MERGES).fetchall()))
    decided = {
        (read_title(title).key, year): final_ids.get(film_id, film_id)
        for title, year, film_id in connection.execute(_MATCHES).fetchall()
    }
    given.sort(key=lambda row: row.imdb_id in final_ids)
    films: list[tuple[Any, ...]] = []
    rows: list[tuple[Any, ...]] = []
    for part in [given] if decided or final_ids else independent_parts(given):
        if within_limits:
            _require_few_without_id(part)
        _match(part, decided, final_ids, films, rows)
    del given, part
    # The cached titles lie all over the heap, and would keep it from shrinking.
    if len(films) > _MANY_FILMS:
        read_title.cache_clear()
    columns = ["file", "given_id", "title", "year", "imdb_id", "alias", "candidates", "problem"]
    # DuckDB finds them by name. A registered frame would stay in memory until the commit.
    found_rows = _frame(rows, columns)  # noqa: F841
    found_films = _frame(films, ["imdb_id", "title", "year"])  # noqa: F841
    connection.execute(_WRITE)


def _frame(rows: list[tuple[Any, ...]], columns: list[str]) -> pd.DataFrame:
    types = dict.fromkeys(columns, "str") | {"year": "Int64"}
    return pd.DataFrame(rows, columns=columns, dtype=object).astype(types)


def _require_few_without_id(rows: list[Row]) -> None:
    limits.require_to_fit(
        sum(not (row.is_bundled or is_imdb_id(row.imdb_id)) for row in rows),
        limits.ROWS_WITHOUT_ID,
        "Rows without an IMDb id that must be matched together",
        "Take fewer with --years, or withdraw a table.",
    )


def _match(
    given: list[Row],
    decided: Decided,
    final_ids: dict[str, str],
    films: list[tuple[Any, ...]],
    rows: list[tuple[Any, ...]],
) -> None:
    """Add to what `films` and `identities` will hold."""
    renamed = [
        row._replace(imdb_id=final_ids[row.imdb_id]) if row.imdb_id in final_ids else row
        for row in given
    ]
    matching = match_rows(renamed, decided)
    films += map(_shown, matching.films)
    placed = [(place, film.film_id) for film in matching.films for place in film.rows]
    for place in matching.bystanders:
        row = renamed[place]
        films.append((row.imdb_id, row.title and mend(row.title), row.year or None))
        if row is not given[place]:
            placed.append((place, row.imdb_id))
    waiting = {place: " ".join(candidates) for place, candidates in matching.waiting.items()}
    for place, film_id in placed:
        if (row := given[place]).imdb_id != film_id:
            rows.append((*row[:4], film_id, _alias(row), waiting.pop(place, None), None))
    for place, candidates in waiting.items():
        rows.append((*given[place][:4], None, None, candidates, None))
    for place, film in matching.misnamed.items():
        problem = "its id, {}, is that of {} ({})".format(*_shown(film))
        rows.append((*given[place][:4], None, None, None, problem))


def _rows(connection: DuckDBPyConnection) -> Iterator[Row]:
    connection.execute(_ROWS)
    while some := connection.fetchmany(10_000):
        yield from (Row(sys.intern(file), *rest) for file, *rest in some)


def _alias(row: Row) -> str | None:
    return row.imdb_id if is_imdb_id(row.imdb_id) else row.key


def _final_ids(merges: dict[str, str]) -> dict[str, str]:
    """IMDb merges duplicate entries, and an id may have been merged more than once."""
    final = {}
    for old_id in merges:
        chain = [old_id]
        while chain[-1] in merges and merges[chain[-1]] not in chain:
            chain.append(merges[chain[-1]])
        is_circle = chain[-1] in merges
        final[old_id] = min(chain[chain.index(merges[chain[-1]]) :]) if is_circle else chain[-1]
    return final


def _shown(film: Profile) -> tuple[str | None, str | None, int | None]:
    title = year = None
    for row in film.rows.values():
        title, year = title or row.title, year or row.year
    return film.film_id, title and mend(title), year
