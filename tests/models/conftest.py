import numpy as np
import pytest


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def problem():
    """Training differences, noisy unbalanced labels and test differences, on unequal scales."""

    def make(pairs=150, cues=4, seed=0):
        rng = np.random.default_rng(seed)
        train, test = rng.normal(0.3, 1, (2, pairs, cues))
        first_wins = train @ np.linspace(2, -1, cues) + rng.logistic(size=pairs) > 0
        scales = np.geomspace(0.1, 30, cues)
        return train * scales, first_wins, test * scales

    return make
