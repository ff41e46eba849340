"""The snapshot format: a Frictionless Data Package of totally ordered CSV files."""

import hashlib
import io
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from movierev import limits
from movierev.errors import MovierevError
from movierev.escaping import shield, unshield
from movierev.schema import ColumnDefinition, TableDefinition, tables
from movierev.sources.catalog import Source
from movierev.store.typed_frames import DTYPES, typed
from movierev.tabular.files import read_limited

FORMAT_VERSION = 2
DESCRIPTOR = "datapackage.json"
CARD = "README.md"
TABLES = ("movies", "records", "origins", "decisions", "own_variables")
FILES = (*(f"{table}.csv" for table in TABLES), CARD)

_ROWS_AT_ONCE = 100_000
_OWN_CHECKSUM = "descriptorSha256"
_TIME_FORMATS = {"datetime": "%Y-%m-%dT%H:%M:%S.%fZ", "date": "%Y-%m-%d"}
_SINCE_FORMAT = {"own_variables.csv": 2}
"""An older snapshot lacks these files, and they are read as empty. So is a column that it lacks."""


@dataclass(frozen=True)
class SnapshotFiles:
    """The verified bytes of a snapshot."""

    folder: Path
    files: dict[str, bytes]
    movies: TableDefinition

    def table(self, name: str) -> pd.DataFrame:
        table = self.movies if name == "movies" else tables()[name]
        if f"{name}.csv" not in self.files:
            return typed(pd.DataFrame(), table)
        times = _times(table)
        dtypes: dict[Any, Any] = {
            c.name: DTYPES[c.type] for c in table.columns if c.name not in times
        }
        try:
            frame = pd.read_csv(
                io.BytesIO(self.files[f"{name}.csv"]),
                dtype=dtypes,
                keep_default_na=False,
                na_values=[""],
            )
            for column in times.keys() & set(frame):
                frame[column] = pd.to_datetime(frame[column], format=times[column])
            return _with_text(typed(frame, table), table, unshield)
        except (ValueError, TypeError, KeyError, OverflowError) as error:
            raise MovierevError(
                f"{self.folder / name}.csv does not fit its schema ({error}). Get a fresh copy."
            ) from error


def pack(
    frames: dict[str, pd.DataFrame], movies: TableDefinition, card: str, sources: Iterable[Source]
) -> dict[str, bytes]:
    """The files of a snapshot, by name."""
    defined = tables() | {"movies": movies}
    files = {f"{name}.csv": _csv(frames[name], defined[name]) for name in TABLES} | {
        CARD: card.encode()
    }
    descriptor = {
        "name": "movierev-films",
        "title": "Films with grosses, budgets, scores and audience counts",
        "formatVersion": FORMAT_VERSION,
        "sources": [
            {"name": source.name, "title": source.title, "terms": source.licence}
            | ({"path": source.homepage} if source.homepage else {})
            for source in sources
        ],
        "licenses": [{"path": CARD, "title": "Each source's own terms, as listed there"}],
        "resources": [_resource(path, content, defined) for path, content in files.items()],
    }
    return files | {DESCRIPTOR: _sealed(descriptor)}


def unpack(folder: Path) -> SnapshotFiles:
    """Read a snapshot, refusing it if any byte differs from what was written."""
    written = _read(folder / DESCRIPTOR, limits.MEGABYTE)
    try:
        descriptor = json.loads(written)
        version = int(descriptor["formatVersion"])
    except (ValueError, TypeError, KeyError, RecursionError):
        raise MovierevError(
            f"{folder / DESCRIPTOR} is damaged, or was not written by `movierev snapshot`."
        ) from None
    if version > FORMAT_VERSION:
        raise MovierevError(
            f"{folder / DESCRIPTOR} has snapshot format {version}, and this movierev reads up to "
            f"format {FORMAT_VERSION}. Upgrade movierev."
        )
    if written != _sealed(descriptor):
        raise _changed(folder / DESCRIPTOR, "it no longer matches its own checksum")
    expected = {resource["path"]: resource["hash"] for resource in descriptor["resources"]}
    files = {
        name: _read(folder / name) for name in FILES if version >= _SINCE_FORMAT.get(name, version)
    }
    for name, content in files.items():
        if _checksum(content) != expected.get(name):
            raise _changed(
                folder / name, f"expected {expected.get(name)}, found {_checksum(content)}"
            )
    return SnapshotFiles(folder, files, _movies_described(descriptor))


