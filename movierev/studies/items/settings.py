"""The choices that define a run of `compare`, which explains each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from movierev.errors import MovierevError, require_between
from movierev.flexibility.settings import RankSettings

PAIRS_IN_SAMPLE = 100_000
PAIRS_A_FOLD = 1000


@dataclass(frozen=True, kw_only=True)
class ComparisonSettings(RankSettings):
    criterion: str | Iterable[str] | Mapping[str, str] | None = None
    cues: str | Iterable[str] | None = None
    in_sample: bool = False
    folds: int = 2
    repeats: int = 10
    pairs: int | None = None
    train_items: int | None = None
    median_split: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self._keep("pairs", self.most_pairs)
        require_between("--pairs", self.most_pairs, 2, 1_000_000)
        require_between("--folds", self.folds, 2, 100)
        require_between("--repeats", self.repeats, 2, 1000)
        if self.train_items is not None:
            require_between("--train-items", self.train_items, 2, 1_000_000)
            if self.in_sample or self.folds != ComparisonSettings.folds:
                other = "--in-sample" if self.in_sample else "--folds"
                raise MovierevError(
                    f"--train-items and {other} both say which items to learn from. Give one."
                )
        # Each table reads these in turn, and a run records them.
        if isinstance(self.criterion, Mapping):
            self._keep("criterion", [f"{table}={it}" for table, it in self.criterion.items()])
        for name, value in (("criterion", self.criterion), ("cues", self.cues)):
            if isinstance(value, Iterable) and not isinstance(value, str):
                self._keep(name, list(map(str, value)))

    @property
    def most_pairs(self) -> int:
        usual = PAIRS_IN_SAMPLE if self.in_sample else PAIRS_A_FOLD
        return usual if self.pairs is None else self.pairs
