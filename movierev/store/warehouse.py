"""Short-lived connections to the DuckDB file. DuckDB locks both ways, so none outlives its job."""

import logging
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from movierev.errors import MovierevError
from movierev.store.derive import derive, describe, latest_version, migrate

Home = str | os.PathLike[str] | None
"""The folder of a user's data; None means MOVIEREV_HOME or, without it, the current folder."""

LOCK_WAIT_SECONDS = 30.0

# A read-only connection could otherwise still COPY TO, ATTACH, or fetch an extension.
_SEALED = "SET enable_external_access = false; SET lock_configuration = true"
_QUIET = "SET enable_progress_bar = false"
_WRITE_FAILURES = (OSError, duckdb.IOException, duckdb.TransactionException, duckdb.FatalException)

log = logging.getLogger(__name__)


class Warehouse:
    """The warehouse under one home folder."""

    def __init__(self, home: Home = None) -> None:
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
        connection = self._connect(read_only=True)
        try:
            if self._version(connection) < latest_version():
                connection.close()
                with self.writing():
                    log.info("Upgrading the warehouse to format %d.", latest_version())
                connection = self._connect(read_only=True)
            yield connection
        finally:
            connection.close()

    @contextmanager
    def writing(self) -> Iterator[DuckDBPyConnection]:
        """A connection inside one transaction, committed if the block ends without an error."""
        with self._explaining_failure():
            if not self.exists():
                self._create()
            # Opening for writing may touch the file, so a newer format is refused before that.
            with closing(self._connect(read_only=True)) as reader:
                self._version(reader)
            with closing(self._connect(read_only=False)) as connection:
                version = self._version(connection)
                connection.begin()
                _upgrade(connection, version)
                yield connection
                connection.commit()

    @contextmanager
    def rewriting(self) -> Iterator[tuple[DuckDBPyConnection, list[str]]]:
        """A new warehouse's empty stored tables, to fill from the database `old` and replace it."""
        with self._explaining_failure(), self._aside() as fresh:
            with closing(duckdb.connect(fresh)) as connection:
                migrate(connection, 0)
                listed = connection.execute("SHOW TABLES").fetchall()
                # Attached for writing, the old file is locked against everyone until it is gone.
                path = str(self.path).replace("'", "''")
                self._when_unlocked(lambda: connection.execute(f"ATTACH '{path}' AS old"))
                connection.execute("CHECKPOINT old")
                yield connection, [name for (name,) in listed if name != "format_versions"]
                derive(connection)
                describe(connection)
                connection.execute("CHECKPOINT")
                # Windows cannot replace an open file.
                with suppress(PermissionError):
                    fresh.replace(self.path)
            if fresh.exists():
                fresh.replace(self.path)

    @contextmanager
    def _explaining_failure(self) -> Iterator[None]:
        try:
            yield
        except _WRITE_FAILURES as error:
            raise MovierevError(
                f"Could not write to {self.path}: {error}. Check the free space and the "
                "permissions, or name another folder with --home."
            ) from error

    @contextmanager
    def _aside(self) -> Iterator[Path]:
        """Where to build a warehouse, so that a crash never leaves half of one."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(
            prefix=f"{self.path.name}.", dir=self.path.parent
        ) as aside:
            yield Path(aside) / self.path.name

    def _create(self) -> None:
        with self._aside() as fresh:
            with closing(duckdb.connect(fresh)) as connection:
                connection.begin()
                _upgrade(connection, 0)
                connection.commit()
                connection.execute("CHECKPOINT")
            try:
                # Unlike a rename, a link fails where another process has just made the warehouse.
                os.link(fresh, self.path)
            except OSError:
                if not self.exists():
                    fresh.rename(self.path)

    def _connect(self, *, read_only: bool) -> DuckDBPyConnection:
        connection = self._when_unlocked(lambda: duckdb.connect(self.path, read_only=read_only))
        # Connections within one process share their settings, which may be sealed already.
        with suppress(duckdb.InvalidInputException):
            connection.execute(f"{_QUIET}; {_SEALED}" if read_only else _QUIET)
        return connection

    def _when_unlocked(self, connect: Callable[[], DuckDBPyConnection]) -> DuckDBPyConnection:
        began, announced = time.monotonic(), False
        while True:
            try:
                return connect()
            except duckdb.Error as error:
                if not _is_lock_conflict(error):
                    raise MovierevError(
                        f"Could not open {self.path}: {error}. If the file is damaged, move it "
                        "away and ingest again."
                    ) from error
                if time.monotonic() - began > LOCK_WAIT_SECONDS:
                    raise MovierevError(
                        f"Another program is using {self.path}. Close its connection (a notebook "
                        "or a DuckDB shell, perhaps) and try again."
                    ) from error
                if time.monotonic() - began > 2 and not announced:
                    log.info("Waiting for another program to close the warehouse.")
                    announced = True
                time.sleep(0.05)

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
    with closing(duckdb.connect(config={"temp_directory": ""})) as connection:
        connection.execute(_QUIET)
        migrate(connection, 0)
        yield connection


def _upgrade(connection: DuckDBPyConnection, version: int) -> None:
    if version < latest_version():
        migrate(connection, version)
        derive(connection)
        describe(connection)


def _is_lock_conflict(error: duckdb.Error) -> bool:
    signs = ("set lock", "different configuration", "another process", "already open", "conflict")
    return any(sign in str(error).lower() for sign in signs)
