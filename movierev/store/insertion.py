"""Add rows to the warehouse, in one transaction."""

import pickle
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from tempfile import SpooledTemporaryFile
from typing import IO

import duckdb
import pandas as pd

from movierev.limits import MEGABYTE
from movierev.store.changes import IngestSummary, remember, summarise
from movierev.store.connections import bound_memory
from movierev.store.derive import derive, describe
from movierev.store.snapshot_ownership import note_lenders, outcomes, settle
from movierev.store.stored_rows import FILE_KEY, StoredRows
from movierev.store.warehouse import Warehouse


def store(
    rows: StoredRows, warehouse: Warehouse, snapshots: Iterable[StoredRows] = ()
) -> IngestSummary:
    """Validate `rows`, add those that are new in one transaction, and say what that changed.

    `snapshots` are those among `rows` that came as someone's snapshot.
    """
    # pandera takes a fifth of a second to import, and readers do not need it.
    from movierev.store.validation import validate

    lent = list(snapshots)
    # Many rows wait on disk for another try, since deriving needs the memory.
    with SpooledTemporaryFile(32 * MEGABYTE) as parked:
        pickle.dump(validate(rows), parked, pickle.HIGHEST_PROTOCOL)
        del rows
        for room in (1, 2):
            with suppress(duckdb.OutOfMemoryException):
                return _add(parked, warehouse, lent, room)
        return _add(parked, warehouse, lent, room=None)


def _add(
    parked: IO[bytes], warehouse: Warehouse, lent: list[StoredRows], room: int | None
) -> IngestSummary:
    parked.seek(0)
    rows: StoredRows = pickle.load(parked)
    offered = (
        rows.records.groupby(FILE_KEY, as_index=False).size().astype(dict.fromkeys(FILE_KEY, "str"))
    )
    # A user's own decision comes without records.
    has_records = len(rows.records) > 0
    with warehouse.writing() as connection:
        if room:
            bound_memory(connection, len(rows.records), room)
        remember(connection)
        if has_records:
            note_lenders(connection, rows, lent)
        is_new = sum(rows.insert(connection).values()) + len(settle(connection)) > 0
        rows = replace(rows, records=pd.DataFrame())
        if is_new:
            derive(connection, within_limits=has_records)
            # Only now does it show that two corrections are of one film, which has merged.
            if len(settle(connection)):
                derive(connection)
            describe(connection)
        taken, declined = outcomes(connection, rows) if lent else ([], [])
        summary = summarise(
            connection,
            offered,
            decisions_taken=taken if is_new else [],
            decisions_declined=declined,
            dry_run=warehouse.dry_run,
        )
        # A commit that ran out of memory could not be tried again.
        connection.execute("RESET memory_limit")
        return summary
