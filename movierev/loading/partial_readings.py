"""A snapshot with some of the bundled films must not hide the rest.

A later parser's records of a file supersede all earlier ones, which is right only if they are the
whole file. `small` is not, and nor is a snapshot of a warehouse that was loaded from it.
"""

import logging
from dataclasses import replace

import pandas as pd

from movierev.store.snapshots.read import read_snapshot
from movierev.store.stored_rows import FILE_KEY, StoredRows
from movierev.store.warehouse import Warehouse

_FILM = ["imdb_id", "title", "year"]
_HELD = """
SELECT DISTINCT collection, raw_sha256, parser_version AS held_version, imdb_id, title, year
FROM current_records WHERE starts_with(collection, 'bundled-')
"""

log = logging.getLogger(__name__)


def without_partial_readings(rows: StoredRows, warehouse: Warehouse) -> StoredRows:
    """Leave out newer bundled records that would supersede films which they lack."""
    records = rows.records
    if not warehouse.exists() or not records["collection"].str.startswith("bundled-").any():
        return rows
    with warehouse.reading() as connection:
        held = connection.execute(_HELD).df().astype(records.dtypes[FILE_KEY + _FILM].to_dict())
    versions = held[[*FILE_KEY, "held_version"]].drop_duplicates()
    dated = records.merge(versions, how="left", on=FILE_KEY).set_axis(records.index)
    is_newer = (dated["parser_version"] > dated["held_version"]).fillna(False)
    newer = records[is_newer]
    superseded = held.merge(newer[FILE_KEY].drop_duplicates())
    renewed = superseded.merge(newer[FILE_KEY + _FILM].drop_duplicates())
    if len(renewed) == len(superseded) or _is_whole(newer):
        return rows
    log.warning(
        "The snapshot has a newer version of only some of the bundled films, so yours stay as "
        "they are. Run `movierev ingest` to update them all."
    )
    return replace(rows, records=records[~is_newer])


def _is_whole(records: pd.DataFrame) -> bool:
    """Whether they are as many as this version of movierev bundles for the same files."""
    return len(records) >= len(read_snapshot().records.merge(records[FILE_KEY].drop_duplicates()))
