"""List recorded runs, and repeat one on the data that it saw."""

import hashlib
import json
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from movierev.checksum import code_checksum
from movierev.errors import MovierevError
from movierev.flexibility.recovery import RecoverySettings
from movierev.models import MODELS
from movierev.progress import Progress, silent
from movierev.recording.runs import package_versions
from movierev.store.typed_frames import select_frame
from movierev.store.warehouse import Home, Warehouse
from movierev.studies.flexibility import Bench, recorded_recovery
from movierev.studies.items.compare import compare
from movierev.studies.movies.evaluate import run_experiment
from movierev.studies.movies.robustness import Variation, run_variations
from movierev.studies.movies.selection import Selection
from movierev.studies.movies.settings import Settings
from movierev.studies.people.choices import choices

_TABLES = ("runs", "run_films", "scores", "draw_scores", "flexibility", "variation_accuracy")

log = logging.getLogger(__name__)


def repeat(
    run_id: int,
    *,
    home: Home = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Any:
    """Compute a run again from its recorded settings and films, whatever was ingested since.

    The result is of the kind that the run gave. It logs whether the numbers are those recorded,
    and if not, which versions have changed.
    """
    run_id = int(run_id)
    with Warehouse(home).reading() as connection:
        stored = {
            table: select_frame(connection, table, "WHERE run_id = ?", [run_id])
            for table in _TABLES
        }
    if stored["runs"].empty:
        raise MovierevError(f"There is no run {run_id}. `movierev runs` lists them.")
    run = stored["runs"].iloc[0]
    settings = json.loads(run["settings"])
    data = json.loads(run["data"]) if pd.notna(run["data"]) else {}
    for name in settings["models"]:
        if name not in MODELS and "." not in name and ":" not in name:
            raise MovierevError(
                f"{name} was passed to that run as a Python object, which is not kept. Make the "
                "same call again."
            )
    bench = Bench.of(settings.pop("models"), home, jobs, scheduler, progress)

    def films(recorded: dict[str, Any], variation: int = 0) -> Selection:
        values = stored["run_films"][stored["run_films"]["variation"] == variation]
        return Selection.recorded(Settings.of(**recorded), values, data)

    result: Any
    if run["command"] == "flexibility":
        result = recorded_recovery(
            bench, RecoverySettings(**settings), films(data["settings"]) if data else None
        )
        now, then = result.table["accuracy"], stored["flexibility"]["accuracy"]
    elif run["command"] in ("compare", "choices"):
        analyse: Any = compare if run["command"] == "compare" else choices
        others = {
            "models": bench.models,
            "home": home,
            "jobs": jobs,
            "scheduler": scheduler,
            "progress": progress,
        }
        result = analyse(
            *(_unchanged(path, sha256) for path, sha256 in data["files"]), **settings, **others
        )
        now, then = result.accuracy["accuracy"], data["accuracy"]
    elif run["command"] == "robustness":
        variations = [
            Variation(varied, choice, films(recorded, number))
            for number, (varied, choice, recorded) in enumerate(data["variations"])
        ]
        result = run_variations(variations, bench)
        now, then = result.accuracy["accuracy"], stored["variation_accuracy"]["accuracy"]
    else:
        result = run_experiment(films(settings), bench)
        now, then = (
            result.scores["correct"],
            pd.concat([stored["scores"], stored["draw_scores"]])["correct"],
        )
    _report(run_id, np.array_equal(now, then), json.loads(run["versions"]))
    return result


def _unchanged(path: str | None, sha256: str) -> str:
    if path is None:
        raise MovierevError("That run was given a DataFrame, which is not kept. Call it again.")
    if not Path(path).is_file() or hashlib.sha256(Path(path).read_bytes()).hexdigest() != sha256:
        raise MovierevError(f"{path} is gone or has changed since that run (SHA-256 {sha256}).")
    return path


def _report(run_id: int, same: bool, then: Mapping[str, str]) -> None:
    if same:
        log.info("The numbers are those of run %d.", run_id)
        return
    now = package_versions() | {"model_code": code_checksum()}
    changed = [f"{name} was {old:.12}" for name, old in then.items() if now.get(name) != old]
    cause = (
        ", ".join(changed) or "the versions are the same, so the processor may round differently"
    )
    log.warning("The numbers differ from those recorded for run %d: %s.", run_id, cause)
