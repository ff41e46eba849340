"""Build the tables that follow from the stored ones, by the SQL in warehouse/derived/."""

import hashlib
from collections.abc import Mapping, Sequence

from duckdb import DuckDBPyConnection

from movierev.resources import SCHEMAS, SQL
from movierev.schema import tables, variables
from movierev.sources.catalog import SOURCES


def derive(connection: DuckDBPyConnection) -> None:
    """Rebuild film identity, `observations` and `movies` from the records and decisions."""
    for script in _scripts():
        connection.execute(script)
    connection.execute(_table_of("derivation", [{"checksum": _checksum()}]))


def is_derived_by_this_code(connection: DuckDBPyConnection) -> bool:
    """False once the variables, the order of sources, the SQL or the schemas have changed."""
    return connection.execute("FROM derivation").fetchall() == [(_checksum(),)]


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


def _scripts() -> list[str]:
    sources = [
        {
            "source": source.name,
            "precedence": precedence,
            "names_from_imdb": source.names_from_imdb,
            "is_copy": source.is_copy,
            "licence": source.licence,
        }
        for precedence, source in enumerate(SOURCES.values())
    ]
    measured = [
        {"variable": v.name, "unit": v.unit, "grows": v.grows, "description": v.description}
        for v in variables().values()
    ]
    variable_columns = ", ".join(
        f"(any_value(value) FILTER (variable = '{v.name}'))::{'BIGINT' if v.whole else 'DOUBLE'}"
        f" AS {v.column}"
        for v in variables().values()
    )
    return [
        _table_of("sources", sources),
        _table_of("variables", measured),
        *(
            script.read_text(encoding="utf-8").replace("$variable_columns", variable_columns)
            for script in sorted((SQL / "derived").glob("*.sql"))
        ),
    ]


def _checksum() -> str:
    schemas = [path.read_text(encoding="utf-8") for path in sorted(SCHEMAS.glob("*.toml"))]
    return hashlib.sha256("\0".join([*_scripts(), *schemas]).encode()).hexdigest()


def _table_of(table: str, rows: Sequence[Mapping[str, object]]) -> str:
    values = ", ".join(f"({', '.join(map(_literal, row.values()))})" for row in rows)
    return f"CREATE OR REPLACE TABLE {table} AS FROM (VALUES {values}) t({', '.join(rows[0])})"


def _literal(value: object) -> str:
    # COMMENT takes no parameters. Only the package's own constants come through here.
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return str(value) if isinstance(value, bool) else f"{value}::BIGINT"
