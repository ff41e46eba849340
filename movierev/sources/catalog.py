"""Every source, with its terms, in the order that decides between their values.

A new source is one entry here and the module that the entry names.
"""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from importlib.util import find_spec

from movierev.errors import MovierevError, unknown_name
from movierev.names import split_names

LISTED = ("source", "gives", "needs", "lacks")


@dataclass(frozen=True)
class LiveAccess:
    """How `ingest --source` reaches a source. The module of its name in live/ has its `collect`."""

    gives: str
    needs: str
    library: str | None = None
    """One that not every installation has. The extra of the source's name holds it."""
    install_note: str = ""
    key: str | None = None
    """The environment variable without which it cannot run."""
    sure_to_give: tuple[str, ...] = ()
    """Variables that it has for any famous film. `sources --check` expects them."""


@dataclass(frozen=True)
class Source:
    name: str
    title: str
    homepage: str | None
    licence: str
    names_from_imdb: bool = False
    is_copy: bool = False
    """It may repeat any other source, so it has no vote where they differ."""
    restricted: bool = False
    """Its terms forbid passing the data on."""
    keep_days: int | None = None
    """How long its terms allow the data to be stored."""
    made_by: date | None = None
    """For a fixed table whose rows have no date: a day by which it existed."""
    live: LiveAccess | None = None
    page_parsers: tuple[str, ...] = ()
    """The modules in pages/ that read its saved pages."""


_IMDB_TERMS = "IMDb's conditions of use: personal and non-commercial, not to be passed on"

_IN_ORDER_OF_PRECEDENCE = (
    Source("correction", "The user's own corrections", None, "The user's own"),
    Source(
        "imdb",
        "IMDb's dataset files",
        "https://developer.imdb.com/non-commercial-datasets/",
        _IMDB_TERMS,
        names_from_imdb=True,
        restricted=True,
        live=LiveAccess("films, scores, votes, runtime, genres", "nothing; downloads about 240 MB"),
    ),
    Source(
        "imdb_page",
        "Saved IMDb pages",
        "https://www.imdb.com",
        _IMDB_TERMS,
        names_from_imdb=True,
        restricted=True,
        page_parsers=("imdb_title", "imdb_search"),
    ),
    Source(
        "boxofficemojo",
        "Saved Box Office Mojo pages",
        "https://www.boxofficemojo.com",
        _IMDB_TERMS,
        restricted=True,
        page_parsers=("boxofficemojo",),
    ),
    Source(
        "fivethirtyeight",
        "FiveThirtyEight's bechdel table (2014), from the R package fivethirtyeight 0.6.2",
        "https://github.com/rudeboybert/fivethirtyeight",
        "MIT, copyright 2014 ESPN Internet Ventures",
        made_by=date(2014, 4, 1),  # the day of its article
    ),
    Source(
        "vega",
        "movies.json (2010), from vega-datasets 3.3.1",
        "https://github.com/vega/vega-datasets",
        "The package is BSD-3-Clause; it states no licence for this file",
        made_by=date(2014, 4, 1),  # it is older, but names no day
    ),
    Source(
        "omdb",
        "The Open Movie Database (2014), from bokeh-sampledata 2025.0",
        "https://www.omdbapi.com",
        "CC-BY-NC-4.0",
        names_from_imdb=True,
    ),
    Source(
        "wikipedia",
        "English Wikipedia",
        "https://en.wikipedia.org",
        "CC-BY-SA-4.0",
        live=LiveAccess(
            "budget, gross, details, page views",
            "no key; runs imdb first; 20 times faster with MOVIEREV_CONTACT",
            library="mwparserfromhell",
            install_note="Without a C compiler, first set WITH_EXTENSION=0 in the environment.",
            sure_to_give=("budget", "gross_worldwide", "wikipedia_views"),
        ),
        page_parsers=("wikipedia_article",),
    ),
    Source("wikidata", "Wikidata", "https://www.wikidata.org", "CC0-1.0"),
    Source(
        "tmdb",
        "The Movie Database",
        "https://www.themoviedb.org",
        "TMDB's API terms: non-commercial, with attribution, stored for six months at most",
        restricted=True,
        keep_days=182,
        live=LiveAccess(
            "budget, worldwide gross, details, Facebook page names",
            "TMDB_API_KEY",
            key="TMDB_API_KEY",
            sure_to_give=("budget", "gross_worldwide"),
        ),
    ),
    Source(
        "wayback",
        "IMDb pages in the Internet Archive",
        "https://web.archive.org",
        _IMDB_TERMS,
        names_from_imdb=True,
        restricted=True,
        live=LiveAccess(
            "IMDb's score, votes, budget and gross of a past day",
            "--as-of 2011-07",
            sure_to_give=("imdb_score", "imdb_votes"),
        ),
    ),
    Source(
        "imdb2011",
        "IMDb's most-voted titles in late July 2011, from Harvard's course CS109",
        "https://github.com/cs109/content",
        "None stated; copied from IMDb",
        restricted=True,
    ),
    Source(
        "facebook",
        "Facebook's Graph API",
        "https://developers.facebook.com",
        "Meta's platform terms, which limit passing data on",
        restricted=True,
        live=LiveAccess(
            "likes of the IMDb address, fans of the page",
            "FACEBOOK_ACCESS_TOKEN",
            key="FACEBOOK_ACCESS_TOKEN",
        ),
    ),
    Source(
        "search",
        "Google's hit counts, through SerpApi",
        "https://serpapi.com",
        "SerpApi's and Google's terms, which grant no right to pass results on",
        restricted=True,
        live=LiveAccess(
            "Google hit counts", "SERPAPI_API_KEY; one paid search a film", key="SERPAPI_API_KEY"
        ),
    ),
    Source("table", "The user's own tables", None, "Those of whoever made the table", is_copy=True),
    Source(
        "imdb5000",
        "The IMDB 5000 table (2016)",
        "https://github.com/sundeepblue/movie_rating_prediction",
        "None stated; copied from IMDb",
        names_from_imdb=True,
        is_copy=True,
        restricted=True,
    ),
)

