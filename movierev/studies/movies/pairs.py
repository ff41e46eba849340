"""From the warehouse to a study: the films of a run, and their pairs."""

import logging
from typing import Any

import numpy as np
import pandas as pd

from movierev.errors import MovierevError
from movierev.models.base import Floats
from movierev.pairing import count_pairs, draw_pairs
from movierev.seeds import random_stream
from movierev.store.film_data import film_data
from movierev.store.insertion import store
from movierev.store.snapshots.read import read_snapshot
from movierev.store.stored_rows import StoredRows
from movierev.store.warehouse import Home, Warehouse
from movierev.studies.movies.draws import Group, Study
from movierev.studies.movies.selection import Selection, TooFewFilmsError, select_films
from movierev.studies.movies.settings import Settings

log = logging.getLogger(__name__)


def pairs(train_year: int = 2000, *, home: Home = None, **settings: Any) -> pd.DataFrame:
    """The training and test pairs that `evaluate` draws with the same `Settings`.

    One row a pair: the two films, `first_wins`, and first minus second on each cue.
    """
    selection, _ = find_films(Settings.of(train_year=train_year, **settings), Warehouse(home))
    return pair_table(selection)


def find_films(settings: Settings, warehouse: Warehouse) -> tuple[Selection, StoredRows | None]:
    """The run's films, and the bundled snapshot if they needed it and the warehouse lacks it.

    Nothing is written, so that a run that is then refused leaves no trace.
    """
    shortage = None
    if warehouse.exists():
        with film_data(warehouse, as_of=settings.as_of) as data:
            try:
                return select_films(data, settings), None
            except TooFewFilmsError as error:
                if error.year != settings.train_year or data.holds_bundled_films():
                    raise
                shortage = error if data.seen()["collections"] else None
    bundled = read_snapshot()
    with film_data(warehouse, bundled, settings.as_of) as data:
        try:
            return select_films(data, settings), bundled
        except MovierevError as error:
            raise (shortage or error) from None


def keep_bundled(bundled: StoredRows | None, warehouse: Warehouse) -> None:
    if bundled is not None:
        log.info("Loading the bundled films into %s.", warehouse.path)
        store(bundled, warehouse)


def study_of(selection: Selection) -> Study:
    settings, films = selection.settings, selection.complete

    def group(year: int, count: int) -> Group:
        members = films[films["year"] == year]
        cues = members[selection.cues].to_numpy(dtype=float)
        criterion = members[selection.criterion].to_numpy(dtype=float)
        return Group(year, np.log1p(cues) if settings.log else cues, criterion, count)

    tests = tuple(group(year, settings.test_pairs) for year in selection.test_years)
    return Study(group(settings.train_year, settings.train_pairs), tests, settings.seed)


def pair_table(selection: Selection) -> pd.DataFrame:
    """The pairs of a run's own draw."""
    study, films = study_of(selection), selection.complete
    tables = []
    for group, drawn in zip((study.train, *study.tests), study.pairs(0), strict=True):
        members = films[films["year"] == group.label]
        ids, titles = members["imdb_id"].to_numpy(), members["title"].to_numpy()
        columns = {
            "role": "train" if group is study.train else "test",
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


def real_differences(selection: Selection) -> Floats:
    """The cue differences of up to 2,000 pairs from each year, in both orders."""
    study = study_of(selection)
    drawn = [
        draw_pairs(
            group.cues,
            group.criterion,
            min(count_pairs(group.criterion), 2000),
            random_stream(0, "real pairs", group.label),
        ).differences
        for group in (study.train, *study.tests)
    ]
    return np.vstack([*drawn, *map(np.negative, drawn)])
