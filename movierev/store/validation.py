"""The checks on the way in. A bad value is set aside with its reason; a bad table is refused."""

import re

import numpy as np
import pandas as pd
from pandera.errors import SchemaErrors

from movierev.errors import MovierevError
from movierev.schema import tables, variables
from movierev.store.frame_schemas import stored_table_schema, values_schema
from movierev.store.stored_rows import STORED_TABLES, StoredRows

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
    judged = records[["variable", "value", "currency"]].astype({"variable": "category"})
    for name, rows in judged.groupby("variable"):
        if name not in variables():
            continue
        try:
            values_schema(variables()[str(name)]).validate(rows, lazy=True, inplace=True)
        except SchemaErrors as errors:
            for error in errors.schema_errors:
                failed = rows.index[~error.check_output]
                problems.loc[failed] = problems.loc[failed].fillna(error.check.error)
    return problems


def _well_formed(frame: pd.DataFrame, table: str) -> pd.DataFrame:
    frame = frame.reset_index(drop=True)
    for column in tables()[table].columns:
        if column.type == "string":
            frame[column.name] = _tidy(frame[column.name])
    try:
        return stored_table_schema(table).validate(frame, lazy=True)
    except SchemaErrors as errors:
        case = errors.failure_cases.iloc[0]
        raise MovierevError(
            f"{table} has {case['failure_case']!r} in its column {case['column']}, which this "
            "version of movierev does not accept. If a newer one wrote it, upgrade movierev."
        ) from None


def _tidy(texts: "pd.Series[str]") -> "pd.Series[str]":
    codes, distinct = texts.factorize()
    tidied = [_SPACE_OR_CONTROL.sub(" ", text).strip() or None for text in distinct]
    if tidied == list(distinct):
        return texts
    # An unknown has the code -1, which picks the None at the end.
    return pd.Series(np.array([*tidied, None], dtype=object)[codes], texts.index, dtype="str")
