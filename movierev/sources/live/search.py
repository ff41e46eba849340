"""Google's hit counts, through SerpApi."""

import logging
from dataclasses import replace
from functools import partial
from typing import Any

from movierev.errors import MovierevError
from movierev.sources.live.archive import Reply
from movierev.sources.live.client import throwaway_client
from movierev.sources.live.failures import PassingError, RefusedError, ServiceError
from movierev.sources.live.job import Job
from movierev.sources.live.service import Cost, Service
from movierev.sources.live.wikipedia import phrase_query, searchable_title
from movierev.sources.records import Film, Record

PARSER_VERSION = 1

# Google sometimes reports the length of its result list in place of its estimate.
FEWEST_PLAUSIBLE = 1000

# The hourly limit is the free plan's, until the account has told its own.
SERPAPI = Service(
    "serpapi.com",
    per_minute=30,
    advice="Check SERPAPI_API_KEY and your plan's quota. Running it again resumes: in an hour, "
    "if the hourly limit is reached.",
    key_parameter="api_key",
    per_hour=50,
)

log = logging.getLogger(__name__)


def plan(job: Job) -> Cost:
    searches = job.to_ask(partial(_is_done, job))
    return Cost(
        searches + bool(searches),
        SERPAPI.seconds_for(searches),
        "your plan's limits, and a page of results for each film",
        f"It uses {searches:,} searches of your paid quota. The time is for the free plan, which "
        f"has 250 searches a month and {SERPAPI.per_hour} an hour.",
    )


def collect(job: Job) -> None:
    serpapi = replace(SERPAPI, key=job.key("SERPAPI_API_KEY", "your SerpApi key"))
    films = job.films.top()
    if not job.client.offline and (searches := sum(not _is_done(job, film) for film in films)):
        serpapi = _with_own_limit(serpapi, searches)

    def count(film: Film) -> None:
        def read(reply: Reply) -> object:
            record = hits_record(film, phrase_query(film), reply.json())
            job.keep("search", reply, PARSER_VERSION, [record])
            # An absurd total is a passing fault, so the next run asks again.
            return None if record.problem else record

        job.client.get(serpapi, "/search", _query(film), read)

    job.each("Searching", films, count)


def _query(film: Film) -> dict[str, str]:
    return {"engine": "google", "q": phrase_query(film), "hl": "en", "gl": "us"}


def _is_done(job: Job, film: Film) -> bool:
    return not searchable_title(film) or job.client.has_archived(SERPAPI, "/search", _query(film))


def _with_own_limit(serpapi: Service, searches: int) -> Service:
    """Ask the account, which is free. Its reply names the user, so it is not archived."""

    def read(reply: Reply) -> tuple[int, int]:
        body = reply.json()
        return int(body["total_searches_left"]), int(body["account_rate_limit_per_hour"])

    try:
        with throwaway_client(attempts=2) as client:
            left, per_hour = client.get(replace(serpapi, per_hour=None), "/account.json", {}, read)
    except RefusedError:
        raise
    except MovierevError:
        log.warning("SerpApi did not tell your plan's limits. Keeping to the free plan's.")
        return serpapi
    said = f"search: this uses {searches:,} searches, and your plan has {left:,} left."
    if searches > left:
        log.warning("%s It will stop there, and resume when you have more.", said)
    else:
        log.info(said)
    return replace(serpapi, per_hour=per_hour or serpapi.per_hour)


def hits_record(film: Film, query: str, body: Any) -> Record:
    if "error" in body and "search_information" not in body:
        kind = PassingError if "try again" in str(body["error"]).lower() else ServiceError
        raise kind(f"SerpApi says: {body['error']}", "SerpApi reports an error.")
    total = body["search_information"].get("total_results")
    if total is None:
        return Record(film, "search_hits", text=query, problem="the search reported no total")
    problem = "too few hits to be Google's estimate" if total < FEWEST_PLAUSIBLE else None
    return Record(film, "search_hits", float(total), text=query, problem=problem)
