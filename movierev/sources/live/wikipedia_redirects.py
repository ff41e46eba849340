"""The article that a title leads to, and whether it is about the film."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from movierev.errors import MovierevError
from movierev.sources.live import wikimedia
from movierev.sources.live.wikidata import Sitelink
from movierev.sources.money.wikitext import infobox_values
from movierev.sources.records import Film

_YEAR = re.compile(r"\b(?:18|19|20)\d\d\b")
_SEVERAL_FILMS = re.compile(r"series|franchise|trilogy|films", re.IGNORECASE)


class Lead(NamedTuple):
    """An article's first section."""

    title: str
    wikitext: str
    item: str | None
    """Its own item on Wikidata."""
    is_redirected: bool
    to_a_section: bool


def leads(body: Any, titles: Sequence[str], items: dict[str, str]) -> dict[str, Lead]:
    """For each title asked for, where this page of the result has its text.

    `items` gathers the articles' items, which may come on an earlier page than their texts.
    """
    query, texts = body["query"], {}
    for page in wikimedia.items(query, "pages"):
        if item := page.get("pageprops", {}).get("wikibase_item"):
            items[page["title"]] = item
        if "revisions" in page:
            texts[page["title"]] = page["revisions"][0]["slots"]["main"]["content"]
    normalised = {step["from"]: step["to"] for step in query.get("normalized", [])}
    redirects = {step["from"]: step for step in query.get("redirects", [])}
    found = {}
    for title in titles:
        end, steps = normalised.get(title, title), list[Any]()
        while end in redirects and redirects[end] not in steps:
            steps.append(redirects[end])
            end = steps[-1]["to"]
        if end in texts:
            to_a_section = any("tofragment" in step for step in steps)
            found[title] = Lead(end, texts[end], items.get(end), bool(steps), to_a_section)
    return found


def is_about(film: Film, link: Sitelink, lead: Lead) -> bool:
    """The article's own item decides. Where none is given, a redirect must be a mere renaming."""
    if lead.item:
        return lead.item == link.item
    if not lead.is_redirected:
        return True
    name, _, brackets = lead.title.partition(" (")
    if link.is_marked_redirect or lead.to_a_section or _SEVERAL_FILMS.search(brackets):
        return False
    try:
        released = infobox_values(lead.wikitext, ("released",)).get("released", "")
    except MovierevError:
        return False
    first = min(map(int, _YEAR.findall(f"{brackets} {released}")), default=None)
    # A festival or a late release moves a film's year by one.
    same_year = first is None or film.year is None or abs(first - film.year) <= 1
    return same_year and name.casefold() == link.title.partition(" (")[0].casefold()
