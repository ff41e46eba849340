"""The published data sets, and how a name is told from a file."""

import os
import re
from dataclasses import dataclass
from difflib import get_close_matches
from enum import StrEnum

from movierev.errors import MovierevError

HOST = "raw.githubusercontent.com"
LISTED = ("name", "command", "size", "citation", "terms", "address", "sha256")


class Kind(StrEnum):
    """What a data set holds. The value is the command that takes it."""

    films = "ingest"
    environments = "compare"
    choices = "choices"


@dataclass(frozen=True, kw_only=True)
class Dataset:
    name: str
    kind: Kind
    size: str
    citation: str
    terms: str = "None stated"
    path: str
    """On HOST, at a fixed commit."""
    sha256: str
    criterion: str | None = None
    """The column that the cues predict, in each of its environments."""
    validities: tuple[float, ...] | None = None
    """The study's own figures for cue1, cue2 and so on."""

    @property
    def validity_by_cue(self) -> dict[str, float] | None:
        numbered = enumerate(self.validities or (), start=1)
        return {f"cue{number}": validity for number, validity in numbered} or None

    @property
    def address(self) -> str:
        return f"https://{HOST}/{self.path}"


def _environments(name: str, size: str) -> Dataset:
    return Dataset(
        name=name,
        kind=Kind.environments,
        size=size,
        citation="Czerlinski, Gigerenzer and Goldstein (1999). How good are simple heuristics? "
        "In Simple heuristics that make us smart, 97-118",
        terms="GPL-3.0",
        path="jeanimal/legacy_code_for_SHTMUS/e44afb60f2b9cfbe753e23c13e8d52e5cc20885f/data.zip",
        sha256="4cfb3cbeb5f2143624bce8d698568db7f9092a36f3ecd2d5381426261685bd95",
        criterion="criterion",
    )


_LEE_AND_GLUCK = "mdlee/switchingStrategies/06d8416dacec68233d306d1635db7b249ba6241e/data"
_THEIR_COPY = "Data from Lee and Gluck's repository"

