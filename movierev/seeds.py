"""Random streams that depend on what they are for, not on when they are asked for."""

import hashlib
import operator

import numpy as np
from numpy.typing import NDArray

REPLICATES = 2000


def random_stream(seed: int, *labels: str | int) -> np.random.Generator:
    """The generator for `seed` and `labels`, such as a model's name and the number of a draw.

    The same arguments give the same stream in every process, and different ones give
    independent streams.
    """
    # NumPy's strings and integers print differently from Python's, so convert them first.
    parts = [str(label) if isinstance(label, str) else operator.index(label) for label in labels]
    key = ascii([operator.index(seed), *parts]).encode()
    digest = hashlib.blake2b(key, digest_size=16).digest()
    # The digest as a number's 32-bit words, lowest first. NumPy is slow to split the number itself.
    return np.random.Generator(np.random.PCG64(np.frombuffer(digest[::-1], "<u4")))


def normal_draws(
    mean: NDArray[np.float64], covariance: NDArray[np.float64], rng: np.random.Generator
) -> NDArray[np.float64]:
    """`REPLICATES` rows from a normal, whose covariance may be singular."""
    values, vectors = np.linalg.eigh(covariance)
    # Rounding leaves a trace of variance where there is none, which would break ties.
    root = (vectors * np.sqrt(np.where(values > 1e-12 * values.max(), values, 0))) @ vectors.T
    return np.asarray(mean + rng.standard_normal((REPLICATES, len(mean))) @ root).round(10)
