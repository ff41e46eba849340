"""From IMDb ids to Wikidata's items: their English articles, budgets and grosses."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import partial
from typing import Any, NamedTuple

from movierev.sources.live import wikimedia
from movierev.sources.live.archive import Reply
from movierev.sources.live.job import Job
from movierev.sources.records import FACEBOOK_PAGE, Film, Record

HOST = "www.wikidata.org"
PARSER_VERSION = 3

_IMDB_ID, _FACEBOOK_NAME, _COST, _BOX_OFFICE = "P345", "P2013", "P2130", "P2142"
_PLACE, _DATE, _PART = "P3005", "P585", "P518"
_WORLD, _UNITED_STATES, _NORTH_AMERICA, _CANADA = "Q13780930", "Q30", "Q49", "Q16"
_KIND, _FILM_SERIES, _RELEASED = "P31", "Q24856", "P577"
# Place, date, method, ranking, "circa", nature of the statement, why preferred, and retrieval.
_LEAVE_IT_WHOLE = {_PLACE, _DATE, "P459", "P1352", "P1480", "P5102", "P7452", "P813"}
_TO_THE_DAY = 11
_SURE_OF_A_HIT = 100  # ids in a search
_OPENING = timedelta(days=30)
_US_DOLLAR = "Q4917"
_REDIRECT_BADGES = {"Q70893996", "Q70894304"}

# A search may have 4,096 characters. Twice as many hits as ids are allowed, so one page has all.
SEARCH = wikimedia.Lookup(
    HOST,
    {"action": "query", "list": "search", "srlimit": 500, "srprop": ""},
    "srsearch",
    size=250,
    keyword="haswbstatement:",
    prefix=f"{_IMDB_ID}=",
)
ITEMS = wikimedia.Lookup(
    HOST,
    {"action": "wbgetentities", "props": "claims|sitelinks", "sitefilter": "enwiki"},
    "ids",
    size=50,
)


class Sitelink(NamedTuple):
    """The title in English Wikipedia that a film's item names."""

    title: str
    item: str
    is_marked_redirect: bool


class Reader:
    """Keeps films' money figures, a year at a time."""

    def __init__(self, job: Job, known: Sequence[Film]) -> None:
        self._job = job
        self._by_id = {film.imdb_id: film for film in known}
        self._searches, self._items = SEARCH.archived(job), ITEMS.archived(job)

    def collect(self, films: Sequence[Film], year: int) -> dict[Film, Sitelink]:
        job, item_ids, answered = self._job, set[str](), set[str]()
        found: dict[Film, list[_Claimant]] = defaultdict(list)

        def hits(batch: wikimedia.Batch, _: Reply, body: Any) -> None:
            titles = [hit["title"] for hit in wikimedia.items(body, "query", "search")]
            if len(batch.subjects) >= _SURE_OF_A_HIT:
                wikimedia.require_some(HOST, titles)
            item_ids.update(titles)

        def read(reply: Reply, body: Any) -> None:
            wikimedia.require_some(HOST, body["entities"])
            for item_id, item in body["entities"].items():
                answered.update((item_id, (item.get("redirects") or {}).get("from", item_id)))
                ids = [] if "missing" in item else imdb_ids(item)
                named = [self._by_id[each] for each in ids if each in self._by_id]
                # An item with two films' ids is a series or a double bill, with sums for figures.
                if len(named) == 1 and not _is_a_series(item):
                    # A merged item answers under its old id too.
                    own_id, records = item.get("id", item_id), list(item_records(named[0], item))
                    found[named[0]].append(_Claimant(own_id, reply, records, _link(own_id, item)))

        job.each(
            f"Finding {year} on Wikidata",
            SEARCH.batches(job, [str(film.imdb_id) for film in films], self._searches),
            lambda batch: wikimedia.call(job, HOST, batch.parameters, partial(hits, batch)),
        )
        # A reply that would be too large is cut short, so the items that it lacks are asked again.
        wanted, archived = item_ids, self._items
        while batches := ITEMS.batches(job, sorted(wanted), archived):
            failed = job.each(
                f"Reading {year} on Wikidata",
                batches,
                lambda batch: wikimedia.call(job, HOST, batch.parameters, read),
            )
            if failed or wanted.isdisjoint(answered):
                break
            wanted = wanted - answered
            archived = [batch for batch in archived if batch not in batches]
        return self._kept(found)

    def _kept(self, found: Mapping[Film, list["_Claimant"]]) -> dict[Film, Sitelink]:
        links = {}
        for film, claimants in found.items():
            claimants = [each for each in claimants if each.link] or claimants
            is_disputed = len({each.item for each in claimants}) > 1
            for each in claimants:
                disputed = [Record(film, problem="several Wikidata items claim this id")]
                records = disputed if is_disputed else each.records
                self._job.keep("wikidata", each.reply, PARSER_VERSION, records)
            if claimants[0].link and not is_disputed:
                links[film] = claimants[0].link
        return links


