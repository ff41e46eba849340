"""Run Experiment 1 on people's two-alternative choices."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import movierev
from movierev.cli import options
from movierev.cli.options import Format, option
from movierev.cli.output import print_frame, progress_bar
from movierev.cli.results import page_writer, print_result
from movierev.studies.people.settings import ChoiceSettings


class By(StrEnum):
    model = "model"
    person = "person"
    day = "day"


def choices(
    files: Annotated[
        list[Path], typer.Argument(help="Tables, one row a trial, or a name from `datasets`.")
    ],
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
    ranks: options.RanksOrNone = ChoiceSettings.ranks,
    replications: options.Replications = ChoiceSettings.replications,
    out: options.Out = None,
    figures: options.Figures = None,
    figure_format: options.FigureFormat = "svg",
    tables: options.Tables = None,
    seed: options.Seed = ChoiceSettings.seed,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    encoding: options.Encoding = None,
    home: options.Home = None,
    details: options.Details = False,
    output: options.Output = Format.table,
) -> None:
    write_page = page_writer("choices", out, figures, figure_format, tables)
    with progress_bar() as progress:
        result = movierev.choices(
            *files,
            participant=participant,
            choice=choice,
            cues=cues,
            first=first,
            day=day,
            train=train,
            models=models,
            ranks=ranks,
            replications=replications,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            encoding=encoding,
            home=home,
            progress=progress,
        )
    write_page(result)
    if by is By.person:
        print_frame(
            result.people.drop(columns="accuracy").join(result.by_person, on="participant"), output
        )
    elif by is By.day:
        print_frame(result.by_day.reset_index(), output)
    else:
        print_result(result, output, details)
