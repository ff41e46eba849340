"""Short-lived connections to the DuckDB file. DuckDB locks both ways, so none outlives its job."""

import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from movierev.errors import MovierevError
from movierev.store.connections import (
    attach,
    explaining_failure,
    in_memory,
    reader,
    seal,
    spilling,
    when_unlocked,
    writer,
)
from movierev.store.derive import derive, describe, is_derived_by_this_code
from movierev.store.migrations import latest_version, migrate
from movierev.working_folders import move_unless_present, remove_abandoned, working_folder

Home = str | os.PathLike[str] | None
"""The folder of a user's data; None means MOVIEREV_HOME or, without it, the current folder."""

_FIRST_BUNDLED_FILMS = """
SELECT 1 FROM records WHERE starts_with(collection, 'bundled-') HAVING max(parser_version) = 1
"""

log = logging.getLogger(__name__)


class Warehouse:
    """The warehouse under one home folder. In a `dry_run`, writing changes a copy in memory."""

    def __init__(self, home: Home = None, *, dry_run: bool = False) -> None:
        self.dry_run = dry_run
        self.home = Path(home or os.environ.get("MOVIEREV_HOME") or ".").expanduser().absolute()
        self.path = self.home / "warehouse" / "movierev.duckdb"

    def exists(self) -> bool:
        return self.path.exists()

    def require_writable(self) -> None:
        """Fail before a long computation whose result could not be kept."""
        nearest = next(path for path in (self.path, *self.path.parents) if path.exists())
        if not os.access(nearest, os.W_OK) or (nearest != self.path and not nearest.is_dir()):
            raise MovierevError(
                f"Cannot keep a warehouse in {self.home}: {nearest} is read-only or not a folder. "
                "Name another folder with --home."
            )

    @contextmanager
    def reading(self) -> Iterator[DuckDBPyConnection]:
        """A connection that can change nothing and reach no other file."""
        if not self.exists():
            raise MovierevError(
                f"There is no warehouse in {self.home}. Run `movierev ingest` to load the bundled "
                "films, or name another folder with --home."
            )
        with explaining_failure(self.path, writing=False):
            if not self.dry_run:
                remove_abandoned(self._file.parent)
            with reader(self.path) as connection:
                if self._is_up_to_date(connection):
                    yield connection
                    return
            # A file that is read-only, or open elsewhere, can still be read through a copy.
            if not self.dry_run:
                with suppress(duckdb.Error, OSError), self._rewriting(wait=False):
                    pass
            with reader(self.path) as connection:
                if self._is_up_to_date(connection):
                    yield connection
                    return
            with self._copied() as copy:
                seal(copy)
                yield copy

    @contextmanager
    def writing(self) -> Iterator[DuckDBPyConnection]:
        """A connection inside one transaction, committed if the block ends without an error."""
        if self.dry_run:
            with explaining_failure(self.path, writing=False), self._copied() as copy:
                yield copy
            return
        with explaining_failure(self.path, writing=True):
            remove_abandoned(self._file.parent)
            if not self.exists():
                self._create()
            # Opening for writing may touch the file, so a newer format is refused before that.
            with reader(self.path) as connection:
                is_up_to_date = self._is_up_to_date(connection)
            if not is_up_to_date:
                with self._rewriting(wait=True):
                    pass
            with writer(self.path) as connection:
                connection.begin()
                yield connection
                connection.commit()

    @contextmanager
    def erasing(self) -> Iterator[DuckDBPyConnection]:
        """As `writing`, but what the block deletes is gone from the file's bytes too."""
        with explaining_failure(self.path, writing=True), self._rewriting(wait=True) as copy:
            yield copy

    @property
    def _file(self) -> Path:
        """Where `path` leads, if it is a link."""
        return self.path.resolve()

    @contextmanager
    def _copied(self) -> Iterator[DuckDBPyConnection]:
        """An up-to-date copy in memory, for which the file is only read. Empty if there is none."""
        with spilling() as copy:
            if self.exists():
                when_unlocked(self.path, partial(attach, copy, self.path, "old", read_only=True))
                self._copy_and_migrate(copy)
            else:
                migrate(copy, 0)
            if not is_derived_by_this_code(copy):
                derive(copy)
                describe(copy)
            yield copy

    @contextmanager
    def _rewriting(self, *, wait: bool) -> Iterator[DuckDBPyConnection]:
        """An up-to-date copy in memory, which then replaces the file.

        Deleted and updated rows linger in a DuckDB file, so changing it in place would not do.
        """
        with working_folder(self._file.parent) as folder:
            fresh = folder / self.path.name
            with closing(in_memory()) as copy:
                # Attached for writing, the old file is locked against everyone until it is gone.
                lock = partial(attach, copy, self.path, "old", read_only=False)
                if wait:
                    when_unlocked(self.path, lock)
                else:
                    lock()
                copy.execute("CHECKPOINT old")
                is_older = self._copy_and_migrate(copy)
                has_first_films = is_older and copy.execute(_FIRST_BUNDLED_FILMS).fetchall()
                yield copy
                _save(copy, fresh)
                shutil.copymode(self._file, fresh)
                # Windows cannot replace an open file.
                with suppress(PermissionError):
                    fresh.replace(self._file)
            if fresh.exists():
                fresh.replace(self._file)
        if is_older:
            log.info("Upgraded the warehouse to format %d.", latest_version())
        if has_first_films:
            log.warning(
                "It holds the bundled films of 0.1.0, which have some wrong grosses. Run "
                "`movierev ingest` to replace them; your own data stays."
            )

    def _copy_and_migrate(self, copy: DuckDBPyConnection) -> bool:
        """Copy all of `old`, with any tables of the user's own. Says whether it was older."""
        copy.execute("COPY FROM DATABASE old TO memory")
        version = self._version(copy)
        migrate(copy, version)
        return version < latest_version()

    def _create(self) -> None:
        """Build it aside, so that a crash never leaves half a warehouse."""
        with working_folder(self._file.parent) as folder:
            write_empty(folder / self.path.name)
            move_unless_present(folder / self.path.name, self._file)

    def _is_up_to_date(self, connection: DuckDBPyConnection) -> bool:
        return self._version(connection) == latest_version() and is_derived_by_this_code(connection)

    def _version(self, connection: DuckDBPyConnection) -> int:
        try:
            [(version,)] = connection.execute("SELECT max(version) FROM format_versions").fetchall()
        except duckdb.CatalogException:
            raise MovierevError(
                f"{self.path} is not a movierev warehouse. Name another folder with --home."
            ) from None
        if version > latest_version():
            raise MovierevError(
                f"{self.path} has format {version}, and this movierev reads up to format "
                f"{latest_version()}. Upgrade movierev; the file has not been touched."
            )
        return int(version)


@contextmanager
def scratch_warehouse() -> Iterator[DuckDBPyConnection]:
    """The stored tables, empty and in memory, to derive from other rows than a warehouse's."""
    with closing(in_memory()) as connection:
        migrate(connection, 0)
        yield connection


def write_empty(path: Path) -> None:
    with writer(path) as connection:
        connection.begin()
        migrate(connection, 0)
        derive(connection)
        describe(connection)
        connection.commit()
        connection.execute("CHECKPOINT")


def _save(copy: DuckDBPyConnection, path: Path) -> None:
    derive(copy)
    describe(copy)
    attach(copy, path, "fresh", read_only=False)
    copy.execute("COPY FROM DATABASE memory TO fresh; CHECKPOINT fresh")
