"""Every source, with its terms, in the order that decides between their values."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    name: str
    title: str
    homepage: str | None
    licence: str
    names_from_imdb: bool = False
    restricted: bool = False
    """Its terms forbid passing the data on."""


_IN_ORDER_OF_PRECEDENCE = (
    Source("correction", "The user's own corrections", None, "The user's own"),
    Source(
        "fivethirtyeight",
        "FiveThirtyEight's bechdel table (2014), from the R package fivethirtyeight 0.6.2",
        "https://github.com/rudeboybert/fivethirtyeight",
        "MIT, copyright 2014 ESPN Internet Ventures",
    ),
    Source(
        "vega",
        "movies.json (2010), from vega-datasets 3.3.1",
        "https://github.com/vega/vega-datasets",
        "The package is BSD-3-Clause; it states no licence for this file",
    ),
    Source(
        "omdb",
        "The Open Movie Database (2014), from bokeh-sampledata 2025.0",
        "https://www.omdbapi.com",
        "CC-BY-NC-4.0",
        names_from_imdb=True,
    ),
    Source("wikidata", "Wikidata", "https://www.wikidata.org", "CC0-1.0"),
)

SOURCES = {source.name: source for source in _IN_ORDER_OF_PRECEDENCE}
