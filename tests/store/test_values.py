from datetime import datetime

import pytest

import movierev
from movierev.schema import tables

ECHO = ("tt9000001", "Echo", 2003)


@pytest.mark.parametrize(
    ("said", "chosen"),
    [
        ({"vega": 10e6, "omdb": 90e6}, 10e6),
        ({"vega": 90e6, "omdb": 10e6}, 90e6),
        ({"fivethirtyeight": 20e6, "vega": 90e6, "omdb": 91e6}, 90e6),
        ({"fivethirtyeight": 20e6, "vega": 50e6, "omdb": 91e6}, 20e6),
        ({"fivethirtyeight": 92e6, "vega": 90e6, "omdb": 91e6}, 92e6),
    ],
)
def test_the_order_of_sources_decides_unless_a_majority_overrules_it(say, rows, said, chosen):
    for source, gross in said.items():
        say(source, [(*ECHO, "gross_domestic", gross, "USD")])
    assert rows("SELECT gross_domestic_usd FROM movies") == [(chosen,)]
    far_off = sum(not 0.8 < gross / chosen < 1.25 for gross in said.values())
    assert len(rows("FROM conflicts")) == far_off


def test_won_never_pass_for_dollars(say, rows):
    say("vega", [(*ECHO, "budget", 12e9, "KRW"), (*ECHO, "budget", 9e8, None)])
    assert rows("SELECT budget_usd FROM movies") == [(None,)]
    assert rows("SELECT value, currency FROM observations") == [(12e9, "KRW")]
    assert "no stated currency" in rows("SELECT problem FROM set_aside")[0][0]


@pytest.mark.parametrize(
    ("variable", "value", "reason"),
    [
        ("imdb_score", 71, "outside 1 to 10"),
        ("imdb_votes", 10.5, "whole number"),
        ("gross_domestic", -5, "outside"),
        ("gross_domestic", float("inf"), "not a number"),
        ("budget", None, "not a number"),
    ],
)
def test_a_bad_value_is_set_aside_and_the_rest_goes_in(say, rows, variable, value, reason):
    summary = say("omdb", [(*ECHO, variable, value), (*ECHO, "critic_reviews", 40)])
    assert summary[["added", "set_aside"]].to_numpy().tolist() == [[2, 1]]
    assert rows("SELECT variable FROM observations") == [("critic_reviews",)]
    assert reason in rows("SELECT problem FROM set_aside")[0][0]


def test_growing_counts_come_from_the_fullest_collection_alone_in_a_run(say, rows):
    films = [(f"tt900000{number}", f"Film {number}", 2003) for number in range(4)]
    say("omdb", [(*film, "imdb_votes", 100) for film in films[:3]], "old", datetime(2014, 1, 1))
    say("omdb", [(*film, "imdb_votes", 900) for film in films[2:]], "new", datetime(2026, 1, 1))
    assert rows("SELECT imdb_votes FROM movies ORDER BY imdb_id") == [*[(100,)] * 3, (900,)]
    assert rows("SELECT value FROM chosen_in([2003])") == [(100,)] * 3


def test_copies_have_no_vote(say, rows):
    say("fivethirtyeight", [(*ECHO, "budget", 50e6, "USD")])
    for source in ("vega", "table", "imdb5000"):
        say(source, [(*ECHO, "budget", 20e6, "USD")])
    assert rows("SELECT budget_usd FROM movies") == [(50e6,)]


@pytest.mark.parametrize(
    ("said", "grosses", "reason"),
    [
        ({"omdb": (60e6, None), "table": (None, 47e6)}, (60e6, None), "below the US gross"),
        (
            {"fivethirtyeight": (33e6, 60e6), "vega": (33e6, 33e6), "wikidata": (None, 33e6)},
            (33e6, 60e6),
            "only repeats the US gross",
        ),
        ({"vega": (None, 20e6), "table": (30e6, None)}, (None, 20e6), "above every worldwide"),
    ],
)
def test_grosses_that_cannot_both_be_true(say, rows, said, grosses, reason):
    for source, values in said.items():
        named = zip(("gross_domestic", "gross_worldwide"), values, strict=True)
        say(source, [(*ECHO, name, value, "USD") for name, value in named if value])
    assert rows("SELECT gross_domestic_usd, gross_worldwide_usd FROM movies") == [grosses]
    [(problem,)] = rows("SELECT DISTINCT problem FROM set_aside")
    assert reason in problem


def test_a_copy_does_not_bring_back_a_gross_that_was_set_aside(say, rows):
    gross = (*ECHO, "gross_worldwide", 66_941_559, "USD")
    say("vega", [(*gross, None, "known to be wrong")])
    say("table", [gross])
    assert rows("SELECT gross_worldwide_usd FROM movies") == [(None,)]


def test_worldwide_grosses_never_unseat_a_full_us_ranking(say, rows):
    films = [(f"tt9000{number:03}", f"Film {number}", 2003) for number in range(300)]
    say("vega", [(*film, "gross_domestic", 5e6, "USD") for film in films[:100]])
    before = rows("FROM top_films")
    say("table", [(*film, "gross_worldwide", 9e7, "USD") for film in films[100:]])
    assert rows("FROM top_films") == before


def test_a_later_parser_supersedes_without_erasing(say, rows):
    say("omdb", [(*ECHO, "imdb_score", 1.5)], content="page", version=1)
    say("omdb", [(*ECHO, "imdb_score", 7.5)], content="page", version=2)
    assert rows("SELECT value FROM observations") == [(7.5,)]
    assert len(rows("FROM records")) == 2


def test_every_table_is_as_its_schema_says_and_has_comments(bundled_template):
    columns = movierev.sql(
        "SELECT table_name, column_name, data_type, comment FROM duckdb_columns() "
        "WHERE NOT internal ORDER BY table_name, column_index",
        home=bundled_template,
    )
    types = {"string": "VARCHAR", "integer": "BIGINT", "number": "DOUBLE", "datetime": "TIMESTAMP"}
    types["list"] = "VARCHAR[]"
    assert columns.to_numpy().tolist() == [
        [name, column.name, types.get(column.type, column.type.upper()), column.description]
        for name, table in sorted(tables().items())
        for column in table.columns
    ]
