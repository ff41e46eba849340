"""Turn each upstream file into records, taking only what that file can be trusted for."""

import html
import json
import warnings
import zlib
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import pandas as pd
import rdata

from bundled.upstream import rows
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


def wikidata(path: Path) -> Iterator[Record]:
    for *names, date in rows(path, "SELECT imdbID, Title, Year, lastUpdated FROM omdb"):
        film = Film(*names)
        problem = "the label of another film" if film.imdb_id in WRONG_LABELS else None
        yield Record(film, problem=problem, observed_at=datetime.fromisoformat(date))


def _amounts(film: Film, budget: Any, domestic: Any, worldwide: Any) -> Iterator[Record]:
    stated = {"budget": budget, "gross_domestic": domestic, "gross_worldwide": worldwide}
    for variable, value in stated.items():
        if pd.notna(value) and value != 0:
            yield Record(film, variable, float(value), "USD")
