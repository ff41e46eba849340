from datetime import datetime

import pytest

import movierev
from movierev.schema import tables

ECHO = ("tt9000001", "Echo", 2003)


def test_the_order_of_sources_decides_unless_a_majority_overrules_it(say, rows):
    sources = ("fivethirtyeight", "vega", "omdb")
    said_and_chosen = [
        ((None, 10e6, 90e6), 10e6),
        ((None, 90e6, 10e6), 90e6),
        ((20e6, 90e6, 91e6), 90e6),
        ((20e6, 50e6, 91e6), 20e6),
        ((92e6, 90e6, 91e6), 92e6),
    ]
    films = [(f"tt900000{n}", f"Film {n}", 2000 + n) for n in range(len(said_and_chosen))]
    for place, source in enumerate(sources):
        grosses = zip(films, (said[place] for said, _ in said_and_chosen), strict=True)
        say(source, [(*film, "gross_domestic", gross, "USD") for film, gross in grosses if gross])
    assert rows("SELECT gross_domestic_usd FROM movies ORDER BY imdb_id") == [
        (chosen,) for _, chosen in said_and_chosen
    ]
    assert rows("SELECT imdb_id, count(*) FROM conflicts GROUP BY ALL ORDER BY ALL") == [
        ("tt9000000", 1),
        ("tt9000001", 1),
        ("tt9000002", 1),
        ("tt9000003", 2),
    ]


def test_won_never_pass_for_dollars(say, rows):
    say("vega", [(*ECHO, "budget", 12e9, "KRW"), (*ECHO, "budget", 9e8, None)])
    assert rows("SELECT budget_usd FROM movies") == [(None,)]
    assert rows("SELECT value, currency FROM observations") == [(12e9, "KRW")]
    assert "no stated currency" in rows("SELECT problem FROM set_aside")[0][0]


def test_a_bad_value_is_set_aside_and_the_rest_goes_in(say, rows):
    reasons = {
        ("imdb_score", 71): "outside 1 to 10",
        ("imdb_votes", 10.5): "whole number",
        ("gross_domestic", -5): "outside",
        ("gross_domestic", float("inf")): "not a number",
        ("budget", None): "not a number",
    }
    summary = say("omdb", [(*ECHO, *bad) for bad in reasons] + [(*ECHO, "critic_reviews", 40)])
    assert summary[["added", "set_aside"]].to_numpy().tolist() == [[6, 5]]
    assert rows("SELECT variable FROM observations") == [("critic_reviews",)]
    found = {row[:2]: row[2] for row in rows("SELECT variable, value, problem FROM set_aside")}
    for bad, reason in reasons.items():
        assert reason in found[bad]


def test_growing_counts_come_from_the_fullest_collection_alone_in_a_run(say, rows):
    films = [(f"tt900000{number}", f"Film {number}", 2003) for number in range(4)]
    say("omdb", [(*film, "imdb_votes", 100) for film in films[:3]], "old", datetime(2014, 1, 1))
    say("omdb", [(*film, "imdb_votes", 900) for film in films[2:]], "new", datetime(2026, 1, 1))
    assert rows("SELECT imdb_votes FROM movies ORDER BY imdb_id") == [*[(100,)] * 3, (900,)]
    assert rows("SELECT value FROM chosen_in([2003])") == [(100,)] * 3


def test_status_names_the_collections_of_a_count_in_the_order_in_which_they_speak(say, cli):
    films = [(f"tt900000{number}", f"Film {number}", 2003) for number in range(5)]
    top = [(*film, "gross_domestic", 5e6, "USD") for film in films[:2]]
    say("omdb", top + [(*film, "imdb_votes", 100) for film in films[:2]], "top")
    say("omdb", [(*film, "imdb_votes", 900) for film in films[1:]], "rest")
    assert "imdb_votes from top, then rest" in " ".join(cli("status").stdout.split())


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