def _movies_described(descriptor: dict[str, Any]) -> TableDefinition:
    """Today's `movies`, with the snapshot's own variables."""
    columns = {column.name: column for column in tables()["movies"].columns}
    columns |= {
        field["name"]: ColumnDefinition(field["name"], field["type"], field["description"])
        for resource in descriptor["resources"]
        if resource["path"] == "movies.csv"
        for field in resource["schema"]["fields"]
    }
    return replace(tables()["movies"], columns=tuple(columns.values()))


def _times(table: TableDefinition) -> dict[str, str]:
    return {c.name: _TIME_FORMATS[c.type] for c in table.columns if c.type in _TIME_FORMATS}


def _read(path: Path, limit: int = limits.SNAPSHOT_FILE_BYTES) -> bytes:
    try:
        return read_limited(path, limit)
    except MovierevError as error:
        raise MovierevError(f"Could not read the snapshot's {path}: {error}") from error


def _changed(path: Path, evidence: str) -> MovierevError:
    return MovierevError(
        f"{path} has changed since the snapshot was written: {evidence}. Saving it from a "
        "spreadsheet or converting its line endings would do that. Get a fresh copy."
    )


def _checksum(content: bytes) -> str:
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


def _sealed(descriptor: dict[str, Any]) -> bytes:
    """The descriptor's bytes, ending in a checksum of the rest, which covers the terms too."""
    rest = {key: value for key, value in descriptor.items() if key != _OWN_CHECKSUM}
    own = hashlib.sha256(json.dumps(rest).encode()).hexdigest()
    return (json.dumps(rest | {_OWN_CHECKSUM: own}, indent=2) + "\n").encode()


def _csv(frame: pd.DataFrame, table: TableDefinition) -> bytes:
    return b"".join(
        _csv_lines(frame.iloc[start : start + _ROWS_AT_ONCE], table, header=start == 0)
        for start in range(0, len(frame) or 1, _ROWS_AT_ONCE)
    )


def _csv_lines(frame: pd.DataFrame, table: TableDefinition, *, header: bool) -> bytes:
    booleans = {c.name: "str" for c in table.columns if c.type == "boolean"}
    text = _with_text(frame, table, shield).astype(booleans)
    for name, time_format in _times(table).items():
        text[name] = text[name].dt.strftime(time_format)
    return text.to_csv(
        index=False,
        header=header,
        lineterminator="\n",
        float_format=lambda number: str(number).removesuffix(".0"),
    ).encode()


def _with_text(
    frame: pd.DataFrame, table: TableDefinition, change: Callable[[str], str]
) -> pd.DataFrame:
    texts = [column.name for column in table.columns if column.type == "string"]
    return frame.assign(
        **{
            name: frame[name]
            .map({t: change(t) for t in frame[name].dropna().unique()})
            .astype("str")
            for name in texts
        }
    )


def _resource(path: str, content: bytes, defined: dict[str, TableDefinition]) -> dict[str, Any]:
    name = Path(path).stem.lower()
    resource = {"name": name, "path": path, "bytes": len(content), "hash": _checksum(content)}
    if name not in TABLES:
        return resource | {"description": "The data card", "mediatype": "text/markdown"}
    return resource | _tabular(defined[name])


def _tabular(table: TableDefinition) -> dict[str, Any]:
    return {
        "type": "table",
        "description": table.description,
        "format": "csv",
        "mediatype": "text/csv",
        "encoding": "utf-8",
        "dialect": {"csv": {"delimiter": ",", "quoteChar": '"', "doubleQuote": True}},
        "schema": {"fields": [_field(column) for column in table.columns]},
    }


def _field(column: ColumnDefinition) -> dict[str, Any]:
    constraints = {
        "required": column.required,
        "pattern": column.pattern and f"({column.pattern})",
        "minimum": None if column.minimum is None else int(column.minimum),
        "maximum": None if column.maximum is None else int(column.maximum),
    }
    return {
        "name": column.name,
        "type": column.type,
        "description": column.description,
        "constraints": {key: value for key, value in constraints.items() if value is not None},
    }
