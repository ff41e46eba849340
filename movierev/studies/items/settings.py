"""The choices that define a run of `compare`, which explains each."""

from collections.abc import Iterable
from dataclasses import dataclass

from movierev.errors import require_between
from movierev.flexibility.settings import RankSettings

PAIRS_IN_SAMPLE = 100_000
PAIRS_A_FOLD = 1000


@dataclass(frozen=True, kw_only=True)
class ComparisonSettings(RankSettings):
    criterion: str
    cues: str | Iterable[str] | None = None
    in_sample: bool = False
    folds: int = 2
    repeats: int = 10
    pairs: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self._keep("pairs", self.most_pairs)
        require_between("--pairs", self.most_pairs, 2, 1_000_000)
        require_between("--folds", self.folds, 2, 100)
        require_between("--repeats", self.repeats, 2, 1000)

    @property
    def most_pairs(self) -> int:
        usual = PAIRS_IN_SAMPLE if self.in_sample else PAIRS_A_FOLD
        return usual if self.pairs is None else self.pairs
