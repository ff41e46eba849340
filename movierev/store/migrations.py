"""The warehouse's formats: each file in warehouse/migrations/ leads to the next."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from movierev.resources import SQL


def latest_version() -> int:
    """The warehouse format that this version of movierev writes."""
    return len(_scripts())


def migrate(connection: DuckDBPyConnection, current_version: int) -> None:
    """Apply the migrations after `current_version`."""
    for version, script in enumerate(_scripts(), start=1):
        if version > current_version:
            connection.execute(script.read_text(encoding="utf-8"))
            connection.execute(f"INSERT INTO format_versions VALUES ({version})")


def _scripts() -> list[Path]:
    return sorted((SQL / "migrations").glob("*.sql"))
