"""Short-lived connections to the DuckDB file. DuckDB locks both ways, so none outlives its job."""

import logging
import os
import tempfile
import time
from collections.abc import Iterator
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
        try:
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
        except (
            OSError,
            duckdb.IOException,
            duckdb.TransactionException,
            duckdb.FatalException,
        ) as error:
            raise MovierevError(
                f"Could not write to {self.path}: {error}. Check the free space and the "
                "permissions, or name another folder with --home."
            ) from error

    def _create(self) -> None:
        """Build the empty warehouse aside, so that a crash never leaves half of one."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(
            prefix=f"{self.path.name}.", dir=self.path.parent
        ) as aside:
            fresh = Path(aside) / self.path.name
            with closing(duckdb.connect(fresh)) as connection:
                connection.begin()
                _upgrade(connection, 0)
                connection.commit()
                connection.execute("CHECKPOINT")
            try:
                # Unlike a rename, a link fails where another process has just made the warehouse.
                os.link(fresh, self.path)
            except OSError:
                with suppress(FileExistsError):
                    if not self.exists():
                        fresh.rename(self.path)

    def _connect(self, *, read_only: bool) -> DuckDBPyConnection:
        deadline = time.monotonic() + LOCK_WAIT_SECONDS
        announce_at: float | None = time.monotonic() + 2
        while True:
            try:
                connection = duckdb.connect(self.path, read_only=read_only)
            except duckdb.Error as error:
                if not _is_lock_conflict(error):
                    raise MovierevError(
                        f"Could not open {self.path}: {error}. If the file is damaged, move it "
                        "away and ingest again."
                    ) from error
                if time.monotonic() > deadline:
                    raise MovierevError(
                        f"Another program is using {self.path}. Close its connection (a notebook "
                        "or a DuckDB shell, perhaps) and try again."
                    ) from error
                if announce_at and time.monotonic() > announce_at:
                    log.info("Waiting for another program to close the warehouse.")
                    announce_at = None
                time.sleep(0.05)
            else:
                # Connections within one process share their settings, which may be sealed already.
                with suppress(duckdb.InvalidInputException):
                    connection.execute(f"{_QUIET}; {_SEALED}" if read_only else _QUIET)
                return connection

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
