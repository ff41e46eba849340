"""The parsers of API replies, on real ones."""

import json
from datetime import datetime

import pytest

from movierev import MovierevError
from movierev.sources.live import facebook, tmdb, wayback, wikidata, wikipedia
from movierev.sources.records import Film

FILM = Film("tt9000001")


@pytest.fixture
def load(samples):
    return lambda name: json.loads((samples / name).read_bytes())


def as_action_api(item):
    """The samples are from Wikidata's REST API, which wraps the same statements differently."""

    def snak(statement):
        content = statement["value"].get("content")
        is_item = statement["property"]["data_type"] == "wikibase-item"
        value = {"id": content} if is_item else content
        return {"snaktype": statement["value"]["type"], "datavalue": {"value": value}}

    def claim(statement):
        qualifiers = {}
        for qualifier in statement["qualifiers"]:
            qualifiers.setdefault(qualifier["property"]["id"], []).append(snak(qualifier))
        return {"rank": statement["rank"], "mainsnak": snak(statement), "qualifiers": qualifiers}

    return {"claims": {name: list(map(claim, found)) for name, found in item["statements"].items()}}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "Q25188_inception",
            {"budget": 160e6, "gross_worldwide": 836848102, "gross_domestic": 292587330},
        ),
        (
            "Q184843_blade_runner",
            {"budget": 28e6, "gross_worldwide": 41722424, "gross_domestic": 32914489},
        ),
        ("Q2082426_no_money_tv_special", {}),
        ("Q3182559_game_with_P2013_P8687_non_usd", {"facebook_page": "CyberpunkGame"}),
    ],
)
def test_wikidata(load, name, expected):
    item = as_action_api(load(f"wikidata/rest_{name}.json"))
    records = [record for record in wikidata.item_records(FILM, item) if not record.problem]
    assert {record.variable: record.value or record.text for record in records} == expected
    assert wikidata.imdb_ids(item) == [
        load("wikidata/expected.json")[f"rest_{name}.json"]["P345"][0]["value"]
    ]


def test_page_views(load):
    for name, expected in load("wikimedia_pageviews/expected.json").items():
        body = load(f"wikimedia_pageviews/{name}")
        assert wikipedia.total_views(expected["status"], body) == expected["total_views"]


def test_wikipedia_search_counts(load):
    assert wikipedia.total_hits(load("wikipedia/search_totalhits.json")) == 6045
    with pytest.raises(KeyError):
        wikipedia.total_hits(load("wikipedia/search_without_totalhits.json"))


def test_tmdb(load):
    for name, expected in load("tmdb/expected.json").items():
        body = load(f"tmdb/{name}")
        if name.startswith("movie_"):
            first, *records = tmdb.movie_records(body)
            assert first.film == (
                expected["imdb_id"],
                expected["title"],
                int(expected["release_date"][:4]),
            )
            stated = {
                "budget": expected["budget"],
                "gross_worldwide": expected["revenue"],
                "facebook_page": expected["external_ids"]["facebook_id"],
            }
            assert {r.variable: r.value or r.text for r in records if r.variable in stated} == {
                k: v for k, v in stated.items() if v
            }
        elif name.startswith("find_"):
            assert tmdb.found_movies(body) == [movie["id"] for movie in expected["movie_results"]]
        elif name.startswith("discover"):
            assert tmdb.discovered(body) == (
                [row["id"] for row in expected["rows"]],
                expected["total_pages"],
            )


def test_facebook(load):
    assert facebook.fans(facebook.checked(load("facebook/page_fan_count.json"))) == 214507731
    for name in ("needs_review", "needs_app_token"):
        with pytest.raises(MovierevError, match="Facebook's review"):
            facebook.checked(load(f"facebook/error_100_{name}.json"))


def test_waybacks_index(load, samples):
    for name, expected in load("wayback/expected.json").items():
        if expected.get("captures"):
            captures, resume_key = wayback.parse_index((samples / "wayback" / name).read_text())
            good = [stamp for stamp, status in expected["captures"] if status == "200"]
            assert captures == {datetime.strptime(stamp, "%Y%m%d%H%M%S") for stamp in good}
            assert bool(resume_key) == (name != "cdx_rows.txt")
    with pytest.raises(ValueError, match="no index row"):
        wayback.parse_index((samples / "wayback" / "cdx_403_blocked.txt").read_text())
