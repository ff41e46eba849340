"""The variables of one warehouse: the built-in ones, and those that its user added."""

from duckdb import DuckDBPyConnection

from movierev.errors import MovierevError
from movierev.schema import Variable, own_variable, variables


def variables_in(connection: DuckDBPyConnection) -> dict[str, Variable]:
    """By name, in the order of their columns in `movies`."""
    found: dict[str, Variable] = {}
    query = "SELECT variable, kind, description, own FROM variables ORDER BY rowid"
    for name, kind, description, own in connection.execute(query).fetchall():
        if name in found:
            raise _of_two_kinds(connection, name)
        found[name] = own_variable(name, kind, description) if own else variables()[name]
    return found


def _of_two_kinds(connection: DuckDBPyConnection, name: str) -> MovierevError:
    query = "SELECT min(collection) FROM current_own_variables WHERE variable = ? GROUP BY kind"
    [(categories,), (numbers,)] = connection.execute(f"{query} ORDER BY kind", [name]).fetchall()
    return MovierevError(
        f"{name} would be numbers in {numbers} and categories in {categories}, so nothing has "
        "changed. Add one of them under another name, or `movierev withdraw` the other."
    )
