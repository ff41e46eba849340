"""Run the models on your own tables of items."""

from enum import StrEnum
from typing import Annotated

import typer

import movierev
from movierev.cli import options
from movierev.cli.options import Format, option
from movierev.cli.output import print_frame, progress_bar
from movierev.cli.results import page_writer, print_result
from movierev.studies.items.settings import ComparisonSettings


class Breakdown(StrEnum):
    model = "model"
    environment = "environment"


def compare(
    files: Annotated[
        list[str],
        typer.Argument(help="Tables, one row an item; a folder of them; or a data set's name."),
    ],
    criterion: Annotated[
        str | None,
        option("The column on which items are compared; several where tables differ.", "COLUMN"),
    ] = None,
    cues: Annotated[
        str | None, option("Columns, separated by commas. [default: all but text and ids]", "NAMES")
    ] = None,
    in_sample: Annotated[
        bool, option("Fit and score all pairs.", None, "--in-sample")
    ] = ComparisonSettings.in_sample,
    folds: Annotated[
        int, option("Folds of the cross-validation by item.")
    ] = ComparisonSettings.folds,
    repeats: Annotated[int, option("Times that the items are split.")] = ComparisonSettings.repeats,
    train_items: Annotated[
        int | None, option("Learn from this many items, and test on the rest.", "N")
    ] = None,
    median_split: Annotated[
        bool, option("Make each cue binary, at the training items' median.", None, "--median-split")
    ] = ComparisonSettings.median_split,
    by: Annotated[
        Breakdown, option("Print accuracy by environment in place of the summary.")
    ] = Breakdown.model,
    pairs: Annotated[
        int | None, option("Most pairs to train or test on. [default: 1,000; in sample 100,000]")
    ] = None,
    models: options.Models = None,
    ranks: options.RanksOrNone = ComparisonSettings.ranks,
    replications: options.Replications = ComparisonSettings.replications,
    out: options.Out = None,
    figures: options.Figures = None,
    figure_format: options.FigureFormat = "svg",
    tables: options.Tables = None,
    seed: options.Seed = ComparisonSettings.seed,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    encoding: options.Encoding = None,
    home: options.Home = None,
    details: options.Details = False,
    output: options.Output = Format.table,
) -> None:
    write_page = page_writer("compare", out, figures, figure_format, tables)
    with progress_bar() as progress:
        result = movierev.compare(
            files,
            criterion=criterion,
            cues=cues,
            in_sample=in_sample,
            folds=folds,
            repeats=repeats,
            train_items=train_items,
            median_split=median_split,
            pairs=pairs,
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
    if by is Breakdown.environment:
        print_frame(result.by_environment, output)
    else:
        print_result(result, output, details)
