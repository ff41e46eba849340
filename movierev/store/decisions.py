"""A user's corrections, matches and withdrawals. Each is appended, and so is its undoing."""

import hashlib
import logging
import math
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pandas as pd
from duckdb import DuckDBPyConnection

from movierev.errors import MovierevError, unknown_name
from movierev.schema import Variable, variable_named
from movierev.sources.money.amounts import parse_amount
from movierev.sources.records import PROVISIONAL_KEY, Film, is_imdb_id, provisional_key
from movierev.sources.text_values import is_worded, text_record
from movierev.store.derive import derive, describe
from movierev.store.film_lookup import find_film, id_in
from movierev.store.identity.titles import read_title
from movierev.store.insertion import store
from movierev.store.known_variables import variables_in
from movierev.store.snapshot_ownership import set_withdrawn, settle, withdrawn_states
from movierev.store.snapshots.data_package import DESCRIPTOR
from movierev.store.snapshots.read import read_snapshot
from movierev.store.stored_rows import StoredRows
from movierev.store.warehouse import Home, Warehouse

log = logging.getLogger(__name__)


def correct(
    film: str,
    variable: str,
    value: float | str | None = None,
    *,
    reason: str | None = None,
    undo: bool = False,
    home: Home = None,
) -> pd.DataFrame:
    """Overrule the sources on one value, in dollars for an amount; "unknown" makes it NULL.

    `film` is a title or an IMDb id. Returns the decision recorded.
    """
    warehouse = Warehouse(home)
    if (value is None) != undo:
        raise MovierevError('Give either a value, which may be "unknown", or --undo.')
    with warehouse.reading() as connection:
        measured = variable_named(variable, among=variables_in(connection))
        found = Film(*find_film(connection, film))
        corrected = _corrected_id(connection, found.imdb_id, measured.name)
    subject = {"imdb_id": corrected, "variable": measured.name}
    return _decide(warehouse, "correct", subject, undo, reason, **_content(found, measured, value))


def _corrected_id(connection: DuckDBPyConnection, film_id: str | None, variable: str) -> str | None:
    """The film's id or, if a correction in force was made before it merged, the id of then."""
    earlier = connection.execute(
        "SELECT alias FROM current_decisions AS made JOIN film_aliases ON alias = made.imdb_id "
        "WHERE kind = 'correct' AND variable = ? AND film_aliases.imdb_id = ? ORDER BY decided_at",
        [variable, film_id],
    ).fetchall()
    return earlier[-1][0] if earlier else film_id


def match(
    title: str,
    imdb_id: str | None = None,
    *,
    year: int | None = None,
    own: bool = False,
    reason: str | None = None,
    undo: bool = False,
    home: Home = None,
) -> pd.DataFrame:
    """Say which film the rows with this title and no id are about. Returns the decision recorded.

    `imdb_id` may be a provisional film's key. With `own` instead, they are a film of their own.
    `year` is the rows' own, and is needed only where rows of several years have the title.
    """
    if own == (imdb_id is not None):
        raise MovierevError("Give either the film's id, or --own for a film of its own.")
    warehouse = Warehouse(home)
    with warehouse.reading() as connection:
        named = None if imdb_id is None else _well_formed_id(imdb_id)
        given, its_year = _rows_titled(connection, title, year, among_matches=undo)
        if named:
            film_id = named if undo else _film_to_match(connection, named)
        elif its_year is None:
            raise MovierevError(f"{given!r} has no year, which a film without an id needs.")
        else:
            film_id = provisional_key(read_title(given).key, its_year)
    subject = {"title": given, "year": its_year, "imdb_id": film_id}
    return _decide(warehouse, "match", subject, undo, reason)


def _rows_titled(
    connection: DuckDBPyConnection, title: str, year: int | None, *, among_matches: bool
) -> tuple[str, int | None]:
    """The title and year, as they are stored, of the rows that a user means."""
    rows = connection.execute(
        "SELECT DISTINCT title, year FROM identities "
        "WHERE is_imdb_id(given_id) IS NOT TRUE AND title IS NOT NULL ORDER BY year, title DESC"
    ).fetchall()
    if among_matches:
        query = "SELECT title, year FROM current_decisions WHERE kind = 'match' ORDER BY decided_at"
        rows += connection.execute(query).fetchall()
    key = read_title(title).key
    titles = {
        its_year: given
        for given, its_year in rows
        if year in (None, its_year) and read_title(given).key == key
    }
    if not titles:
        raise MovierevError(
            f"No row without an id is titled {title!r}{f' in {year}' if year else ''}. "
            "`movierev status` lists the rows that wait."
        )
    if year is None and None in titles:
        return titles[None], None
    if len(titles) > 1:
        raise MovierevError(
            f"Rows of {' and '.join(map(str, titles))} have that title. Add --year."
        )
    [(its_year, given)] = titles.items()
    return given, its_year


def _well_formed_id(wanted: str) -> str:
    film_id = id_in(wanted)
    if film_id is None or not (is_imdb_id(film_id) or PROVISIONAL_KEY.fullmatch(film_id)):
        raise MovierevError(
            f"{wanted!r} is not an IMDb id. One looks like tt0499549, and a provisional film's "
            "key like new-2015-tinharbour."
        )
    return film_id


def _film_to_match(connection: DuckDBPyConnection, film_id: str) -> str:
    try:
        film = find_film(connection, film_id)
    except MovierevError:
        if not is_imdb_id(film_id):
            raise
        log.warning(
            "No film is known as %s, so this makes a new one. --undo takes it back.", film_id
        )
        return film_id
    log.info("%s is %s (%s).", *film)
    return film.imdb_id or film_id