SOURCES = {source.name: source for source in _IN_ORDER_OF_PRECEDENCE}

# They run in this order too, so those that find films stand before those that measure known ones.
LIVE_SOURCES = {name: source.live for name, source in SOURCES.items() if source.live}


def live_names(typed: str | Iterable[str]) -> list[str]:
    """The live sources that the user named, in the order in which they run."""
    names = [name.lower() for text in split_names(typed) for name in split_names(text)]
    for name in set(names) - set(LIVE_SOURCES):
        raise unknown_name("source", name, LIVE_SOURCES)
    return [name for name in LIVE_SOURCES if name in names]


def listing(names: Iterable[str]) -> list[tuple[str, str, str, str]]:
    """A row of `LISTED` for each of these live sources, or for all."""
    return [
        (name, LIVE_SOURCES[name].gives, LIVE_SOURCES[name].needs, lacking(name))
        for name in live_names(names) or LIVE_SOURCES
    ]


def is_set(variable: str) -> bool:
    return bool(os.environ.get(variable, "").strip())


def lacking(name: str) -> str:
    """What a live source needs and this machine lacks, in a sentence; empty if nothing."""
    key = LIVE_SOURCES[name].key
    return f"{key} is not set." if key and not is_set(key) else _missing_library(name)


def require_libraries(live_sources: Iterable[str]) -> None:
    """Refuse before anything is fetched, since one source may follow another's long download."""
    for name in live_sources:
        if problem := _missing_library(name):
            raise MovierevError(problem)


def _missing_library(name: str) -> str:
    access = LIVE_SOURCES[name]
    if not access.library or find_spec(access.library) is not None:
        return ""
    return (
        f"--source {name} needs the library {access.library}. Install it with "
        f"`pip install {access.library}`. {access.install_note}".strip()
    )
