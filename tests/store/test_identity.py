from datetime import datetime

import pytest

GROSS = "SELECT imdb_id, gross_domestic_usd FROM movies WHERE gross_domestic_usd IS NOT NULL"


def test_spellings_of_a_title_match(say, rows):
    known_and_typed = {
        1974: ("The Glass Orchard", "Glass Orchard, The"),
        1980: ("Salt & Ember", "salt and ember"),
        1986: ("Café Noël", "Cafe Noel"),
        1992: ("Tin Harbour 2", "Tin Harbour II"),
        1998: ("Tin Harbour: Afterglow", "Tin Harbour - Afterglow 3D"),
        2004: ("Tin Harbour", "Tin Harbour (2004)"),
        2010: ("千の灯", "千の灯"),
    }
    films = [(f"tt900{year}", known, year) for year, (known, _) in known_and_typed.items()]
    say("omdb", films)
    say(
        "vega",
        [
            (None, typed, year + 1, "gross_domestic", 1000 * year, "USD")
            for year, (_, typed) in known_and_typed.items()
        ],
    )
    assert rows("SELECT imdb_id, title, year, gross_domestic_usd FROM movies ORDER BY year") == [
        (*film, 1000 * film[2]) for film in films
    ]


def test_a_row_is_provisional_until_its_id_arrives_and_is_not_given_to_a_remake(say, rows):
    say("omdb", [("tt9000002", "Tin Harbour", 2012)])
    say("vega", [(None, "Tin Harbour", 1990, "gross_domestic", 5e6, "USD")])
    assert rows(GROSS) == [("new-1990-tinharbour", 5_000_000)]
    say("omdb", [("tt90000011", "Tin Harbour", 1990)])
    assert rows(GROSS) == [("tt90000011", 5_000_000)]
    assert rows("FROM waiting") == []


@pytest.mark.parametrize(
    ("opened", "film"), [("2005-07-04", "tt9000001"), ("2004-07-04", "new-2005-echo")]
)
def test_few_votes_show_obscurity_only_after_the_release(say, rows, opened, film):
    echo = ("tt9000001", "Echo", 2004)
    early = [(*echo, "imdb_votes", 176), (*echo, "release_date", None, None, opened)]
    say("omdb", early, observed_at=datetime(2005, 3, 26))
    say("vega", [(None, "Echo", 2005, "gross_domestic", 16e6, "USD")])
    assert rows(GROSS) == [(film, 16_000_000)]


def test_namesakes_are_never_guessed_between(say, rows):
    say("omdb", [("tt9000001", "Echo", 2003), ("tt9000002", "Echo", 2005)])
    say("vega", [(None, "Echo", 2004, "gross_domestic", 5e6, "USD")])
    assert rows(GROSS) == [("new-2004-echo", 5_000_000)] and not rows("FROM movies WHERE rank > 0")
    assert rows("SELECT reason FROM waiting") == [("could be tt9000001 or tt9000002",)]


def test_a_malformed_id_makes_no_film(say, rows):
    say("omdb", [("tt0900001", "Echo", 2003)])
    say("fivethirtyeight", [("tt00900001", "Echo", 2003, "gross_domestic", 5e6, "USD")])
    assert rows(GROSS) == [("tt0900001", 5_000_000)]


def test_the_year_is_imdbs(say, rows):
    say("fivethirtyeight", [("tt9000001", "Echo", 2004)])
    say("omdb", [("tt9000001", "Echo", 2003)])
    assert rows("SELECT year FROM movies") == [(2003,)]
