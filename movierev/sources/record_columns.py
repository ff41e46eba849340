"""Records held as columns, for tables too long to make an object of each value."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from movierev.sources.records import Film, Record

_CONTENT = {
    "value": float,
    "currency": object,
    "text": object,
    "problem": object,
    "value_high": float,
}


def contents(records: Mapping[Any, Record]) -> pd.DataFrame:
    """What records of one variable say, by line."""
    frame = pd.DataFrame(
        list(records.values()), pd.Index(list(records), dtype=int), Record._fields, dtype=object
    )
    return frame[list(_CONTENT)].astype(_CONTENT)


def plain_contents(values: "pd.Series[float]", currency: object = None) -> pd.DataFrame:
    """The same for bare numbers. `currency` is one code, or a code for each line."""
    given = {"value": values, "currency": currency}
    columns = {name: pd.Series(given.get(name), values.index, t) for name, t in _CONTENT.items()}
    return pd.DataFrame(columns, copy=False)


def compact(said: pd.DataFrame) -> pd.DataFrame:
    """With each distinct text held once."""
    texts = [name for name in said.columns if said[name].dtype.kind == "O"]
    return said.assign(**{name: _categorical(said[name]) for name in texts})


def stacked(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Frames with the same columns, one under the other. Compact texts stay compact."""
    parts = [part for part in parts if len(part)] or parts[:1]

    def joined(name: str) -> Any:
        columns = [part[name] for part in parts]
        if len(columns) > 1 and any(column.dtype == "category" for column in columns):
            return pd.api.types.union_categoricals(list(map(_categorical, columns)))
        return pd.concat(columns, ignore_index=True)

    return pd.DataFrame({name: joined(name) for name in parts[0].columns}, copy=False)


def repeated(text: str | None, times: int) -> "pd.Categorical[str]":
    return _categorical(pd.Series([text], dtype=object)).take(np.zeros(times, dtype=np.int8))


def _categorical(texts: "pd.Series[Any]") -> "pd.Categorical[str]":
    if isinstance(texts.array, pd.Categorical):
        return texts.array
    # Unlike astype, this does not sort the texts.
    codes, distinct = texts.factorize()
    return pd.Categorical.from_codes(codes, pd.Index(distinct, dtype="str"))


@dataclass(frozen=True, eq=False)
class RecordColumns:
    """`frame` has a column for each field of `Film`, and for each other field of `Record`."""

    frame: pd.DataFrame

    @classmethod
    def of(cls, records: Iterable[Record]) -> "RecordColumns":
        rows = [(*film, *content) for film, *content in records]
        frame = pd.DataFrame(rows, columns=[*Film._fields, *Record._fields[1:]], dtype=object)
        types: dict[str, Any] = _CONTENT | {"year": "Int64", "observed_at": "datetime64[us]"}
        return cls(frame.astype(types))

    def __len__(self) -> int:
        return len(self.frame)

    def __iter__(self) -> Iterator[Record]:
        cells = self.frame[[*Film._fields, *Record._fields[1:]]].astype(object)
        for row in cells.where(cells.notna(), None).itertuples(index=False):
            yield Record(Film(*row[:3]), *row[3:])
