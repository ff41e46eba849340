"""Build the warehouse's structure: migrations for what is stored, SQL for what follows from it."""

from duckdb import DuckDBPyConnection

from movierev.resources import SQL
from movierev.schema import tables, variables
from movierev.sources.catalog import SOURCES


def latest_version() -> int:
    """The warehouse format that this version of movierev writes."""
    return len(list((SQL / "migrations").glob("*.sql")))


def migrate(connection: DuckDBPyConnection, current_version: int) -> None:
    """Apply the migrations after `current_version`."""
    for version, script in enumerate(sorted((SQL / "migrations").glob("*.sql")), start=1):
        if version > current_version:
            connection.execute(script.read_text(encoding="utf-8"))
            connection.execute(f"INSERT INTO format_versions VALUES ({version})")


def derive(connection: DuckDBPyConnection) -> None:
    """Rebuild film identity, `observations` and `movies` from the records and decisions."""
    _fill(
        connection,
        "sources",
        [(s.name, order, s.names_from_imdb, s.licence) for order, s in enumerate(SOURCES.values())],
    )
    _fill(
        connection,
        "variables",
        [(v.name, v.unit, v.grows, v.description) for v in variables().values()],
    )
    variable_columns = ", ".join(
        f"(any_value(value) FILTER (variable = '{v.name}'))::{'BIGINT' if v.whole else 'DOUBLE'}"
        f" AS {v.column}"
        for v in variables().values()
    )
    for script in sorted((SQL / "derived").glob("*.sql")):
        sql = script.read_text(encoding="utf-8")
        connection.execute(sql.replace("$variable_columns", variable_columns))


def describe(connection: DuckDBPyConnection) -> None:
    """Attach the descriptions in schemas/ as comments, which `derive` drops with the old tables."""
    listed = connection.execute("SELECT view_name FROM duckdb_views() WHERE NOT internal")
    views = {name for (name,) in listed.fetchall()}
    statements = []
    for table in tables().values():
        kind = "VIEW" if table.name in views else "TABLE"
        statements.append(f"COMMENT ON {kind} {table.name} IS {_literal(table.description)}")
        statements += [
            f"COMMENT ON COLUMN {table.name}.{column.name} IS {_literal(column.description)}"
            for column in table.columns
        ]
    connection.execute(";".join(statements))


def _fill(connection: DuckDBPyConnection, table: str, rows: list[tuple[object, ...]]) -> None:
    values = ", ".join(f"({', '.join(map(_literal, row))})" for row in rows)
    columns = ", ".join(tables()[table].column_names)
    connection.execute(f"CREATE OR REPLACE TABLE {table} AS FROM (VALUES {values}) t({columns})")


def _literal(value: object) -> str:
    # COMMENT takes no parameters. Only the package's own constants come through here.
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return str(value) if isinstance(value, bool) else f"{value}::BIGINT"
