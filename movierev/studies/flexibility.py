"""Measured flexibility, simulated once and then read from the warehouse."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from movierev.checksum import code_checksum
from movierev.errors import MovierevError, unknown_name
from movierev.flexibility.recovery import Recovery, RecoverySettings, recover, summarise
from movierev.models import PAPER_TABLE_1, Model, resolve_models
from movierev.parallel.runner import Jobs, checked_jobs
from movierev.progress import Progress, silent
from movierev.recording.runs import (
    checksum,
    package_versions,
    record_run,
    store_parts,
    stored_parts,
)
from movierev.stats.tradeoff import Scale
from movierev.store.warehouse import Home, Warehouse
from movierev.studies.accuracy import AccuracyResult
from movierev.studies.movies.pairs import find_films, keep_bundled, real_differences
from movierev.studies.movies.selection import Selection
from movierev.studies.movies.settings import Settings
from movierev.tabular.columns import UserTable

Models = str | Iterable[Any] | None
"""What `resolve_models` takes; None is the paper's 21."""

RANK_SCALES = ("measured", "paper", "none")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Bench:
    """What every analysis works with: the models, the cores, and where results are kept."""

    models: tuple[Model, ...]
    warehouse: Warehouse
    jobs: Jobs
    progress: Progress

    @classmethod
    def of(
        cls, models: Models, home: Home, jobs: int | None, scheduler: str | None, progress: Progress
    ) -> "Bench":
        chosen = resolve_models(models)
        bench = cls(chosen, Warehouse(home), checked_jobs(jobs, scheduler), progress)
        bench.warehouse.require_writable()
        return bench

    @property
    def names(self) -> list[str]:
        return [model.name for model in self.models]

    def record(
        self, command: str, settings: dict[str, Any], results: dict[str, pd.DataFrame], **data: Any
    ) -> int:
        settings = settings | {"models": self.names}
        return record_run(
            self.warehouse, command, settings, results, model_code=code_checksum(), **data
        )

    def record_on_files(
        self,
        command: str,
        settings: dict[str, Any],
        sources: Sequence[UserTable],
        result: AccuracyResult,
    ) -> int:
        """Record a run on a user's own tables, which stay where they are."""
        files = [[source.path, source.sha256] for source in sources]
        data = {"files": files, "accuracy": result.accuracy["accuracy"].tolist()}
        results = {"flexibility": result.recovery.table} if result.recovery else {}
        sha256 = (
            sources[0].sha256 if len(sources) == 1 else checksum([sha256 for _, sha256 in files])
        )
        return self.record(command, settings, results, data=data, data_sha256=sha256)


def measure_flexibility(
    models: Models = None,
    *,
    real_pairs: bool = False,
    home: Home = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
    **settings: Any,
) -> Recovery:
    """Rank models by how well they recover the choices that the paper's 21 generate.

    `settings` are those of `RecoverySettings`: `replications` and `seed`, and the environment's
    `cues`, `correlation`, `rows`, `noise` and `shift`. With `real_pairs`, cues are the differences
    between the films of the default `evaluate`. The result is stored, and reused while the settings
    and the model code stay the same.
    """
    bench, wanted = Bench.of(models, home, jobs, scheduler, progress), RecoverySettings(**settings)
    selection = None
    if real_pairs:
        if wanted.correlation or wanted.cues != RecoverySettings.cues:
            raise MovierevError(
                "Real pairs have their own cues. Leave out --cues and --correlation."
            )
        selection, bundled = find_films(Settings(), bench.warehouse)
        keep_bundled(bundled, bench.warehouse)
    return recorded_recovery(bench, wanted, selection)


def recorded_recovery(
    bench: Bench, settings: RecoverySettings, films: Selection | None
) -> Recovery:
    recovery = stored_recovery(bench, settings, films)
    results, data = {"flexibility": recovery.table}, dict[str, Any]()
    if films is not None:
        results["run_films"] = films.values
        data = {
            "data": films.provenance | {"settings": asdict(films.settings)},
            "data_sha256": films.checksum,
        }
    bench.record("flexibility", asdict(recovery.settings), results, **data)
    return recovery


def stored_recovery(
    bench: Bench, settings: RecoverySettings, films: Selection | None = None
) -> Recovery:
    """Simulate only the learners that the warehouse lacks."""
    population = None if films is None else real_differences(films)
    if population is not None:
        settings = replace(settings, cues=population.shape[1])
    key = result_key(asdict(settings), films and films.checksum)
    parts = {
        model.name: f"{model.name}{model.fingerprint}"
        for model in bench.models
        if model.fingerprint is not None
    }
    stored = stored_parts(bench.warehouse, key)
    correct = {name: stored[part] for name, part in parts.items() if part in stored}
    if missing := [model for model in bench.models if model.name not in correct]:
        simulated = recover(
            missing, settings, population=population, jobs=bench.jobs, progress=bench.progress
        )
        fresh = {model.name: rows.tolist() for model, rows in zip(missing, simulated, strict=True)}
        store_parts(
            bench.warehouse, key, {parts[name]: fresh[name] for name in fresh if name in parts}
        )
        correct |= fresh
    else:
        log.info("Using the stored flexibility.")
    recovery = summarise(bench.names, np.array([correct[name] for name in bench.names]), settings)
    return replace(recovery, real_pairs=films is not None)


def result_key(*inputs: object) -> str:
    """Names a simulation by its inputs and by all the code that could change its numbers."""
    versions = package_versions()
    return checksum(
        [*inputs, code_checksum(), *(versions[name] for name in ("movierev", "numpy", "numba"))]
    )


def require_ranks(bench: Bench, ranks: str, replications: int) -> None:
    """Refuse a scale of flexibility that could not be had."""
    RecoverySettings(replications=replications)
    if ranks not in RANK_SCALES:
        raise unknown_name("scale of ranks", ranks, RANK_SCALES)
    if ranks == "paper" and (others := [name for name in bench.names if name not in PAPER_TABLE_1]):
        raise MovierevError(f"The paper has no rank for {others[0]}. Use --ranks measured.")


def flexibility_scales(
    bench: Bench, ranks: str, replications: int
) -> tuple[dict[str, Scale], Recovery | None]:
    """The scale asked for and, where it has enough of the models, the paper's."""
    scales, recovery = {}, None
    if ranks == "measured":
        recovery = stored_recovery(bench, RecoverySettings(replications=replications))
        scales["measured"] = Scale(
            recovery.table.set_index("model")["rank_score"], recovery.rank_replicates
        )
    published = _published(bench.names)
    if ranks == "paper" or (ranks == "measured" and len(published) >= 4):
        scales["paper"] = Scale(pd.Series(published, dtype=float))
    return scales, recovery


def _published(names: Sequence[str]) -> dict[str, float]:
    return {name: PAPER_TABLE_1[name].rank_score for name in names if name in PAPER_TABLE_1}
