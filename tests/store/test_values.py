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


def test_growing_counts_come_from_the_fullest_collection_alone(say, rows):
    films = [(f"tt900000{number}", f"Film {number}", 2003) for number in range(4)]
    say("omdb", [(*film, "imdb_votes", 100) for film in films[:3]], "old", datetime(2014, 1, 1))
    say("omdb", [(*film, "imdb_votes", 900) for film in films[2:]], "new", datetime(2026, 1, 1))
    assert rows("SELECT imdb_votes FROM movies ORDER BY imdb_id") == [
        (100,),
        (100,),
        (100,),
        (None,),
    ]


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
    assert columns.to_numpy().tolist() == [
        [name, column.name, types.get(column.type, column.type.upper()), column.description]
        for name, table in sorted(tables().items())
        for column in table.columns
    ]
