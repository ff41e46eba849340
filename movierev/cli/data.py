"""Commands that fill and query the warehouse."""

from pathlib import Path
from typing import Annotated

import typer

import movierev
from movierev.cli.options import Format, Home, Output
from movierev.cli.output import print_frame, print_rows


def ingest(
    paths: Annotated[list[Path] | None, typer.Argument(help="Snapshot folders.")] = None,
    home: Home = None,
    output: Output = Format.table,
) -> None:
    """Load the bundled films, or other snapshots."""
    print_frame(movierev.ingest(*paths or (), home=home), output)


def sql(
    query: Annotated[str, typer.Argument(help="One statement in DuckDB's SQL.")],
    home: Home = None,
    output: Output = Format.table,
) -> None:
    """Query the warehouse, read-only."""
    from movierev.store.query import sql_rows

    print_rows(*sql_rows(query, home=home), output)
