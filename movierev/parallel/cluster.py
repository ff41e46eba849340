"""Tasks on a Dask cluster. Only `runner.run_tasks` calls this."""

import logging
from collections.abc import Callable, Generator, Sequence
from functools import cache, partial
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from movierev.checksum import code_checksum
from movierev.errors import MovierevError

Task = TypeVar("Task")
Result = TypeVar("Result")

CONNECT_SECONDS = 10

log = logging.getLogger(__name__)


def connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise MovierevError(
            'A --scheduler needs Dask. In movierev\'s folder, run: pip install ".[cluster]"'
        ) from None
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MovierevError(
            f"No Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`."
        ) from error


def on_cluster(
    function: Callable[[Task], Result], tasks: Sequence[Task], address: str
) -> Generator[tuple[int, Result]]:
    """Each task's index and result as it finishes. Dask gives a dead worker's tasks to another."""
    with connect(address) as client:
        from distributed import KilledWorker, as_completed
        from distributed.client import FutureCancelledError

        if not client.nthreads():
            log.info("Waiting for a worker to join %s.", address)
        run = partial(_run, code_checksum(), function)
        # Wrapped, or Dask would look inside tuples for tasks of its own.
        futures = client.map(run, [_Wrapped(task) for task in tasks], pure=False)
        indices = {future.key: index for index, future in enumerate(futures)}
        try:
            for future in as_completed(futures, loop=client.loop):
                yield indices[future.key], future.result()
        except (KilledWorker, FutureCancelledError, ImportError, OSError, RuntimeError) as error:
            # A scheduler that cannot import a model says so only in the cause.
            raise MovierevError(
                f"The cluster at {address} lost a task: {error.__cause__ or error}. Check that its "
                "scheduler is up, and that it and its workers have movierev, the module of any "
                "model of your own, and enough memory."
            ) from error


class _Wrapped:
    def __init__(self, task: Any) -> None:
        self.task = task


def _run(expected: str, function: Callable[[Any], Result], wrapped: _Wrapped) -> Result:
    if _prepare_worker() != expected:
        raise MovierevError("A worker has another version of movierev. Install this one on all.")
    return function(wrapped.task)


@cache
def _prepare_worker() -> str:
    # BLAS rounds differently on several threads, and would fight the other workers.
    threadpool_limits(limits=1)
    return code_checksum()
