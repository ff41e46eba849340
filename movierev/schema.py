"""The definitions in schemas/, as objects. Validation, comments and snapshots all read these."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from movierev.errors import unknown_name
from movierev.resources import SCHEMAS


@dataclass(frozen=True)
class Variable:
    """Something that can be measured of a film."""

    name: str
    description: str
    unit: str
    minimum: float
    maximum: float
    whole: bool = True
    grows: bool = False
    zero_is_a_count: bool = False
    usual_headers: Sequence[str] = field(default=(), hash=False)
    vague_headers: Sequence[str] = field(default=(), hash=False)

    @property
    def is_amount(self) -> bool:
        return self.unit == "USD"

    @property
    def column(self) -> str:
        """Its column in `movies`."""
        return f"{self.name}_usd" if self.is_amount else self.name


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
    """Every variable, by name, in the order of its column in `movies`."""
    return {name: Variable(name, **fields) for name, fields in _read("variables").items()}


def variable_named(name: str, kind: str = "variable") -> Variable:
    """The variable that a user means by its name or by its column's."""
    for variable in variables().values():
        if name.strip().lower() in (variable.name, variable.column):
            return variable
    raise unknown_name(kind, name, variables())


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


def _column_of(variable: Variable) -> ColumnDefinition:
    return ColumnDefinition(
        variable.column,
        "integer" if variable.whole else "number",
        f"{variable.description} ({variable.unit})",
        minimum=variable.minimum,
        maximum=variable.maximum,
    )
