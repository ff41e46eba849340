"""Pin the warehouse's data as a snapshot, and use a pinned one without a home of one's own."""

import logging
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from movierev.errors import MovierevError
from movierev.sources.catalog import SOURCES
from movierev.store.batch import Batch
from movierev.store.ingestion import store
from movierev.store.package import unpack
from movierev.store.snapshots import read_snapshot, snapshot_folder, write_snapshot
from movierev.store.warehouse import Home, Warehouse

log = logging.getLogger(__name__)


def snapshot(
    folder: str | os.PathLike[str], *, include_restricted: bool = False, home: Home = None
) -> pd.DataFrame:
    """Write the warehouse's data as a Frictionless Data Package.

    The same data gives the same bytes. Sources whose terms forbid passing their data on are left
    out unless `include_restricted`. Returns each source's records, terms, and whether it went in.
    """
    with Warehouse(home).reading() as connection:
        stored = Batch.read(connection)
    summary = stored.records.groupby("source").size().rename("records").reset_index()
    summary["included"] = [
        include_restricted or not SOURCES[name].restricted for name in summary["source"]
    ]
    summary["terms"] = [SOURCES[name].licence for name in summary["source"]]
    left_out = summary[~summary["included"].astype(bool)]
    notice = (
        "Left out, because their terms forbid passing them on: "
        + ", ".join(f"{row.source} ({row.records:,} records)" for row in left_out.itertuples())
        + ". Results may then differ from yours; --include-restricted puts them in."
    )
    if summary.empty:
        raise MovierevError("The warehouse holds no records. Run `movierev ingest` first.")
    if len(left_out) == len(summary):
        raise MovierevError(f"Nothing would be written. {notice}")
    write_snapshot(stored.without_sources(left_out["source"]), Path(folder).expanduser())
    if len(left_out):
        log.warning(notice)
    return summary


def load_movies(snapshot: str | os.PathLike[str] = "films") -> pd.DataFrame:
    """A snapshot's films, one a row, as in the table `movies`. Nothing is written or fetched.

    `snapshot` is a folder written by `movierev snapshot`, or a bundled one: "films" (8,000 films of
    1998 to 2013) or "small" (the top 30 of 2000 to 2002). The bundled data comes from OMDb,
    FiveThirtyEight, vega-datasets and Wikidata, for non-commercial use with credit (CC BY-NC 4.0).
    """
    return unpack(snapshot_folder(snapshot)).table("movies")


@contextmanager
def temporary_warehouse(snapshot: str | os.PathLike[str] = "small") -> Iterator[Path]:
    """A home that holds a snapshot until the block ends. Pass it to other calls as `home`."""
    with tempfile.TemporaryDirectory(prefix="movierev-") as home:
        store(read_snapshot(snapshot_folder(snapshot)), Warehouse(home))
        yield Path(home)
