"""Measured flexibility, simulated once for each model and then reused."""

import hashlib
import logging
from dataclasses import asdict, replace

import numpy as np

from movierev.flexibility.recovery import Recovery, recover, summarise
from movierev.flexibility.scales import Flexibility, measured_scales, paper_scale
from movierev.flexibility.settings import RankSettings, RecoverySettings
from movierev.models.base import Floats
from movierev.recording.context import RunContext
from movierev.recording.stored_results import result_key
from movierev.settings import Settings

log = logging.getLogger(__name__)


def find_flexibility(settings: Settings, context: RunContext) -> Flexibility:
    """The scales that a study's settings ask for."""
    if not isinstance(settings, RankSettings) or settings.ranks == "none":
        return Flexibility()
    if settings.ranks == "paper":
        return paper_scale(context.names)
    return measured_scales(
        stored_recovery(RecoverySettings(replications=settings.replications), context)
    )


def stored_recovery(
    settings: RecoverySettings, context: RunContext, population: Floats | None = None
) -> Recovery:
    """Simulate only the learners that are not stored yet."""
    cues = None if population is None else hashlib.sha256(population.tobytes()).hexdigest()
    key = result_key(asdict(settings), cues)
    parts = {
        model.name: f"{model.name}{model.fingerprint}"
        for model in context.models
        if model.fingerprint is not None
    }
    stored = context.stored.parts(key)
    correct = {name: stored[part] for name, part in parts.items() if part in stored}
    if missing := [model for model in context.models if model.name not in correct]:
        simulated = recover(
            missing, settings, population=population, jobs=context.jobs, progress=context.progress
        )
        fresh = {model.name: rows.tolist() for model, rows in zip(missing, simulated, strict=True)}
        context.stored.keep(key, {parts[name]: fresh[name] for name in fresh if name in parts})
        correct |= fresh
    else:
        log.info("Using the stored flexibility.")
    answers = np.array([correct[name] for name in context.names])
    return replace(summarise(context.names, answers, settings), real_pairs=population is not None)
