"""The record of each run in the warehouse: writing it, and reading it back."""

import json
import platform
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import distributions
from typing import Any

import pandas as pd

from movierev.checksum import code_checksum
from movierev.scalars import builtin
from movierev.schema import tables
from movierev.settings import Settings
from movierev.store.typed_frames import append, select_frame
from movierev.store.warehouse import Warehouse

_PACKAGES = (
    "movierev",
    "numpy",
    "numba",
    "scipy",
    "pandas",
    "scikit-learn",
    "statsmodels",
    "duckdb",
)


@dataclass(frozen=True)
class RunRecord:
    """What is kept of a run.

    Attributes:
        settings: With every choice that was left to the data filled in.
        tables: Rows for the tables of schemas/runs.toml, by table.
        data: The JSON of the column `runs.data`, which says what data the run saw.
    """

    settings: Settings
    tables: Mapping[str, pd.DataFrame]
    data: Mapping[str, Any] = field(default_factory=dict)
    data_sha256: str | None = None


@dataclass(frozen=True)
class StoredRun:
    """A row of the table `runs`, with its JSON read."""

    run_id: int
    study: str
    models: list[str]
    settings: Mapping[str, Any]
    data: Mapping[str, Any]
    versions: Mapping[str, str]


@cache
def current_versions() -> dict[str, str]:
    # `make demo` installs no scikit-learn.
    packages = {name: found.version for name in _PACKAGES for found in distributions(name=name)}
    return {"python": platform.python_version(), **packages, "model_code": code_checksum()}


def record_run(warehouse: Warehouse, study: str, models: list[str], record: RunRecord) -> int:
    """Store a run, and return its number."""
    run = {
        "command": study,
        "finished_at": datetime.now(UTC).replace(tzinfo=None, microsecond=0),
        "settings": as_json(asdict(record.settings) | {"models": models}),
        "seed": record.settings.seed,
        "data_sha256": record.data_sha256,
        "data": as_json(record.data) if record.data else None,
        "versions": as_json(current_versions()),
    }
    with warehouse.writing() as connection:
        [(run_id,)] = connection.execute("SELECT coalesce(max(run_id), 0) + 1 FROM runs").fetchall()
        for table, frame in {"runs": pd.DataFrame([run]), **record.tables}.items():
            append(connection, table, frame.assign(run_id=run_id))
    return int(run_id)


def stored_runs(warehouse: Warehouse, condition: str, *parameters: object) -> list[StoredRun]:
    """The runs that meet an SQL condition, the latest first."""
    with warehouse.reading() as connection:
        rows = connection.execute(
            "SELECT run_id, command, settings, coalesce(data, '{}'), versions FROM runs "
            f"WHERE {condition} ORDER BY run_id DESC",
            parameters,
        ).fetchall()
    runs = []
    for run_id, study, *texts in rows:
        settings, data, versions = map(json.loads, texts)
        runs.append(StoredRun(run_id, study, settings.pop("models"), settings, data, versions))
    return runs


def stored_tables(warehouse: Warehouse, run_id: int) -> dict[str, pd.DataFrame]:
    """A run's rows in each table that holds results."""
    names = [name for name, table in tables().items() if "run_id" in table.column_names]
    with warehouse.reading() as connection:
        return {
            name: select_frame(connection, name, "WHERE run_id = ?", [run_id]).drop(
                columns="run_id"
            )
            for name in names
        }


def as_json(content: object) -> str:
    return json.dumps(content, default=_number_or_text)


def _number_or_text(value: object) -> object:
    plain = builtin(value)
    return str(value) if plain is value else plain
