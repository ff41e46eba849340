"""English Wikipedia: the infobox's budget and gross, page views, and search counts."""

import logging
import re
from collections.abc import Mapping, Sequence
from datetime import timedelta
from functools import partial
from typing import Any
from urllib.parse import quote

from movierev.errors import MovierevError
from movierev.sources.live import wikidata, wikimedia
from movierev.sources.live.archive import Reply
from movierev.sources.live.client import setting
from movierev.sources.live.job import Job, batches
from movierev.sources.records import Film, Record
from movierev.sources.wikipedia_details import infobox_records

HOST = "en.wikipedia.org"
PARSER_VERSION = 3

_VIEWS = "/api/rest_v1/metrics/pageviews/per-article/en.wikipedia/all-access/user"
_TITLES_A_CALL = 50

log = logging.getLogger(__name__)


def collect(job: Job) -> None:
    if not setting("MOVIEREV_CONTACT") and not job.client.offline:
        log.warning(wikimedia.CONTACT_ADVICE)
    candidates = job.films.candidates()
    articles: dict[str | None, str] = {}
    for year in job.years:
        found = wikidata.collect(job, [film for film in candidates if film.year == year], year)
        in_batches = list(batches(sorted(found), _TITLES_A_CALL))
        job.each(f"Reading {year}'s infoboxes", in_batches, partial(_infoboxes, job, found))
        articles |= {film.imdb_id: article for film, article in found.items()}
    if not articles:
        raise MovierevError(f"Wikidata leads to no article for any of {len(candidates)} films.")
    log.info(
        "Of %d candidates, %d have an article, and %d a budget or gross in it.",
        len(candidates),
        len(articles),
        _yielded(job, ("budget", "gross"), len(articles), "budget or gross"),
    )
    # Counts cost a request a film, so they wait until the grosses have shown which films matter.
    top = [film for film in job.films.top() if film.imdb_id in articles]
    job.each("Counting page views", top, lambda film: _views(job, film, articles[film.imdb_id]))
    _yielded(job, ("wikipedia_views",), len(top), "page views")
    job.each("Counting search results", top, partial(_hits, job))


def _yielded(job: Job, variables: tuple[str, ...], asked: int, what: str) -> int:
    """How many films got such a value. Any one may lack it, but not all of many."""
    films = {
        record.film
        for document in job.documents
        if document.source == "wikipedia"
        for record in document.records
        if record.variable.startswith(variables) and not record.problem
    }
    if asked >= 10 and not films:
        job.failures.append(
            f"wikipedia: none of {asked} articles gave its {what}. The format may have changed."
        )
    return len(films)


def _infoboxes(job: Job, articles: Mapping[Film, str], films: Sequence[Film]) -> None:
    with_infobox = []

    def read(reply: Reply, body: Any) -> None:
        leads, records = lead_sections(body, [articles[film] for film in films]), []
        for film in films:
            if articles[film] in leads:
                try:
                    records += infobox_records(film, leads[articles[film]])
                    with_infobox.append(film)
                except MovierevError as error:
                    records.append(Record(film, text=articles[film], problem=str(error)))
        job.keep("wikipedia", reply, PARSER_VERSION, records)

    wanted = {"prop": "revisions", "rvprop": "content", "rvslots": "main", "rvsection": 0}
    titles = "|".join(articles[film] for film in films)
    wikimedia.call(job, HOST, {"action": "query", **wanted, "redirects": 1, "titles": titles}, read)
    if len(films) >= 10 and not with_infobox:
        raise MovierevError("None has a film infobox. Wikipedia may have changed its template.")


def lead_sections(body: Any, titles: Sequence[str]) -> dict[str, str]:
    """The wikitext of each title asked for, where the reply has it."""
    query = body["query"]
    texts = {
        page["title"]: page["revisions"][0]["slots"]["main"]["content"]
        for page in wikimedia.items(query, "pages")
        if "revisions" in page
    }
    normalised = {step["from"]: step["to"] for step in query.get("normalized", [])}
    # A redirect into a section leads to an article about something else.
    moved = {
        step["from"]: step["to"] for step in query.get("redirects", []) if "tofragment" not in step
    }
    ends = {title: moved.get(name := normalised.get(title, title), name) for title in titles}
    return {title: texts[end] for title, end in ends.items() if end in texts}


def _views(job: Job, film: Film, article: str) -> None:
    """The same twelve whole months for every film of the pass."""
    month = job.client.archive.started_at.replace(day=1)
    first, last = month.replace(year=month.year - 1), month - timedelta(days=1)
    name = quote(article.replace(" ", "_"), safe="")

    def read(reply: Reply) -> object:
        total = total_views(reply.status, reply.json())
        wording = f"{article}, {first:%Y-%m} to {last:%Y-%m}"
        records = [] if total is None else [Record(film, "wikipedia_views", total, text=wording)]
        return job.keep("wikipedia", reply, PARSER_VERSION, records)

    path = f"{_VIEWS}/{name}/monthly/{first:%Y%m%d}00/{last:%Y%m%d}00"
    job.client.get(wikimedia.service("wikimedia.org"), path, {}, read)


def total_views(status: int, body: Any) -> int | None:
    if status == 404 and body["status"] == 404:
        return None
    return sum(int(period["views"]) for period in wikimedia.items(body, "items")) or None


def _hits(job: Job, film: Film) -> None:
    query = phrase_query(film)

    def read(reply: Reply, body: Any) -> None:
        record = Record(film, "wikipedia_hits", total_hits(body), text=query)
        job.keep("wikipedia", reply, PARSER_VERSION, [record])

    wanted = {"srsearch": query, "srinfo": "totalhits", "srlimit": 1, "srprop": ""}
    wikimedia.call(job, HOST, {"action": "query", "list": "search", **wanted}, read)


def total_hits(body: Any) -> int:
    return int(body["query"]["searchinfo"]["totalhits"])


def phrase_query(film: Film) -> str:
    """A search for the film. Quotes and wildcards in its title would act as operators."""
    title = " ".join(re.sub(r'["\u201c\u201d\\*?]', " ", film.title or "").split())
    if not title:
        raise MovierevError("It has no title to search for.")
    return f'"{title}" {film.year} film'
