"""The choices that define a run of the movies experiment."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from movierev.errors import MovierevError, require_between, require_seed, unknown_name
from movierev.names import split_names
from movierev.scalars import builtin
from movierev.schema import variable_named
from movierev.years import EARLIEST, LATEST, end_of, parse_years

_SHORT_NAMES = {
    "domestic": "gross_domestic",
    "worldwide": "gross_worldwide",
    "votes": "imdb_votes",
    "score": "imdb_score",
}


@dataclass(frozen=True)
class Settings:
    """The defaults are the paper's. A setting left as None is chosen from the data.

    Attributes:
        train_year: The year whose films make the training pairs.
        test_years: The years that make the test pairs; None is the next ten that have data.
        train_pairs: Pairs drawn from the training year.
        test_pairs: Pairs drawn from each test year.
        top: Films taken from each year.
        ranking: The variable that picks them; None is the gross.
        criterion: The variable to predict; None is the US gross, or the worldwide gross where
            only that covers the years.
        cues: The variables to predict from; None is the paper's four, or their stand-ins.
        log: Compare log(1 + cue) rather than the cue.
        as_of: Use only values observed by the end of this year, month or day.
        seed: Decides the pairs and the models' guesses.
        draws: Further draws of the pairs, for the spread.
        resamples: Bootstrap resamples of the films. Without them, intervals are for these films.
        ranks: "measured" for flexibility from the recovery simulation, "paper" for Table 1's.
        replications: Replications of that simulation.
    """

    train_year: int = 2000
    test_years: tuple[int, ...] | None = None
    train_pairs: int = 80
    test_pairs: int = 20
    top: int = 100
    ranking: str | None = None
    criterion: str | None = None
    cues: tuple[str, ...] | None = None
    log: bool = False
    as_of: datetime | None = None
    seed: int = 0
    draws: int = 200
    resamples: int = 0
    ranks: str = "measured"
    replications: int = 100

    @classmethod
    def of(cls, **given: Any) -> "Settings":
        """Checked settings from values as users write them, such as cues="budget,imdb_score"."""
        known = [field.name for field in fields(cls)]
        for name in given.keys() - known:
            raise unknown_name("setting", name, known)
        readers: dict[str, Any] = {
            "test_years": parse_years,
            "ranking": lambda name: None if name == "gross" else _variable(name, "ranking"),
            "criterion": lambda name: _variable(name, "criterion"),
            "cues": _cues,
            "as_of": end_of,
        }
        return cls(
            **{
                name: readers[name](value) if name in readers else builtin(value)
                for name, value in given.items()
                if value is not None
            }
        )

    def __post_init__(self) -> None:
        require_between("--train-year", self.train_year, EARLIEST, LATEST)
        require_between("--train-pairs", self.train_pairs, 2, 1_000_000)
        require_between("--test-pairs", self.test_pairs, 1, 100_000)
        require_between("--top", self.top, 2, 1_000_000)
        require_seed(self.seed)
        require_between("--draws", self.draws, 0, 100_000)
        if self.resamples:
            require_between("--resamples", self.resamples, 10, 10_000)
        if self.train_year in (self.test_years or ()):
            raise MovierevError(
                f"{self.train_year} cannot both train and test: the models would be tested on "
                "films that they have seen. Leave it out of --test-years."
            )


def _variable(name: str, kind: str) -> str:
    return variable_named(_SHORT_NAMES.get(name.strip().lower(), name), kind).name


def _cues(names: str | Iterable[str]) -> tuple[str, ...]:
    cues = tuple(dict.fromkeys(_variable(name, "cue") for name in split_names(names)))
    if not cues:
        raise MovierevError("--cues needs at least one cue, as in --cues budget,imdb_score.")
    return cues
