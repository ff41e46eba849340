"""Add a batch to the warehouse, in one transaction."""

import pandas as pd
from duckdb import DuckDBPyConnection

from movierev.store.batch import Batch
from movierev.store.derive import derive, describe
from movierev.store.warehouse import Warehouse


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
        outcome = {
            "added": added,
            "unchanged": offered - added,
            "waiting": _sizes(connection, "waiting", "sum(records)", offered.index),
            "set_aside": _sizes(connection, "set_aside", "count(*)", offered.index),
        }
    return pd.DataFrame(outcome).reset_index()


def _sizes(
    connection: DuckDBPyConnection, table: str, size: str, collections: pd.Index
) -> "pd.Series[int]":
    counted = connection.execute(f"SELECT collection, {size} FROM {table} GROUP BY ALL").fetchall()
    return pd.Series(dict(counted), dtype="int64").reindex(collections, fill_value=0)
