"""Bring data into the warehouse."""

import logging
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from movierev.errors import IncompleteIngestError, MovierevError, require_between
from movierev.loading.files import read_paths
from movierev.loading.ingest_state import Gathered, IngestRequest
from movierev.loading.own_variables import require_added, split_options
from movierev.progress import Progress, silent
from movierev.sources.catalog import live_names, require_libraries
from movierev.store.insertion import store
from movierev.store.snapshots.read import BUNDLED
from movierev.store.warehouse import Home, Warehouse
from movierev.years import Years, end_of, parse_years

_FAILURES_SHOWN = 20

log = logging.getLogger(__name__)


def ingest(
    *paths: str | os.PathLike[str] | pd.DataFrame,
    source: str | Iterable[str] | None = None,
    years: Years | None = None,
    columns: Mapping[str, str] | None = None,
    add: Mapping[str, str] | None = None,
    insist: bool = False,
    encoding: str | None = None,
    as_of: str | None = None,
    top: int = 100,
    candidates: int = 1000,
    search_counts: bool = False,
    offline: bool = False,
    refresh: bool = False,
    dry_run: bool = False,
    yes: bool = False,
    home: Home = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Load files and live sources in one transaction; with neither, load the bundled films.

    Args:
        paths: Tables, DataFrames, saved pages, IMDb's dataset files, snapshots, or folders of them.
            A name from `datasets()` stands for its file.
        source: Names from `sources()`.
        years: The years to collect; 2000-2010 by default, and all for local dataset files.
        columns: Tables' columns, mapped to variables or to "ignore". Units follow a colon, as in
            "budget:millions:GBP".
        add: Tables' columns, mapped to the names of new variables of your own. "code:category"
            takes numbers as categories. It also renames a snapshot's own variables.
        insist: Store the columns in `columns` even where the known films disagree.
        encoding: That of tables which are text but not Unicode, such as "cp1250".
        as_of: The date that `wayback` looks for, or that undated files are of.
        top: Films a year for the sources that cost a request a film.
        candidates: Films a year to take from IMDb's files, by votes.
        search_counts: Also ask `wikipedia` for search counts, at a request a top film.
        offline: Parse the archived replies again, and fetch nothing.
        refresh: Start a new pass over the source, rather than resume the last.
        dry_run: Say what the files would change or the sources cost, and fetch and write nothing.
        yes: Go on with a run of over 15 minutes, though MOVIEREV_CONTACT is not set.

    Returns:
        A DataFrame of counts, one row a collection, which shows as a summary in sentences.
        A dry run of live sources alone gives their plan, one row a source.

    Raises:
        IncompleteIngestError: Some inputs failed; the others are stored.
    """
    sources = live_names(source or ())
    require_libraries(sources)
    require_between("--top", top, 1, 10_000)
    require_between("--candidates", candidates, 1, 100_000)
    if not sources and (offline or refresh or (years and not paths)):
        raise MovierevError("--years, --offline and --refresh need a --source.")
    if not paths and (columns or (as_of and "wayback" not in sources)):
        raise MovierevError("--column is for tables, and --as-of for files or --source wayback.")
    if insist and not columns:
        raise MovierevError("--insist applies to the columns that --column names. Name one.")
    if encoding and not paths:
        raise MovierevError("--encoding is for tables.")
    if "wayback" in sources and not as_of:
        raise MovierevError("wayback needs the date to look for, as in --as-of 2011-07.")
    if offline and refresh:
        raise MovierevError("--offline fetches nothing and --refresh everything. Give one.")
    if search_counts and "wikipedia" not in sources:
        raise MovierevError("--search-counts is for --source wikipedia.")
    if add and not paths:
        raise MovierevError("--add is for tables. Name the one that has the column.")
    columns, add = split_options(columns or {}, add or {}, Warehouse(home))
    request = IngestRequest(
        years=parse_years(years) if years else None,
        columns=columns,
        add=add,
        as_of=end_of(as_of) if as_of else None,
        top=int(top),
        candidates=int(candidates),
        offline=offline,
        refresh=refresh,
        progress=progress,
        encoding=encoding,
        insist=insist,
        search_counts=search_counts,
    )
    warehouse, gathered = Warehouse(home, dry_run=dry_run), Gathered()
    if not dry_run:
        warehouse.require_writable()
    read_paths(
        [
            path if isinstance(path, pd.DataFrame) else Path(path).expanduser()
            for path in paths or ([] if sources else [BUNDLED])
        ],
        request,
        warehouse,
        gathered,
    )
    require_added(add, gathered)
    if paths and any(document.source == "imdb" for document in gathered.documents):
        sources = [name for name in sources if name != "imdb"]
    if sources and not (paths and gathered.failures and gathered.is_empty):
        from movierev.loading.live import LiveRun

        run = LiveRun(sources, request, warehouse, gathered)
        if not dry_run:
            run.collect(without_contact=yes)
        elif not paths:
            return run.plan()
        else:
            for text in run.plan()["text"]:
                log.info(text)

    if gathered.is_empty:
        raise MovierevError(_listed(gathered.failures) or "Nothing was found to load.")
    summary = store(gathered.take_rows(), warehouse, gathered.snapshots if paths else ())
    if gathered.failures:
        stored = "would be stored" if dry_run else "is stored"
        raise IncompleteIngestError(
            f"The rest {stored}, but this failed:\n{_listed(gathered.failures)}", summary
        )
    return summary


def _listed(failures: list[str]) -> str:
    """The last failure is always shown, since it may be the one that stopped a source."""
    if (hidden := len(failures) - _FAILURES_SHOWN) > 0:
        failures = [*failures[: _FAILURES_SHOWN - 1], f"... and {hidden:,} more ...", failures[-1]]
    return "\n".join(failures)