class _Claimant(NamedTuple):
    """An item that has a film's IMDb id."""

    item: str
    reply: Reply
    records: list[Record]
    link: Sitelink | None


def _link(item_id: str, item: Any) -> Sitelink | None:
    if not (link := (item.get("sitelinks") or {}).get("enwiki")):
        return None
    return Sitelink(link["title"], item_id, not _REDIRECT_BADGES.isdisjoint(link.get("badges", [])))


def _is_a_series(item: Any) -> bool:
    return _FILM_SERIES in {kind["id"] for kind in _values(item, _KIND)}


def imdb_ids(item: Any) -> list[str]:
    return sorted(set(_values(item, _IMDB_ID)))


def item_records(film: Film, item: Any) -> Iterator[Record]:
    """The best claim for each variable and currency, and the claims that are no whole figure."""
    rivals: dict[tuple[str, str | None], list[tuple[Any, Record]]] = defaultdict(list)
    released = min(_days(_values(item, _RELEASED)), default=None)
    for name in (_COST, _BOX_OFFICE):
        for claim in _claims(item, name):
            record = _amount(film, "budget", claim) if name == _COST else _gross(film, claim)
            record = record._replace(problem=_narrowing(claim) or record.problem)
            dated = max(_days(_qualifiers(claim, _DATE)), default=None)
            if name == _BOX_OFFICE and released and dated and dated - released < _OPENING:
                record = record._replace(problem="taken in mid-run, in the film's first month")
            if record.problem:
                yield record
            else:
                rivals[record.variable, record.currency].append((claim, record))
    yield from map(_best, rivals.values())
    for page in _values(item, _FACEBOOK_NAME):
        yield Record(film, FACEBOOK_PAGE, text=page)


def _narrowing(claim: Any) -> str | None:
    """Any qualifier but the harmless ones may name a part, a period or an exception."""
    names = {name for name, snaks in (claim.get("qualifiers") or {}).items() if snaks}
    if _PART in names:
        return "not a whole sum: it applies only to a part"
    others = ", ".join(sorted(names - _LEAVE_IT_WHOLE))
    return f"perhaps not a whole sum, by its qualifier {others}" if others else None


def _days(times: list[Any]) -> Iterator[date]:
    """Those of Wikidata's times that name a day."""
    for each in times:
        with suppress(ValueError):
            if each.get("precision", _TO_THE_DAY) >= _TO_THE_DAY:
                yield date.fromisoformat(each["time"][1:11])


def _values(item: Any, name: str) -> list[Any]:
    return [_value(claim["mainsnak"]) for claim in _claims(item, name)]


def _claims(item: Any, name: str) -> list[Any]:
    # An item without claims has an empty list in place of the object.
    return [
        claim
        for claim in (item["claims"] or {}).get(name, [])
        if claim["rank"] != "deprecated" and claim["mainsnak"]["snaktype"] == "value"
    ]


def _value(snak: Any) -> Any:
    return snak["datavalue"]["value"]


def _qualifiers(claim: Any, name: str) -> list[Any]:
    snaks = (claim.get("qualifiers") or {}).get(name, [])
    return [_value(snak) for snak in snaks if snak["snaktype"] == "value"]


def _gross(film: Film, claim: Any) -> Record:
    places = {place["id"] for place in _qualifiers(claim, _PLACE)}
    if places - {_CANADA} and places <= {_UNITED_STATES, _NORTH_AMERICA, _CANADA}:
        return _amount(film, "gross_domestic", claim)
    record = _amount(film, "gross_worldwide", claim)
    if _WORLD in places:
        return record
    problem = "the gross of another territory" if places else "its territory is not stated"
    return record._replace(problem=problem)


def _best(rivals: list[tuple[Any, Record]]) -> Record:
    """A preferred claim, and then the newest. A gross well below another is an early one."""
    rivals = [rival for rival in rivals if rival[0]["rank"] == "preferred"] or rivals
    largest = max(record.value or 0 for _, record in rivals)

    def standing(rival: tuple[Any, Record]) -> tuple[bool, str, float]:
        claim, record = rival
        newest = max((each["time"] for each in _qualifiers(claim, _DATE)), default="")
        if record.variable == "budget":
            # As of a range, the low end counts.
            return True, newest, -(record.value or 0)
        return (record.value or 0) >= 0.9 * largest, newest, record.value or 0

    return max(rivals, key=standing)[1]


def _amount(film: Film, variable: str, claim: Any) -> Record:
    quantity = _value(claim["mainsnak"])
    unit = quantity["unit"].rpartition("/")[2]
    currency = {_US_DOLLAR: "USD", "1": None}.get(unit, unit)
    problem = None if currency else f"{variable} names no currency"
    return Record(film, variable, float(quantity["amount"]), currency, problem=problem)
