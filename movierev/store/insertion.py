"""Add rows to the warehouse, in one transaction."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from movierev.store.changes import IngestSummary, remember, summarise
from movierev.store.connections import bound_memory
from movierev.store.derive import derive, describe
from movierev.store.snapshot_ownership import note_lenders, outcomes, settle
from movierev.store.stored_rows import StoredRows
from movierev.store.warehouse import Warehouse

_FILE = ["collection", "raw_sha256"]


def store(
    rows: StoredRows, warehouse: Warehouse, snapshots: Iterable[StoredRows] = ()
) -> IngestSummary:
    """Validate and store rows, and say what that changed.

    `snapshots` are the parts of `rows` that came as snapshots, and so are not the user's own.
    """
    # pandera is slow to import, and only writers need it.
    from movierev.store.validation import validate

    rows, lent = validate(rows), list(snapshots)
    offered = rows.records.groupby(_FILE, as_index=False).size().astype(dict.fromkeys(_FILE, "str"))
    with warehouse.writing() as connection:
        bound_memory(connection, len(rows.records))
        remember(connection)
        # A user's own decision comes without records.
        if len(rows.records):
            note_lenders(connection, rows, lent)
        is_new = sum(rows.insert(connection).values()) + len(settle(connection)) > 0
        # Deriving needs the memory, and only the decisions are looked at again.
        rows = replace(rows, records=pd.DataFrame())
        if is_new:
            derive(connection)
            # Only now does it show that two corrections are of one film, which has merged.
            if len(settle(connection)):
                derive(connection)
            describe(connection)
        taken, declined = outcomes(connection, rows) if lent else ([], [])
        return summarise(
            connection,
            offered,
            decisions_taken=taken if is_new else [],
            decisions_declined=declined,
            dry_run=warehouse.dry_run,
        )
