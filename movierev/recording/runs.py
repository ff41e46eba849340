"""The record of analyses, and the stored simulations that later ones reuse."""

import hashlib
import json
import platform
from collections.abc import Mapping
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

import pandas as pd

from movierev.scalars import builtin
from movierev.store.typed_frames import append
from movierev.store.warehouse import Warehouse

_PACKAGES = ("movierev", "numpy", "numba", "pandas", "scikit-learn", "statsmodels", "duckdb")


def checksum(content: object) -> str:
    return hashlib.sha256(
        json.dumps(content, sort_keys=True, default=_number_or_text).encode()
    ).hexdigest()


def package_versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES}


def record_run(
    warehouse: Warehouse,
    command: str,
    settings: Mapping[str, Any],
    results: Mapping[str, pd.DataFrame],
    *,
    model_code: str,
    data: Mapping[str, Any] | None = None,
    data_sha256: str | None = None,
) -> int:
    """Store a run with its `results`, a frame for each table's name, and return its id."""
    run = {
        "command": command,
        "finished_at": datetime.now(UTC).replace(tzinfo=None, microsecond=0),
        "settings": json.dumps(settings, default=_number_or_text),
        "seed": settings["seed"],
        "data_sha256": data_sha256,
        "data": json.dumps(data, default=_number_or_text) if data else None,
        "versions": json.dumps(package_versions() | {"model_code": model_code}),
    }
    with warehouse.writing() as connection:
        [(run_id,)] = connection.execute("SELECT coalesce(max(run_id), 0) + 1 FROM runs").fetchall()
        for table, frame in {"runs": pd.DataFrame([run]), **results}.items():
            append(connection, table, frame.assign(run_id=run_id))
    return int(run_id)


def stored_parts(warehouse: Warehouse, key: str) -> dict[str, Any]:
    """The finished parts of the result with this key."""
    if not warehouse.exists():
        return {}
    with warehouse.reading() as connection:
        query = "SELECT part, content FROM stored_results WHERE key = ?"
        return {
            part: json.loads(text) for part, text in connection.execute(query, [key]).fetchall()
        }


def store_parts(warehouse: Warehouse, key: str, parts: Mapping[str, Any]) -> None:
    if not parts:
        return
    contents = [json.dumps(content, separators=(",", ":")) for content in parts.values()]
    with warehouse.writing() as connection:
        connection.execute(
            "INSERT OR REPLACE INTO stored_results SELECT ?, unnest(?), unnest(?)",
            [key, list(parts), contents],
        )


def _number_or_text(value: object) -> object:
    plain = builtin(value)
    return str(value) if plain is value else plain
