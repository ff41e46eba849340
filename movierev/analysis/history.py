"""List recorded runs, and repeat one on the data that it saw."""

import json
import logging
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from movierev.analysis.evaluation import Evaluation, record_evaluation, run_experiment
from movierev.analysis.measurement import chosen_models, measure_flexibility
from movierev.analysis.selection import Selection
from movierev.analysis.settings import Settings
from movierev.errors import MovierevError
from movierev.flexibility import Recovery
from movierev.models import code_checksum
from movierev.progress import Progress, silent
from movierev.store.frames import read_table
from movierev.store.runs import package_versions
from movierev.store.warehouse import Home, Warehouse

log = logging.getLogger(__name__)


def repeat(
    run_id: int, *, home: Home = None, jobs: int | None = None, progress: Progress = silent
) -> Evaluation | Recovery:
    """Compute a run again from its recorded settings and films, whatever was ingested since.

    It logs whether the numbers are those recorded, and if not, which versions have changed.
    """
    warehouse = Warehouse(home)
    with warehouse.reading() as connection:
        stored = {
            table: read_table(connection, table, "WHERE run_id = ?", [run_id])
            for table in ("runs", "run_films", "scores", "draw_scores", "flexibility")
        }
    if stored["runs"].empty:
        raise MovierevError(f"There is no run {run_id}. `movierev runs` lists them.")
    run = stored["runs"].iloc[0]
    settings = json.loads(run["settings"])
    models = chosen_models(settings.pop("models"))
    result: Evaluation | Recovery
    if run["command"] == "flexibility":
        result = measure_flexibility(models, home=home, jobs=jobs, progress=progress, **settings)
        same = np.array_equal(result.table["accuracy"], stored["flexibility"]["accuracy"])
    else:
        selection = _selection(settings, stored["run_films"], json.loads(run["data"]), run_id)
        result = run_experiment(selection, models, warehouse, jobs, progress)
        result = replace(result, run_id=record_evaluation(result, warehouse))
        scores = pd.concat([stored["scores"], stored["draw_scores"]])
        same = np.array_equal(result.scores["correct"], scores["correct"])
    _report(run_id, same, json.loads(run["versions"]))
    return result


def _selection(
    recorded: Mapping[str, Any], values: pd.DataFrame, provenance: dict[str, Any], run_id: int
) -> Selection:
    if values.empty:
        raise MovierevError(
            f"Run {run_id} used a source that has been purged, and cannot be repeated."
        )
    settings = Settings.of(**recorded)
    keys = ["year", "rank", "imdb_id", "title"]
    films = values.pivot(index=keys, columns="variable", values="value").sort_index()
    columns = [settings.criterion, *(settings.cues or ())]
    return Selection(settings, films[columns].rename_axis(columns=None).reset_index(), provenance)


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
