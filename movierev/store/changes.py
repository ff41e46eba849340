"""What an ingest changed, found by comparing the derived tables before and after it."""

from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, ClassVar

import pandas as pd
from duckdb import DuckDBPyConnection

# The report layer lies above this one, so it is looked up when a summary is first shown.
_VIEW = "movierev.report.ingest_summary"

_VALUES = """
SELECT imdb_id, variable, collection, coalesce(value::VARCHAR, label) AS shown
FROM chosen WHERE shown IS NOT NULL
"""

_REMEMBER = f"""
CREATE TEMP TABLE values_before AS {_VALUES};
CREATE TEMP TABLE films_before AS FROM films;
CREATE TEMP TABLE doubted_before AS FROM doubted_films;
CREATE TEMP TABLE top_before AS FROM top_films WHERE gross_usd IS NOT NULL;
CREATE TEMP TABLE sizes_before AS SELECT collection, count(*) AS records FROM records GROUP BY ALL;
"""

_COMPARE = f"""
-- A film that has merged into another is neither lost nor new.
CREATE TEMP TABLE successors AS
SELECT alias AS imdb_id, imdb_id AS heir FROM film_aliases
WHERE alias IN (SELECT imdb_id FROM films_before) AND imdb_id IS NOT NULL;
UPDATE values_before SET imdb_id = heir FROM successors AS s WHERE s.imdb_id = values_before.imdb_id;
UPDATE films_before SET imdb_id = heir FROM successors AS s WHERE s.imdb_id = films_before.imdb_id;
UPDATE top_before SET imdb_id = heir FROM successors AS s WHERE s.imdb_id = top_before.imdb_id;

CREATE TEMP TABLE value_changes AS
SELECT
    imdb_id, variable, new.collection, old.shown AS was, new.shown AS now,
    CASE WHEN was IS NULL THEN 'filled' WHEN now IS NULL THEN 'lost' ELSE 'changed' END AS change
FROM (SELECT imdb_id, variable, min(shown) AS shown FROM values_before GROUP BY ALL) AS old
FULL JOIN ({_VALUES}) AS new USING (imdb_id, variable)
WHERE was IS DISTINCT FROM now;

CREATE TEMP TABLE films_met AS
SELECT collection, imdb_id, imdb_id IN (SELECT imdb_id FROM films_before) AS was_known
FROM (
    SELECT DISTINCT collection, film_id AS imdb_id
    FROM identified_records SEMI JOIN offered USING (collection, raw_sha256)
    WHERE problem IS NULL AND film_id IS NOT NULL AND film_id NOT IN (FROM doubted_films)
);

CREATE TEMP TABLE aside AS FROM set_aside SEMI JOIN offered USING (collection, raw_sha256);
"""  # noqa: E501

_BY_COLLECTION = """
SELECT
    collection,
    (SELECT count(*) FROM records WHERE collection = c.collection) - coalesce(records, 0) AS added,
    0 AS unchanged,
    (SELECT coalesce(sum(records), 0)::BIGINT FROM waiting WHERE collection = c.collection) AS waiting,
    (SELECT count(*) FROM aside WHERE collection = c.collection) AS set_aside,
    file,
    (SELECT count(*) FROM films_met WHERE collection = c.collection AND NOT was_known) AS films_added,
    (SELECT count(*) FROM films_met WHERE collection = c.collection AND was_known) AS films_matched,
    (SELECT count(*) FROM waiting WHERE collection = c.collection) AS films_waiting,
    (SELECT count(*) FROM value_changes WHERE collection = c.collection AND change = 'filled') AS values_filled,
    (SELECT count(*) FROM value_changes WHERE collection = c.collection AND change = 'changed') AS values_changed
FROM (
    SELECT collection, if(count(*) = 1, min(location), collection) AS file FROM offered GROUP BY collection
) AS c
LEFT JOIN sizes_before USING (collection)
ORDER BY collection
"""  # noqa: E501

_FILMS = """
SELECT
    count(DISTINCT imdb_id) FILTER (NOT was_known),
    count(DISTINCT imdb_id) FILTER (NOT was_known AND NOT is_imdb_id(imdb_id)),
    count(DISTINCT imdb_id) FILTER (was_known),
    (SELECT count(DISTINCT (title, year)) FROM waiting SEMI JOIN offered USING (collection)),
    (SELECT count(*) FROM successors),
    (SELECT count(*) FROM films_before ANTI JOIN doubted_before USING (imdb_id)
        WHERE NOT is_imdb_id(imdb_id)
            AND imdb_id NOT IN (SELECT imdb_id FROM films EXCEPT FROM doubted_films))
FROM films_met
"""

_TOP_NOW = "(FROM top_films WHERE gross_usd IS NOT NULL)"
_NAMED = "coalesce(title, imdb_id) || ' (' || year || ')'"
_NOT_IN = f"""
SELECT {_NAMED} FROM {{}} AS one ANTI JOIN {{}} AS other USING (imdb_id, year)
WHERE year IN (SELECT year FROM top_before) ORDER BY place, year DESC
"""

