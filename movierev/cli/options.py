"""Options that mean the same in every command that has them."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def option(help: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=help, metavar=metavar)


Encoding = Annotated[str | None, option("A table's encoding, such as cp1250.", "NAME")]
Home = Annotated[
    str | None,
    option("Folder of your data. [default: MOVIEREV_HOME, or the current folder]", "DIR"),
]
Output = Annotated[Format, option("How to print the result.", None, "--format")]
Details = Annotated[bool, option("Print every table, not just the summary.", None, "--details")]
Seed = Annotated[int, option("Seed of every random choice.")]
Jobs = Annotated[int | None, option("Cores to use; never changes a result. [default: all]")]
Scheduler = Annotated[
    str | None, option("Run on this Dask cluster, not on this machine.", "ADDRESS")
]
Models = Annotated[
    str | None,
    option("Models' names or import paths, separated by commas. [default: paper]", "NAMES"),
]
Replications = Annotated[int, option("Replications of the flexibility simulation.")]

TrainYear = Annotated[int, option("Year of the training pairs.", "YEAR")]
TestYears = Annotated[
    str | None, option("Years of the test pairs, as 2001-2010. [default: the next ten]", "YEARS")
]
TrainPairs = Annotated[int, option("Pairs to train on.")]
TestPairs = Annotated[int, option("Pairs from each test year.")]
Top = Annotated[int, option("Films taken from each year.")]
Ranking = Annotated[
    str | None,
    option("What picks the --top: gross, votes, score or any variable. [default: gross]", "NAME"),
]
Criterion = Annotated[
    str | None,
    option("What to predict: domestic, worldwide or any variable. [default: a gross]", "NAME"),
]
Cues = Annotated[
    str | None,
    option(
        "Such as budget,genres:Action. [default: the paper's four, or their stand-ins]", "NAMES"
    ),
]
Log = Annotated[bool, option("Use log(1 + cue).", None, "--log")]
AsOf = Annotated[
    str | None, option("Use only scores and counts observed by then, as 2011-07.", "DATE")
]
Draws = Annotated[int, option("Draws of the pairs after the first.")]
Resamples = Annotated[
    int | None,
    option("Resamples of the films, for the intervals. [default: half of --draws, up to 100]"),
]
Figures = Annotated[str | None, option("Also save each figure in this folder.", "DIR")]
FigureFormat = Annotated[str, option("The format of those files.", "svg|png|pdf")]
Tables = Annotated[str | None, option("Also save each table there, as LaTeX and Markdown.", "DIR")]
Ranks = Annotated[
    str,
    option(
        "Flexibility by recovery, by the fit to noise, or from the paper.", "measured|noise|paper"
    ),
]
Out = Annotated[str | None, option("Also write the report, as one HTML page.", "FILE")]
RanksOrNone = Annotated[
    str,
    option(
        "Flexibility by recovery, by the fit to noise, from the paper, or left out.",
        "measured|noise|paper|none",
    ),
]

ChoiceFiles = Annotated[
    list[Path],
    typer.Argument(help="Tables of people's choices, their folder, or a name from `datasets`."),
]
Participant = Annotated[str | None, option("The column of who chose.", "COLUMN")]
Choice = Annotated[str | None, option("The column of choices.", "COLUMN")]
ChoiceCues = Annotated[
    str | None, option("Attributes (price, or price1:price2), or columns of differences.", "NAMES")
]
First = Annotated[str | None, option("The choice that means the first option.", "VALUE")]
Day = Annotated[str | None, option("The column of days.", "COLUMN")]
Condition = Annotated[str | None, option("The column of conditions.", "COLUMN")]
LowerIsBetter = Annotated[
    str | None, option("Cues, such as price, on which the lower value is the better.", "NAMES")
]
