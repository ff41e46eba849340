"""Facebook's Graph API: likes of a film's IMDb address, and fans of its own page."""

import logging
import re
from dataclasses import replace
from typing import Any

from movierev.errors import MovierevError
from movierev.sources.live.archive import Reply
from movierev.sources.live.failures import PassingError, RefusedError, ServiceError
from movierev.sources.live.job import Job
from movierev.sources.live.service import HOUR, Cost, Service, clock_time_in
from movierev.sources.records import Film, Record

PARSER_VERSION = 1

GRAPH = Service(
    "graph.facebook.com",
    per_minute=60,
    advice="Check FACEBOOK_ACCESS_TOKEN; if the limit is reached, run it again in an hour.",
    per_hour=200,
)

_API = "/v25.0"
_FANS = {"fields": "fan_count"}
_PASSING = (1, 2)
_RATE_LIMITS, _BAD_TOKEN = (4, 17, 32, 613), 190
_REVIEW = (
    "Reading a page that you do not own needs an app that has passed Facebook's review for Page "
    "Public Metadata Access. Without one, type the counts into a table and `movierev ingest` it."
)

log = logging.getLogger(__name__)


def plan(job: Job) -> Cost:
    likes = job.to_ask(lambda film: job.client.has_archived(GRAPH, f"{_API}/", _likes_query(film)))
    fans = likes
    if not job.films.may_change:
        pages = job.films.facebook_pages().values()
        fans = sum(not job.client.has_archived(GRAPH, f"{_API}/{page}", _FANS) for page in pages)
    return Cost(
        likes + fans,
        GRAPH.seconds_for(likes + fans),
        f"the likes of {likes:,} films and the fans of {fans:,} pages",
        f"Facebook allows {GRAPH.per_hour} requests an hour.",
    )


def collect(job: Job) -> None:
    token = job.key("FACEBOOK_ACCESS_TOKEN", "your Facebook app's access token")
    graph = replace(GRAPH, key=token)

    def count(film: Film, variable: str, subject: str, path: str, query: dict[str, str]) -> None:
        def read(reply: Reply) -> object:
            body = checked(reply.json())
            value = likes(body) if variable == "facebook_likes" else fans(body)
            # The API answers 0 where it withholds a count.
            problem = None if value else "Facebook gave no count"
            record = Record(film, variable, value or None, text=subject, problem=problem)
            return job.keep("facebook", reply, PARSER_VERSION, [record])

        job.client.get(graph, path, query, read)

    def address_likes(film: Film) -> None:
        query = _likes_query(film)
        count(film, "facebook_likes", query["id"], f"{_API}/", query)

    def page_fans(film: Film) -> None:
        if not re.fullmatch(r"\w[\w.-]*", pages[film]):
            raise MovierevError(f"{pages[film]!r} is not the name of a Facebook page.")
        count(film, "facebook_fans", pages[film], f"{_API}/{pages[film]}", _FANS)

    job.each("Counting likes", job.films.top(), address_likes)
    if not (pages := job.films.facebook_pages()):
        log.info("No Facebook page is known for these films; --source tmdb finds their names.")
    job.each("Counting fans", list(pages), page_fans)


def _likes_query(film: Film) -> dict[str, str]:
    # The like button on IMDb's pages of 2011 counted this very address.
    return {"id": f"http://www.imdb.com/title/{film.imdb_id}/", "fields": "og_object{engagement}"}


def checked(body: Any) -> Any:
    if "error" not in body:
        return body
    code, message = int(body["error"]["code"]), body["error"]["message"]
    said, public = f"Facebook says: {message}", f"Facebook reports error {code}."
    if code in _RATE_LIMITS:
        limit = "Facebook's rate limit is reached."
        raise RefusedError(f"{limit} Run it again at {clock_time_in(HOUR)} to resume.", limit)
    if code == _BAD_TOKEN:
        cure = "Check FACEBOOK_ACCESS_TOKEN."
        raise RefusedError(f"{said} {cure}", f"{public} {cure}")
    if re.search("Public (Content|Metadata) Access", message):
        # It gives the same answer for a page that no longer exists, which costs that page alone.
        refusal = ServiceError if "does not exist" in message else RefusedError
        raise refusal(f"{said:.125}. {_REVIEW}", f"{public} {_REVIEW}")
    if code in _PASSING or body["error"].get("is_transient"):
        raise PassingError(said, public)
    raise ServiceError(said, public)


def likes(body: Any) -> int | None:
    if "og_object" not in body and body["id"]:
        return None
    return int(body["og_object"]["engagement"]["count"])


def fans(body: Any) -> int:
    return int(body["fan_count"])
