"""From IMDb ids to Wikidata's items: their English articles, budgets and grosses."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from movierev.sources.live import wikimedia
from movierev.sources.live.archive import Reply
from movierev.sources.live.job import Job, batches
from movierev.sources.records import FACEBOOK_PAGE, Film, Record

HOST = "www.wikidata.org"
PARSER_VERSION = 2

_IMDB_ID, _FACEBOOK_NAME, _COST, _BOX_OFFICE = "P345", "P2013", "P2130", "P2142"
_PLACE, _DATE, _PART = "P3005", "P585", "P518"
_WORLD, _UNITED_STATES, _NORTH_AMERICA, _CANADA = "Q13780930", "Q30", "Q49", "Q16"
_US_DOLLAR = "Q4917"
# As many as fit in a search's 300 characters.
_IDS_A_SEARCH = 16
_ITEMS_A_CALL = 50


def collect(job: Job, films: Sequence[Film], year: int) -> dict[Film, str]:
    """Keep the films' money figures, and return the titles of their articles."""
    by_id = {film.imdb_id: film for film in films}
    item_ids: set[str] = set()
    found: dict[Film, list[tuple[Reply, list[Record], str | None]]] = defaultdict(list)

    def search(batch: Sequence[Film]) -> None:
        query = "haswbstatement:" + "|".join(f"{_IMDB_ID}={film.imdb_id}" for film in batch)
        wikimedia.call(
            job,
            HOST,
            {"action": "query", "list": "search", "srsearch": query, "srlimit": 50, "srprop": ""},
            lambda _, body: item_ids.update(
                hit["title"] for hit in wikimedia.items(body, "query", "search")
            ),
        )

    def read(reply: Reply, body: Any) -> None:
        for item in body["entities"].values():
            named = [] if "missing" in item else [by_id[i] for i in imdb_ids(item) if i in by_id]
            # An item with two films' ids is a series or a double bill, and its figures are sums.
            if len(named) == 1:
                article = (item.get("sitelinks") or {}).get("enwiki", {}).get("title")
                found[named[0]].append((reply, list(item_records(named[0], item)), article))

    def fetch(batch: Sequence[str]) -> None:
        wanted = {"ids": "|".join(batch), "props": "claims|sitelinks", "sitefilter": "enwiki"}
        wikimedia.call(job, HOST, {"action": "wbgetentities", **wanted}, read)

    job.each(f"Finding {year} on Wikidata", list(batches(films, _IDS_A_SEARCH)), search)
    job.each(f"Reading {year} on Wikidata", list(batches(sorted(item_ids), _ITEMS_A_CALL)), fetch)

    articles = {}
    for film, entries in found.items():
        entries = [entry for entry in entries if entry[2]] or entries
        reply, records, article = entries[0]
        if len(entries) > 1:
            records, article = [Record(film, problem="several Wikidata items claim this id")], None
        job.keep("wikidata", reply, PARSER_VERSION, records)
        if article:
            articles[film] = article
    return articles


def imdb_ids(item: Any) -> list[str]:
    return sorted({_value(claim["mainsnak"]) for claim in _claims(item, _IMDB_ID)})


def item_records(film: Film, item: Any) -> Iterator[Record]:
    """The best claim for each variable and currency, and the claims that are no whole figure."""
    rivals: dict[tuple[str, str | None], list[tuple[Any, Record]]] = defaultdict(list)
    for name in (_COST, _BOX_OFFICE):
        for claim in _claims(item, name):
            record = _amount(film, "budget", claim) if name == _COST else _gross(film, claim)
            if _qualifiers(claim, _PART):
                record = record._replace(problem="it applies only to a part")
            if record.problem:
                yield record
            else:
                rivals[record.variable, record.currency].append((claim, record))
    yield from map(_best, rivals.values())
    for claim in _claims(item, _FACEBOOK_NAME):
        yield Record(film, FACEBOOK_PAGE, text=_value(claim["mainsnak"]))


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
        newest = max((date["time"] for date in _qualifiers(claim, _DATE)), default="")
        if record.variable == "budget":
            # As of a range, the low end counts.
            return True, newest, -(record.value or 0)
        return (record.value or 0) >= 0.9 * largest, newest, record.value or 0

    return max(rivals, key=standing)[1]


def _amount(film: Film, variable: str, claim: Any) -> Record:
    quantity = _value(claim["mainsnak"])
    unit = quantity["unit"].rpartition("/")[2]
    currency = {_US_DOLLAR: "USD", "1": None}.get(unit, unit)
    return Record(film, variable, float(quantity["amount"]), currency)
