"""Read a snapshot, bundled or a user's own."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from movierev.errors import MovierevError
from movierev.resources import SNAPSHOTS
from movierev.store.insertion import store
from movierev.store.snapshots.data_package import unpack
from movierev.store.stored_rows import STORED_TABLES, StoredRows
from movierev.store.warehouse import Warehouse
from movierev.working_folders import working_folder

BUNDLED = SNAPSHOTS / "films"
BUNDLED_YEARS = range(1998, 2014)
_NAMED = ("films", "small")


def snapshot_folder(name: str | os.PathLike[str]) -> Path:
    """A bundled snapshot by its name, or any other by its folder."""
    folder = SNAPSHOTS / name if name in _NAMED else Path(name).expanduser()
    if not folder.is_dir():
        raise MovierevError(f"{name} is neither a folder nor one of: {', '.join(_NAMED)}.")
    return folder


def read_snapshot(folder: Path = BUNDLED) -> StoredRows:
    """A snapshot's stored tables, once its checksums hold."""
    package = unpack(folder)
    rows = StoredRows(*(package.table(name) for name in STORED_TABLES))
    # Version 0.1.0 kept the whole text of a row with too many cells, unused columns included.
    misshapen = rows.records["problem"].str.match(r"line \d+ has more cells than the header")
    rows.records.loc[misshapen, "text"] = None
    return rows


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
    with working_folder() as home:
        store(read_snapshot(snapshot_folder(snapshot)), Warehouse(home))
        yield home
