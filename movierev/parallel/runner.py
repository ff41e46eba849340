"""The one place that runs tasks side by side.

The calling process works through the tasks itself, and worker processes join in once the job
proves long enough to repay their start-up. Threads would start faster, but the NumPy calls between
the kernels hold the GIL too much of the time.
"""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from functools import cache
from multiprocessing.connection import Connection
from numbers import Integral
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

from joblib import cpu_count
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor
from threadpoolctl import threadpool_limits

from movierev.errors import MovierevError
from movierev.progress import Progress, silent

Task = TypeVar("Task")
Result = TypeVar("Result")

Jobs = int | str | None
"""How many cores of this machine to use, None for all, or the address of a Dask scheduler."""

WORKER_START_SECONDS = 2.0
"""Workers are not started for a job that should end sooner than this without them."""

_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


def count_workers(jobs: int | None) -> int:
    """How many workers `jobs` asks for; None and -1 mean one for each usable core."""
    if jobs is None or jobs == -1:
        return cpu_count()
    if not isinstance(jobs, Integral) or jobs < 1:
        raise MovierevError(f"jobs must be 1 or more, or -1 for all cores, not {jobs!r}.")
    return int(jobs)


def checked_jobs(jobs: int | None, scheduler: str | None) -> Jobs:
    """Where tasks will run. What cannot work is refused now, before anything is written."""
    count_workers(jobs)
    if scheduler is None:
        return jobs
    from movierev.parallel.cluster import connect

    connect(scheduler).close()
    return scheduler


def perform(task: Callable[[], Result]) -> Result:
    """The `function` for tasks that are themselves calls."""
    return task()


def run_tasks(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    *,
    jobs: Jobs = None,
    activity: str,
    progress: Progress = silent,
    on_result: Callable[[int, Result], None] | None = None,
) -> list[Result]:
    """`function(task)` for every task, in order. An error in a task stops the rest and is raised.

    `function`, the tasks and the results must be picklable, and each task coarse (tens of
    milliseconds or more). Call `compile_models` first, so that workers find the kernels on disk.
    `progress`, and `on_result` with each task's index, are called in the calling thread only.
    """
    if isinstance(jobs, str):
        from movierev.parallel.cluster import on_cluster

        finishing = on_cluster(function, tasks, jobs)
    else:
        finishing = _on_this_machine(function, tasks, count_workers(jobs))
    results: dict[int, Result] = {}
    progress(activity, 0, len(tasks))
    with closing(finishing):
        for index, result in finishing:
            results[index] = result
            if on_result:
                on_result(index, result)
            progress(activity, len(results), len(tasks))
    return [results[index] for index in range(len(tasks))]


def _on_this_machine(
    function: Callable[[Task], Result], tasks: Sequence[Task], cores: int
) -> Generator[tuple[int, Result]]:
    workers = min(cores, len(tasks)) - 1
    if multiprocessing.current_process().daemon:
        workers = 0  # such a process may have no children
    # A lone process is limited too, since BLAS rounds differently on several threads.
    with threadpool_limits(limits=1), _Crew(function, tasks, workers) as crew:
        for _ in tasks:
            index = crew.claim() if crew.finished.empty() else None
            yield crew.collect() if index is None else (index, function(tasks[index]))


class _Crew(Generic[Task, Result]):
    """Worker processes, each fed by a thread that claims tasks in turn with the caller."""

    def __init__(self, function: Callable[[Task], Result], tasks: Sequence[Task], workers: int):
        self.function, self.tasks, self.workers = function, tasks, workers
        self.finished: SimpleQueue[tuple[int, Result] | BaseException] = SimpleQueue()
        self.claimed = 0
        self.lock, self.over = threading.Lock(), threading.Event()
        self.pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> "_Crew[Task, Result]":
        self.began = time.monotonic()
        for _ in range(self.workers):
            threading.Thread(target=self._feed, daemon=True).start()
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        with self.lock:
            self.over.set()
        if self.pool is not None:
            self.pool.shutdown(wait=failure is not None, kill_workers=failure is not None)

    def claim(self) -> int | None:
        """The index of a task that nobody has taken, if any is left."""
        with self.lock:
            if self.claimed == len(self.tasks):
                return None
            self.claimed += 1
            return self.claimed - 1

    def collect(self) -> tuple[int, Result]:
        """Wait for a worker's next index and result, or raise its error."""
        while True:
            # Windows does not interrupt a wait that has no timeout.
            with suppress(Empty):
                outcome = self.finished.get(timeout=0.1)
                break
        if isinstance(outcome, BrokenProcessPool):
            raise MovierevError(
                "A worker process died, perhaps for lack of memory. Try fewer jobs."
            ) from outcome
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome

    def _feed(self) -> None:
        while self._seconds_left() < WORKER_START_SECONDS:
            if self.over.wait(0.05):
                return
        try:
            while (index := self.claim()) is not None:
                with self.lock:
                    if self.over.is_set():
                        return
                    self.pool = self.pool or ProcessPoolExecutor(
                        self.workers, initializer=_serve, initargs=_lifeline()[:1], env=_ONE_THREAD
                    )
                    future = self.pool.submit(self.function, self.tasks[index])
                self.finished.put((index, future.result()))
        except BaseException as error:
            self.finished.put(error)

    def _seconds_left(self) -> float:
        """What the unclaimed tasks would take at the pace so far."""
        pace = (time.monotonic() - self.began) / max(self.claimed, 1)
        return pace * (len(self.tasks) - self.claimed)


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
