"""Putting cues on a common scale, learned from the training pairs alone."""

from dataclasses import dataclass

import numpy as np

from movierev.models.base import Floats
from movierev.models.compiled import kernel


@dataclass(frozen=True)
class Scaling:
    """Maps a cue to `(value - centre) * factor`.

    A cue that was constant in training has a factor of 0: nothing can be learned from it.
    """

    centre: Floats
    factor: Floats

    def columns(self, differences: Floats, *, intercept: bool = False) -> Floats:
        """The scaled cues as cues x pairs, the kernels' layout; `intercept` adds a row of ones."""
        columns = np.empty((differences.shape[1] + intercept, len(differences)))
        _fill_columns(differences, self.centre, self.factor, columns)
        return columns


def standard_scaling(differences: Floats) -> Scaling:
    """To mean 0 and standard deviation 1."""
    return Scaling(*_centre_and_factor(differences, False))


def range_scaling(differences: Floats) -> Scaling:
    """To the range -1 to 1."""
    return Scaling(*_centre_and_factor(differences, True))


@kernel
def _centre_and_factor(differences: Floats, by_range: bool) -> tuple[Floats, Floats]:
    pairs, cues = differences.shape
    low, high, mean = np.empty(cues), np.empty(cues), np.empty(cues)
    centre, factor, squares = np.empty(cues), np.empty(cues), np.empty(cues)
    for cue in range(cues):
        low[cue], high[cue], mean[cue], squares[cue] = np.inf, -np.inf, 0.0, 0.0
    for pair in range(pairs):
        for cue in range(cues):
            value = differences[pair, cue]
            low[cue] = value if value < low[cue] else low[cue]
            high[cue] = value if value > high[cue] else high[cue]
            mean[cue] += value * (1 / pairs)
    for cue in range(cues):
        width = high[cue] - low[cue]
        # A range no wider than rounding error (0.3 - 0.2 against 0.2 - 0.1) is no variation.
        factor[cue] = 2 / width if width > 1e-14 * abs(high[cue]) else 0.0
        centre[cue] = low[cue] + width / 2 if by_range else mean[cue]
    if not by_range:
        # Squaring in units of the range cannot overflow or underflow.
        for pair in range(pairs):
            for cue in range(cues):
                deviation = (differences[pair, cue] - mean[cue]) * factor[cue]
                squares[cue] += deviation * deviation
        for cue in range(cues):
            if factor[cue] > 0:
                factor[cue] /= np.sqrt(squares[cue] / pairs)
    return centre, factor


@kernel
def _fill_columns(differences: Floats, centre: Floats, factor: Floats, columns: Floats) -> None:
    pairs, cues = differences.shape
    for pair in range(pairs):
        for cue in range(cues):
            columns[cue, pair] = (differences[pair, cue] - centre[cue]) * factor[cue]
        if len(columns) > cues:
            columns[cues, pair] = 1.0
