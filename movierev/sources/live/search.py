"""Google's hit counts, through SerpApi."""

from typing import Any

from movierev.errors import MovierevError
from movierev.sources.live.archive import Reply
from movierev.sources.live.client import Service
from movierev.sources.live.job import Job
from movierev.sources.live.wikipedia import phrase_query
from movierev.sources.records import Film, Record

PARSER_VERSION = 1

# Google sometimes reports the length of its result list in place of its estimate.
FEWEST_PLAUSIBLE = 1000


def collect(job: Job) -> None:
    key = job.key("SERPAPI_API_KEY", "your SerpApi key")
    advice = "Check SERPAPI_API_KEY and your plan's quota; running it again resumes."
    serpapi = Service("serpapi.com", per_minute=30, advice=advice, key=key, key_parameter="api_key")

    def count(film: Film) -> None:
        query = phrase_query(film)

        def read(reply: Reply) -> object:
            return job.keep(
                "search", reply, PARSER_VERSION, [hits_record(film, query, reply.json())]
            )

        job.client.get(
            serpapi, "/search", {"engine": "google", "q": query, "hl": "en", "gl": "us"}, read
        )

    job.each("Searching", job.films.top(), count)


def hits_record(film: Film, query: str, body: Any) -> Record:
    if "error" in body and "search_information" not in body:
        raise MovierevError(f"SerpApi says: {body['error']}")
    total = body["search_information"].get("total_results")
    if total is None:
        return Record(film, "search_hits", text=query, problem="the search reported no total")
    problem = "too few hits to be Google's estimate" if total < FEWEST_PLAUSIBLE else None
    return Record(film, "search_hits", float(total), text=query, problem=problem)
