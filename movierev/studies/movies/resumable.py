"""Score many selections of films, saving on the way so that an interrupted run resumes."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from movierev.models.base import Floats
from movierev.recording.context import RunContext
from movierev.recording.stored_results import result_key
from movierev.studies.movies.draws import draw_tasks
from movierev.studies.movies.pairs import sampler_of
from movierev.studies.movies.selection import Selection
from movierev.studies.movies.settings import RobustnessSettings

_SAVE_EVERY_SECONDS = 5

log = logging.getLogger(__name__)


def score_resumably(
    selections: Sequence[Selection[RobustnessSettings]], context: RunContext
) -> list[Floats]:
    """Each selection's correct answers as draw x model, computing only what is not stored."""
    key = result_key("robustness", [(model.name, model.fingerprint) for model in context.models])
    can_store = all(model.fingerprint is not None for model in context.models)
    stored = context.stored.parts(key)
    names: list[list[str]] = []
    tasks: dict[str, Callable[[], Floats]] = {}
    for selection in selections:
        name = result_key(asdict(selection.settings), selection.checksum)
        chunks = draw_tasks(sampler_of(selection), context.models, selection.settings.draws)
        names.append([f"{name}/{number}" for number in range(len(chunks))])
        tasks |= {
            part: task for part, task in zip(names[-1], chunks, strict=True) if part not in stored
        }
    if len(tasks) < sum(map(len, names)):
        log.info("Reusing %d%% from an earlier run.", 100 - 100 * len(tasks) / sum(map(len, names)))

    parts, unsaved, saved_at = list(tasks), dict[str, Any](), time.monotonic()

    def save() -> None:
        nonlocal saved_at
        if can_store:
            context.stored.keep(key, unsaved)
        unsaved.clear()
        saved_at = time.monotonic()

    def keep(index: int, correct: Floats) -> None:
        stored[parts[index]] = unsaved[parts[index]] = correct.sum(axis=2).astype(int).tolist()
        if time.monotonic() - saved_at > _SAVE_EVERY_SECONDS:
            save()

    if tasks:
        try:
            context.run("Scoring variations", list(tasks.values()), keep)
        finally:
            save()
    return [np.vstack([stored[part] for part in chunks], dtype=float) for chunks in names]
