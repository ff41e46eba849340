"""Write the warehouse's data as a snapshot."""

import logging
import os
from pathlib import Path

import pandas as pd

from movierev import limits
from movierev.errors import MovierevError
from movierev.schema import movies_table
from movierev.sources.catalog import SOURCES
from movierev.store.derive import derive
from movierev.store.known_variables import variables_in
from movierev.store.snapshots.data_card import data_card
from movierev.store.snapshots.data_package import pack
from movierev.store.stored_rows import STORED_TABLES, StoredRows
from movierev.store.typed_frames import typed
from movierev.store.warehouse import Home, Warehouse, scratch_warehouse
from movierev.working_folders import move_unless_present, remove_abandoned, working_folder

log = logging.getLogger(__name__)


def snapshot(
    folder: str | os.PathLike[str], *, include_restricted: bool = False, home: Home = None
) -> pd.DataFrame:
    """Write the warehouse's data as a Frictionless Data Package.

    The same data gives the same bytes. Sources whose terms forbid passing their data on are left
    out unless `include_restricted`. Returns each source's records, terms, and whether it went in.
    """
    with Warehouse(home).reading() as connection:
        stored = StoredRows.read(connection)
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


def write_snapshot(rows: StoredRows, folder: Path) -> None:
    """Write `rows` and the `movies` that follow from it. The same rows give the same bytes."""
    with scratch_warehouse() as connection:
        rows.insert(connection)
        derive(connection)
        ordered = StoredRows.read(connection)
        frames = {name: getattr(ordered, name) for name in STORED_TABLES}
        movies = movies_table(variables_in(connection).values())
        films = connection.execute("FROM movies ORDER BY year, rank, imdb_id").df()
        frames["movies"] = typed(films, movies)
        used = set(ordered.records["source"])
        sources = [source for source in SOURCES.values() if source.name in used]
        files = pack(frames, movies, data_card(connection, sources), sources)
    if max(map(len, files.values())) > limits.SNAPSHOT_FILE_BYTES:
        log.warning(
            "A file of this snapshot is past the limit of %d MB, so `ingest` will refuse it.",
            limits.SNAPSHOT_FILE_BYTES // limits.MEGABYTE,
        )
    try:
        _place(files, folder)
    except OSError as error:
        raise MovierevError(
            f"Could not write the snapshot to {folder}: {error.strerror}."
        ) from error


def _place(files: dict[str, bytes], folder: Path) -> None:
    """Write aside and then move, so that a failure leaves no half snapshot."""
    remove_abandoned(folder)
    missing = {
        name: content for name, content in files.items() if not _holds(folder, name, content)
    }
    with working_folder(folder) as aside:
        for name, content in missing.items():
            (aside / name).write_bytes(content)
        for name, content in missing.items():
            if not move_unless_present(aside / name, folder / name):
                _holds(folder, name, content)


def _holds(folder: Path, name: str, content: bytes) -> bool:
    """Whether the file is there already. Anything else of that name is refused."""
    path = folder / name
    if not os.path.lexists(path):
        return False
    if path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content:
        return True
    raise MovierevError(
        f"{folder} already holds a different {name}, and a file is never overwritten. "
        "Name a new folder."
    )
