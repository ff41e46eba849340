"""The snapshot format: a Frictionless Data Package of totally ordered CSV files."""

import hashlib
import io
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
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

MIGRATIONS: tuple[Callable[[dict[str, bytes]], dict[str, bytes]], ...] = ()
"""Number n turns the files of format n into those of format n + 1."""

FORMAT_VERSION = 1
DESCRIPTOR = "datapackage.json"
CARD = "README.md"
TABLES = ("movies", "records", "origins", "decisions")
FILES = (*(f"{table}.csv" for table in TABLES), CARD)

_TIME_FORMAT = "%Y-%m-%dT%H:%M:%S.%fZ"
_OWN_CHECKSUM = "descriptorSha256"


@dataclass(frozen=True)
class SnapshotFiles:
    """The verified bytes of a snapshot."""

    folder: Path
    files: dict[str, bytes]

    def table(self, name: str) -> pd.DataFrame:
        columns = tables()[name].columns
        times = [column.name for column in columns if column.type == "datetime"]
        dtypes: dict[Any, Any] = {c.name: DTYPES[c.type] for c in columns if c.name not in times}
        try:
            frame = pd.read_csv(
                io.BytesIO(self.files[f"{name}.csv"]),
                dtype=dtypes,
                keep_default_na=False,
                na_values=[""],
            )
            for column in times:
                frame[column] = pd.to_datetime(frame[column], format=_TIME_FORMAT)
            return _with_text(typed(frame, name), name, unshield)
        except (ValueError, TypeError, KeyError, OverflowError) as error:
            raise MovierevError(
                f"{self.folder / name}.csv does not fit its schema ({error}). Get a fresh copy."
            ) from error


def pack(frames: dict[str, pd.DataFrame], card: str, sources: Iterable[Source]) -> dict[str, bytes]:
    """The files of a snapshot, by name."""
    files = {f"{name}.csv": _csv(frames[name], name) for name in TABLES} | {CARD: card.encode()}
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
        "resources": [_resource(path, content) for path, content in files.items()],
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
    files = {name: _read(folder / name) for name in FILES}
    for name, content in files.items():
        if _checksum(content) != expected.get(name):
            raise _changed(
                folder / name, f"expected {expected.get(name)}, found {_checksum(content)}"
            )
    for migration in MIGRATIONS[version - 1 :]:
        files = migration(files)
    return SnapshotFiles(folder, files)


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


def _csv(frame: pd.DataFrame, table: str) -> bytes:
    booleans = {c.name: "str" for c in tables()[table].columns if c.type == "boolean"}
    text = _with_text(frame, table, shield).astype(booleans)
    return text.to_csv(
        index=False,
        lineterminator="\n",
        date_format=_TIME_FORMAT,
        float_format=lambda number: str(number).removesuffix(".0"),
    ).encode()


def _with_text(frame: pd.DataFrame, table: str, change: Callable[[str], str]) -> pd.DataFrame:
    texts = [column.name for column in tables()[table].columns if column.type == "string"]
    return frame.assign(
        **{
            name: frame[name]
            .map({t: change(t) for t in frame[name].dropna().unique()})
            .astype("str")
            for name in texts
        }
    )


def _resource(path: str, content: bytes) -> dict[str, Any]:
    name = Path(path).stem.lower()
    resource = {"name": name, "path": path, "bytes": len(content), "hash": _checksum(content)}
    if name not in TABLES:
        return resource | {"description": "The data card", "mediatype": "text/markdown"}
    return resource | _tabular(tables()[name])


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
