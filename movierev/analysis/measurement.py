"""Measured flexibility, simulated once and then read from the warehouse."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from movierev.flexibility import Recovery, RecoverySettings, recover, summarise
from movierev.models import Model, code_checksum, resolve_models
from movierev.names import split_names
from movierev.progress import Progress, silent
from movierev.store.runs import checksum, package_versions, record_run, store_parts, stored_parts
from movierev.store.warehouse import Home, Warehouse
from movierev.tasks import count_workers

Models = str | Iterable[str | Model] | None
"""Names, in a list or separated by commas; None is the paper's 21."""

log = logging.getLogger(__name__)


def chosen_models(models: Models) -> tuple[Model, ...]:
    return resolve_models(None if models is None else split_names(models))


def measure_flexibility(
    models: Models = None,
    *,
    home: Home = None,
    jobs: int | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> Recovery:
    """Rank models by how well they recover the choices that the paper's 21 generate.

    `settings` are those of `RecoverySettings`, such as `replications` and `seed`. The result is
    stored, and reused while the settings and the model code stay the same.
    """
    learners, warehouse = chosen_models(models), Warehouse(home)
    recovery = stored_recovery(learners, RecoverySettings(**settings), warehouse, jobs, progress)
    record_run(
        warehouse,
        "flexibility",
        asdict(recovery.settings) | {"models": [learner.name for learner in learners]},
        {"flexibility": recovery.table},
        model_code=code_checksum(),
    )
    return recovery


def stored_recovery(
    learners: Sequence[Model],
    settings: RecoverySettings,
    warehouse: Warehouse,
    jobs: int | None,
    progress: Progress,
) -> Recovery:
    """Simulate only the learners that the warehouse lacks."""
    count_workers(jobs)
    versions = package_versions()
    key = checksum([asdict(settings), code_checksum(), versions["numpy"], versions["numba"]])
    correct = stored_parts(warehouse, key)
    if missing := [learner for learner in learners if learner.name not in correct]:
        warehouse.require_writable()
        simulated = recover(missing, settings, jobs=jobs, progress=progress)
        fresh = {model.name: rows.tolist() for model, rows in zip(missing, simulated, strict=True)}
        store_parts(warehouse, key, fresh)
        correct |= fresh
    else:
        log.info("Using the stored flexibility.")
    names = [learner.name for learner in learners]
    return summarise(names, np.array([correct[name] for name in names]), settings)
