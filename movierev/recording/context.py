"""What a study computes with, besides its data."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from movierev.models import Model, compile_models
from movierev.parallel.runner import Jobs, perform, run_tasks
from movierev.progress import Progress, silent
from movierev.recording.stored_results import InMemory, StoredResults

Models = str | Iterable[Any] | None
"""Names, import paths or classifiers, as `resolve_models` takes them; None is the paper's 21."""

Answer = TypeVar("Answer")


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
