"""Finished simulations, reused while their inputs and all the code behind them are the same."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from movierev.recording.runs import as_json, current_versions
from movierev.store.warehouse import Warehouse


def result_key(*inputs: object) -> str:
    """Names a result by its inputs, movierev's code and the libraries' versions."""
    return hashlib.sha256(as_json([*inputs, current_versions()]).encode()).hexdigest()


class StoredResults(Protocol):
    """A result is kept in parts, so that one that was interrupted or extended is not lost."""

    def parts(self, key: str) -> dict[str, Any]: ...

    def keep(self, key: str, parts: Mapping[str, Any]) -> None: ...


@dataclass(frozen=True)
class InMemory:
    _results: dict[str, dict[str, Any]] = field(default_factory=dict)

    def parts(self, key: str) -> dict[str, Any]:
        return dict(self._results.get(key, {}))

    def keep(self, key: str, parts: Mapping[str, Any]) -> None:
        self._results.setdefault(key, {}).update(parts)


@dataclass(frozen=True)
class InWarehouse:
    warehouse: Warehouse

    def parts(self, key: str) -> dict[str, Any]:
        if not self.warehouse.exists():
            return {}
        with self.warehouse.reading() as connection:
            query = "SELECT part, content FROM stored_results WHERE key = ?"
            rows = connection.execute(query, [key]).fetchall()
        return {part: json.loads(text) for part, text in rows}

    def keep(self, key: str, parts: Mapping[str, Any]) -> None:
        if not parts:
            return
        contents = [json.dumps(content, separators=(",", ":")) for content in parts.values()]
        with self.warehouse.writing() as connection:
            connection.execute(
                "INSERT OR REPLACE INTO stored_results SELECT ?, unnest(?), unnest(?)",
                [key, list(parts), contents],
            )
