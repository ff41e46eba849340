"""The pandera schemas, built from schemas/. Ingest checks with them, and so can a user."""

import math
import re
from collections.abc import Callable, Iterable, Iterator

import pandas as pd
import pandera.pandas as pa

from movierev.names import split_names
from movierev.schema import ColumnDefinition, Variable, tables, variables
from movierev.sources.catalog import SOURCES
from movierev.sources.records import FACTS
from movierev.store.typed_frames import DTYPES
from movierev.years import EARLIEST, LATEST

# Hardly any film has cost more in dollars, and a great many have in won, yen or rupees.
LARGEST_UNLABELLED_BUDGET = 450e6


def movies_schema() -> pa.DataFrameSchema:
    """A pandera schema for a frame like `movies`, with the ranges that `ingest` accepts.

    Any column may be absent, a value may be unknown, and other columns are left alone.
    """
    columns = {column.name: _optional(column) for column in tables()["movies"].columns}
    for variable in variables().values():
        # `ingest` takes an amount with cents too.
        dtype = DTYPES["number" if variable.is_amount else variable.type]
        check = _in_range(variable) if variable.is_number else _is_label(variable)
        columns[variable.column] = pa.Column(
            dtype, check, nullable=True, required=False, coerce=True
        )
    return pa.DataFrameSchema(columns, name="movies")


def records_schema(own: str | Iterable[str] = ()) -> pa.DataFrameSchema:
    """A pandera schema for a frame like `records`, with the checks that `ingest` makes.

    Only `variable` and `value` must be present. A row that has a `problem` may have any value.
    `own` names the variables that you made with `ingest --add`.
    """
    columns = {column.name: _optional(column) for column in tables()["records"].columns}
    columns["variable"].checks = [pa.Check.isin([*variables(), *FACTS, *split_names(own)])]
    columns["variable"].required = columns["value"].required = True
    checks = [check for variable in variables().values() for check in _value_checks(variable)]
    return pa.DataFrameSchema(columns, checks=checks, name="records")


def values_schema(variable: Variable) -> pa.DataFrameSchema:
    """The part of `records_schema` that judges one variable's values."""
    return pa.DataFrameSchema(checks=list(_value_checks(variable)))


def stored_table_schema(table: str) -> pa.DataFrameSchema:
    """What a stored table must be, whatever its values: a frame that fails this is refused."""
    columns = {
        column.name: pa.Column(checks=_text_checks(column), nullable=not column.required)
        for column in tables()[table].columns
    }
    return pa.DataFrameSchema(columns, strict=True, name=table)


def _optional(column: ColumnDefinition) -> pa.Column:
    return pa.Column(
        DTYPES[column.type],
        _text_checks(column),
        nullable=not column.required,
        required=False,
        coerce=True,
        description=column.description,
    )


def _is_count(variable: Variable) -> bool:
    return variable.whole and not variable.is_amount


def _in_range(variable: Variable) -> pa.Check:
    error = f"{variable.name} is outside {variable.minimum:,.0f} to {variable.maximum:,.0f}"
    return pa.Check.in_range(variable.minimum, variable.maximum, error=error)


def _is_label(variable: Variable) -> pa.Check:
    def is_date(texts: "pd.Series[str]") -> "pd.Series[bool]":
        days = pd.to_datetime(texts, format="%Y-%m-%d", errors="coerce")
        return days.dt.year.between(EARLIEST, LATEST)

    if variable.kind == "date":
        return pa.Check(is_date, error=f"{variable.name} is not a date from {EARLIEST} to {LATEST}")
    if variable.closed:
        return pa.Check.isin(list(variable.spellings), error=f"{variable.name} is not a known one")
    return pa.Check(pd.notna, error=f"{variable.name} is empty")


def _value_checks(variable: Variable) -> Iterator[pa.Check]:
    """In the order in which they are given as a record's `problem`."""
    name, in_range = variable.name, _in_range(variable)

    def rule(error: str | None, holds: Callable[[pd.DataFrame], "pd.Series[bool]"]) -> pa.Check:
        def passes(frame: pd.DataFrame) -> "pd.Series[bool]":
            rows = frame.reindex(columns=["variable", "value", "currency", "text", "problem"])
            return holds(rows) | (rows["variable"] != name) | rows["problem"].notna()

        return pa.Check(passes, error=error, ignore_na=False)

    def is_plausible(rows: pd.DataFrame) -> "pd.Series[bool]":
        foreign = rows["currency"].notna() & (rows["currency"] != "USD")
        return in_range(rows["value"]).check_output | (foreign & (rows["value"] > 0))

    if not variable.is_number:
        is_label = _is_label(variable)
        yield rule(
            is_label.error, lambda rows: rows["text"].notna() & is_label(rows["text"]).check_output
        )
        return
    yield rule(f"{name} is not a number", lambda rows: rows["value"].abs() < math.inf)
    yield rule(in_range.error, is_plausible)
    if _is_count(variable):
        yield rule(f"{name} is not a whole number", lambda rows: rows["value"] % 1 == 0)
    if name == "budget":
        yield rule(
            "budget has no stated currency and is too large for dollars",
            lambda rows: rows["currency"].notna() | (rows["value"] <= LARGEST_UNLABELLED_BUDGET),
        )


def _text_checks(column: ColumnDefinition) -> list[pa.Check]:
    if column.name == "source":
        return [pa.Check.isin(list(SOURCES))]
    return [_matching(column.pattern)] if column.pattern else []


def _matching(pattern: str) -> pa.Check:
    """A checksum repeats on every row of its file, so each distinct text is matched once."""

    def matches(texts: "pd.Series[str]") -> "pd.Series[bool]":
        return texts.isin([text for text in texts.dropna().unique() if re.fullmatch(pattern, text)])

    return pa.Check(matches, error=f"does not match {pattern}")
