"""Add a batch to the warehouse, in one transaction."""

import logging

import pandas as pd
from duckdb import DuckDBPyConnection

from movierev.store.batch import Batch
from movierev.store.derive import derive, describe
from movierev.store.warehouse import Warehouse

_WITHDRAWN = """
SELECT DISTINCT origins.collection, origins.raw_sha256
FROM origins JOIN current_decisions AS decided USING (collection)
WHERE coalesce(decided.raw_sha256 = origins.raw_sha256, true)
"""

_OTHER_VERSIONS = """
SELECT DISTINCT mine.collection, location, other.collection
FROM origins AS mine JOIN origins AS other USING (location)
WHERE mine.collection <> other.collection AND other.collection LIKE 'table-%'
    AND other.collection NOT IN (SELECT collection FROM current_decisions WHERE kind = 'withdraw')
"""

log = logging.getLogger(__name__)


def store(batch: Batch, warehouse: Warehouse) -> pd.DataFrame:
    """Validate and store a batch. Returns, for each collection, counts of its records:

    `added` and `unchanged` divide the batch; `waiting` and `set_aside` say how many of the
    collection's records now have no film, or failed validation.
    """
    # pandera is slow to import, and only writers need it.
    from movierev.store.validation import validate

    batch = validate(batch)
    offered = batch.records.drop_duplicates().groupby("collection").size()
    with warehouse.writing() as connection:
        before = _sizes(connection, "records", "count(*)", offered.index)
        if any(batch.insert(connection).values()):
            derive(connection)
            describe(connection)
        added = _sizes(connection, "records", "count(*)", offered.index) - before
        _warn_of_surprises(connection, batch.origins)
        outcome = {
            "added": added,
            "unchanged": offered - added,
            "waiting": _sizes(connection, "waiting", "sum(records)", offered.index),
            "set_aside": _sizes(connection, "set_aside", "count(*)", offered.index),
        }
    return pd.DataFrame(outcome).reset_index()


def _warn_of_surprises(connection: DuckDBPyConnection, origins: pd.DataFrame) -> None:
    """Say where what was just ingested may not be what `movies` shows."""
    files = set(zip(origins["collection"], origins["raw_sha256"], strict=True))
    withdrawn = files & set(connection.execute(_WITHDRAWN).fetchall())
    for collection in sorted({collection for collection, _ in withdrawn}):
        log.warning("%s stays withdrawn; `movierev withdraw --undo` restores it.", collection)
    for collection, name, other in connection.execute(_OTHER_VERSIONS).fetchall():
        if collection in set(origins["collection"]):
            advice = f"If this one replaces it, run: movierev withdraw {other}"
            log.warning("Another version of %s is stored, and may win. %s", name, advice)


def _sizes(
    connection: DuckDBPyConnection, table: str, size: str, collections: pd.Index
) -> "pd.Series[int]":
    counted = connection.execute(f"SELECT collection, {size} FROM {table} GROUP BY ALL").fetchall()
    return pd.Series(dict(counted), dtype="int64").reindex(collections, fill_value=0)
