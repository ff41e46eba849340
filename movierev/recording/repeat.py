"""Compute a recorded run again, on the data that it saw."""

import logging
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from movierev.errors import MovierevError
from movierev.models import MODELS
from movierev.progress import Progress, silent
from movierev.recording.runs import (
    RunRecord,
    StoredRun,
    current_versions,
    stored_runs,
    stored_tables,
)
from movierev.recording.study import Inputs, Study, compute_and_record, open_context
from movierev.settings import Settings
from movierev.store.warehouse import Home, Warehouse

log = logging.getLogger(__name__)


def repeat(
    run_id: int,
    *,
    run_code: bool = False,
    home: Home = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Any:
    """Compute a run again from its recorded settings and data, whatever was ingested since.

    The result is of the kind that the run gave. It logs whether the numbers are those recorded,
    and if not, which versions have changed.

    Args:
        run_id: The run's number in `runs()`.
        run_code: Import and run the code that the run names, such as `my_module:model`.
            Without it such a run is refused, since a warehouse may come from anyone.
        home, jobs, scheduler, progress: As in `evaluate`.
    """
    warehouse = Warehouse(home)
    number = str(run_id).removesuffix(".0")
    if not (found := number.isdecimal() and stored_runs(warehouse, "run_id = ?", int(number))):
        raise MovierevError(f"There is no run {run_id}. `movierev runs` lists them.")
    [run] = found
    study = _study_of(run)
    settings = study.settings.recorded(run.settings)
    _require_consent(run, settings, run_code)
    context = open_context(study, run.models, warehouse, jobs, scheduler, progress)
    then = RunRecord(settings, stored_tables(warehouse, run.run_id), run.data)
    data = study.restore(settings, then, Inputs([], warehouse, context))
    result = compute_and_record(study, settings, data, context, warehouse)
    if list(study.numbers(study.record(data, result))) == list(study.numbers(then)):
        log.info("The numbers are those of run %d.", run.run_id)
    else:
        cause = _changes(run.versions)
        log.warning("The numbers differ from those recorded for run %d: %s.", run.run_id, cause)
    return result


def _study_of(run: StoredRun) -> Study[Any, Any, Any]:
    """Studies lie above this layer, and are found by their files' names."""
    package = Path(__file__).parents[1]
    for path in (package / "studies").rglob("*.py"):
        if path.stem == run.study:
            module = ".".join(path.relative_to(package.parent).with_suffix("").parts)
            if isinstance(study := getattr(import_module(module), "STUDY", None), Study):
                return study
    raise MovierevError(
        f"Run {run.run_id} is of `{run.study}`, which this movierev does not have. Upgrade it."
    )


def _require_consent(run: StoredRun, settings: Settings, run_code: bool) -> None:
    outside = [name for name in run.models if name not in MODELS] + [*settings.outside_code]
    for name in outside:
        if "." not in name and ":" not in name:
            raise MovierevError(
                f"{name} was passed to that run as a Python object, which is not kept. Make the "
                "same call again."
            )
    if outside and not run_code:
        raise MovierevError(
            f"Run {run.run_id} names code from outside movierev: {', '.join(outside)}. Repeating "
            "it imports and runs that code, from the current folder if it is there. If you trust "
            f"it: movierev repeat {run.run_id} --run-code"
        )
    if outside:
        log.info("Running %s.", ", ".join(outside))


def _changes(then: Mapping[str, str]) -> str:
    now = current_versions()
    changed = [f"{name} was {old:.12}" for name, old in then.items() if now.get(name) != old]
    return ", ".join(changed) or "the versions are the same, so the processor may round differently"
