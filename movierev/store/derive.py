"""Build the tables that follow from the stored ones, by the SQL in warehouse/derived/."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection

from movierev.resources import SCHEMAS, SQL
from movierev.schema import Variable, movies_table, tables, variables
from movierev.sources.catalog import SOURCES
from movierev.store.known_variables import variables_in

_SQL_TYPES = {"integer": "BIGINT", "number": "DOUBLE", "date": "DATE", "string": "VARCHAR"}

_IDENTIFY = "-- $identify"
_COMMENTS = """
SELECT table_name, column_name, comment FROM duckdb_columns()
WHERE database_name = current_database()
"""
_IDENTITY_INPUTS = """
SELECT concat_ws(
    ' ',
    (SELECT sum(hash(current_records)) FROM current_records),
    (SELECT sum(hash(current_decisions)) FROM current_decisions WHERE kind = 'match')
)
"""


def derive(connection: DuckDBPyConnection, *, within_limits: bool = False) -> None:
    """Rebuild film identity, `observations` and `movies` from the records and decisions.

    Only new records are held `within_limits`: what a warehouse has already must always open.
    """
    identified = ""
    for script in _scripts():
        if _IDENTIFY in script:
            identified = _identify(connection, within_limits)
        if "$variable_columns" in script:
            columns = ", ".join(map(_column_from_chosen, variables_in(connection).values()))
            script = script.replace("$variable_columns", columns)
        connection.execute(script)
    derivation = {"checksum": _checksum(), "identified": identified}
    connection.execute(_table_of("derivation", [derivation]))


def _identify(connection: DuckDBPyConnection, within_limits: bool) -> str:
    """Match rows to films, unless nothing that decides it has changed. Returns a hash of that."""
    [(hashed,)] = connection.execute(_IDENTITY_INPUTS).fetchall()
    inputs = f"{_checksum()[:16]} {hashed}"
    if not any(inputs in row for row in connection.execute("FROM derivation").fetchall()):
        # It needs pandas, which readers do without.
        from movierev.store.identity.tables import identify

        identify(connection, within_limits)
    return inputs


def is_derived_by_this_code(connection: DuckDBPyConnection) -> bool:
    """False once the variables, the order of sources, the SQL or the schemas have changed."""
    return connection.execute("SELECT checksum FROM derivation").fetchall() == [(_checksum(),)]


def describe(connection: DuckDBPyConnection) -> None:
    """Attach the descriptions in schemas/ as comments, which `derive` drops with the old tables."""
    listed = connection.execute("SELECT view_name FROM duckdb_views() WHERE NOT internal")
    views = {name for (name,) in listed.fetchall()}
    statements = []
    # Each comment rewrites its table's entry in the catalog, so those that stand are left alone.
    standing = set(connection.execute(_COMMENTS).fetchall())
    movies = movies_table(variables_in(connection).values())
    for table in (tables() | {"movies": movies}).values():
        kind = "VIEW" if table.name in views else "TABLE"
        statements.append(f"COMMENT ON {kind} {table.name} IS {_literal(table.description)}")
        statements += [
            f'COMMENT ON COLUMN {table.name}."{column.name}" IS {_literal(column.description)}'
            for column in table.columns
            if (table.name, column.name, column.description) not in standing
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
        {
            "variable": v.name,
            "unit": v.unit,
            "grows": v.grows,
            "description": v.description,
            "kind": v.kind,
            "own": False,
        }
        for v in variables().values()
    ]
    return [
        _table_of("sources", sources),
        _table_of("variables", measured),
        *(script.read_text(encoding="utf-8") for script in sorted((SQL / "derived").glob("*.sql"))),
    ]


def _column_from_chosen(variable: Variable) -> str:
    held_in = "value" if variable.is_number else "label"
    picked = f"any_value({held_in}) FILTER (variable = {_literal(variable.name)})"
    return f'({picked})::{_SQL_TYPES[variable.type]} AS "{variable.column}"'


def _checksum() -> str:
    matching = Path(__file__).with_name("identity").glob("*.py")
    paths = [*sorted(SCHEMAS.glob("*.toml")), *sorted(matching)]
    rules = [path.read_text(encoding="utf-8") for path in paths]
    return hashlib.sha256("\0".join([*_scripts(), *rules]).encode()).hexdigest()


def _table_of(table: str, rows: Sequence[Mapping[str, object]]) -> str:
    values = ", ".join(f"({', '.join(map(_literal, row.values()))})" for row in rows)
    return f"CREATE OR REPLACE TABLE {table} AS FROM (VALUES {values}) t({', '.join(rows[0])})"


def _literal(value: object) -> str:
    # COMMENT takes no parameters.
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    return str(value) if isinstance(value, bool) else f"{value}::BIGINT"
