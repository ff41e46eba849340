"""Turn each upstream file into records, taking only what that file can be trusted for."""

import html
import json
import warnings
import zlib
from calendar import FRIDAY, WEDNESDAY
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import pandas as pd
import rdata

from bundled.upstream import rows
from movierev.sources.details import detail_records
from movierev.sources.records import Film, Record

# movies.json was taken just after the last opening for which it reports a gross.
STILL_EARNING = {"gross_domestic": timedelta(weeks=8), "gross_worldwide": timedelta(weeks=26)}
LAST_VEGA_YEAR = 2011
# Wikidata calls Just Married "Girl interrupted"; the year, director and cast are right.
WRONG_LABELS = {"tt0305711"}


def vega(path: Path) -> Iterator[Record]:
    table = [row for row in json.loads(path.read_bytes()) if row["Title"] is not None]
    taken = max(_release(row) for row in table if row["US Gross"])
    for row in table:
        released = _release(row)
        film = Film(None, _ungarbled(str(row["Title"])), released.year)
        amounts = _amounts(film, row["Production Budget"], row["US Gross"], row["Worldwide Gross"])
        for record in amounts:
            if (
                record.variable in STILL_EARNING
                and taken - released < STILL_EARNING[record.variable]
            ):
                record = record._replace(problem="still in cinemas when the table was made")
            yield record
        # It dates a film to 31 December where it knows only the year.
        is_dated = row["US Gross"] and (released.month, released.day) != (12, 31)
        yield from _details(
            film,
            runtime=row["Running Time min"],
            genres=row["Major Genre"],
            certificate=row["MPAA Rating"],
            release_date=released.date() if is_dated else None,
        )


def _release(row: dict[str, Any]) -> datetime:
    date = datetime.strptime(row["Release Date"], "%b %d %Y")
    return date.replace(year=date.year - 100) if date.year > LAST_VEGA_YEAR else date


def _ungarbled(title: str) -> str:
    """Its Latin-1 bytes were once read as Mac Roman."""
    try:
        return title.encode("mac_roman").decode("latin-1")
    except UnicodeEncodeError:
        return title


def bechdel(index: Path, database: Path) -> Iterator[Record]:
    with warnings.catch_warnings(action="ignore"):
        start, length = rdata.read_rds(index)["variables"]["bechdel"]
        # An entry of R's lazy-load database is a four-byte length and then a zlib stream.
        serialised = zlib.decompress(database.read_bytes()[start + 4 : start + length])
        table = rdata.conversion.convert(rdata.parser.parse_data(serialised, extension=".rds"))
    for row in table.itertuples():
        film = Film(row.imdb, html.unescape(row.title), int(row.year))
        yield from _amounts(film, row.budget, row.domgross, row.intgross)


def omdb(path: Path) -> Iterator[Record]:
    query = """
        SELECT imdbID, Title, Year, imdbRating, imdbVotes, omdb.lastUpdated,
               Reviews, BoxOffice, tomatoes.lastUpdated
        FROM omdb JOIN tomatoes USING (ID)
    """
    for *names, score, votes, imdb_date, reviews, gross, critics_date in rows(path, query):
        for variable, value, currency, date in (
            ("imdb_score", score, None, imdb_date),
            ("imdb_votes", votes, None, imdb_date),
            ("critic_reviews", reviews, None, critics_date),
            ("gross_domestic", gross and round(gross), "USD", critics_date),
        ):
            if value:
                day = datetime.fromisoformat(date[:10])
                yield Record(Film(*names), variable, value, currency, observed_at=day)


def omdb_details(path: Path) -> Iterator[Record]:
    query = """
        SELECT imdbID, Title, Year, Runtime, Genre, omdb.Rating, Released, Country, omdb.lastUpdated
        FROM omdb JOIN tomatoes USING (ID)
    """
    for *names, runtime, genres, rated, released, country, date in rows(path, query):
        film = Film(*names)
        day = released if released and _is_us_opening(film, released, country or "") else None
        for record in _details(
            film, runtime=runtime, genres=genres, certificate=rated, release_date=day
        ):
            yield record._replace(observed_at=datetime.fromisoformat(date[:10]))


def _is_us_opening(film: Film, released: str, country: str) -> bool:
    """OMDb names no country for a date, and many are of a festival, a DVD or a release abroad."""
    day = datetime.fromisoformat(released)
    is_usual_day = day.weekday() in (WEDNESDAY, FRIDAY) or (day.month, day.day) == (12, 25)
    return "USA" in country and is_usual_day and day.year - (film.year or 0) in (0, 1)


def wikidata(path: Path) -> Iterator[Record]:
    query = "SELECT imdbID, Title, Year, Runtime, Genre, Rating, lastUpdated FROM omdb"
    for *names, runtime, genres, rated, date in rows(path, query):
        film, day = Film(*names), datetime.fromisoformat(date)
        if film.imdb_id in WRONG_LABELS:
            yield Record(film, problem="the label of another film", observed_at=day)
            film = Film(film.imdb_id)
        else:
            yield Record(film, observed_at=day)
        for record in _details(film, runtime=runtime, genres=genres, certificate=rated):
            yield record._replace(observed_at=day)


def gross_evidence(omdb_path: Path, wikidata_path: Path) -> pd.DataFrame:
    """What is too uncertain to store, but can show that a gross is incomplete."""
    dates = rows(omdb_path, "SELECT imdbID, Released FROM omdb")
    takings = rows(wikidata_path, "SELECT imdbID, BoxOffice FROM omdb JOIN tomatoes USING (ID)")
    columns = {
        "released": pd.to_datetime(pd.Series(dict(dates))),
        "box_office": pd.Series(dict(takings), dtype=float),
    }
    return pd.DataFrame(columns).reset_index(names="imdb_id")


def _details(film: Film, **stated: Any) -> Iterator[Record]:
    wordings = {name: str(value) for name, value in stated.items() if value}
    for record in detail_records(film, **wordings):
        yield record._replace(text=None) if record.value else record


def _amounts(film: Film, budget: Any, domestic: Any, worldwide: Any) -> Iterator[Record]:
    stated = {"budget": budget, "gross_domestic": domestic, "gross_worldwide": worldwide}
    for variable, value in stated.items():
        if pd.notna(value) and value != 0:
            yield Record(film, variable, float(value), "USD")
