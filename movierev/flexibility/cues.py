"""The cues of a simulated environment."""

import numpy as np

from movierev.flexibility.settings import RecoverySettings
from movierev.models.base import Floats


def draw_cues(
    rows: int, settings: RecoverySettings, population: Floats | None, rng: np.random.Generator
) -> Floats:
    """Normal cues, or rows drawn from `population`."""
    if population is not None:
        return population[rng.integers(len(population), size=rows)]
    return correlated_normal(rows, settings.cues, settings.correlation, rng) * settings.cue_sd


def correlated_normal(rows: int, cues: int, correlation: float, rng: np.random.Generator) -> Floats:
    """Standard normal columns, every two of which have this correlation."""
    independent = rng.standard_normal((rows, cues))
    if not correlation:
        return independent
    # A row's mean and its deviations from that mean are independent, so each is scaled by itself.
    mean = independent.mean(axis=1, keepdims=True)
    shared = np.sqrt(max(1 + (cues - 1) * correlation, 0))
    return np.asarray(np.sqrt(1 - correlation) * (independent - mean) + shared * mean)
