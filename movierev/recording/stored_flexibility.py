"""Measured flexibility, simulated once for each model and then reused."""

import hashlib
import logging
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from movierev.flexibility.noise_fit import NoiseFit, fit_noise, summarise_noise
from movierev.flexibility.recovery import Recovery, recover, summarise
from movierev.flexibility.scales import (
    Flexibility,
    measured_scales,
    noise_scales,
    paper_scale,
    raw_scale,
)
from movierev.flexibility.settings import RankSettings, RecoverySettings
from movierev.models.base import Floats
from movierev.models.paper import PAPER_MODELS
from movierev.recording.context import RunContext
from movierev.recording.stored_results import result_key
from movierev.settings import Settings
from movierev.stats.tradeoff import Scale

log = logging.getLogger(__name__)


def find_flexibility(settings: Settings, context: RunContext) -> Flexibility:
    """The scales that a study's settings ask for."""
    if not isinstance(settings, RankSettings) or settings.ranks == "none":
        return Flexibility()
    if settings.ranks == "paper":
        return paper_scale(context.names)
    simulation = RecoverySettings(replications=settings.replications)
    if settings.ranks == "noise":
        return noise_scales(stored_noise_fit(simulation, context))
    return measured_scales(stored_recovery(simulation, context))


def every_scale(flexibility: Flexibility, context: RunContext) -> dict[str, Scale]:
    """Beside measured ranks, also the recovery's own accuracy and the fit to noise."""
    if (recovery := flexibility.recovery) is None:
        return flexibility.scales
    noise = noise_scales(stored_noise_fit(recovery.settings, context)).scales["noise"]
    return flexibility.scales | {"raw": raw_scale(recovery), "noise": noise}


def stored_recovery(
    settings: RecoverySettings, context: RunContext, population: Floats | None = None
) -> Recovery:
    correct, is_fresh = _simulated(recover, settings, context, population)
    if not is_fresh:
        log.info("Using the stored flexibility.")
    recovery = summarise(context.names, correct, settings)
    return replace(recovery, real_pairs=population is not None)


def stored_noise_fit(
    settings: RecoverySettings, context: RunContext, population: Floats | None = None
) -> NoiseFit:
    accuracy, _ = _simulated(fit_noise, settings, context, population)
    return summarise_noise(context.names, accuracy, settings.seed)


def _simulated(
    simulate: Callable[..., NDArray[Any]],
    settings: RecoverySettings,
    context: RunContext,
    population: Floats | None,
) -> tuple[NDArray[Any], bool]:
    """A row for each learner, and whether any had to be simulated because it was not stored."""
    cues = None if population is None else hashlib.sha256(population.tobytes()).hexdigest()
    key = result_key(simulate.__name__, asdict(settings), cues)
    parts = {
        model.name: f"{model.name}{model.fingerprint}"
        for model in context.models
        if model.fingerprint is not None
    }
    stored = context.stored.parts(key)
    rows = {name: stored[part] for name, part in parts.items() if part in stored}
    if missing := [model for model in context.models if model.name not in rows]:
        context.expect_fits(len(missing) * settings.replications * len(PAPER_MODELS))
        simulated = simulate(
            missing, settings, population=population, jobs=context.jobs, progress=context.progress
        )
        fresh = {model.name: its.tolist() for model, its in zip(missing, simulated, strict=True)}
        context.stored.keep(key, {parts[name]: fresh[name] for name in fresh if name in parts})
        rows |= fresh
    return np.array([rows[name] for name in context.names]), bool(missing)
