"""What a study consists of, and the one wrapper that reads, finds flexibility and records."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

import pandas as pd

from movierev.flexibility.scales import Flexibility, paper_scale
from movierev.flexibility.settings import RankSettings
from movierev.models import resolve_models
from movierev.parallel.runner import checked_jobs
from movierev.parallel.workers import kept_workers
from movierev.progress import Progress
from movierev.recording.context import Models, RunContext
from movierev.recording.runs import RunRecord, record_run
from movierev.recording.stored_flexibility import find_flexibility
from movierev.recording.stored_results import InMemory, InWarehouse
from movierev.results import Result
from movierev.settings import Settings
from movierev.store.warehouse import Home, Warehouse
from movierev.tabular.columns import TableLike, UserTable, read_user_table

ItsSettings = TypeVar("ItsSettings", bound=Settings)
ItsData = TypeVar("ItsData")
ItsResult = TypeVar("ItsResult", bound=Result)

# A notebook that has no warehouse still measures flexibility only once.
_THIS_PROCESS = InMemory()


@dataclass(frozen=True)
class Inputs:
    """Where a study's data can come from: the user's tables, or the warehouse."""

    tables: Sequence[UserTable]
    warehouse: Warehouse
    context: RunContext


@dataclass(frozen=True)
class Study(Generic[ItsSettings, ItsData, ItsResult]):
    """A study is the constant STUDY in a file under studies/ that has the study's name.

    Attributes:
        read: Gives the data, which holds the settings too. It makes every refusal that it can,
            since nothing has been simulated or recorded yet.
        compute: The study itself, a pure function.
        record: What to keep of a run.
        restore: The data of a recorded run.
        numbers: The numbers in a record by which a repeat is judged.
    """

    settings: type[ItsSettings]
    read: Callable[[ItsSettings, Inputs], ItsData]
    compute: Callable[[ItsData, RunContext, Flexibility], ItsResult]
    record: Callable[[ItsData, ItsResult], RunRecord]
    restore: Callable[[ItsSettings, RunRecord, Inputs], ItsData]
    numbers: Callable[[RunRecord], Sequence[float]]
    uses_models: bool = True


@kept_workers()
def run_study(
    study: Study[ItsSettings, ItsData, ItsResult],
    settings: ItsSettings,
    tables: Sequence[TableLike | UserTable],
    models: Models,
    home: Home,
    jobs: int | None,
    scheduler: str | None,
    progress: Progress,
    encoding: str | None = None,
) -> ItsResult:
    """Read a study's data, compute its result, and record the run."""
    warehouse = Warehouse(home)
    # A run on a DataFrame cannot be repeated, so it is no reason to start a warehouse.
    keeps = warehouse.exists() or not any(map(_is_frame, tables))
    context = open_context(study, models, warehouse if keeps else None, jobs, scheduler, progress)
    if isinstance(settings, RankSettings) and settings.ranks == "paper":
        paper_scale(context.names)  # refuses a model that it lacks, before any film is loaded
    read = [it if isinstance(it, UserTable) else read_user_table(it, encoding) for it in tables]
    data = study.read(settings, Inputs(read, warehouse, context))
    return compute_and_record(study, settings, data, context, warehouse if keeps else None)


def _is_frame(table: TableLike | UserTable) -> bool:
    return table.path is None if isinstance(table, UserTable) else isinstance(table, pd.DataFrame)


def open_context(
    study: Study[Any, Any, Any],
    models: Models,
    warehouse: Warehouse | None,
    jobs: int | None,
    scheduler: str | None,
    progress: Progress,
) -> RunContext:
    """Refuse now what would otherwise fail after a long computation."""
    chosen = resolve_models(models) if study.uses_models else ()
    context = RunContext(chosen, checked_jobs(jobs, scheduler), progress)
    if warehouse is None:
        return replace(context, stored=_THIS_PROCESS)
    warehouse.require_writable()
    return replace(context, stored=InWarehouse(warehouse))


@kept_workers()
def compute_and_record(
    study: Study[ItsSettings, ItsData, ItsResult],
    settings: ItsSettings,
    data: ItsData,
    context: RunContext,
    warehouse: Warehouse | None,
) -> ItsResult:
    flexibility = find_flexibility(settings, context)
    result = study.compute(data, context, flexibility)
    if warehouse is None:
        return result
    record = study.record(data, result)
    if flexibility.recovery is not None:
        record = replace(
            record, tables={"flexibility": flexibility.recovery.table, **record.tables}
        )
    return replace(result, run_id=record_run(warehouse, result.study, context.names, record))
