"""What a study computes with, besides its data."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from movierev.models import Model, compile_models
from movierev.parallel.runner import Jobs, perform, run_tasks, start_early
from movierev.progress import Progress, silent
from movierev.recording.stored_results import InMemory, StoredResults

Models = str | Iterable[Any] | None
"""Names, import paths or classifiers, as `resolve_models` takes them; None is the paper's 21."""

Answer = TypeVar("Answer")

_FITS_WORTH_A_WORKER = 4000


@dataclass(frozen=True)
class RunContext:
    """The models, and how to run them. Only the models can change a number."""

    models: tuple[Model, ...]
    jobs: Jobs = None
    progress: Progress = silent
    stored: StoredResults = field(default_factory=InMemory)

    @property
    def names(self) -> list[str]:
        return [model.name for model in self.models]

    def expect_fits(self, count: int) -> bool:
        """Start a worker ahead if so many fits are worth it, and say whether there is one.

        It prepares the models from the last and this process from the first. So after installing,
        each compiles about half of the kernels and finds the rest on disk.
        """
        return count >= _FITS_WORTH_A_WORKER and start_early(
            partial(compile_models, self.models[::-1]), self.jobs
        )

    def run(
        self,
        activity: str,
        tasks: Sequence[Callable[[], Answer]],
        on_result: Callable[[int, Answer], None] | None = None,
    ) -> list[Answer]:
        """Perform tasks that fit the models, side by side."""
        if self.models:
            compile_models(self.models, self.progress)
        return run_tasks(
            perform,
            tasks,
            jobs=self.jobs,
            activity=activity,
            progress=self.progress,
            on_result=on_result,
        )
