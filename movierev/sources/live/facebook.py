"""Facebook's Graph API: likes of a film's IMDb address, and fans of its own page."""

import logging
import re
from typing import Any

from movierev.errors import MovierevError
from movierev.sources.live.archive import Reply
from movierev.sources.live.client import RefusedError, Service
from movierev.sources.live.job import Job
from movierev.sources.records import Film, Record

PARSER_VERSION = 1

_API = "/v25.0"
_RATE_LIMITS, _BAD_TOKEN = (4, 17, 32, 613), 190
_REVIEW = (
    "Reading a page that you do not own needs an app that has passed Facebook's review for Page "
    "Public Metadata Access. Without one, type the counts into a table and `movierev ingest` it."
)

log = logging.getLogger(__name__)


def collect(job: Job) -> None:
    token = job.key("FACEBOOK_ACCESS_TOKEN", "your Facebook app's access token")
    advice = "Check FACEBOOK_ACCESS_TOKEN, or wait an hour if the limit is reached."
    graph = Service("graph.facebook.com", per_minute=60, advice=advice, key=token)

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
        # The like button on IMDb's pages of 2011 counted this very address.
        address = f"http://www.imdb.com/title/{film.imdb_id}/"
        query = {"id": address, "fields": "og_object{engagement}"}
        count(film, "facebook_likes", address, f"{_API}/", query)

    def page_fans(film: Film) -> None:
        if not re.fullmatch(r"\w[\w.-]*", pages[film]):
            raise MovierevError(f"{pages[film]!r} is not the name of a Facebook page.")
        count(film, "facebook_fans", pages[film], f"{_API}/{pages[film]}", {"fields": "fan_count"})

    job.each("Counting likes", job.films.top(), address_likes)
    if not (pages := job.films.facebook_pages()):
        log.info("No Facebook page is known for these films; --source tmdb finds their names.")
    job.each("Counting fans", list(pages), page_fans)


def checked(body: Any) -> Any:
    if "error" not in body:
        return body
    code, message = body["error"]["code"], body["error"]["message"]
    if code in _RATE_LIMITS:
        raise RefusedError("Facebook's rate limit is reached. Run it again in an hour to resume.")
    if code == _BAD_TOKEN:
        raise RefusedError(f"Facebook says: {message} Check FACEBOOK_ACCESS_TOKEN.")
    if re.search("Public (Content|Metadata) Access", message):
        # It gives the same answer for a page that no longer exists, which costs that page alone.
        refusal = MovierevError if "does not exist" in message else RefusedError
        raise refusal(f"Facebook says: {message:.110}. {_REVIEW}")
    raise MovierevError(f"Facebook says: {message}")


def likes(body: Any) -> int | None:
    if "og_object" not in body and body["id"]:
        return None
    return int(body["og_object"]["engagement"]["count"])


def fans(body: Any) -> int:
    return int(body["fan_count"])
