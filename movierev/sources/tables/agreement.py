"""How far a column's values agree with those already known of the same films."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from movierev.schema import Variable

FEWEST_FILMS = 3

# Two honest sources give the same budget for about 7 films in 10, and the same gross for more.
_HONEST_SHARE = 0.7
_SAME_AMOUNT = 1.05
_SAME_MEASURE = 1.2  # a film has several cuts, and its theatres are counted on several days
_MANY_FILMS = 20


@dataclass(frozen=True)
class Agreement:
    """A column read as `variable`. `theirs` and `known` hold the same films, indexed by line."""

    variable: Variable
    theirs: "pd.Series[float]"
    known: "pd.Series[float]"

    @classmethod
    def between(
        cls, variable: Variable, theirs: "pd.Series[float]", known: "pd.Series[float]"
    ) -> "Agreement":
        lines = theirs.index[theirs > 0].intersection(known.index[known > 0])
        return cls(variable, theirs[lines], known[lines])

    @property
    def films(self) -> int:
        return len(self.theirs)

    @property
    def typical_ratio(self) -> float:
        return float((self.theirs / self.known).median()) if self.films else math.nan

    @property
    def matching(self) -> "pd.Series[bool]":
        """By line. Other sites' scores lie near IMDb's, so a few films must lie nearer still."""
        return self._within(points=0.2 if self.films >= _MANY_FILMS else 0.1)

    @property
    def is_clear(self) -> bool:
        """Enough to say that a column of unknown meaning is this variable."""
        if self.variable.grows:
            return self._is_the_same_count()
        fewest = FEWEST_FILMS if self.variable.is_amount else FEWEST_FILMS + 1
        return self.films >= fewest and self.matching.mean() >= 0.75

    @property
    def is_refuted(self) -> bool:
        """Enough to say that the column is not this variable, whatever it is called."""
        if self.variable.grows:
            return self.films >= 5 and self._highest_likely_order() < 0.6
        near = int(self._within(points=0.3).sum())
        if self.films < FEWEST_FILMS or 2 * near >= self.films:
            return False
        chance_if_honest = sum(
            math.comb(self.films, k) * _HONEST_SHARE**k * (1 - _HONEST_SHARE) ** (self.films - k)
            for k in range(near + 1)
        )
        return chance_if_honest < 0.05

    @property
    def is_ruled_out(self) -> bool:
        """Refuted or, where nothing claims it, unclear although many films have spoken."""
        return self.is_refuted or (self.films >= _MANY_FILMS and not self.is_clear)

    @property
    def order(self) -> float:
        """Spearman's rank correlation, and 0 where either side is constant."""
        if min(self.theirs.nunique(), self.known.nunique()) < 2:
            return 0.0
        return float(np.corrcoef(self.theirs.rank(), self.known.rank())[0, 1])

    def beats(self, rival: "Agreement") -> bool:
        """On the films that tell two variables apart: many have one gross at home and worldwide."""
        lines = self.theirs.index.intersection(rival.theirs.index)
        mine, others = self.matching[lines], rival.matching[lines]
        wins, losses = (mine & ~others).sum(), (others & ~mine).sum()
        return bool(wins >= FEWEST_FILMS and wins >= 3 * losses)

    def __str__(self) -> str:
        name = self.variable.name
        if self.variable.grows:
            return (
                f"has a rank correlation of {self.order:.2f} with {name} over {self.films} known "
                f"films, at {self.typical_ratio:.2g} times their counts"
            )
        return f"matches {name} for {self.matching.sum()} of {self.films} known films"

    def _within(self, points: float) -> "pd.Series[bool]":
        if self.variable.unit == "points":
            return (self.theirs - self.known).abs() <= points + 1e-9
        factor = _SAME_AMOUNT if self.variable.is_amount else _SAME_MEASURE
        return (self.theirs / self.known).between(1 / factor, factor)

    def _highest_likely_order(self) -> float:
        fisher = math.atanh(max(-0.999, min(0.999, self.order)))
        return math.tanh(fisher + 1.645 / math.sqrt(self.films - 3))

    def _is_the_same_count(self) -> bool:
        """All counts of popularity share an order. One count, taken twice, also grows evenly."""
        if self.films < 5 or self.order < 0.9 or not 0.5 <= self.typical_ratio <= 4:
            return False
        growth = self.theirs / self.known / self.typical_ratio
        return bool(growth.between(1 / 1.4, 1.4).mean() >= 0.8)
