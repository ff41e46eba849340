"""Random streams that depend on what they are for, not on when they are asked for."""

import hashlib
import operator

import numpy as np


def random_stream(seed: int, *labels: str | int) -> np.random.Generator:
    """The generator for `seed` and `labels`, such as a model's name and the number of a draw.

    The same arguments give the same stream in every process, and different ones give
    independent streams.
    """
    # NumPy's strings and integers print differently from Python's, so convert them first.
    parts = [str(label) if isinstance(label, str) else operator.index(label) for label in labels]
    key = ascii([operator.index(seed), *parts]).encode()
    return np.random.default_rng(int.from_bytes(hashlib.blake2b(key, digest_size=16).digest()))
