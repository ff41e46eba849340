"""The pairs of a run's films."""

from collections.abc import Iterable
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from movierev.models.base import Floats
from movierev.pairing import count_pairs, draw_pairs
from movierev.seeds import random_stream
from movierev.store.warehouse import Home, Warehouse
from movierev.studies.movies.films import find_films
from movierev.studies.movies.sampler import Group, PairSampler
from movierev.studies.movies.selection import Selection
from movierev.studies.movies.settings import FilmSettings
from movierev.years import Years


def pairs(
    train_year: int = FilmSettings.train_year,
    *,
    test_years: Years | None = None,
    train_pairs: int = FilmSettings.train_pairs,
    test_pairs: int = FilmSettings.test_pairs,
    top: int = FilmSettings.top,
    ranking: str | None = None,
    criterion: str | None = None,
    cues: str | Iterable[str] | None = None,
    log: bool = FilmSettings.log,
    as_of: str | date | None = None,
    seed: int = FilmSettings.seed,
    home: Home = None,
) -> pd.DataFrame:
    """The training and test pairs that `evaluate` draws with the same options.

    One row a pair: the two films, `first_wins`, and first minus second on each cue.
    """
    settings = FilmSettings(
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
    )
    return pair_table(find_films(settings, Warehouse(home))[0])


def sampler_of(selection: Selection[Any]) -> PairSampler:
    settings, films = selection.settings, selection.complete
    years, criterion = (films[name].to_numpy(dtype=float) for name in ("year", selection.criterion))
    cues = films[selection.cues].to_numpy(dtype=float)

    def group(year: int, count: int) -> Group:
        its = cues[years == year]
        return Group(year, np.log1p(its) if settings.log else its, criterion[years == year], count)

    tests = tuple(group(year, settings.test_pairs) for year in selection.test_years)
    return PairSampler(group(settings.train_year, settings.train_pairs), tests, settings.seed)


def pair_table(selection: Selection[Any]) -> pd.DataFrame:
    """The pairs of a run's own draw."""
    sampler, films = sampler_of(selection), selection.complete
    tables = []
    for group, drawn in zip((sampler.train, *sampler.tests), sampler.pairs(0), strict=True):
        members = films[films["year"] == group.label]
        ids, titles = members["imdb_id"].to_numpy(), members["title"].to_numpy()
        columns = {
            "role": "train" if group is sampler.train else "test",
            "year": group.label,
            "pair": np.arange(1, len(drawn) + 1),
            "first_id": ids[drawn.first],
            "second_id": ids[drawn.second],
            "first_wins": drawn.first_wins,
            "first_title": titles[drawn.first],
            "second_title": titles[drawn.second],
        }
        differences = dict(zip(selection.cues, drawn.differences.T.round(9), strict=True))
        tables.append(pd.DataFrame(columns | differences))
    return pd.concat(tables, ignore_index=True)


def real_differences(selection: Selection[Any]) -> Floats:
    """The cue differences of up to 2,000 pairs from each year, in both orders."""
    sampler = sampler_of(selection)
    drawn = [
        draw_pairs(
            group.cues,
            group.criterion,
            min(count_pairs(group.criterion), 2000),
            random_stream(0, "real pairs", group.label),
        ).differences
        for group in (sampler.train, *sampler.tests)
    ]
    return np.vstack([*drawn, *map(np.negative, drawn)])
