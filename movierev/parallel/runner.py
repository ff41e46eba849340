"""The one place that runs tasks side by side.

The calling process works through the tasks itself, and worker processes join in once the job
proves long enough to repay their start-up. Threads would start faster, but the NumPy calls between
the kernels hold the GIL too much of the time.
"""

import multiprocessing
import threading
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError
from contextlib import closing, suppress
from numbers import Integral
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

from joblib import cpu_count
from joblib.externals.loky import BrokenProcessPool
from threadpoolctl import threadpool_limits

from movierev.errors import MovierevError
from movierev.parallel.workers import Workers, kept_workers
from movierev.progress import Progress, silent

Task = TypeVar("Task")
Result = TypeVar("Result")
Answer = TypeVar("Answer")

Jobs = int | str | None
"""How many cores of this machine to use, None for all, or the address of a Dask scheduler."""

WORKER_START_SECONDS = 2.0
"""Workers are not started for a job that should end sooner than this without them."""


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
        finishing = _on_this_machine(function, tasks, _spare_cores(jobs))
    results: dict[int, Result] = {}
    progress(activity, 0, len(tasks))
    with closing(finishing):
        for index, result in finishing:
            results[index] = result
            if on_result:
                on_result(index, result)
            progress(activity, len(results), len(tasks))
    return [results[index] for index in range(len(tasks))]


def start_early(preparation: Callable[[], object], jobs: Jobs) -> bool:
    """Inside `kept_workers`, start one worker now for a long job; False if `jobs` allows none.

    Nobody waits for `preparation` or hears of its errors, so it must only save time.
    """
    if isinstance(jobs, str) or not _spare_cores(jobs):
        return False
    with kept_workers() as workers:
        if not workers.has_started(0):
            workers.submit(0, preparation)
    return True


def _spare_cores(jobs: int | None) -> int:
    cores = count_workers(jobs)
    # A daemon may have no children.
    return 0 if multiprocessing.current_process().daemon else cores - 1


def _on_this_machine(
    function: Callable[[Task], Result], tasks: Sequence[Task], spare: int
) -> Generator[tuple[int, Result]]:
    count = min(spare, len(tasks) - 1)
    # A lone process is limited too, since BLAS rounds differently on several threads.
    with (
        threadpool_limits(limits=1),
        kept_workers() as workers,
        _Crew(function, tasks, workers, count) as crew,
    ):
        for _ in tasks:
            index = crew.claim() if crew.finished.empty() else None
            yield crew.collect() if index is None else (index, function(tasks[index]))


class _Crew(Generic[Task, Result]):
    """Worker processes, each fed by a thread that claims tasks in turn with the caller."""

    def __init__(
        self,
        function: Callable[[Task], Result],
        tasks: Sequence[Task],
        workers: Workers,
        count: int,
    ):
        self.function, self.tasks, self.workers, self.count = function, tasks, workers, count
        self.finished: SimpleQueue[tuple[int, Result] | BaseException] = SimpleQueue()
        self.claimed = 0
        self.lock, self.over = threading.Lock(), threading.Event()

    def __enter__(self) -> "_Crew[Task, Result]":
        self.began = time.monotonic()
        for number in range(self.count):
            threading.Thread(target=self._feed, args=[number], daemon=True).start()
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        with self.lock:
            self.over.set()
        if failure is not None:
            self.workers.stop()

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

    def _feed(self, number: int) -> None:
        while not self._can_join(number):
            if self.over.wait(0.02):
                return
        try:
            # It claims no task until it is ready, or the caller might be left waiting for it.
            self._ask(number, _receive, self.function, self.tasks[-1])
            while (index := self.claim()) is not None:
                self.finished.put((index, self._ask(number, self.function, self.tasks[index])))
        except BaseException as error:
            self.finished.put(error)

    def _can_join(self, number: int) -> bool:
        if self.workers.has_started(number):
            return self.workers.is_idle(number)
        return self._seconds_left() >= WORKER_START_SECONDS

    def _ask(self, number: int, call: Callable[..., Answer], *arguments: object) -> Answer:
        with self.lock:
            if self.over.is_set():
                raise CancelledError
            future = self.workers.submit(number, call, *arguments)
        return future.result()

    def _seconds_left(self) -> float:
        """What the unclaimed tasks would take at the pace so far."""
        pace = (time.monotonic() - self.began) / max(self.claimed, 1)
        return pace * (len(self.tasks) - self.claimed)


def _receive(*_: object) -> None:
    """Unpickling the arguments makes a worker import what they need."""
