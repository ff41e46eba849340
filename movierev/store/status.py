"""What the warehouse holds and lacks. It runs without pandas, so that `status` starts at once."""

from datetime import UTC, date, datetime, timedelta
from typing import TYPE_CHECKING, Any, NamedTuple

from duckdb import DuckDBPyConnection

from movierev.sources.catalog import SOURCES
from movierev.store.film_lookup import find_film
from movierev.store.known_variables import variables_in
from movierev.store.warehouse import Home, Warehouse
from movierev.years import format_years

if TYPE_CHECKING:
    import pandas as pd

FULL_YEAR = 20
"""A year with fewer films is a stray, and its gaps are not worth filling."""

_FILLED_BY = {
    "gross": "wikipedia",
    "budget": "wikipedia",
    "imdb_score": "imdb",
    "imdb_votes": "imdb",
    "facebook_likes": "facebook",
    "search_hits": "search",
}

_GAPS = f"""
SELECT variable, list(year), sum(films - known)::BIGINT
FROM (
    SELECT year, regexp_replace(variable, 'gross.*', 'gross') AS variable,
        films, max(known) AS known
    FROM coverage GROUP BY ALL
)
WHERE known < 0.9 * films AND films >= {FULL_YEAR}
GROUP BY variable
"""

_OVERVIEW = {
    "collections": "FROM collections",
    # The first gives all its films their count, and the next only fill its gaps.
    "counts_from": """
        SELECT variable, seen.collection FROM observations AS seen
        JOIN variables USING (variable) JOIN chosen AS won USING (imdb_id, variable)
        WHERE grows AND seen.preference = 1 AND won.source <> 'correction'
        GROUP BY ALL HAVING bool_or(seen.collection = won.collection)
        ORDER BY variable, avg((seen.collection = won.collection)::INT) DESC, count(*) DESC, 2
    """,
    "conflicts": "FROM conflicts",
    "waiting": "FROM waiting",
    "candidates": """
        SELECT offered.*, films.title AS film_title, films.year AS film_year, gross_domestic_usd
        FROM (
            SELECT title, year, gross, unnest(candidates) AS imdb_id,
                generate_subscripts(candidates, 1) AS place
            FROM waiting
        ) AS offered JOIN movies AS films USING (imdb_id)
        ORDER BY gross DESC, offered.title, offered.year, place
    """,
    "unplaced": "FROM unplaced_films(100)",
    "set_aside": """
        SELECT collection, problem, count(*) AS records FROM set_aside
        GROUP BY ALL ORDER BY records DESC, collection, problem
    """,
    "decisions": "FROM decisions ORDER BY decided_at DESC, imdb_id",
}

_OBSERVATIONS = """
SELECT
    variable, seen.value, seen.currency, seen.source, seen.collection, seen.observed_at,
    (seen.preference = 1 AND seen.collection = won.collection) IS TRUE AS chosen,
    CASE
        WHEN coalesce(seen.currency, 'USD') <> 'USD' THEN 'not in dollars'
        WHEN seen.preference IS NULL AND seen.observed_at < won.observed_at THEN 'an older value'
        WHEN seen.preference IS NULL THEN 'its source gives several; one was picked arbitrarily'
        WHEN seen.source = 'correction' THEN 'a correction'
        WHEN won.source = 'correction' THEN 'corrected'
        WHEN grows AND chosen THEN 'the fullest collection'
        WHEN grows THEN 'another collection is fuller'
        WHEN count(seen.preference) OVER (PARTITION BY variable) = 1 THEN 'the only source'
        WHEN chosen AND seen.majority THEN 'first in order of a majority'
        WHEN chosen THEN 'first in the order of sources'
        WHEN won.majority AND abs(seen.value / won.value - 1) > 0.1 THEN 'outvoted'
        ELSE 'later in the order of sources'
    END AS why,
    seen.value_high, seen.text, seen.raw_sha256,
    (
        SELECT min(location) FROM origins
        WHERE origins.collection = seen.collection AND origins.raw_sha256 = seen.raw_sha256
    ) AS location,
    seen.label
FROM observations AS seen
JOIN variables USING (variable)
LEFT JOIN chosen AS won USING (imdb_id, variable)
WHERE imdb_id = $id
ORDER BY variable, 7 DESC, seen.preference, seen.collection, seen.value
"""

