"""Find the film that a user means."""

import re

from duckdb import DuckDBPyConnection

from movierev.errors import MovierevError
from movierev.sources.records import PROVISIONAL_KEY, Film

_BY_ID = """
FROM films WHERE imdb_id = $id OR imdb_id IN (SELECT imdb_id FROM film_aliases WHERE alias = $id)
"""


def id_in(text: str) -> str | None:
    """The provisional key that a text is, or the IMDb id that it holds."""
    text = text.strip().lower()
    found = PROVISIONAL_KEY.fullmatch(text) or re.search(r"\btt\d{7,}", text)
    return found[0] if found else None


def find_film(connection: DuckDBPyConnection, wanted: str) -> Film:
    """By IMDb id or address, by provisional key, by title, or by "Title (year)"."""
    if film_id := id_in(wanted):
        films = connection.execute(_BY_ID, {"id": film_id}).fetchall()
    else:
        dated = re.search(r"\((\d{4})\)\s*$", wanted)
        films = connection.execute(
            "FROM films WHERE title_key(title) = title_key($title) "
            "AND coalesce(year = $year::BIGINT, $year IS NULL) ORDER BY year, imdb_id",
            {"title": wanted, "year": dated and int(dated[1])},
        ).fetchall()
    if len(films) == 1:
        return Film(*films[0])
    if films:
        raise MovierevError(f"{wanted!r} could be {_listed(films)}. Give its id.")
    near = connection.execute(
        "FROM films WHERE contains(title_key(title), title_key($title)) "
        "OR jaro_winkler_similarity(title_key(title), title_key($title)) > 0.9 "
        "ORDER BY jaro_winkler_similarity(title_key(title), title_key($title)) DESC, year LIMIT 4",
        {"title": wanted},
    ).fetchall()
    hint = f"Did you mean {_listed(near)}?" if near else "Give a known film's IMDb id or title."
    raise MovierevError(f"No film is {wanted!r}. {hint}")


def _listed(films: list[tuple[object, ...]]) -> str:
    return " or ".join(f"{title} ({year}, {imdb_id})" for imdb_id, title, year in films[:10])
