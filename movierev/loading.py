"""Bring data into the warehouse."""

import os
from pathlib import Path

import pandas as pd

from movierev.store.batch import Batch
from movierev.store.ingestion import store
from movierev.store.snapshots import BUNDLED, read_snapshot
from movierev.store.warehouse import Home, Warehouse


def ingest(*paths: str | os.PathLike[str], home: Home = None) -> pd.DataFrame:
    """Load snapshots, or without `paths` the bundled one, in one transaction.

    Returns, for each collection, how many records were added, unchanged, waiting and set aside.
    """
    batches = [read_snapshot(Path(path)) for path in paths or [BUNDLED]]
    return store(Batch.joined(batches), Warehouse(home))