def withdraw(
    name: str | Path, *, reason: str | None = None, undo: bool = False, home: Home = None
) -> pd.DataFrame:
    """Stop using a collection, or a file or snapshot that was ingested. Returns the decisions made.

    Its records stay in `records`, and `undo` brings them back. Of a snapshot, only the files and
    decisions go that the warehouse has from nowhere else.
    """
    warehouse, path, checksum = Warehouse(home), Path(name), None
    if (path / DESCRIPTOR).exists():
        return _withdraw_snapshot(warehouse, path, undo, reason)
    if path.is_file():
        with path.open("rb") as file:
            checksum = hashlib.file_digest(file, "sha256").hexdigest()
    with warehouse.reading() as connection:
        origins = connection.execute("FROM origins ORDER BY ALL").fetchall()
    collections = list(dict.fromkeys(collection for collection, _, _ in origins))
    files = {(collection, sha256) for collection, sha256, _ in origins if sha256 == checksum}
    namesakes = {
        (c, sha256) for c, sha256, location in origins if location in (str(name), path.name)
    }
    if checksum and namesakes and not files:
        raise MovierevError(
            f"{name} was never ingested as it is now. To withdraw the earlier file of that name, "
            "give its collection: "
            f"{', '.join(sorted({collection for collection, _ in namesakes}))}."
        )
    files = files or namesakes
    if str(name) in collections:
        subject = {"collection": str(name)}
    elif not files:
        raise unknown_name("collection or file", str(name), collections)
    elif len(files) > 1:
        raise MovierevError(
            f"{name} was ingested more than once. Withdraw one of: "
            f"{', '.join(sorted({collection for collection, _ in files}))}."
        )
    else:
        [(collection, sha256)] = files
        is_alone = {other for its, other, _ in origins if its == collection} == {sha256}
        # Saved pages share a collection, and later ones must not arrive withdrawn.
        is_table = is_alone and re.search(r"-[0-9a-f]{8}$", collection)
        subject = {"collection": collection} | ({} if is_table else {"raw_sha256": sha256})
    return _decide(warehouse, "withdraw", subject, undo, reason)


def _withdraw_snapshot(
    warehouse: Warehouse, folder: Path, undo: bool, reason: str | None
) -> pd.DataFrame:
    snapshot = read_snapshot(folder)
    with warehouse.reading() as connection:
        states = withdrawn_states(connection, snapshot)
    if not states:
        raise MovierevError(
            f"Nothing is noted as having come with {folder}: it was never ingested, brought "
            "nothing new, or was ingested by movierev 0.1.0. Withdraw its collections by name: "
            f"{', '.join(snapshot.origins['collection'].unique())}."
        )
    if states != {undo}:
        raise MovierevError(f"{folder} is {'not' if undo else 'already'} withdrawn.")
    with warehouse.writing() as connection:
        set_withdrawn(connection, snapshot, not undo)
        made = settle(connection, reason)
        derive(connection)
        describe(connection)
    if made.empty:
        log.info("Nothing changes: you have all of it from elsewhere, or have decided it yourself.")
        return made
    return made.dropna(axis="columns", how="all")


def _content(film: Film, variable: Variable, value: float | str | None) -> dict[str, Any]:
    """A correction's `value` or `label`; neither for an unknown."""
    if value is None or str(value).strip().lower() in ("unknown", "null"):
        return {}
    if not is_worded(variable):
        return {"value": _number(value, variable.whole)}
    record = text_record(film, variable, str(value))
    if record is None or record.problem:
        problem = record.problem if record else f"{value!r} is no whole {variable.name}"
        advice = " Write it as 2009-12-18." if variable.kind == "date" else ""
        raise MovierevError(f"The correction is refused: {problem}.{advice}")
    return {"value": record.value} if variable.is_number else {"label": record.text}


def _number(value: float | str, whole: bool) -> float:
    if not isinstance(value, str):
        if not math.isfinite(value):
            raise MovierevError(f'{value} is not a number. Give one, or "unknown".')
        return value
    if whole and re.fullmatch(r"\d{1,3}\.\d{3}", value.strip()):
        raise MovierevError(
            f"{value} could be thousands or a fraction. Write it without a separator."
        )
    if re.fullmatch(r"-?\d+(\.\d+)?([eE]\+?\d+)?", value.strip()):
        return float(value)
    low, high, currency = parse_amount(value)
    if currency not in (None, "USD") or high not in (None, low):
        raise MovierevError(f"Give one number, in dollars for an amount, not {value!r}.")
    return low


def _decide(
    warehouse: Warehouse,
    kind: str,
    subject: dict[str, Any],
    undo: bool,
    reason: str | None,
    **content: Any,
) -> pd.DataFrame:
    with warehouse.reading() as connection:
        [(latest,)] = connection.execute(
            "SELECT max(decided_at) + INTERVAL 1 MICROSECOND FROM decisions"
        ).fetchall()
        if undo:
            same = " AND ".join(f"{column} IS NOT DISTINCT FROM ?" for column in subject)
            query = f"FROM current_decisions WHERE kind = ? AND {same}"
            if not connection.execute(query, [kind, *subject.values()]).fetchall():
                raise MovierevError("There is no such decision to undo. See the table `decisions`.")
    # The latest decision holds, even where an earlier one came from a clock that ran ahead.
    now = max(datetime.now(UTC).replace(tzinfo=None), latest or datetime.min)
    common = {"decided_at": now, "kind": kind, "undone": undo, "reason": reason, **content}
    rows = StoredRows.from_documents(decisions=[common | subject])
    store(rows, warehouse)
    return rows.decisions.dropna(axis="columns", how="all")
