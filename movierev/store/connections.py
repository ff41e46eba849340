"""Open a DuckDB file: wait for its lock, seal a reader, and explain what goes wrong."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import duckdb
from duckdb import DuckDBPyConnection

from movierev.errors import MovierevError
from movierev.working_folders import working_folder

LOCK_WAIT_SECONDS = 30.0
_SILENT_WAIT_SECONDS = 2.0
_MANY_RECORDS = 400_000

# A read-only connection could otherwise still COPY TO, ATTACH, or fetch an extension.
_SEALED = "SET enable_external_access = false; SET lock_configuration = true"
# DuckDB shares a file's settings only among connections that were opened with the same ones.
_OURS_ALONE: dict[str, Any] = {"custom_user_agent": "movierev", "enable_external_access": False}
_QUIET = "SET enable_progress_bar = false"

# DuckDB has no error classes for these, or wraps them in others.
_LOCK_SIGNS = (
    "set lock",
    "different configuration",
    "another process",
    "already open",
    "handle conflict",
)
_DAMAGE_SIGNS = (
    "corrupt database",
    "data corruption",
    "not a valid duckdb",
    "could not read enough bytes",
    "could not read all bytes",
    "serialization error",
    "replaying wal",
    "database file with version number",
)
_FILE_FAILURES = (duckdb.OperationalError, duckdb.FatalException, duckdb.InternalError)

T = TypeVar("T")

_restored_locks: dict[Path, BinaryIO] = {}

log = logging.getLogger(__name__)


@contextmanager
def reader(path: Path) -> Iterator[DuckDBPyConnection]:
    """A connection that can change nothing and reach no other file."""
    connection, is_beside_another = when_unlocked(path, lambda: _sealed_connection(path))
    try:
        yield connection
    finally:
        connection.close()
        if is_beside_another:
            _restore_lock(path)


@contextmanager
def writer(path: Path) -> Iterator[DuckDBPyConnection]:
    with closing(when_unlocked(path, lambda: duckdb.connect(path))) as connection:
        yield connection.execute(_QUIET)


def in_memory() -> DuckDBPyConnection:
    return duckdb.connect(config={"temp_directory": ""}).execute(_QUIET)


@contextmanager
def spilling() -> Iterator[DuckDBPyConnection]:
    """As `in_memory`, but what passes `bound_memory` goes to a temporary folder."""
    with working_folder() as folder, closing(in_memory()) as connection:
        yield connection.execute("SET temp_directory = ?", [str(folder)])


def bound_memory(connection: DuckDBPyConnection, incoming: int, room: int) -> None:
    """Left alone, DuckDB takes most of the machine's memory before it uses the disk.

    A step may then run out of memory, unpredictably, so be ready to try again with more `room`.
    """
    query = "SELECT count(*), current_setting('threads') FROM records"
    [(records, threads)] = connection.execute(query).fetchall()
    if records + incoming > _MANY_RECORDS:
        # Each thread needs room of its own, and some steps cannot spill.
        threads = min(threads, 4)
        megabytes = room * (120 * threads + (records + incoming) // 20_000)
        connection.execute(f"SET threads = {threads}; SET memory_limit = '{megabytes}MB'")


def attach(connection: DuckDBPyConnection, path: Path, name: str, *, read_only: bool) -> None:
    quoted = str(path).replace("'", "''")
    connection.execute(f"ATTACH '{quoted}' AS {name} (TYPE duckdb, READ_ONLY {read_only})")


def seal(connection: DuckDBPyConnection) -> None:
    connection.execute(_SEALED)


def when_unlocked(path: Path, open_it: Callable[[], T]) -> T:
    """Call `open_it` until nobody else holds the file, or the wait is over."""
    try:
        return open_it()
    except duckdb.Error as error:
        if not _is_lock_conflict(error):
            raise
    # Importing tenacity would slow every `sql` and `status`, and few have to wait.
    from tenacity import RetryError, Retrying, retry_if_exception, stop_after_delay, wait_fixed

    def keep_trying(seconds: float) -> T:
        return Retrying(
            retry=retry_if_exception(_is_lock_conflict),
            stop=stop_after_delay(seconds),
            wait=wait_fixed(0.05),
        )(open_it)

    with suppress(RetryError):
        return keep_trying(min(_SILENT_WAIT_SECONDS, LOCK_WAIT_SECONDS))
    log.info("Waiting for another program to close the warehouse.")
    try:
        return keep_trying(LOCK_WAIT_SECONDS - _SILENT_WAIT_SECONDS)
    except RetryError as error:
        raise MovierevError(
            f"Another program is using {path}. Close its connection (a notebook or a DuckDB "
            "shell, perhaps) and try again."
        ) from error


def is_file_failure(error: BaseException) -> bool:
    """Whether the file or the disk is at fault, and not the query."""
    if isinstance(error, _FILE_FAILURES):
        return not isinstance(error, duckdb.OutOfMemoryException)
    return _mentions(str(error), _DAMAGE_SIGNS)


@contextmanager
def explaining_failure(path: Path, *, writing: bool) -> Iterator[None]:
    """DuckDB checks a block only when it reads it, so any query may be the one to find damage."""
    try:
        yield
    except (duckdb.Error, OSError) as error:
        if not (is_file_failure(error) or (writing and isinstance(error, OSError))):
            raise
        cause = " ".join(str(error).partition("Stack Trace")[0].split()).rstrip(".")
        if _mentions(cause, _DAMAGE_SIGNS):
            raise MovierevError(
                f"{path} is damaged, perhaps by a copy that was cut short or a failing disk "
                f"({cause}). Put a backup in its place, or move it away, with any {path.name}.wal, "
                "and run `movierev ingest` again on your files or a snapshot."
            ) from error
        raise MovierevError(
            f"Could not {'write to' if writing else 'read'} {path}: {cause}. Check the free space "
            "and the permissions, or name another folder with --home."
        ) from error


def _sealed_connection(path: Path) -> tuple[DuckDBPyConnection, bool]:
    """Also says whether this process has the file open already, with settings of its own."""
    with suppress(duckdb.ConnectionException):
        connection = duckdb.connect(path, read_only=True, config=_OURS_ALONE)
        # Another of our readers in this process may have sealed it already.
        with suppress(duckdb.InvalidInputException):
            seal(connection.execute(_QUIET))
        return connection, False
    # The user has it open. Attached to a database of our own, it is sealed for us alone.
    connection = in_memory()
    try:
        attach(connection, path, path.stem, read_only=True)
        connection.execute(f"USE {path.stem}; DETACH memory")
        seal(connection)
    except duckdb.Error:
        connection.close()
        raise
    return connection, True


def _restore_lock(path: Path) -> None:
    """On Unix, closing a file ends all of the process's locks on it, the user's reader's too.

    The same rule ends this lock when the user closes theirs.
    """
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):
            if path in _restored_locks:
                _restored_locks.pop(path).close()
            _restored_locks[path] = path.open("rb")
            fcntl.lockf(_restored_locks[path], fcntl.LOCK_SH | fcntl.LOCK_NB)


def _is_lock_conflict(error: BaseException) -> bool:
    return isinstance(error, duckdb.Error) and _mentions(str(error), _LOCK_SIGNS)


def _mentions(message: str, signs: tuple[str, ...]) -> bool:
    return any(sign in message.lower() for sign in signs)