_LISTS = {
    "values": """
        SELECT change, variable, count(*) FROM value_changes GROUP BY ALL ORDER BY 3 DESC, 2
    """,
    # Reasons that quote a cell or a line differ only in that.
    "reasons": """
        SELECT min(problem), count(*) FROM aside
        GROUP BY regexp_replace(problem, '''.*''|".*"|\\d+', '', 'g') ORDER BY 2 DESC, 1
    """,
    "largest": f"""
        SELECT {_NAMED}, variable, was::DOUBLE, now::DOUBLE
        FROM value_changes JOIN films USING (imdb_id)
        WHERE change = 'changed' AND year IS NOT NULL
            AND variable IN (SELECT variable FROM variables WHERE unit = 'USD')
        ORDER BY abs(try_cast(now AS DOUBLE) - try_cast(was AS DOUBLE)) DESC, imdb_id, variable
        LIMIT 1
    """,
    "reranked": f"""
        SELECT DISTINCT year, new.ranked_by
        FROM top_before AS old JOIN {_TOP_NOW} AS new USING (year)
        WHERE old.ranked_by <> new.ranked_by ORDER BY year
    """,
    "overlaps": """
        WITH named AS (
            SELECT collection, min(location) AS location FROM origins GROUP BY ALL HAVING count(*) = 1
        ),
        silenced AS (
            SELECT won.collection AS speaker, lost.collection AS silent, count(DISTINCT (imdb_id, variable)) AS n
            FROM chosen AS won JOIN observations AS lost USING (imdb_id, variable, source)
            WHERE source = 'table' AND won.observed_at IS NULL AND lost.observed_at IS NULL
                AND speaker <> silent AND coalesce(lost.currency, 'USD') = 'USD'
                AND coalesce(won.value <> lost.value, won.label <> lost.label)
            GROUP BY ALL
        )
        SELECT speaker, one.location, silent, other.location, n
        FROM silenced JOIN named AS one ON one.collection = speaker JOIN named AS other ON other.collection = silent
        WHERE speaker IN (SELECT collection FROM offered) OR silent IN (SELECT collection FROM offered)
        ORDER BY n DESC, speaker, silent
    """,  # noqa: E501
    "mixed_counts": """
        SELECT variable FROM chosen JOIN variables USING (variable)
        WHERE grows AND source <> 'correction'
            AND variable IN (SELECT variable FROM value_changes)
        GROUP BY variable HAVING count(DISTINCT collection) > 1 ORDER BY variable
    """,
    "withdrawn": """
        SELECT DISTINCT collection FROM offered
        ANTI JOIN current_files USING (collection, raw_sha256) ORDER BY ALL
    """,
    "lookalikes": """
        SELECT mine.title, mine.year, mine.imdb_id, min(other.imdb_id)
        FROM films AS mine JOIN films_before AS other USING (title, year)
        WHERE mine.imdb_id <> other.imdb_id
            AND is_imdb_id(mine.imdb_id) AND is_imdb_id(other.imdb_id)
            AND mine.imdb_id IN (
                SELECT imdb_id FROM films_met WHERE NOT was_known AND collection LIKE 'table-%'
            )
        GROUP BY ALL ORDER BY ALL
    """,
}


@dataclass(frozen=True)
class Changes:
    """What one ingest did, over all of its files."""

    films_added: int
    films_without_id: int
    films_matched: int
    films_waiting: int
    films_merged: int
    films_doubted: int
    """Provisional films whose rows now wait, since a newcomer may be the same film."""
    entered: list[str]
    """Films new to a year's top 100, highest first. Years that had none are in `new_years`."""
    left: list[str]
    new_years: list[int]
    values: list[tuple[str, str, int]]
    """How many values were "filled", "changed" or "lost", by variable."""
    reasons: list[tuple[str, int]]
    largest: list[tuple[str, str, float, float]]
    """The film, variable, old and new value of the amount that changed most, if any did."""
    reranked: list[tuple[int, str]]
    overlaps: list[tuple[str, str, str, str, int]]
    """Undated tables that differ: the collection and file that speak, the silent ones, a count."""
    mixed_counts: list[str]
    withdrawn: list[str]
    lookalikes: list[tuple[str, int, str, str]]
    decisions_taken: list[str] = field(default_factory=list)
    decisions_declined: list[str] = field(default_factory=list)
    dry_run: bool = False


class IngestSummary(pd.DataFrame):
    """Counts for each collection. It shows as sentences, which also draw on `changes`."""

    _metadata: ClassVar[list[str]] = ["changes"]
    changes: Changes

    def __repr__(self) -> str:
        return str(import_module(_VIEW).ingest_text(self))

    def _repr_html_(self) -> str:
        return str(import_module(_VIEW).ingest_html(self))


def remember(connection: DuckDBPyConnection) -> None:
    """Call it before anything is inserted."""
    connection.execute(_REMEMBER)


def summarise(connection: DuckDBPyConnection, offered: pd.DataFrame, **known: Any) -> IngestSummary:
    """Compare with what was remembered, once the records are stored.

    `offered` counts them by `collection` and `raw_sha256`. `known` goes to `Changes`.
    """
    connection.register("incoming", offered)
    connection.execute(
        "CREATE TEMP TABLE offered AS SELECT collection, raw_sha256, min(location) AS location "
        "FROM incoming LEFT JOIN origins USING (collection, raw_sha256) GROUP BY ALL"
    )
    connection.unregister("incoming")
    connection.execute(_COMPARE)

    def column(query: str) -> list[Any]:
        return [value for (value,) in connection.execute(query).fetchall()]

    lists = {name: connection.execute(query).fetchall() for name, query in _LISTS.items()}
    for name in ("mixed_counts", "withdrawn"):
        lists[name] = [value for (value,) in lists[name]]
    summary = IngestSummary(connection.execute(_BY_COLLECTION).df())
    sizes = offered.groupby("collection")["size"].sum()
    summary["unchanged"] = summary["collection"].map(sizes) - summary["added"]
    [films] = connection.execute(_FILMS).fetchall()
    fields: dict[str, Any] = lists | known
    fields["entered"] = column(_NOT_IN.format(_TOP_NOW, "top_before"))
    fields["left"] = column(_NOT_IN.format("top_before", _TOP_NOW))
    fields["new_years"] = column(
        f"SELECT year FROM {_TOP_NOW} EXCEPT SELECT year FROM top_before ORDER BY 1"
    )
    summary.changes = Changes(*films, **fields)
    return summary
