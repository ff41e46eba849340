"""Find the film that a user means."""

import re

from duckdb import DuckDBPyConnection

from movierev.errors import MovierevError
from movierev.sources.records import Film


def find_film(connection: DuckDBPyConnection, wanted: str) -> Film:
    """By IMDb id or address, by title, or by "Title (year)"."""
    if found := re.search(r"\btt\d{7,}", wanted.lower()):
        films = connection.execute("FROM films WHERE imdb_id = ?", [found[0]]).fetchall()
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
