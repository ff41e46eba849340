"""The definitions in schemas/, as objects. Validation, comments and snapshots all read these."""

import math
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from movierev.errors import unknown_name
from movierev.resources import SCHEMAS

SHORT_NAMES = {
    "domestic": "gross_domestic",
    "worldwide": "gross_worldwide",
    "votes": "imdb_votes",
    "score": "imdb_score",
}
"""What a cue, a criterion or a ranking may be called for short."""


@dataclass(frozen=True)
class Variable:
    """Something that can be measured of a film."""

    name: str
    description: str
    unit: str = ""
    minimum: float = -math.inf
    maximum: float = math.inf
    whole: bool = True
    grows: bool = False
    fixed: bool = False
    zero_is_a_count: bool = False
    usual_headers: Sequence[str] = field(default=(), hash=False)
    vague_headers: Sequence[str] = field(default=(), hash=False)
    kind: str = "number"
    spellings: Mapping[str, Sequence[str]] = field(default_factory=dict, hash=False)
    closed: bool = False
    several: bool = False
    before_release: bool = False
    incidental: bool = False
    own: bool = False
    """Made by `ingest --add`, in one warehouse."""

    @property
    def is_number(self) -> bool:
        return self.kind == "number"

    @property
    def type(self) -> str:
        """Its column's type, as schemas/ names types."""
        number = "integer" if self.whole else "number"
        return {"number": number, "date": "date", "category": "string"}[self.kind]

    @property
    def is_amount(self) -> bool:
        return self.unit == "USD"

    @property
    def column(self) -> str:
        """Its column in `movies`."""
        return f"{self.name}_usd" if self.is_amount else self.name

    def levels_in(self, label: str) -> list[str]:
        """The levels that one film's value of a category names."""
        return label.split(", ") if self.several else [label]


@dataclass(frozen=True)
class ColumnDefinition:
    name: str
    type: str
    description: str
    required: bool = False
    pattern: str | None = None
    minimum: float | None = None
    maximum: float | None = None


@dataclass(frozen=True)
class TableDefinition:
    name: str
    description: str
    columns: tuple[ColumnDefinition, ...]

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((SCHEMAS / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def variables() -> dict[str, Variable]:
    """Every built-in variable, by name, in the order of its column in `movies`."""
    return {name: Variable(name, **fields) for name, fields in _read("variables").items()}


def own_variable(name: str, kind: str, description: str = "") -> Variable:
    """A user's variable, of which nothing is assumed: any number or any text is a value."""
    return Variable(name, description, whole=False, zero_is_a_count=True, kind=kind, own=True)


def variable_named(
    name: str, kind: str = "variable", among: Mapping[str, Variable] | None = None
) -> Variable:
    """The variable that a user means by its name or by its column's; by default a built-in one."""
    among = among or variables()
    for variable in among.values():
        if name.strip().lower() in (variable.name, variable.column):
            return variable
    raise unknown_name(kind, name, among)


@cache
def tables() -> dict[str, TableDefinition]:
    """Every table and view of the warehouse, by name."""
    found: dict[str, TableDefinition] = {}
    for name, fields in (_read("stored") | _read("derived") | _read("runs")).items():
        columns = list(found[fields["like"]].columns) if "like" in fields else []
        columns += [
            ColumnDefinition(column, **rest) for column, rest in fields.get("columns", {}).items()
        ]
        if fields.get("with_variables"):
            columns += [_column_of(variable) for variable in variables().values()]
        found[name] = TableDefinition(name, fields["description"], tuple(columns))
    return found


def movies_table(measured: Iterable[Variable]) -> TableDefinition:
    """`movies` in a warehouse that has these variables."""
    movies = tables()["movies"]
    built_in = {variable.column for variable in variables().values()}
    naming = [column for column in movies.columns if column.name not in built_in]
    return replace(movies, columns=(*naming, *map(_column_of, measured)))


def _column_of(variable: Variable) -> ColumnDefinition:
    return ColumnDefinition(
        variable.column,
        variable.type,
        variable.description + (f" ({variable.unit})" if variable.unit else ""),
        minimum=variable.minimum if math.isfinite(variable.minimum) else None,
        maximum=variable.maximum if math.isfinite(variable.maximum) else None,
    )
