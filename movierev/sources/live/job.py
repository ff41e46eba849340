"""What a live source is asked to do, and where it puts what it finds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol, TypeVar

from movierev.errors import MovierevError
from movierev.progress import Progress
from movierev.sources.live.archive import Reply
from movierev.sources.live.client import Client
from movierev.sources.live.failures import RefusedError
from movierev.sources.live.service import setting
from movierev.sources.records import Extract, Film, Record

Item = TypeVar("Item")

FAILURES_IN_A_ROW = 5


class FilmsToLookUp(Protocol):
    """The films of the years asked for, counting what this ingest has found so far."""

    unfinished: set[int]
    """Years whose grosses this run has begun to collect, and has not got in full."""
    may_change: bool
    """While planning: a source that runs earlier may add films, or reorder them."""

    def top(self) -> list[Film]:
        """Each year's highest-grossing films. An unfinished year has none."""

    def all(self) -> list[Film]:
        """Every film that has an IMDb id."""

    def having(self, variable: str) -> set[Film]:
        """Those with a value."""

    def candidates(self) -> list[Film]:
        """Each year's top films and its most-voted ones."""

    def facebook_pages(self) -> dict[Film, str]:
        """The top films' Facebook pages."""


@dataclass
class Job:
    client: Client
    years: Sequence[int]
    top: int
    candidates: int
    as_of: datetime | None
    films: FilmsToLookUp
    progress: Progress
    documents: list[Extract] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    search_counts: bool = False
    stops_at_failure: bool = False
    _failed_in_a_row: int = 0

    def to_ask(self, is_archived: Callable[[Film], bool]) -> int:
        """For a plan: how many top films still need their request."""
        if self.films.may_change:
            return len(self.years) * self.top
        return sum(not is_archived(film) for film in self.films.top())

    def keep(
        self,
        source: str,
        reply: Reply,
        parser_version: int,
        records: Sequence[Record],
        observed_at: datetime | None = None,
    ) -> Sequence[Record]:
        """Add a reply's records to the ingest, dated by their fetching unless told otherwise."""
        archive = self.client.archive
        collection = archive.collection
        if not collection.startswith(source):
            collection = f"{source}-{collection.rpartition('-')[2]}"
        date = observed_at or reply.fetched_at
        self.documents.append(
            Extract(source, collection, reply.url, reply.sha256, parser_version, records, date)
        )
        return records

    def key(self, name: str, what: str) -> str | None:
        """A key from the environment. Parsing the archive needs none."""
        key = setting(name)
        if key is None and not self.client.offline:
            raise MovierevError(f"Set the environment variable {name} to {what}.")
        return key

    def each(
        self, activity: str, items: Sequence[Item], work: Callable[[Item], object]
    ) -> list[Item]:
        """Do `work` on every item, and return those that failed. A run of them stops the source."""
        failed = []
        for done, item in enumerate(items):
            self.progress(activity, done, len(items))
            try:
                work(item)
                self._failed_in_a_row = 0
            except RefusedError:
                raise
            except MovierevError as error:
                if self.stops_at_failure:
                    raise
                failed.append(item)
                self.failures.append(f"{activity}, {_label(item)}: {error}")
                self._failed_in_a_row += 1
                if self._failed_in_a_row == FAILURES_IN_A_ROW and not self.client.offline:
                    raise RefusedError(
                        f"Stopped after {FAILURES_IN_A_ROW} failures in a row."
                    ) from error
        self.progress(activity, len(items), len(items))
        return failed


def batches(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _label(item: object) -> str:
    if isinstance(item, Film):
        return f"{item.title} ({item.imdb_id})"
    return str(item)
