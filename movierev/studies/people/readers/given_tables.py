"""The tables that `choices` or `strategies` was given: files, folders, data sets, DataFrames."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from movierev.datasets.catalog import DATASETS, Kind, find_dataset
from movierev.datasets.tables import published_table
from movierev.errors import MovierevError
from movierev.studies.own_tables import tables_in
from movierev.tabular.columns import TableLike, UserTable

ChoiceTables = TableLike | list[TableLike] | tuple[TableLike, ...]


def each_table(given: Iterable[ChoiceTables]) -> list[TableLike | UserTable]:
    if not (tables := list(_tables(given))):
        raise MovierevError("Give a table of choices.")
    return tables


def _tables(given: Iterable[ChoiceTables]) -> Iterator[TableLike | UserTable]:
    for table in given:
        if isinstance(table, list | tuple):
            yield from _tables(table)
        elif isinstance(table, pd.DataFrame):
            # The index may hold the participant or the trial.
            named = [name for name in table.index.names if name and name not in table.columns]
            yield table.reset_index(named) if named else table
        elif _is_folder(table):
            yield from tables_in(Path(table).expanduser())
        else:
            yield published_table(it) if (it := find_dataset(table, Kind.choices)) else table


def _is_folder(given: object) -> bool:
    """One with a data set's name is more likely to hold that set's figures."""
    if not isinstance(given, str | os.PathLike):
        return False
    return str(given).lower() not in DATASETS and Path(given).expanduser().is_dir()
