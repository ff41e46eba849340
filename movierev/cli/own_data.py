"""Commands for a user's own items and choices."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

import movierev
from movierev.cli import options
from movierev.cli.options import Format, option
from movierev.cli.output import note, print_frame
from movierev.cli.results import computed, print_result

Out = Annotated[str | None, option("Also write the report, as one HTML page.", "FILE")]
Ranks = Annotated[
    str, option("Flexibility as measured, from the paper, or left out.", "measured|paper|none")
]

_FOR_THE_PAGE = ("out", "figures", "figure_format", "tables")


class By(StrEnum):
    model = "model"
    person = "person"
    day = "day"


def compare(
    file: Annotated[Path, typer.Argument(help="A table, one row an item.")],
    criterion: Annotated[str, option("The column on which items are compared.", "COLUMN")],
    cues: Annotated[
        str | None, option("Columns, separated by commas. [default: all but text and ids]", "NAMES")
    ] = None,
    in_sample: Annotated[bool, option("Fit and score all pairs.", None, "--in-sample")] = False,
    folds: Annotated[int, option("Folds of the cross-validation by item.")] = 2,
    repeats: Annotated[int, option("Times that the items are split.")] = 10,
    pairs: Annotated[
        int | None, option("The most pairs a side. [default: 1,000; 100,000 in sample]")
    ] = None,
    models: options.Models = None,
    ranks: Ranks = "measured",
    replications: options.Replications = 100,
    out: Out = None,
    figures: options.Figures = None,
    figure_format: options.FigureFormat = "svg",
    tables: options.Tables = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    home: options.Home = None,
    output: options.Output = Format.table,
) -> None:
    """Run the models on any table of items."""
    print_result(_analysed("compare", [file], locals()), output)


def choices(
    files: Annotated[list[Path], typer.Argument(help="Tables, one row a trial.")],
    participant: Annotated[str | None, option("The column of who chose.", "COLUMN")] = None,
    choice: Annotated[str | None, option("The column of choices.", "COLUMN")] = None,
    cues: Annotated[
        str | None,
        option("Attributes (price, or price1:price2), or columns of differences.", "NAMES"),
    ] = None,
    first: Annotated[str | None, option("The choice that means the first option.", "VALUE")] = None,
    day: Annotated[str | None, option("The column of days.", "COLUMN")] = None,
    train: Annotated[
        int | None, option("Trials to fit for each person. [default: the first day, or 50]")
    ] = None,
    by: Annotated[
        By, option("Print accuracy by person or by day in place of the summary.")
    ] = By.model,
    models: options.Models = None,
    ranks: Ranks = "measured",
    replications: options.Replications = 100,
    out: Out = None,
    figures: options.Figures = None,
    figure_format: options.FigureFormat = "svg",
    tables: options.Tables = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    home: options.Home = None,
    output: options.Output = Format.table,
) -> None:
    """Run Experiment 1 on people's two-alternative choices."""
    result = _analysed("choices", files, locals())
    if by is By.person:
        print_frame(
            result.people.drop(columns="accuracy").join(result.by_person, on="participant"), output
        )
    elif by is By.day:
        print_frame(result.by_day.reset_index(), output)
    else:
        print_result(result, output)


def design(
    participants: Annotated[int, option("People, spread evenly over the five correlations.")] = 15,
    scales: Annotated[
        str | None, option("The attributes' names. [default: the paper's four]", "NAMES")
    ] = None,
    pilot: Annotated[
        Path | None, option("Pick the scales from these pilot ratings.", "RATINGS")
    ] = None,
    simulate: Annotated[
        str | None, option("Fill in the choices with these models, in turn.", "MODELS")
    ] = None,
    noise: Annotated[float, option("Chance that a simulated choice is reversed.")] = 0.1,
    out: Annotated[
        str | None, option("Write the table here, not to standard output.", "FILE")
    ] = None,
    html: Annotated[
        str | None, option("Write the page on which participants choose.", "FILE")
    ] = None,
    seed: options.Seed = 0,
    output: options.Output = Format.csv,
) -> None:
    """Write the stimuli for a new Experiment 1."""
    stimuli = movierev.design(
        participants, scales=scales, pilot=pilot, simulate=simulate, noise=noise, seed=seed
    )
    for path, write in ((out, movierev.write_stimuli), (html, movierev.write_experiment)):
        if path:
            write(stimuli, path)
            note(f"Wrote {path}.")
    if not (out or html):
        print_frame(stimuli, output)


def _analysed(function: str, files: list[Path], arguments: dict[str, Any]) -> Any:
    from movierev.report.export import Destination

    page = {name: arguments[name] for name in _FOR_THE_PAGE}
    Destination(**page)
    result = computed(function, arguments, *files, but=(*page, "file", "files", "by"))
    if page["out"] or page["figures"] or page["tables"]:
        note("Drawing figures...")
        movierev.write_page(result, **page)
    if page["out"]:
        note(f"Wrote {page['out']}.")
    return result
