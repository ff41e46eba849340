"""The Movie Database: budgets, worldwide grosses, details and Facebook page names."""

import re
from collections.abc import Iterator
from typing import Any

from movierev.errors import MovierevError
from movierev.sources.details import detail_records
from movierev.sources.live.archive import Reply
from movierev.sources.live.client import Service
from movierev.sources.live.job import Job
from movierev.sources.records import FACEBOOK_PAGE, Film, Record

PARSER_VERSION = 2

_LAST_PAGE = 500
# TMDB's years and order differ a little from IMDb's, so its list is read past the top.
_MARGIN = 1.2
_IN_CINEMAS = (2, 3)  # limited and wide, among its types of release


def collect(job: Job) -> None:
    key = job.key("TMDB_API_KEY", "your TMDB API key or read access token")
    tmdb = Service(
        "api.themoviedb.org",
        per_minute=1200,
        advice="Check TMDB_API_KEY.",
        key=key,
        # A read access token is a long JWT; the short key goes in the query.
        key_parameter=None if key and "." in key else "api_key",
    )
    numbers: dict[int, None] = {}
    seen: set[str | None] = set()

    def discover(year: int) -> None:
        listed: list[int] = []
        for page in range(1, _LAST_PAGE + 1):
            query = {"primary_release_year": year, "sort_by": "revenue.desc", "page": page}
            found, pages = job.client.get(
                tmdb, "/3/discover/movie", query, lambda r: discovered(_body(r))
            )
            listed += found
            numbers.update(dict.fromkeys(found))
            if page >= pages or not found or len(listed) >= _MARGIN * job.top:
                return

    def read(reply: Reply) -> object:
        records = list(movie_records(_body(reply)))
        seen.add(records[0].film.imdb_id)
        return job.keep("tmdb", reply, PARSER_VERSION, records)

    def details(number: int) -> None:
        path, query = f"/3/movie/{number}", {"append_to_response": "external_ids"}
        # An archive of 0.1.0 has the replies without release dates, and stays usable.
        if not job.client.has_archived(tmdb, path, query):
            query = {"append_to_response": "external_ids,release_dates"}
        job.client.get(tmdb, path, query, read)

    def find(film: Film) -> None:
        path, query = f"/3/find/{film.imdb_id}", {"external_source": "imdb_id"}
        for number in job.client.get(tmdb, path, query, lambda reply: found_movies(_body(reply))):
            details(number)

    job.each("Listing TMDB's years", job.years, discover)
    job.each("Reading TMDB's films", list(numbers), details)
    job.each(
        "Finding other films on TMDB", [f for f in job.films.top() if f.imdb_id not in seen], find
    )


def discovered(body: Any) -> tuple[list[int], int]:
    """A page's films, and the number of pages."""
    return [int(movie["id"]) for movie in body["results"]], int(body["total_pages"])


def found_movies(body: Any) -> list[int]:
    return [int(movie["id"]) for movie in body["movie_results"]]


def movie_records(body: Any) -> Iterator[Record]:
    year = re.match(r"\d{4}", body["release_date"] or "")
    film = Film(body["imdb_id"] or None, body["title"], int(year[0]) if year else None)
    yield Record(film)
    # 0 is unknown, and no currency is stated.
    for variable, field in (("budget", "budget"), ("gross_worldwide", "revenue")):
        if body[field]:
            yield Record(film, variable, float(body[field]))
    if page := body["external_ids"].get("facebook_id"):
        yield Record(film, FACEBOOK_PAGE, text=page)
    # The reply's own `release_date` may be any country's.
    in_the_us = sorted(
        (release["release_date"][:10], release["certification"] or "")
        for country in (body.get("release_dates") or {}).get("results", [])
        if country["iso_3166_1"] == "US"
        for release in country["release_dates"]
        if release["type"] in _IN_CINEMAS
    )
    yield from detail_records(
        film,
        runtime=str(body.get("runtime") or ""),
        genres="|".join(genre["name"] for genre in body.get("genres") or []),
        release_date=in_the_us[0][0] if in_the_us else "",
        certificate=next((rated for _, rated in in_the_us if rated), ""),
    )


def _body(reply: Reply) -> Any:
    body = reply.json()
    if body.get("success") is False:
        raise MovierevError(f"TMDB says: {body['status_message']}")
    return body
