"""The tables that `compare` was given, each with a name: files, folders, data sets, DataFrames."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd
from pandas.api.typing import DataFrameGroupBy

from movierev.datasets.catalog import Dataset, Kind, find_dataset
from movierev.datasets.load import load_dataset
from movierev.errors import MovierevError
from movierev.studies.own_tables import tables_in
from movierev.tabular.columns import TableLike, UserTable, read_user_table
from movierev.tabular.frames import frame_grid

TablesLike = TableLike | Iterable[TableLike] | Mapping[str, TableLike]


@dataclass(frozen=True)
class NamedTables:
    """`unread` has the cause for each table that could not be read."""

    tables: dict[str, UserTable]
    unread: dict[str, str]


@dataclass(frozen=True)
class _Found:
    """`names` grow longer, and the last tells the table from every other."""

    names: tuple[str, str, str]
    read: Callable[[], UserTable]


def read_tables(given: TablesLike, encoding: str | None) -> NamedTables:
    """A table that cannot be read costs only itself, unless it is the only one."""
    found = list({it.names[-1]: it for it in _find_all(given, encoding)}.values())
    if not found:
        raise MovierevError("There are no tables to compare the models on.")
    uses = Counter(name for it in found for name in set(it.names))
    named = NamedTables({}, {})
    for it in found:
        name = next((name for name in it.names if uses[name] == 1), it.names[-1])
        try:
            named.tables[name] = it.read()
        except MovierevError as error:
            if len(found) == 1:
                raise
            named.unread[name] = str(error.__cause__ or error)
    return named


def published_tables(dataset: Dataset) -> dict[str, UserTable]:
    return {
        name: UserTable(frame_grid(frame), dataset.name, dataset.sha256, citation=dataset.citation)
        for name, frame in load_dataset(dataset.name).items()
    }


def _find_all(given: TablesLike, encoding: str | None) -> Iterator[_Found]:
    if isinstance(given, DataFrameGroupBy):
        given = {str(key): group for key, group in given}
    if isinstance(given, Mapping):
        for key, table in given.items():
            yield _Found((str(key), str(key), repr(key)), partial(read_user_table, table, encoding))
        return
    is_one = isinstance(given, str | os.PathLike) or hasattr(given, "shape")
    tables = list(given) if isinstance(given, Iterable) and not is_one else [given]
    for number, table in enumerate(tables, start=1):
        yield from _find(table, f"table {number}", encoding)  # type: ignore[arg-type]


def _find(table: TableLike, otherwise: str, encoding: str | None) -> Iterator[_Found]:
    if isinstance(table, pd.DataFrame) or not isinstance(table, str | os.PathLike):
        yield _Found((otherwise,) * 3, partial(read_user_table, table))
        return
    if dataset := find_dataset(table, Kind.environments):
        for name, its in published_tables(dataset).items():
            full = f"{dataset.name}/{name}"
            yield _Found((name, full, full), partial(_as_it_is, its))
        return
    folder = Path(table).expanduser()
    for file in tables_in(folder) if folder.is_dir() else [table]:
        path = Path(file).expanduser().absolute()
        names = Path(path.name.removesuffix(".gz")).stem, f"{path.parent.name}/{path.name}"
        yield _Found((*names, os.path.normpath(path)), partial(read_user_table, file, encoding))


def _as_it_is(table: UserTable) -> UserTable:
    return table
