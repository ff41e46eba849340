"""English Wikipedia: the infobox's budget and gross, page views, and search counts."""

import logging
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from math import ceil
from typing import Any
from urllib.parse import quote

from movierev.errors import MovierevError
from movierev.sources.live import wikidata, wikimedia
from movierev.sources.live.archive import Reply
from movierev.sources.live.failures import ServiceError, ShapeError
from movierev.sources.live.job import Job
from movierev.sources.live.service import Cost, setting
from movierev.sources.live.wikidata import Sitelink
from movierev.sources.live.wikipedia_redirects import Lead, is_about, leads
from movierev.sources.money.grosses import WORLDWIDE, set_aside
from movierev.sources.records import Film, Record
from movierev.sources.wikipedia_details import infobox_records

HOST = "en.wikipedia.org"
PARSER_VERSION = 4

_VIEWS_HOST = "wikimedia.org"
_VIEWS = "/api/rest_v1/metrics/pageviews/per-article/en.wikipedia/all-access/user"
_LEADS = wikimedia.Lookup(
    HOST,
    {
        "action": "query",
        "prop": "revisions|pageprops",
        "rvprop": "content",
        "rvslots": "main",
        "rvsection": 0,
        "ppprop": "wikibase_item",
        "redirects": 1,
    },
    "titles",
    size=50,
)

log = logging.getLogger(__name__)


def plan(job: Job) -> Cost:
    if job.films.may_change:
        sizes = [(job.candidates, min(job.top, job.candidates))] * len(job.years)
    else:
        searched = {each for batch in wikidata.SEARCH.archived(job) for each in batch.subjects}
        counted, top, sizes = job.films.having("wikipedia_views"), _by_year(job.films.top()), []
        for year, films in _by_year(job.films.candidates()).items():
            # A year's views are stored only once its candidates have all been read.
            was_read = not counted.isdisjoint(films)
            new = sum(film.imdb_id not in searched or not was_read for film in films)
            sizes.append((new, sum(bool(new) or film not in counted for film in top[year])))
    lookups = (wikidata.SEARCH, wikidata.ITEMS, _LEADS)
    read, viewed = sum(new for new, _ in sizes), sum(top for _, top in sizes)
    requests = viewed + sum(ceil(new / lookup.size) for new, _ in sizes for lookup in lookups)
    downloads = f"the Wikidata items and infoboxes of {read:,} films, and page views of {viewed:,}"
    if job.search_counts:
        requests += job.to_ask(partial(_has_hits, job))
        downloads += ", with search counts"
    note = "" if setting("MOVIEREV_CONTACT") else wikimedia.CONTACT_ADVICE
    return Cost(requests, wikimedia.service(HOST).seconds_for(requests), downloads, note)


def collect(job: Job) -> None:
    candidates = job.films.candidates()
    links, articles = _read_candidates(job, _by_year(candidates))
    if not links and not job.films.unfinished:
        raise ShapeError(f"Wikidata leads to no article for any of {len(candidates)} films.")
    log.info(
        "Of %d candidates, %d have an article, and %d a budget or gross in it.",
        len(candidates),
        len(articles),
        _yielded(job, ("budget", "gross"), len(articles), "budget or gross"),
    )
    for film, link in links.items():
        if articles.get(film) != link.title and _has_views(job, link.title):
            _views(job, film, link.title, "they are not those of the film's own article")
    # Counts cost a request a film, so they wait until the grosses have shown which films matter.
    top = viewed = [film for film in job.films.top() if film in articles]
    if job.client.offline:
        viewed = [film for film in top if _has_views(job, articles[film])]
        if lacking := len(top) - len(viewed):
            log.warning("The archive lacks %d top films' views. Run without --offline.", lacking)
    job.each("Counting page views", viewed, lambda film: _views(job, film, articles[film]))
    _yielded(job, ("wikipedia_views",), len(viewed), "page views")
    if searched := [film for film in top if job.search_counts or _has_hits(job, film)]:
        job.each("Counting search results", searched, partial(_hits, job))


def _by_year(films: Sequence[Film]) -> dict[int, list[Film]]:
    years: dict[int, list[Film]] = defaultdict(list)
    for film in films:
        years[film.year or 0].append(film)
    return years


def _read_candidates(
    job: Job, candidates: Mapping[int, list[Film]]
) -> tuple[dict[Film, Sitelink], dict[Film, str]]:
    """Keep the infoboxes. Returns where Wikidata points, and the titles of the films' articles."""
    links: dict[Film, Sitelink] = {}
    articles: dict[Film, str] = {}
    reader, archived = wikidata.Reader(job, job.films.all()), _LEADS.archived(job)
    job.films.unfinished |= set(candidates)
    for year, films in candidates.items():
        documents, failures, titles = len(job.documents), len(job.failures), dict[Film, str]()
        try:
            found = reader.collect(films, year)
            # Titles that a failed request hid would otherwise be asked for in small batches.
            if len(job.failures) == failures:
                in_batches = _LEADS.batches(job, [link.title for link in found.values()], archived)
                read = partial(_infoboxes, job, found, titles)
                job.each(f"Reading {year}'s infoboxes", in_batches, read)
            if len(job.failures) == failures:
                job.films.unfinished.remove(year)
                links |= found
                articles |= titles
        finally:
            if year in job.films.unfinished:
                # Stored, a part of the year's grosses would pass for its ranking.
                del job.documents[documents:]
                job.failures.append(
                    f"wikipedia: no top {job.top} of {year} is chosen, and its figures wait in "
                    "the archive, because some requests failed. Run it again to resume."
                )
    return links, articles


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


