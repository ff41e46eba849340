"""Users' SQL, read-only."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import duckdb

from movierev.errors import MovierevError
from movierev.scalars import builtin
from movierev.store.connections import is_file_failure
from movierev.store.warehouse import Home, Warehouse

if TYPE_CHECKING:
    import pandas as pd

Parameters = Sequence[Any] | Mapping[str, Any]

RUNS = "FROM runs ORDER BY run_id"
RUNS_IN_BRIEF = """
SELECT
    run_id, command, finished_at, seed, json_array_length(settings, 'models') AS models,
    coalesce(settings ->> 'train_year', '') AS train, coalesce(data_sha256[:12], '') AS data
FROM runs ORDER BY run_id
"""

# PIVOT is a MULTI. The connection is what prevents writing; this gives the clearer message.
_READS = ("SELECT", "EXPLAIN", "MULTI", "PRAGMA", "CALL")
_READ_ONLY = (
    "`sql` only reads the warehouse. Add data with `movierev ingest`, and save a result with "
    "--format csv."
)


def sql(query: str, parameters: Parameters = (), *, home: Home = None) -> "pd.DataFrame":
    """Run a query on the warehouse. It can change nothing and read no other file.

    `parameters` fill the query's `?` marks or, as a mapping, its `$names`.
    """
    with _executed(query, parameters, home) as result:
        return result.df()


def sql_rows(query: str, *, home: Home = None) -> tuple[list[str], list[tuple[Any, ...]]]:
    """As `sql`, giving column names and rows without the cost of importing pandas."""
    with _executed(query, (), home) as result:
        return [column[0] for column in result.description], result.fetchall()


def runs(*, home: Home = None) -> "pd.DataFrame":
    """Every recorded run: its command, settings, seed, data checksum and package versions."""
    return sql(RUNS, home=home)


@contextmanager
def _executed(
    query: str, parameters: Parameters, home: Home
) -> Iterator[duckdb.DuckDBPyConnection]:
    with Warehouse(home).reading() as connection:
        try:
            statements = connection.extract_statements(query)
            if len(statements) != 1:
                raise MovierevError(
                    f"Give one SQL statement, not {len(statements)}, such as: SELECT * FROM movies"
                )
            if statements[0].type.name not in _READS:
                raise MovierevError(_READ_ONLY)
            yield connection.execute(query, _bound(parameters) or None)
        except duckdb.PermissionException as error:
            raise MovierevError(_READ_ONLY) from error
        except duckdb.Error as error:
            if is_file_failure(error):
                raise
            raise MovierevError(
                f"{error}\nList the tables with SHOW TABLES, and a table's columns with DESCRIBE."
            ) from error


def _bound(parameters: Parameters) -> Parameters:
    if isinstance(parameters, Mapping):
        return {name: builtin(value) for name, value in parameters.items()}
    return list(map(builtin, parameters))
