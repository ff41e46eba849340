"""List the training and test pairs that `evaluate` draws.

CSV and JSON add first minus second on each cue.
"""

import movierev
from movierev.cli import options
from movierev.cli.options import Format
from movierev.cli.output import print_frame
from movierev.studies.movies.settings import FilmSettings


def pairs(
    train_year: options.TrainYear = FilmSettings.train_year,
    test_years: options.TestYears = None,
    train_pairs: options.TrainPairs = FilmSettings.train_pairs,
    test_pairs: options.TestPairs = FilmSettings.test_pairs,
    top: options.Top = FilmSettings.top,
    ranking: options.Ranking = None,
    criterion: options.Criterion = None,
    cues: options.Cues = None,
    log: options.Log = FilmSettings.log,
    as_of: options.AsOf = None,
    seed: options.Seed = FilmSettings.seed,
    home: options.Home = None,
    output: options.Output = Format.table,
) -> None:
    table = movierev.pairs(
        train_year=train_year,
        test_years=test_years,
        train_pairs=train_pairs,
        test_pairs=test_pairs,
        top=top,
        ranking=ranking,
        criterion=criterion,
        cues=cues,
        log=log,
        as_of=as_of,
        seed=seed,
        home=home,
    )
    if output is Format.table:
        titles = {side: table[f"{side}_title"].str[:26] for side in ("first", "second")}
        table = table.assign(**titles)[["role", "year", "first", "second", "first_wins"]]
    print_frame(table, output)
