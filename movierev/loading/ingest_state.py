"""What an ingest is asked for, and what it has gathered so far."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime

import pandas as pd

from movierev.errors import MovierevError
from movierev.progress import Progress
from movierev.sources.records import Extract
from movierev.store.stored_rows import StoredRows


@dataclass(frozen=True)
class IngestRequest:
    """The checked arguments of `ingest`."""

    years: tuple[int, ...] | None
    columns: Mapping[str, str]
    as_of: datetime | None
    top: int
    candidates: int
    offline: bool
    refresh: bool
    progress: Progress
    encoding: str | None = None
    insist: bool = False
    search_counts: bool = False
    add: Mapping[str, str] = field(default_factory=dict)


@dataclass
class Gathered:
    documents: list[Extract] = field(default_factory=list)
    snapshots: list[StoredRows] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return not self.snapshots and not any(document.records for document in self.documents)

    def rows(self) -> StoredRows:
        return StoredRows.joined([*self.snapshots, StoredRows.from_documents(self.documents)])

    def take_rows(self) -> StoredRows:
        """Hand the records over, so that their memory is free once they are stored."""
        rows = self.rows()
        self.documents.clear()
        self.snapshots[:] = [replace(each, records=pd.DataFrame()) for each in self.snapshots]
        return rows

    @contextmanager
    def attempt(self, label: object) -> Iterator[None]:
        """Note a failure under `label`, and carry on."""
        try:
            yield
        except MovierevError as error:
            self.failures.append(f"{label}: {error}")
        except OSError as error:
            self.failures.append(f"{label}: {error.strerror or error}.")
