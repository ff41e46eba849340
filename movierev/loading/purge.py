"""Erase a source for good, where its terms limit how long its data may be kept."""

from datetime import UTC, datetime

import pandas as pd

from movierev.errors import MovierevError, unknown_name
from movierev.sources.catalog import SOURCES
from movierev.sources.live.archive import archived_folders, erase
from movierev.store.typed_frames import append
from movierev.store.warehouse import Home, Warehouse

_PURGED = "SELECT collection FROM records WHERE source = $source"
# A run keeps a copy of the values that it used.
_RUNS_THAT_USED_IT = f"""
SELECT run_id FROM runs
WHERE list_has_any(flatten((data ->> '$.origin.*')::JSON[]::VARCHAR[][]), ARRAY({_PURGED}))
"""
# `records` goes last, since the others are found through it.
_ERASED = {
    "run_films": f"run_id IN ({_RUNS_THAT_USED_IT})",
    "origins": f"collection IN ({_PURGED})",
    "arrivals": f"collection IN ({_PURGED})",
    "records": "source = $source",
}


def purge(source: str, *, home: Home = None) -> pd.DataFrame:
    """Delete a source's records, its archived replies, and runs' copies of its values.

    This cannot be undone. Runs that used the source keep their results but cannot be repeated.
    Snapshots written earlier are not touched. Returns how much was deleted.
    """
    if source not in SOURCES or source == "correction":
        raise unknown_name("source", source, list(SOURCES)[1:])
    warehouse, parameters = Warehouse(home), {"source": source}
    with warehouse.reading() as connection:
        [(records,)] = connection.execute(
            "SELECT count(*) FROM records WHERE source = $source", parameters
        ).fetchall()
    if not records and not archived_folders(warehouse.home, source):
        raise MovierevError(f"Nothing from {source} is stored in {warehouse.home}.")
    with warehouse.erasing() as connection:
        runs = len(connection.execute(_RUNS_THAT_USED_IT, parameters).fetchall())
        for table, condition in _ERASED.items():
            connection.execute(f"DELETE FROM {table} WHERE {condition}", parameters)
        now = datetime.now(UTC).replace(tzinfo=None)
        noted = {"decided_at": now, "kind": "purge", "undone": False, "reason": f"purged {source}"}
        append(connection, "decisions", pd.DataFrame([noted]))
    erase(warehouse.home, source)
    return pd.DataFrame([{"source": source, "records": records, "runs_not_repeatable": runs}])
