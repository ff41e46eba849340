"""The tables in films/, each of which once gave a wrong result, through the command line."""

import gzip
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import movierev
from movierev.cli import app

FILMS = Path(__file__).parent / "films"
TOGETHER = """
    namesake_same_year namesake_a_year_apart wrong_film_a_year_apart bare_revenue type_show
    worldwide_below_domestic year_range translated_type title_spellings sales_columns short_id
    original_title wikidata_query dollar_header unstated_millions three_decimals mixed_encodings
    ignored_columns
"""
IMDB_FILES = {
    "title.basics.tsv.gz": (
        "tconst\ttitleType\tprimaryTitle\toriginalTitle\tisAdult\tstartYear\tendYear\n"
        "tt0120157\tmovie\tSoldier\tSoldier\t0\t1998\t\\N\n"
        "tt9000091\tmovie\tSoldier\tSoldier\t0\t1998\t\\N\n"
    ),
    "title.ratings.tsv.gz": (
        "tconst\taverageRating\tnumVotes\ntt0120157\t6.1\t60000\ntt9000091\t6.0\t900000\n"
    ),
}


@pytest.fixture(scope="module")
def ingested(bundled_template, tmp_path_factory):
    """The bundled films with all tables that need no option, and what the command said."""
    home, imdb = tmp_path_factory.mktemp("awkward"), tmp_path_factory.mktemp("imdb")
    shutil.copytree(bundled_template, home, dirs_exist_ok=True)
    for name, text in IMDB_FILES.items():
        (imdb / name).write_bytes(gzip.compress(text.encode()))
    paths = [imdb, *(FILMS / f"{name}.csv" for name in TOGETHER.split())]
    result = CliRunner().invoke(app, ["ingest", *map(str, paths), "--home", str(home)])
    assert result.exit_code == 0, result.output
    return home, result.output


@pytest.fixture
def ask(ingested, rows):
    return lambda query: rows(query, home=ingested[0])


@pytest.fixture
def said(ask):
    """The film, variable and value of all that one file gave, but for what is set aside."""
    return lambda name: ask(
        "SELECT imdb_id, variable, value FROM observations SEMI JOIN "
        f"(FROM origins WHERE location = '{name}.csv') USING (collection) "
        "WHERE value IS NOT NULL ORDER BY ALL"
    )


def test_nothing_is_lost_and_nothing_more_waits(ask, rows, bundled_template):
    values, waiting = "SELECT imdb_id, variable FROM chosen", "SELECT title, year FROM waiting"
    assert set(rows(values, home=bundled_template)) <= set(ask(values))
    assert set(ask(waiting)) <= set(rows(waiting, home=bundled_template))


def test_namesakes_keep_to_themselves(ask):
    assert ask(
        "SELECT imdb_id, gross_domestic_usd, budget_usd FROM movies "
        "WHERE title IN ('Soldier', 'Snitch', 'Why Did I Get Married?') ORDER BY ALL"
    ) == [
        ("new-2007-whydidigetmarried", 55_204_525, 15_000_000),
        ("new-2012-snitch", None, 850_000),
        ("tt0120157", 14_623_082, 75_000_000),
        ("tt0840040", None, None),
        ("tt0882977", 42_900_000, 15_000_000),
        ("tt9000001", None, None),
        ("tt9000091", None, None),
    ]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("worldwide_below_domestic", []),
        ("year_range", []),
        ("type_show", [6.5, 20_000]),
        ("translated_type", [7.1, 7.2]),
        ("title_spellings", [110e6, 125e6, 15e6, 215e6]),
        ("sales_columns", [187_705_427, 460_583_960]),
        ("dollar_header", [233_632_142, 187_705_427]),
        ("unstated_millions", [140e6, 318.41e6, 175e6, 293e6, 160e6, 292.58e6]),
        ("three_decimals", [8.217, 8.2]),
    ],
)
def test_the_values_that_a_table_gives(said, name, values):
    assert sorted(value for _, _, value in said(name)) == sorted(values)


def test_a_bare_revenue_is_placed_by_the_known_films(ingested, said):
    assert "'revenue' matches gross_worldwide for 4 of" in ingested[1]
    assert {variable for _, variable, _ in said("bare_revenue")} == {"gross_worldwide"}


def test_ids_and_titles_are_found(ask, said):
    assert said("short_id") == [("tt0304141", "budget", 130e6)]
    assert all(film.startswith("tt") for film, _, _ in said("title_spellings"))
    assert ask(
        "SELECT title FROM films WHERE imdb_id IN ('tt0110413', 'tt9000005', 'tt9000008') "
        "ORDER BY imdb_id"
    ) == [("Léon",), ("Tin Harbour",), ("Tin Harbour",)]
    assert not ask("FROM records WHERE records::VARCHAR SIMILAR TO '.*(desk-|do not share).*'")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["five_star_rating.csv"], "disagrees with the known films"),
        (["bare_revenue.csv", "--column", "revenue=gross_domestic"], "matches gross_worldwide"),
        (["no_header.tsv"], "has no header"),
        (["cp1250.csv"], "--encoding cp1250"),
        (["cp1251.csv"], "--encoding cp1251"),
    ],
)
def test_a_refused_table_stores_nothing(cli, home, words, message):
    assert message in cli("ingest", FILMS / words[0], *words[1:], status=1).stderr
    assert not list(home.iterdir())


def test_in_an_empty_home(cli, rows):
    names = ["titles_only.csv", "january.csv", "merged_id.csv"]
    movierev.ingest(*(FILMS / name for name in names))
    later = cli("ingest", FILMS / "february.csv", FILMS / "merged_id.html").output
    assert "february.csv speaks" in " ".join(later.split())
    assert rows(
        "SELECT year, count(*), sum(gross_domestic_usd) FROM movies GROUP BY 1 ORDER BY 1"
    ) == [
        (2015, 4, 213e6),
        (2026, 6, 81e6),
    ]
