"""Write the stored data as a snapshot, and read one back."""

import os
import tempfile
from pathlib import Path

from movierev.errors import MovierevError
from movierev.resources import SNAPSHOTS
from movierev.sources.catalog import SOURCES
from movierev.store.batch import STORED_TABLES, Batch
from movierev.store.card import data_card
from movierev.store.derive import derive
from movierev.store.frames import read_table
from movierev.store.package import DESCRIPTOR, FILES, pack, unpack
from movierev.store.warehouse import scratch_warehouse

BUNDLED = SNAPSHOTS / "films"
BUNDLED_YEARS = range(1998, 2014)
_NAMED = ("films", "small")


def snapshot_folder(name: str | os.PathLike[str]) -> Path:
    """A bundled snapshot by its name, or any other by its folder."""
    folder = SNAPSHOTS / name if name in _NAMED else Path(name).expanduser()
    if not folder.is_dir():
        raise MovierevError(f"{name} is neither a folder nor one of: {', '.join(_NAMED)}.")
    return folder


def read_snapshot(folder: Path = BUNDLED) -> Batch:
    """A snapshot's stored tables, once its checksums hold."""
    package = unpack(folder)
    return Batch(*(package.table(name) for name in STORED_TABLES))


def write_snapshot(batch: Batch, folder: Path) -> None:
    """Write `batch` and the `movies` that follow from it. The same rows give the same bytes."""
    with scratch_warehouse() as connection:
        batch.insert(connection)
        derive(connection)
        ordered = Batch.read(connection)
        frames = {name: getattr(ordered, name) for name in STORED_TABLES}
        frames["movies"] = read_table(connection, "movies", "ORDER BY year, rank, imdb_id")
        used = set(ordered.records["source"])
        sources = [source for source in SOURCES.values() if source.name in used]
        files = pack(frames, data_card(connection, sources), sources)
    try:
        _place(files, folder)
    except OSError as error:
        raise MovierevError(
            f"Could not write the snapshot to {folder}: {error.strerror}."
        ) from error


def _place(files: dict[str, bytes], folder: Path) -> None:
    """Write aside and then move, so that a failure leaves no half snapshot."""
    present = [name for name in (*FILES, DESCRIPTOR) if (folder / name).exists()]
    for name in present:
        if (folder / name).read_bytes() != files[name]:
            raise MovierevError(
                f"{folder} already holds a different {name}, and a snapshot is never overwritten. "
                "Name a new folder."
            )
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".writing-") as aside:
        for name, content in files.items():
            (Path(aside) / name).write_bytes(content)
        for name in files:
            (Path(aside) / name).replace(folder / name)
