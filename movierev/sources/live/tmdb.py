"""The Movie Database: budgets, worldwide grosses, details and Facebook page names."""

import re
from collections.abc import Iterator
from dataclasses import replace
from math import ceil
from typing import Any

from movierev.sources.details import detail_records
from movierev.sources.live.archive import Reply
from movierev.sources.live.failures import PassingError, ServiceError
from movierev.sources.live.job import Job
from movierev.sources.live.service import Cost, Service
from movierev.sources.records import FACEBOOK_PAGE, Film, Record

PARSER_VERSION = 2

TMDB = Service("api.themoviedb.org", per_minute=1200, advice="Check TMDB_API_KEY.")

_DISCOVER = "/3/discover/movie"
_PAGE_SIZE, _LAST_PAGE = 20, 500
# Its codes for being offline, failing, timing out, too busy, cut off and in maintenance.
_PASSING = (9, 11, 24, 25, 43, 46)
# TMDB's years and order differ a little from IMDb's, so its list is read past the top.
_MARGIN = 1.2
_IN_CINEMAS = (2, 3)  # limited and wide, among its types of release


def plan(job: Job) -> Cost:
    years = sum(not job.client.has_archived(TMDB, _DISCOVER, _listing(y, 1)) for y in job.years)
    pages = years * min(ceil(_MARGIN * job.top / _PAGE_SIZE), _LAST_PAGE)
    requests = pages * (1 + _PAGE_SIZE)
    return Cost(
        requests,
        TMDB.seconds_for(requests),
        f"the details of {pages * _PAGE_SIZE:,} films",
        "A top film that TMDB's lists lack costs two requests more.",
    )


def collect(job: Job) -> None:
    key = job.key("TMDB_API_KEY", "your TMDB API key or read access token")
    # A read access token is a long JWT; the short key goes in the query.
    tmdb = replace(TMDB, key=key, key_parameter=None if key and "." in key else "api_key")
    year_of: dict[int, int] = {}
    seen: set[str | None] = set()

    def discover(year: int) -> None:
        listed: list[int] = []
        for page in range(1, _LAST_PAGE + 1):
            found, pages = job.client.get(
                tmdb, _DISCOVER, _listing(year, page), lambda r: discovered(_body(r))
            )
            listed += found
            year_of.update(dict.fromkeys(found, year))
            if page >= pages or not found or len(listed) >= _MARGIN * job.top:
                return

    def read(reply: Reply) -> object:
        if reply.status == 404 and not job.stops_at_failure:
            # A listed film that has since been deleted must not hold up its year for good.
            job.failures.append(f"TMDB no longer has {reply.url}")
            return None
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

    earlier = set(job.films.unfinished)
    job.films.unfinished |= set(job.years)
    failed = set(job.each("Listing TMDB's years", job.years, discover))
    failed |= {year_of[each] for each in job.each("Reading TMDB's films", list(year_of), details)}
    job.films.unfinished = earlier | failed
    job.each(
        "Finding other films on TMDB", [f for f in job.films.top() if f.imdb_id not in seen], find
    )


def _listing(year: int, page: int) -> dict[str, object]:
    return {"primary_release_year": year, "sort_by": "revenue.desc", "page": page}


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
        code = int(body["status_code"])
        kind = PassingError if code in _PASSING else ServiceError
        raise kind(f"TMDB says: {body['status_message']}", f"TMDB reports error {code}.")
    return body
