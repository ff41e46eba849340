"""A run's films, from the warehouse or, where that has none, from the bundled snapshot."""

import logging

from movierev.errors import MovierevError
from movierev.store.film_data import film_data
from movierev.store.insertion import store
from movierev.store.snapshots.read import read_snapshot
from movierev.store.stored_rows import StoredRows
from movierev.store.warehouse import Warehouse
from movierev.studies.movies.selection import ItsSettings, Selection, TooFewFilmsError, select_films

log = logging.getLogger(__name__)


def films_for_run(settings: ItsSettings, warehouse: Warehouse) -> Selection[ItsSettings]:
    """The bundled films, if needed, are stored once the run is sure to go ahead."""
    selection, bundled = find_films(settings, warehouse)
    if bundled is not None:
        log.info("Loading the bundled films into %s.", warehouse.path)
        store(bundled, warehouse)
    return selection


def find_films(
    settings: ItsSettings, warehouse: Warehouse
) -> tuple[Selection[ItsSettings], StoredRows | None]:
    """The run's films, and the bundled snapshot if they needed it and the warehouse lacks it.

    Nothing is written, so that a run that is then refused leaves no trace.
    """
    shortage = None
    if warehouse.exists():
        with film_data(warehouse, as_of=settings.cutoff) as data:
            try:
                return select_films(data, settings), None
            except TooFewFilmsError as error:
                if error.year != settings.train_year or data.holds_bundled_films():
                    raise
                shortage = error if data.seen()["collections"] else None
    bundled = read_snapshot()
    with film_data(warehouse, bundled, settings.cutoff) as data:
        try:
            return select_films(data, settings), bundled
        except MovierevError as error:
            raise (shortage or error) from None
