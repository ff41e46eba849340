"""The choices that define a run of `choices`, `strategies` or `design`, which explain each."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from movierev.errors import MovierevError, require_between
from movierev.flexibility.settings import RankSettings
from movierev.names import split_names
from movierev.settings import Settings

TRAINING_TRIALS = 50
"""Fitted for each person where there are no days."""


@dataclass(frozen=True, kw_only=True)
class ChoiceColumns(Settings):
    """What the user said of a table's columns. None is recognised where it is plain."""

    participant: str | None = None
    choice: str | None = None
    cues: str | Iterable[str] | None = None
    first: str | None = None
    day: str | None = None
    lower_is_better: str | Iterable[str] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.lower_is_better is not None:
            self._keep("lower_is_better", split_names(self.lower_is_better))

    @property
    def condition_column(self) -> str | None:
        """Only a study that reports by condition lets the user name it."""
        return None


@dataclass(frozen=True, kw_only=True)
class ChoiceSettings(RankSettings, ChoiceColumns):
    train: int | None = None
    cue_units: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.train is not None:
            require_between("--train", self.train, 1, 1_000_000)
        if self.cue_units not in (None, "same", "different"):
            raise MovierevError(f"--cue-units must be same or different, not {self.cue_units!r}.")


@dataclass(frozen=True, kw_only=True)
class StrategySettings(ChoiceColumns):
    condition: str | None = None
    validities: str | Iterable[float] | Mapping[str, float] | None = None
    add: Sequence[str] | None = None
    noise: float = 0.1
    simulations: int = 200

    def __post_init__(self) -> None:
        super().__post_init__()
        require_between("--noise", self.noise, 0, 0.5)
        require_between("--simulations", self.simulations, 10, 10_000)

    @property
    def condition_column(self) -> str | None:
        return self.condition

    @property
    def outside_code(self) -> Sequence[str]:
        return self.add or ()


@dataclass(frozen=True, kw_only=True)
class DesignSettings(Settings):
    participants: int = 15
    noise: float = 0.1

    def __post_init__(self) -> None:
        super().__post_init__()
        require_between("--participants", self.participants, 1, 10_000)
        require_between("--noise", self.noise, 0, 0.5)
