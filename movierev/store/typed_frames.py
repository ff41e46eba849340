"""DataFrames typed as schemas/ says, and their way into and out of DuckDB."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from duckdb import DuckDBPyConnection

from movierev.schema import TableDefinition, tables

DTYPES = {
    "string": "str",
    "json": "str",
    "list": "object",
    "integer": "Int64",
    "number": "float64",
    "boolean": "boolean",
    "date": "datetime64[us]",
    "datetime": "datetime64[us]",
}


def typed(frame: pd.DataFrame, table: str | TableDefinition) -> pd.DataFrame:
    """`frame` with exactly the table's columns and types; a column that it lacks is unknown.

    Texts that are held as categories stay so.
    """
    columns = (tables()[table] if isinstance(table, str) else table).columns
    dtypes: dict[str, Any] = {column.name: DTYPES[column.type] for column in columns}
    frame = frame.reindex(columns=list(dtypes))
    held = frame.dtypes.astype(str)
    wrong = {name: t for name, t in dtypes.items() if held[name] not in (t, "category")}
    return frame.astype(wrong) if wrong else frame


def select_frame(
    connection: DuckDBPyConnection, table: str, clause: str = "", parameters: Sequence[object] = ()
) -> pd.DataFrame:
    """The rows of a table in schemas/, narrowed or ordered by an SQL `clause`."""
    return typed(connection.execute(f"FROM {table} {clause}", parameters).df(), table)


def append(
    connection: DuckDBPyConnection, table: str, frame: pd.DataFrame, *, only_new: bool = False
) -> int:
    """Add rows to a table in schemas/ and return how many; `only_new` skips those already there."""
    if not len(frame):
        return 0
    # DuckDB finds it by name. A registered frame would stay in memory until the commit.
    frame_to_append = typed(frame, table)  # noqa: F841
    unless_present = f"EXCEPT FROM {table}" if only_new else ""
    [(added,)] = connection.execute(
        f"INSERT INTO {table} FROM frame_to_append {unless_present}"
    ).fetchall()
    return int(added)
