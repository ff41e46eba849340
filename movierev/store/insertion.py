"""Add rows to the warehouse, in one transaction."""

import logging

import pandas as pd
from duckdb import DuckDBPyConnection

from movierev.store.derive import derive, describe
from movierev.store.stored_rows import StoredRows
from movierev.store.warehouse import Warehouse

_WITHDRAWN = """
SELECT DISTINCT origins.collection, origins.raw_sha256
FROM origins JOIN current_decisions AS decided USING (collection)
WHERE coalesce(decided.raw_sha256 = origins.raw_sha256, true)
"""

# A match that replaces none only names a film, and a snapshot may bring many.
_CHANGED_DECISIONS = """
WITH gained AS (FROM current_decisions EXCEPT FROM decided_before),
lost AS (FROM decided_before EXCEPT FROM current_decisions)
SELECT
    change,
    concat_ws(
        ' ', kind, collection, title, imdb_id, variable,
        if(kind = 'correct', coalesce(printf('%.12g', value), 'unknown'), NULL)
    )
FROM (
    SELECT 'adds' AS change, * FROM gained
    WHERE kind <> 'match' OR title IN (SELECT title FROM lost)
    UNION ALL SELECT 'ends', * FROM lost
)
ORDER BY ALL
"""

_OTHER_VERSIONS = """
WITH named AS (
    SELECT DISTINCT collection, location, variable, coalesce(imdb_id, title) AS film
    FROM current_records JOIN origins USING (collection, raw_sha256)
    WHERE source = 'table' AND value IS NOT NULL
        AND location IN (SELECT location FROM origins GROUP BY location HAVING count(*) > 1)
)
SELECT DISTINCT location, other.collection
FROM named AS mine JOIN named AS other USING (location, variable, film)
WHERE mine.collection <> other.collection AND list_contains($collections, mine.collection)
ORDER BY ALL
"""

_UNUSED_COUNTS = """
SELECT variable, min(chosen.collection), count(DISTINCT offered.collection)
FROM (SELECT DISTINCT variable, collection FROM observations WHERE source = 'table') AS offered
JOIN variables USING (variable)
JOIN (SELECT DISTINCT variable, collection FROM chosen WHERE source <> 'correction') AS chosen
    USING (variable)
WHERE grows AND offered.collection <> chosen.collection
    AND list_contains($collections, offered.collection)
GROUP BY variable ORDER BY variable
"""

_LOOKALIKES = """
SELECT mine.title, mine.year, mine.imdb_id, min(other.imdb_id)
FROM films AS mine JOIN films AS other USING (title, year)
WHERE mine.imdb_id <> other.imdb_id AND mine.imdb_id IN (
    SELECT imdb_id FROM records GROUP BY imdb_id
    HAVING bool_and(source = 'table' AND list_contains($collections, collection))
)
GROUP BY ALL ORDER BY ALL LIMIT 10
"""

log = logging.getLogger(__name__)


def store(rows: StoredRows, warehouse: Warehouse) -> pd.DataFrame:
    """Validate and store rows. Returns, for each collection, counts of its records:

    `added` and `unchanged` divide the rows; `waiting` and `set_aside` say how many of the
    collection's records now have no film, or failed validation.
    """
    # pandera is slow to import, and only writers need it.
    from movierev.store.validation import validate

    rows = validate(rows)
    offered = rows.records.drop_duplicates().groupby("collection").size()
    # Only a snapshot has both; a user's own decision comes alone.
    brings_decisions = len(rows.records) > 0 and len(rows.decisions) > 0
    with warehouse.writing() as connection:
        before = _sizes(connection, "records", "count(*)", offered.index)
        if brings_decisions:
            connection.execute("CREATE TEMP TABLE decided_before AS FROM current_decisions")
        if any(rows.insert(connection).values()):
            derive(connection)
            describe(connection)
        if brings_decisions:
            _announce_decisions(connection)
        added = _sizes(connection, "records", "count(*)", offered.index) - before
        _warn_of_surprises(connection, rows.origins)
        outcome = {
            "added": added,
            "unchanged": offered - added,
            "waiting": _sizes(connection, "waiting", "sum(records)", offered.index),
            "set_aside": _sizes(connection, "set_aside", "count(*)", offered.index),
        }
    return pd.DataFrame(outcome).reset_index()


def _announce_decisions(connection: DuckDBPyConnection) -> None:
    """A snapshot brings its author's decisions, and the later of two holds."""
    changes = connection.execute(_CHANGED_DECISIONS).fetchall()
    for change, decision in changes:
        log.warning("The snapshot %s the decision: %s", change, decision)
    if changes:
        log.warning("Each is a movierev command: run it to restore it, or with --undo to end it.")


def _warn_of_surprises(connection: DuckDBPyConnection, origins: pd.DataFrame) -> None:
    """Say where what was just ingested may not be what `movies` shows."""
    files = set(zip(origins["collection"], origins["raw_sha256"], strict=True))
    withdrawn = files & set(connection.execute(_WITHDRAWN).fetchall())
    for collection in sorted({collection for collection, _ in withdrawn}):
        log.warning("%s is withdrawn; `movierev withdraw --undo` restores it.", collection)
    offered = {"collections": list(origins["collection"].unique())}
    if not any(name.startswith("table-") for name in offered["collections"]):
        return
    for name, other in connection.execute(_OTHER_VERSIONS, offered).fetchall():
        advice = f"If this one replaces it, run: movierev withdraw {other}"
        log.warning("Another version of %s is stored, and may win. %s", name, advice)
    for variable, fuller, unused in connection.execute(_UNUSED_COUNTS, offered).fetchall():
        log.warning(
            "Counts compare only within one file, so `movies` takes %s from %s and not from %d of "
            "these. Counts taken at the same time belong in one file.",
            variable,
            fuller,
            unused,
        )
    for film in connection.execute(_LOOKALIKES, offered).fetchall():
        log.warning("%s (%d) is %s here, but also known as %s. Is the id mistyped?", *film)


def _sizes(
    connection: DuckDBPyConnection, table: str, size: str, collections: pd.Index
) -> "pd.Series[int]":
    counted = connection.execute(f"SELECT collection, {size} FROM {table} GROUP BY ALL").fetchall()
    return pd.Series(dict(counted), dtype="int64").reindex(collections, fill_value=0)
