"""IMDb title pages as the Internet Archive captured them."""

import logging
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import partial
from urllib.parse import unquote_plus

from movierev.errors import MovierevError
from movierev.sources.live.archive import Reply
from movierev.sources.live.failures import RefusedError, ServiceError, ShapeError
from movierev.sources.live.job import Job
from movierev.sources.live.service import Cost, Service
from movierev.sources.pages.recognition import PARSER_VERSION, parse_page
from movierev.sources.records import MERGED_INTO, OTHER_TITLE, Film, Record
from movierev.tabular.decoding import decode

WINDOW = timedelta(days=365)

_ADVICE = "Try again later, or use --source wikipedia or tmdb."
# Under 80% of the Archive's limits, as it asks. Its 429 names no wait, and a client that
# goes on within the minute is blocked for an hour.
PAGES = Service("web.archive.org", 120, _ADVICE, serves_pages=True, rest_after_429=60)
INDEX = Service("web.archive.org", 24, _ADVICE, "the Archive's index", rest_after_429=60)

_STAMP = "%Y%m%d%H%M%S"
_CAPTURES_TRIED = 3
_FIRST_TRY = timedelta(days=15)

log = logging.getLogger(__name__)


def plan(job: Job) -> Cost:
    assert job.as_of is not None
    moment = job.as_of - _FIRST_TRY
    films = job.to_ask(lambda film: job.client.has_archived(PAGES, _capture(film, moment), {}))
    # robots.txt, and for each film a redirect to its nearest capture.
    requests = bool(films) + 2 * films
    return Cost(
        requests,
        PAGES.seconds_for(requests),
        f"{films:,} archived IMDb pages",
        "A film whose nearest capture is of no use costs two or more requests on top.",
    )


def collect(job: Job) -> None:
    assert job.as_of is not None
    films, uncaptured = job.films.top(), list[Film]()
    job.each("Reading archived pages", films, partial(_film, job, job.as_of, uncaptured))
    if films and len(uncaptured) == len(films):
        raise ServiceError(
            f"The Archive has no capture of these films in the year to {job.as_of.date()}."
        )
    if uncaptured:
        log.warning(
            "%d films have no capture in that year; a later run asks again.", len(uncaptured)
        )


def _address(film: Film) -> str:
    return f"http://www.imdb.com/title/{film.imdb_id}/"


def _capture(film: Film, moment: datetime) -> str:
    return f"/web/{moment.strftime(_STAMP)}id_/{_address(film)}"


def _film(job: Job, as_of: datetime, uncaptured: list[Film], film: Film) -> None:
    """Ask for the nearest page, and then the index: either can wrongly say there is none."""

    def moments() -> Iterator[datetime]:
        yield as_of - _FIRST_TRY
        yield from _indexed(job, _address(film), as_of)[:_CAPTURES_TRIED]

    unreadable = None
    for moment in moments():
        try:
            if job.client.get(PAGES, _capture(film, moment), {}, partial(_read, job, film, as_of)):
                return
        except RefusedError:
            raise
        except MovierevError as error:
            unreadable = error
    if unreadable:
        raise unreadable
    uncaptured.append(film)


def _read(job: Job, film: Film, as_of: datetime, reply: Reply) -> bool | None:
    if reply.status != 200:
        return None
    captured = parsedate_to_datetime(reply.headers["memento-datetime"]).replace(tzinfo=None)
    if not as_of - WINDOW <= captured <= as_of:
        return False
    records = list(parse_page(reply.content).records)
    shown = {record.film.imdb_id for record in records if record.variable != MERGED_INTO}
    if len(shown) != 1 or None in shown:
        raise ShapeError("The capture is not a title page.")
    if film.imdb_id not in shown:
        page = records[0].film
        titles = {page.title, *(r.text for r in records if r.variable == OTHER_TITLE)}
        if film.title not in titles or page.year != film.year:
            raise MovierevError(f"The capture shows another film, {page.title} ({page.imdb_id}).")
        records.append(Record(film, MERGED_INTO, text=page.imdb_id))
    job.keep("wayback", reply, PARSER_VERSION, records, captured)
    return True


def _indexed(job: Job, address: str, as_of: datetime) -> list[datetime]:
    """The captures within the window, newest first."""
    query = {
        "url": address,
        "from": (as_of - WINDOW).strftime(_STAMP),
        "to": as_of.strftime(_STAMP),
        "filter": "statuscode:200",
        "showResumeKey": "true",
    }

    def read(reply: Reply) -> tuple[set[datetime], str | None] | None:
        captures, resume_key = parse_index(decode(reply.content).text)
        return (captures, resume_key) if captures or resume_key else None

    found: set[datetime] = set()
    for _ in range(20):
        captures, resume_key = job.client.get(INDEX, "/cdx/search/cdx", query, read) or (
            set(),
            None,
        )
        found |= captures
        if not resume_key:
            break
        query["resumeKey"] = unquote_plus(resume_key)
    return sorted((moment for moment in found if as_of - WINDOW <= moment <= as_of), reverse=True)


def parse_index(text: str) -> tuple[set[datetime], str | None]:
    """The times of the successful captures, and the key to the next page."""
    rows, _, resume_key = text.rstrip().partition("\n\n")
    captures = set()
    for row in filter(None, rows.splitlines()):
        if not (fields := re.fullmatch(r"\S+ (\d{14}) \S+ \S+ (\S+) \S+ \S+", row)):
            raise ValueError(f"no index row: {row[:60]}")
        if fields[2] == "200":
            captures.add(datetime.strptime(fields[1], _STAMP))
    return captures, resume_key.strip() or None
