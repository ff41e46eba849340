"""The checks on the way in. A bad value is set aside with its reason; a bad table is refused."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandera.errors import SchemaErrors

from movierev.errors import MovierevError
from movierev.schema import Variable, own_variable, tables, variables
from movierev.sources.records import FACTS
from movierev.store.frame_schemas import stored_table_schema, values_schema
from movierev.store.identity.titles import mend
from movierev.store.stored_rows import STORED_TABLES, StoredRows

_JUDGED = ["variable", "value", "currency", "text"]
_HIGH_CONTROL = re.compile(r"[\x80-\xa0]")
_SPACE_OR_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+")


def validate(rows: StoredRows) -> StoredRows:
    """The rows once each, with tidy text and with `problem` filled in where a check fails."""
    records, origins, decisions, own = (_well_formed(getattr(rows, t), t) for t in STORED_TABLES)
    judged, problems = records[_JUDGED], []
    is_own = pd.Series(False, records.index)
    for (name, kind), declared in own.groupby(["variable", "kind"]):
        its = (records["variable"] == name) & records["collection"].isin(declared["collection"])
        definition = {str(name): own_variable(str(name), str(kind))}
        problems.append(value_problems(judged[its], definition).dropna())
        is_own |= its
    if is_own.any():
        judged = judged[~is_own]
    for name in set(judged["variable"].unique()) - {*variables(), *FACTS}:
        raise _not_accepted("records", name, "variable")
    found = pd.concat([*problems, value_problems(judged).dropna()])
    if len(found):
        records["problem"] = records["problem"].astype("str").fillna(found)
    has_value = decisions["value"].notna() | decisions["label"].notna()
    corrections = decisions[(decisions["kind"] == "correct") & has_value]
    corrections = corrections[~corrections["variable"].isin(own["variable"])]
    corrections = corrections.assign(currency="USD", text=corrections["label"])
    for problem in value_problems(corrections).dropna():
        raise MovierevError(f"The correction is refused: {problem}.")
    return StoredRows(_distinct(records), origins, decisions, own)


def _distinct(records: pd.DataFrame) -> pd.DataFrame:
    """Few films say one thing twice, so only those rows are compared in full."""
    key = ["imdb_id", "title", "variable"]
    repeated = records[records.duplicated(key, keep=False)].duplicated()
    return records.drop(repeated.index[repeated]) if repeated.any() else records


def value_problems(
    records: pd.DataFrame, measured: Mapping[str, Variable] | None = None
) -> "pd.Series[str]":
    """For each row of `variable`, `value`, `currency` and `text`, the first check that it fails."""
    measured = measured or variables()
    problems = pd.Series(index=records.index, dtype="str")
    judged = records.reindex(columns=_JUDGED)
    judged = judged.astype({"variable": "category"})
    for name, rows in judged.groupby("variable"):
        if name not in measured:
            continue
        try:
            values_schema(measured[str(name)]).validate(rows, lazy=True, inplace=True)
        except SchemaErrors as errors:
            for error in errors.schema_errors:
                failed = rows.index[~error.check_output]
                problems.loc[failed] = problems.loc[failed].fillna(error.check.error)
    return problems


def _well_formed(frame: pd.DataFrame, table: str) -> pd.DataFrame:
    if not len(frame):
        return frame
    frame = frame.reset_index(drop=True)
    for column in tables()[table].columns:
        if column.type == "string":
            tidy = _tidy_title if column.name == "title" else _tidy
            frame[column.name] = _each_distinct(frame[column.name], tidy)
    try:
        return stored_table_schema(table).validate(frame, lazy=True)
    except SchemaErrors as errors:
        case = errors.failure_cases.iloc[0]
        raise _not_accepted(table, case["failure_case"], case["column"]) from None


def _not_accepted(table: str, content: object, column: str) -> MovierevError:
    return MovierevError(
        f"{table} has {content!r} in its column {column}, which this version of movierev does "
        "not accept. If a newer one wrote it, upgrade movierev."
    )


def _tidy(text: str) -> str | None:
    if text.isprintable() and "  " not in text:
        return text.strip() or None
    return _SPACE_OR_CONTROL.sub(" ", text).strip() or None


def _tidy_title(title: str) -> str | None:
    # Text that was encoded twice cannot be mended once its control characters are gone.
    return _tidy(mend(title) if _HIGH_CONTROL.search(title) else title)


def _each_distinct(texts: "pd.Series[str]", tidy: Callable[[str], str | None]) -> "pd.Series[str]":
    is_compact = texts.dtype == "category"
    codes, distinct = (texts.cat.codes, texts.cat.categories) if is_compact else texts.factorize()
    given: list[Any] = distinct.tolist()
    if (tidied := list(map(tidy, given))) == given:
        return texts
    # An unknown has the code -1, which picks the None at the end.
    return pd.Series(np.array([*tidied, None], dtype=object)[codes], texts.index, dtype="str")
