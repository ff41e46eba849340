"""The choices that define a run of the movies experiment. `evaluate` explains each."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime

from movierev.errors import MovierevError, require_between
from movierev.flexibility.settings import RankSettings
from movierev.names import split_names
from movierev.settings import Settings
from movierev.years import EARLIEST, LATEST, Years, end_of, parse_years

_MOST_RESAMPLES, _FEWEST_RESAMPLES = 100, 10


@dataclass(frozen=True, kw_only=True)
class FilmSettings(Settings):
    """Which films and pairs. The defaults are the paper's, and None is chosen from the data.

    Each is taken as users write it, such as cues="budget,imdb_score", and kept in one plain form.
    A warehouse may have variables of its own, so their names are checked when films are selected.
    """

    train_year: int = 2000
    test_years: Years | None = None
    train_pairs: int = 80
    test_pairs: int = 20
    top: int = 100
    ranking: str | None = None
    criterion: str | None = None
    cues: str | Iterable[str] | None = None
    log: bool = False
    as_of: str | date | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require_between("--train-year", self.train_year, EARLIEST, LATEST)
        require_between("--train-pairs", self.train_pairs, 2, 1_000_000)
        require_between("--test-pairs", self.test_pairs, 1, 100_000)
        require_between("--top", self.top, 2, 1_000_000)
        if self.test_years is not None:
            self._keep("test_years", parse_years(self.test_years))
        if self.ranking == "gross":
            self._keep("ranking", None)
        if self.cues is not None:
            self._keep("cues", _cues(self.cues))
        self._keep("as_of", self.cutoff)
        if self.train_year in self.years_to_test:
            raise MovierevError(
                f"{self.train_year} cannot both train and test: the models would be tested on "
                "films that they have seen. Leave it out of --test-years."
            )

    @property
    def years_to_test(self) -> tuple[int, ...]:
        """Empty while they are still to be chosen."""
        return () if self.test_years is None else parse_years(self.test_years)

    @property
    def cutoff(self) -> datetime | None:
        """The last moment that `as_of` includes."""
        return None if self.as_of is None else end_of(self.as_of)


@dataclass(frozen=True, kw_only=True)
class ExperimentSettings(RankSettings, FilmSettings):
    """The films, and the scale of flexibility on which accuracy is regressed."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.ranks == "none":
            raise MovierevError(
                "This experiment is about flexibility. Use --ranks measured, noise or paper."
            )


@dataclass(frozen=True, kw_only=True)
class EvaluationSettings(ExperimentSettings):
    draws: int = 200
    resamples: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require_between("--draws", self.draws, 0, 100_000)
        self._keep("resamples", self.resample_count)
        if self.resamples:
            require_between("--resamples", self.resamples, _FEWEST_RESAMPLES, 10_000)

    @property
    def resample_count(self) -> int:
        """By default it follows `draws`, so that a run of few draws stays a quick one."""
        half = min(self.draws // 2, _MOST_RESAMPLES)
        usual = half if half >= _FEWEST_RESAMPLES else 0
        return usual if self.resamples is None else self.resamples


@dataclass(frozen=True, kw_only=True)
class RobustnessSettings(ExperimentSettings):
    draws: int = 100

    def __post_init__(self) -> None:
        super().__post_init__()
        require_between("--draws", self.draws, 2, 100_000)


def _cues(names: str | Iterable[str]) -> tuple[str, ...]:
    cues = tuple(split_names(names))
    if not cues:
        raise MovierevError("--cues needs at least one cue, as in --cues budget,imdb_score.")
    return cues
