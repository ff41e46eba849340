"""Name each person's strategy, given the cues' validities.

CSV has a row for each person, with the probability of every strategy.
"""

from typing import Annotated

import movierev
from movierev.cli import options
from movierev.cli.options import Format, option
from movierev.cli.output import progress_bar
from movierev.cli.results import page_writer, print_result
from movierev.studies.people.settings import StrategySettings


def strategies(
    files: options.ChoiceFiles,
    validities: Annotated[
        str | None, option("As .9,.8,.7,.6 in the cues' order, or as price=.9,taste=.8.", "NUMBERS")
    ] = None,
    participant: options.Participant = None,
    choice: options.Choice = None,
    cues: options.ChoiceCues = None,
    first: options.First = None,
    day: options.Day = None,
    condition: options.Condition = None,
    lower_is_better: options.LowerIsBetter = None,
    add: Annotated[
        str | None, option("Strategies of your own, as module:function.", "NAMES")
    ] = None,
    noise: Annotated[
        float, option("Error rate of the simulated choosers.")
    ] = StrategySettings.noise,
    simulations: Annotated[
        int, option("Simulated choosers of each strategy.")
    ] = StrategySettings.simulations,
    out: options.Out = None,
    figures: options.Figures = None,
    figure_format: options.FigureFormat = "svg",
    tables: options.Tables = None,
    seed: options.Seed = StrategySettings.seed,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    encoding: options.Encoding = None,
    home: options.Home = None,
    details: options.Details = False,
    output: options.Output = Format.table,
) -> None:
    write_page = page_writer("strategies", out, figures, figure_format, tables)
    with progress_bar() as progress:
        result = movierev.strategies(
            *files,
            validities=validities,
            participant=participant,
            choice=choice,
            cues=cues,
            first=first,
            day=day,
            condition=condition,
            lower_is_better=lower_is_better,
            add=add,
            noise=noise,
            simulations=simulations,
            seed=seed,
            encoding=encoding,
            home=home,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    write_page(result)
    print_result(result, output, details)
