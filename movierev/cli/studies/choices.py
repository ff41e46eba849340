"""Predict people's choices between two options (Experiment 1)."""

from enum import StrEnum
from typing import Annotated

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
    trial = "trial"
    parameter = "parameter"


def choices(
    files: options.ChoiceFiles,
    participant: options.Participant = None,
    choice: options.Choice = None,
    cues: options.ChoiceCues = None,
    first: options.First = None,
    day: options.Day = None,
    lower_is_better: options.LowerIsBetter = None,
    train: Annotated[
        int | None, option("Trials to fit for each person. [default: the first day, or 50]")
    ] = None,
    cue_units: Annotated[
        str | None,
        option(
            "same: tallying sums the cues as they are; different: it scales them first. "
            "[default: same for binary cues and ratings]",
            "UNITS",
        ),
    ] = None,
    by: Annotated[
        By,
        option(
            "In place of the summary, print accuracy by person or day, each trial's predictions, "
            "or each person's parameters."
        ),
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
            lower_is_better=lower_is_better,
            train=train,
            cue_units=cue_units,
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
    elif by is By.trial:
        print_frame(result.predictions, output)
    elif by is By.parameter:
        print_frame(result.parameters, output)
    else:
        print_result(result, output, details)