_NOT_USED = """
WITH near AS MATERIALIZED (
    FROM records WHERE imdb_id = $id OR imdb_id IS NULL AND abs(year - $year::BIGINT) <= 1
),
own AS (
    SELECT *, (collection, raw_sha256, parser_version) IN (FROM current_files) AS in_force
    FROM near WHERE imdb_id = $id OR title_key(title) = title_key($title::VARCHAR)
)
SELECT
    variable, value, currency, source, collection, observed_at,
    if(in_force, problem, 'withdrawn or parsed again') AS why, text
FROM own
WHERE if(
    in_force,
    problem IS NOT NULL,
    value IS NOT NULL OR variable IN (SELECT variable FROM variables WHERE kind <> 'number')
)
ORDER BY ALL
"""

_DECISIONS = """
FROM decisions
WHERE imdb_id = $id OR imdb_id IN (SELECT alias FROM film_aliases WHERE imdb_id = $id)
ORDER BY 1
"""


class Rows(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


def status(film: str | None = None, *, home: Home = None) -> "dict[str, pd.DataFrame]":
    """Tables that describe the warehouse or, given a title or an IMDb id, one film.

    For the warehouse: `coverage`, `gaps`, `collections`, `counts_from`, `conflicts`, `waiting`,
    `candidates`, `unplaced`, `set_aside`, `decisions` and `purges`. For a film: `observations`,
    `film`, `not_used` and `decisions`.
    """
    import pandas as pd

    sections = status_rows(film, home=home)
    return {name: pd.DataFrame(rows, columns=columns) for name, (columns, rows) in sections.items()}


def status_rows(film: str | None = None, *, home: Home = None) -> dict[str, Rows]:
    """As `status`, in plain rows. The main table comes first."""
    with Warehouse(home).reading() as connection:
        return _overview(connection) if film is None else _film(connection, film)


def _overview(connection: DuckDBPyConnection) -> dict[str, Rows]:
    counts = ", ".join(
        f"max(known) FILTER (variable = '{name}') AS \"{name}\""
        for name in variables_in(connection)
    )
    coverage = _rows(
        connection, f"SELECT year, films, {counts} FROM coverage GROUP BY ALL ORDER BY 1"
    )
    lacking = {name: rest for name, *rest in connection.execute(_GAPS).fetchall()}
    gaps = [
        (
            name,
            lacking[name][1],
            f"movierev ingest --source {source} --years {format_years(lacking[name][0])}",
        )
        for name, source in _FILLED_BY.items()
        if name in lacking
    ]
    sections = {name: _rows(connection, query) for name, query in _OVERVIEW.items()}
    return {
        "coverage": coverage,
        "gaps": Rows(["variable", "films", "command"], gaps),
        **sections,
        "purges": _purges(sections["collections"]),
    }


def _purges(collections: Rows) -> Rows:
    """When each source whose terms limit storage must go."""
    today = datetime.now(UTC).date()
    due: dict[str, date] = {}
    for collection in collections.records():
        source, oldest = SOURCES[collection["source"]], collection["first_observed"]
        if source.keep_days and oldest:
            day = (oldest + timedelta(days=source.keep_days)).date()
            due[source.name] = min(day, due.get(source.name, day))
    rows = [(name, day, day <= today, f"movierev purge {name}") for name, day in due.items()]
    return Rows(["source", "due", "overdue", "command"], rows)


def _film(connection: DuckDBPyConnection, wanted: str) -> dict[str, Rows]:
    imdb_id, title, year = find_film(connection, wanted)
    return {
        "observations": _rows(connection, _OBSERVATIONS, id=imdb_id),
        "film": _rows(connection, "FROM movies WHERE imdb_id = $id", id=imdb_id),
        "not_used": _rows(connection, _NOT_USED, id=imdb_id, title=title, year=year),
        "decisions": _rows(connection, _DECISIONS, id=imdb_id),
    }


def _rows(connection: DuckDBPyConnection, query: str, **parameters: object) -> Rows:
    result = connection.execute(query, parameters or None)
    return Rows([column[0] for column in result.description], result.fetchall())
