"""The checks on the way in. A bad value is set aside with its reason; a bad table is refused."""

import math
import re
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
import pandera.pandas as pa
from pandera.errors import SchemaErrors

from movierev.errors import MovierevError
from movierev.schema import Variable, tables, variables
from movierev.sources.catalog import SOURCES
from movierev.sources.records import FACTS
from movierev.store.stored_rows import STORED_TABLES, StoredRows

# Hardly any film has cost more in dollars, and a great many have in won, yen or rupees.
LARGEST_UNLABELLED_BUDGET = 450e6

_SPACE_OR_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+")


def validate(rows: StoredRows) -> StoredRows:
    """The rows with tidy text, and with `problem` filled in for each value that fails a check."""
    records, origins, decisions = (_well_formed(getattr(rows, t), t) for t in STORED_TABLES)
    records["problem"] = records["problem"].fillna(value_problems(records))
    corrections = decisions[(decisions["kind"] == "correct") & decisions["value"].notna()]
    for problem in value_problems(corrections.assign(currency="USD")).dropna():
        raise MovierevError(f"The correction is refused: {problem}.")
    return StoredRows(records, origins, decisions)


def value_problems(records: pd.DataFrame) -> "pd.Series[str]":
    """For each row of `variable`, `value` and `currency`, the first check that it fails."""
    problems = pd.Series(index=records.index, dtype="str")
    for name, rows in records[["value", "currency"]].groupby(records["variable"]):
        if name not in variables():
            continue
        for check in _checks(variables()[str(name)]):
            passed = check(rows).check_output
            failed = passed.index[~passed]
            problems.loc[failed] = problems.loc[failed].fillna(f"{name} {check.error}")
    return problems


def _checks(variable: Variable) -> Iterator[pa.Check]:
    def rule(error: str, holds: Callable[[pd.DataFrame], "pd.Series[bool]"]) -> pa.Check:
        return pa.Check(holds, error=error, ignore_na=False)

    def is_plausible(rows: pd.DataFrame) -> "pd.Series[bool]":
        foreign = rows["currency"].fillna("USD") != "USD"
        within = rows["value"].between(variable.minimum, variable.maximum)
        return within | (foreign & (rows["value"] > 0))

    yield rule("is not a number", lambda rows: rows["value"].abs() < math.inf)
    yield rule(f"is outside {variable.minimum:,.0f} to {variable.maximum:,.0f}", is_plausible)
    if variable.whole and not variable.is_amount:
        yield rule("is not a whole number", lambda rows: rows["value"] % 1 == 0)
    if variable.name == "budget":
        yield rule(
            "has no stated currency and is too large for dollars",
            lambda rows: rows["currency"].notna() | (rows["value"] <= LARGEST_UNLABELLED_BUDGET),
        )


def _well_formed(frame: pd.DataFrame, table: str) -> pd.DataFrame:
    frame = frame.reset_index(drop=True)
    allowed = {"source": list(SOURCES), "variable": [*variables(), *FACTS]}
    columns = {}
    for column in tables()[table].columns:
        if column.type == "string":
            frame[column.name] = _tidy(frame[column.name])
        checks = [_matching(column.pattern)] if column.pattern else []
        if column.name in allowed:
            checks.append(pa.Check.isin(allowed[column.name]))
        columns[column.name] = pa.Column(checks=checks, nullable=not column.required)
    try:
        return pa.DataFrameSchema(columns, strict=True).validate(frame, lazy=True)
    except SchemaErrors as errors:
        case = errors.failure_cases.iloc[0]
        raise MovierevError(
            f"{table} has {case['failure_case']!r} in its column {case['column']}, which this "
            "version of movierev does not accept. If a newer one wrote it, upgrade movierev."
        ) from None


def _matching(pattern: str) -> pa.Check:
    """A checksum repeats on every row of its file, so each distinct text is matched once."""

    def matches(texts: "pd.Series[str]") -> "pd.Series[bool]":
        return texts.isin([text for text in texts.dropna().unique() if re.fullmatch(pattern, text)])

    return pa.Check(matches)


def _tidy(texts: "pd.Series[str]") -> "pd.Series[str]":
    codes, distinct = texts.factorize()
    tidied = [_SPACE_OR_CONTROL.sub(" ", text).strip() or None for text in distinct]
    if tidied == list(distinct):
        return texts
    # An unknown has the code -1, which picks the None at the end.
    return pd.Series(np.array([*tidied, None], dtype=object)[codes], texts.index, dtype="str")