def _infoboxes(
    job: Job, links: Mapping[Film, Sitelink], articles: dict[Film, str], batch: wikimedia.Batch
) -> None:
    """Keep a batch's infoboxes, and add the titles that they stand under to `articles`."""
    asked = set(batch.subjects)
    films = {film: link for film, link in links.items() if link.title in asked}
    items: dict[str, str] = {}
    about_films = []

    def read(reply: Reply, body: Any) -> None:
        wikimedia.require_some(HOST, body["query"]["pages"])
        found, records = leads(body, batch.subjects, items), []
        for film, link in films.items():
            if not (lead := found.get(link.title)):
                continue
            if not is_about(film, link, lead):
                records += _of_another_article(film, lead)
                continue
            about_films.append(film)
            try:
                records += infobox_records(film, lead.wikitext)
                articles[film] = lead.title
            except MovierevError as error:
                records.append(Record(film, text=lead.title, problem=str(error)))
        job.keep("wikipedia", reply, PARSER_VERSION, records)

    wikimedia.call(job, HOST, batch.parameters, read)
    if len(about_films) >= 10 and articles.keys().isdisjoint(about_films):
        raise ShapeError("None has a film infobox. Wikipedia may have changed its template.")


def _of_another_article(film: Film, lead: Lead) -> list[Record]:
    """Its gross is set aside too, so that a ranking names the film if that gross is large."""
    problem = "Wikidata's link leads to an article about something else"
    grosses = []
    with suppress(MovierevError):
        grosses = [
            set_aside(
                record._replace(text=f"{lead.title}: {record.text}"),
                f"not a whole gross of this film alone: {problem}",
            )
            for record in infobox_records(film, lead.wikitext)
            if record.variable == WORLDWIDE and record.currency == "USD" and not record.problem
        ]
    return grosses or [Record(film, text=lead.title, problem=problem)]


def _views_request(job: Job, article: str) -> tuple[str, str]:
    """The path, and the months in words: the same twelve whole ones for every film of the pass."""
    month = job.client.archive.started_at.replace(day=1)
    first, last = month.replace(year=month.year - 1), month - timedelta(days=1)
    name = quote(article.replace(" ", "_"), safe="")
    path = f"{_VIEWS}/{name}/monthly/{first:%Y%m%d}00/{last:%Y%m%d}00"
    return path, f"{first:%Y-%m} to {last:%Y-%m}"


def _has_views(job: Job, article: str) -> bool:
    path, _ = _views_request(job, article)
    return job.client.has_archived(wikimedia.service(_VIEWS_HOST), path, {})


def _views(job: Job, film: Film, article: str, problem: str | None = None) -> None:
    path, months = _views_request(job, article)

    def read(reply: Reply) -> object:
        total = total_views(reply.status, reply.json())
        record = Record(film, "wikipedia_views", total, None, f"{article}, {months}", problem)
        return job.keep("wikipedia", reply, PARSER_VERSION, [] if total is None else [record])

    job.client.get(wikimedia.service(_VIEWS_HOST), path, {}, read)


def total_views(status: int, body: Any) -> int | None:
    if status == 404 and body["status"] == 404:
        return None
    return sum(int(period["views"]) for period in wikimedia.items(body, "items")) or None


def _hits_request(film: Film) -> dict[str, object]:
    wanted = {"srsearch": phrase_query(film), "srinfo": "totalhits", "srlimit": 1, "srprop": ""}
    return {"action": "query", "list": "search", **wanted}


def _has_hits(job: Job, film: Film) -> bool:
    return bool(searchable_title(film)) and wikimedia.is_archived(job, HOST, _hits_request(film))


def _hits(job: Job, film: Film) -> None:
    query = phrase_query(film)

    def read(reply: Reply, body: Any) -> None:
        record = Record(film, "wikipedia_hits", total_hits(body), text=query)
        job.keep("wikipedia", reply, PARSER_VERSION, [record])

    wikimedia.call(job, HOST, _hits_request(film), read)


def total_hits(body: Any) -> int:
    return int(body["query"]["searchinfo"]["totalhits"])


def searchable_title(film: Film) -> str:
    """Quotes and wildcards in a title would act as operators."""
    return " ".join(re.sub(r'["\u201c\u201d\\*?]', " ", film.title or "").split())


def phrase_query(film: Film) -> str:
    if not (title := searchable_title(film)):
        raise ServiceError("It has no title to search for.")
    return f'"{title}" {film.year} film'
