"""Studies of a user's own tables. The tables stay where they are; a run records their checksums."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from movierev.datasets.catalog import DATASETS
from movierev.datasets.tables import published_table
from movierev.errors import MovierevError
from movierev.flexibility.scales import Flexibility
from movierev.recording.context import RunContext
from movierev.recording.runs import RunRecord
from movierev.recording.study import Inputs, ItsData, ItsSettings, Study
from movierev.results import Result
from movierev.settings import Settings
from movierev.tabular.columns import UserTable, read_user_table
from movierev.tabular.files import TABLE_SUFFIXES


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class TablesResult(Result):
    """A result on the user's own tables, which are its `sources`."""

    settings: Settings
    sources: list[UserTable]

    @property
    def main_numbers(self) -> list[float]:
        """Those by which a repeat is judged."""
        raise NotImplementedError


ItsResult = TypeVar("ItsResult", bound=TablesResult)


def study_of_tables(
    settings: type[ItsSettings],
    read: Callable[[ItsSettings, Inputs], ItsData],
    compute: Callable[[ItsData, RunContext, Flexibility], ItsResult],
) -> Study[ItsSettings, ItsData, ItsResult]:
    """A study that can be repeated while its files are unchanged."""

    def restore(recorded: ItsSettings, record: RunRecord, inputs: Inputs) -> ItsData:
        tables = [unchanged_table(*file) for file in record.data["files"]]
        return read(recorded, replace(inputs, tables=tables))

    return Study(
        settings, read, compute, record_tables, restore, lambda kept: kept.data["accuracy"]
    )


def record_tables(data: object, result: TablesResult) -> RunRecord:
    sums = [source.sha256 for source in result.sources]
    return RunRecord(
        result.settings,
        {},
        {
            "files": [[source.path, source.sha256, source.encoding] for source in result.sources],
            "accuracy": result.main_numbers,
        },
        sums[0] if len(sums) == 1 else hashlib.sha256(json.dumps(sums).encode()).hexdigest(),
    )


def unchanged_table(path: str | None, sha256: str, encoding: str | None = None) -> UserTable:
    if path is None:
        raise MovierevError("That run was given a DataFrame, which is not kept. Call it again.")
    # A file's path is recorded in full, so it is never taken for a name.
    if path in DATASETS and DATASETS[path].sha256 == sha256:
        return published_table(DATASETS[path])
    if not Path(path).is_file() or (table := read_user_table(path, encoding)).sha256 != sha256:
        raise MovierevError(f"{path} is gone or has changed since that run (SHA-256 {sha256}).")
    return table


def tables_in(folder: Path) -> list[Path]:
    """Hidden files and the lock files of spreadsheet programs are not the user's tables."""
    files = [
        file
        for file in sorted(folder.glob("*"))
        if file.suffix.lower() in (*TABLE_SUFFIXES, ".txt", ".dat")
        and not file.name.lower().startswith((".", "~$", "readme", "licen"))
        and not file.is_dir()
    ]
    if not files:
        raise MovierevError(f"{folder}: The folder holds no tables, such as .csv or .xlsx files.")
    return files
