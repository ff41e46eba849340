"""Worker processes: starting them, keeping them from job to job, and ending them."""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from joblib.externals.loky import ProcessPoolExecutor

Result = TypeVar("Result")

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class Workers:
    """Numbered processes. Each starts with its first call, and takes one call at a time."""

    def __init__(self) -> None:
        self._started: dict[int, tuple[ProcessPoolExecutor, Future[Any]]] = {}

    def has_started(self, number: int) -> bool:
        return number in self._started

    def is_idle(self, number: int) -> bool:
        started = self._started.get(number)
        return started is not None and started[1].done()

    def submit(self, number: int, call: Callable[..., Result], *arguments: Any) -> Future[Result]:
        if self.has_started(number):
            process, _ = self._started[number]
        else:
            process = ProcessPoolExecutor(
                1, initializer=_serve, initargs=_lifeline()[:1], env=_ONE_THREAD
            )
        future: Future[Result] = process.submit(call, *arguments)
        self._started[number] = process, future
        return future

    def stop(self) -> None:
        """Let the idle ones end, and kill the busy ones."""
        while self._started:
            _, (process, latest) = self._started.popitem()
            # loky fails if it is killed with a call that it has not yet passed on.
            while not (latest.running() or latest.done()):
                time.sleep(0.001)
            busy = not latest.done()
            process.shutdown(wait=busy, kill_workers=busy)


_KEPT: ContextVar[Workers | None] = ContextVar("kept_workers", default=None)


@contextmanager
def kept_workers() -> Iterator[Workers]:
    """All jobs inside the outermost such block share their workers, which end with it."""
    if workers := _KEPT.get():
        yield workers
        return
    token = _KEPT.set(workers := Workers())
    try:
        yield workers
    finally:
        _KEPT.reset(token)
        workers.stop()


@cache
def _lifeline() -> tuple[Connection, Connection]:
    """A pipe that nobody writes to. It closes when this process ends, even by kill -9."""
    return multiprocessing.Pipe(duplex=False)


def _serve(lifeline: Connection) -> None:
    """Set a worker up to end with its caller, and not before."""

    def end_with_caller() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    threading.Thread(target=end_with_caller, daemon=True).start()
    # Ctrl-C reaches every process in the terminal; the caller alone answers it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Looking for garbage slows the imports, and the exit for which the caller waits.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