_ALL = (
    Dataset(
        name="imdb2011",
        kind=Kind.films,
        size="10,000 titles",
        citation="IMDb's most-voted titles in late July 2011, from Harvard's course CS109",
        terms="None stated; the data is IMDb's",
        path="cs109/content/a573a8ebcb503f9aae24885750c0fe244a67c68c/imdb_top_10000.txt",
        sha256="1f9e7cd3ae5b73f3701253234cb7a55ca2c9d5dac026aafb984e31c7ea4f4220",
    ),
    Dataset(
        name="imdb5000",
        kind=Kind.films,
        size="5,043 rows",
        citation="The IMDB 5000 table (2016), from sundeepblue/movie_rating_prediction",
        terms="None stated; copied from IMDb",
        path="sundeepblue/movie_rating_prediction/4fc1952e2f43624f23aa612c5d223c08d4fed3f3/"
        "movie_metadata.csv",
        sha256="ee65e153a601b2fe6ff4f4db87cabf715d304635bb7a662a0f7fd6db21c621bc",
    ),
    _environments("czerlinski1999", "20 environments, binary cues"),
    _environments("czerlinski1999-real", "19 environments, original cues"),
    Dataset(
        name="heck2017",
        kind=Kind.choices,
        size="104 people, 160 trials each",
        citation="Heck, Hilbig and Moshagen (2017). From information processing to decisions: "
        "Formalizing and comparing probabilistic choice models. Cognitive Psychology, 96, 26-40",
        terms="GPL-3.0",
        path="danheck/multinomineq/10909a694af6aa14ac8e06d2f10c90ce6e0bcb2e/data/"
        "heck2017_raw.RData",
        sha256="94c64ce309aaae8f6bb9a81fa6b9ddc6dd089c7fd83d98910575066f5540769c",
        validities=(0.9, 0.8, 0.7, 0.6),
    ),
    Dataset(
        name="hilbig2014",
        kind=Kind.choices,
        size="79 people, 96 trials each",
        citation="Hilbig and Moshagen (2014). Generalized outcome-based strategy classification: "
        "Comparing deterministic and probabilistic choice models. Psychonomic Bulletin & Review, "
        f"21, 1431-1443. {_THEIR_COPY}",
        path=f"{_LEE_AND_GLUCK}/HilbigMoshagen2016TrialLevel.mat",
        sha256="953f41bb4087ad25c565a6272e007db76909de4e9e4a82530bd349acd9961858",
        validities=(0.9, 0.8, 0.7, 0.6),
    ),
    Dataset(
        name="rieskamp2006",
        kind=Kind.choices,
        size="40 people, 168 trials each",
        citation=f"Rieskamp and Otto (2006). {_THEIR_COPY}",
        path=f"{_LEE_AND_GLUCK}/Data_Rieskamp.mat",
        sha256="2f9266239573608a3a34c0e7eea88ed707851685d03e24de50a52db808548bc6",
        validities=(0.9, 0.85, 0.78, 0.75, 0.7, 0.6),
    ),
    Dataset(
        name="newell2003",
        kind=Kind.choices,
        size="16 people, 180 trials each",
        citation="Newell and Shanks (2003). Take the best or look at the rest? Factors influencing "
        '"one-reason" decision making. Journal of Experimental Psychology: Learning, Memory, and '
        f"Cognition, 29, 53-65. {_THEIR_COPY}",
        path=f"{_LEE_AND_GLUCK}/NewellShanks2003Data.mat",
        sha256="d6bc261130a195f2d305bc4b6c07c5ce93ca8001c7a7b799355649af11396ff2",
        validities=(0.8, 0.75, 0.7, 0.69),
    ),
    Dataset(
        name="walsh2016",
        kind=Kind.choices,
        size="38 people, 120 trials each",
        citation=f"Walsh and Gluck (2016). {_THEIR_COPY}",
        path=f"{_LEE_AND_GLUCK}/WalshGluck2016Data.mat",
        sha256="8e9c311990bcd41825af0de7e96e800b737e50c47c1b8a71e1a9f3ffe6d65a47",
        validities=(0.8, 0.75, 0.7, 0.69),
    ),
    Dataset(
        name="binz2022",
        kind=Kind.choices,
        size="24 people, 300 trials each",
        citation="Binz, Gershman, Schulz and Endres (2022). Heuristics from bounded meta-learned "
        "inference. Psychological Review, 129, 1042-1077. Experiment 2",
        path="marcelbinz/HeuristicsFromBMLI/7fedc7eef4d311bad3b8a1d21deffb1b38c6c2e6/data/exp2.csv",
        sha256="4b0bebdbca11649eef227efa81df9491e2a814eef8e23c757836d7bbf80da0fe",
    ),
)

DATASETS = {dataset.name: dataset for dataset in _ALL}


def listing() -> list[tuple[str, ...]]:
    """A row for each data set, with the columns LISTED."""
    return [
        (it.name, it.kind.value, it.size, it.citation, it.terms, it.address, it.sha256)
        for it in _ALL
    ]


def find_dataset(given: object, kind: Kind) -> Dataset | None:
    """The data set that `given` names. None where it is a file, or like no name."""
    if not isinstance(given, str | os.PathLike):
        return None
    # For choices, a folder of that name, say for figures, is not in the way.
    is_there = os.path.isfile if kind is Kind.choices else os.path.lexists
    name = str(os.fspath(given)).lower()
    if is_there(given) or not re.fullmatch(r"[\w -]+", name):
        return None
    if name not in DATASETS:
        for nearest in get_close_matches(name, DATASETS, n=1, cutoff=0.65):
            raise MovierevError(
                f"There is no file or data set {given}. Did you mean {nearest}? "
                "`movierev datasets` lists the names."
            )
        return None
    if (dataset := DATASETS[name]).kind is not kind:
        fitting = ", ".join(it.name for it in _ALL if it.kind is kind)
        raise MovierevError(
            f"{name} holds {dataset.kind.name}: run `movierev {dataset.kind} {name}`. "
            f"The names for `{kind}` are {fitting}."
        )
    return dataset
