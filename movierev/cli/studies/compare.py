"""Run the models on any table of items."""

from pathlib import Path
from typing import Annotated

import typer

import movierev
from movierev.cli import options
from movierev.cli.options import Format, option
from movierev.cli.output import progress_bar
from movierev.cli.results import page_writer, print_result
from movierev.studies.items.settings import ComparisonSettings


def compare(
    file: Annotated[Path, typer.Argument(help="A table, one row an item.")],
    criterion: Annotated[str, option("The column on which items are compared.", "COLUMN")],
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
    pairs: Annotated[
        int | None, option("The most pairs a side. [default: 1,000; 100,000 in sample]")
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
            file,
            criterion=criterion,
            cues=cues,
            in_sample=in_sample,
            folds=folds,
            repeats=repeats,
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
    print_result(result, output, details)
