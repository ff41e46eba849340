"""The one place that runs tasks side by side."""

from collections.abc import Callable, Sequence
from numbers import Integral
from typing import TypeVar

from joblib import Parallel, cpu_count, delayed
from threadpoolctl import threadpool_limits

from movierev.errors import MovierevError
from movierev.progress import Progress, silent

Task = TypeVar("Task")
Result = TypeVar("Result")


def count_workers(jobs: int | None) -> int:
    """How many workers `jobs` asks for; None and -1 mean one for each usable core."""
    if jobs is None or jobs == -1:
        return cpu_count()
    if not isinstance(jobs, Integral) or jobs < 1:
        raise MovierevError(f"jobs must be 1 or more, or -1 for all cores, not {jobs!r}.")
    return int(jobs)


def run_tasks(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    *,
    jobs: int | None = None,
    activity: str,
    progress: Progress = silent,
) -> list[Result]:
    """`function(task)` for every task, in order. An error in a task stops the rest and is raised.

    The workers are threads: the models spend their time in kernels that release the GIL, and
    threads start at once and share the loaded kernels. Call `compile_models` first. Keep
    `function` and the tasks picklable and free of shared state, and each task coarse (tens of
    milliseconds or more). `progress` is called in the calling thread only.
    """
    workers = max(1, min(count_workers(jobs), len(tasks)))
    results: list[Result] = []
    progress(activity, 0, len(tasks))
    # One worker is limited too, since BLAS rounds differently on several threads.
    with threadpool_limits(limits=1):
        parallel = Parallel(workers, backend="threading", return_as="generator")
        for result in parallel(delayed(function)(task) for task in tasks):
            results.append(result)
            progress(activity, len(results), len(tasks))
    return results
