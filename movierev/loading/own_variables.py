"""`ingest --add`: the names of a user's own variables, and their meeting with a colleague's."""

import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace

import pandas as pd

from movierev.errors import MovierevError
from movierev.loading.ingest_state import Gathered
from movierev.schema import SHORT_NAMES, tables, variables
from movierev.sources.records import FACTS
from movierev.sources.tables.column_meanings import NOT_VARIABLES
from movierev.store.connections import in_memory
from movierev.store.stored_rows import StoredRows
from movierev.store.typed_frames import select_frame, typed
from movierev.store.warehouse import Warehouse
from movierev.tabular.grid import plain_name

# A variable becomes a column beside those of these tables, and of what `pairs` and `status` give.
_TABLES_BESIDE = ("movies", "top_films", "coverage", "pairs", "run_films")
_COLUMNS_BESIDE = ("first_title", "second_title", "rowid")


def _declared_in(warehouse: Warehouse) -> pd.DataFrame:
    """The rows of `current_own_variables`."""
    if not warehouse.exists():
        return typed(pd.DataFrame(), "own_variables")
    with warehouse.reading() as connection:
        return select_frame(connection, "current_own_variables")


def split_options(
    columns: Mapping[str, str], add: Mapping[str, str], warehouse: Warehouse
) -> tuple[dict[str, str], dict[str, str]]:
    """The columns of built-in meanings, and those of own variables, as NAME or NAME:STATED.

    `--column` may name a variable that the warehouse already has.
    """
    if not columns and not add:
        return {}, {}
    declared = _declared_in(warehouse)
    kinds = dict(zip(declared["variable"], declared["kind"], strict=True))
    own = {theirs: ours for theirs, ours in columns.items() if _name(ours) in kinds}
    for theirs in add.keys() & columns.keys():
        raise MovierevError(f"{theirs!r} is in both --add and --column. Give it once.")
    built_in = {theirs: ours for theirs, ours in columns.items() if theirs not in own}
    added: dict[str, str] = {}
    for theirs, ours in (own | dict(add)).items():
        name, stated = _name(ours), ours.partition(":")[2].strip().lower()
        if name not in kinds:
            _require_free(name, theirs)
        if name in map(_name, added.values()):
            raise MovierevError(f"Two columns are named {name}. Give each a name of its own.")
        # A table that happens to hold only the levels 1 and 2 still adds to a category.
        stated = stated or ("category" if kinds.get(name) == "category" else "")
        added[theirs] = f"{name}:{stated}" if stated else name
    return built_in, added


def named_apart(
    rows: StoredRows, add: Mapping[str, str], warehouse: Warehouse, earlier: Sequence[StoredRows]
) -> StoredRows:
    """A snapshot, with its own variables renamed as `add` says.

    Two people may well choose one name for different things. So a name in use is taken for the same
    variable only if both read it from a column of the same header, or the user says so.
    """
    if rows.own_variables.empty:
        return rows
    declared = pd.concat([_declared_in(warehouse), *(other.own_variables for other in earlier)])
    names = {}
    for name, theirs in rows.own_variables.groupby("variable"):
        name, mine = str(name), declared[declared["variable"] == name]
        rename = f"--add {name}=their_{name}"
        if name in add:
            names[name] = _name(add[name])
        elif mine.empty and (objection := _objection(name)):
            raise MovierevError(f"Its variable {name!r} {objection}. Rename it with {rename}")
        elif len(mine) and not _share(mine, theirs):
            same = f", or, if they are one variable, say so with --add {name}={name}"
            raise MovierevError(
                f"Its {name} ({_described(theirs)}) may not be yours ({_described(mine)}). Load it "
                f"under another name with {rename}"
                + (same if set(mine["kind"]) & set(theirs["kind"]) else "")
            )
    after = [names.get(name, name) for name in rows.own_variables["variable"].unique()]
    if len(set(after)) < len(after):
        raise MovierevError("Two of its variables would have one name. Choose another in --add.")
    if not names:
        return rows
    return replace(
        rows,
        records=rows.records.replace({"variable": names}),
        decisions=rows.decisions.replace({"variable": names}),
        own_variables=rows.own_variables.replace({"variable": names}),
    )


def require_added(add: Mapping[str, str], gathered: Gathered) -> None:
    """Only tables and snapshots heed `add`."""
    found = {own.variable for document in gathered.documents for own in document.own_columns}
    found = found.union(*(rows.own_variables["variable"] for rows in gathered.snapshots))
    for theirs, ours in add.items():
        if _name(ours) not in found and not gathered.failures:
            raise MovierevError(
                f"--add names {theirs!r}, which is neither a table's column nor a snapshot's own "
                "variable here."
            )


def _name(option: str) -> str:
    return option.partition(":")[0].strip().lower()


def _share(mine: pd.DataFrame, theirs: pd.DataFrame) -> bool:
    def columns(declared: pd.DataFrame) -> set[tuple[str, str]]:
        return set(zip(declared["kind"], map(plain_name, declared["header"]), strict=True))

    return bool(columns(mine) & columns(theirs))


def _described(declared: pd.DataFrame) -> str:
    first = declared.iloc[0]
    return f"{'numbers' if first['kind'] == 'number' else 'categories'} from {first['header']!r}"


def _require_free(name: str, theirs: str) -> None:
    if not (objection := _objection(name)):
        return
    plain = re.sub("[^a-z0-9]+", "_", name).strip("_")[:50]
    free = next(other for other in (plain, f"my_{plain or 'cue'}") if not _objection(other))
    cure = f"Try --add {shlex.quote(f'{theirs}={free}')}"
    if any(name in (variable.name, variable.column) for variable in variables().values()):
        cure += f" or, to fill the built-in one, --column {shlex.quote(f'{theirs}={name}')}"
    raise MovierevError(f"The name {name!r} {objection}. {cure}")


def _objection(name: str) -> str | None:
    """Why a new variable cannot have this name."""
    if not re.fullmatch("[a-z][a-z0-9_]{0,59}", name):
        return "must be up to 60 letters (a to z), digits and underscores, and start with a letter"
    if any(name in (variable.name, variable.column) for variable in variables().values()):
        return "belongs to a built-in variable"
    columns = [column for table in _TABLES_BESIDE for column in tables()[table].column_names]
    taken = (*columns, *_COLUMNS_BESIDE, *SHORT_NAMES, *FACTS, *NOT_VARIABLES)
    # The warehouse's SQL finds the grosses by the start of their names.
    if name in taken or name.startswith("gross"):
        return "already has a meaning in movierev"
    with closing(in_memory()) as connection:
        query = "FROM duckdb_keywords() WHERE keyword_name = ? AND keyword_category <> 'unreserved'"
        return "is a keyword of SQL" if connection.execute(query, [name]).fetchall() else None
