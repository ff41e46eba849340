import shlex
from datetime import datetime

import movierev
from movierev.store.derive import derive
from movierev.store.stored_rows import StoredRows
from movierev.store.typed_frames import append
from movierev.store.warehouse import Warehouse, scratch_warehouse

FILMS = "SELECT imdb_id, title, budget_usd FROM movies ORDER BY ALL"
TABLES = {
    "the_numbers_budgets.csv.gz": {},
    "mojo_2010_2018.csv.gz": {},
    "disney.csv": {},
    "highest_grossing.csv": {},
    "hollywood_movies.csv": {},
    "imdb5000_2016.csv": {},
    "imdb_2006_2016.csv": {},
    "movie_profit.csv": {},
    "letterboxd_top250.csv": {"Likes": "ignore", "Average_rating": "ignore"},
    "csm_2014_2015.xlsx": {"Ratings": "imdb_score", "Gross": "gross_domestic", "Likes": "ignore"},
}


def test_decisions_on_a_provisional_film_survive_its_merge(say, rows):
    garbled = "Caf\u00e9 Gull".encode().decode("latin-1")
    say("table", [(None, garbled, 2015, "budget", 3e7, "USD")])
    say("table", [(None, "Kaffeehaus", 2015, "search_hits", 50)], "other")
    movierev.match("Kaffeehaus", "new-2015-cafegull")
    movierev.correct("Cafe Gull", "budget", 2e7)
    assert rows(FILMS) == [("new-2015-cafegull", "Café Gull", 20_000_000)]
    say("omdb", [("tt9000001", "The Café Gull", 2014)])
    assert rows(FILMS) == [("tt9000001", "The Café Gull", 20_000_000)]
    assert rows("SELECT search_hits FROM movies") == [(50,)]
    assert len(movierev.status("new-2015-cafegull")["decisions"]) == 2
    movierev.correct("tt9000001", "budget", undo=True)
    assert rows(FILMS) == [("tt9000001", "The Café Gull", 30_000_000)]


def test_the_commands_that_status_offers_can_be_pasted(say, rows, cli):
    say("omdb", [("tt9000001", "Tin Harbour", 2015)])
    say("table", [(None, "-Ann's Tin Harbour: $5", 2015, "budget", 3e7, "USD")])
    say("table", [(None, "Ann's Tin Harbour", 2015, "gross_domestic", 3e7, "USD")], "other")
    offered = [line for line in cli("status").stdout.splitlines() if "  movierev match" in line]
    cli(*shlex.split(offered[0])[1:])
    cli(*shlex.split(offered[-1])[1:])
    assert rows("FROM waiting") == []
    assert rows("SELECT imdb_id, gross_domestic_usd, budget_usd FROM movies ORDER BY ALL") == [
        ("new-2015-annstinharbour5", None, 30_000_000),
        ("tt9000001", 30_000_000, None),
    ]


def test_a_film_that_another_table_puts_in_doubt_keeps_its_values_but_no_rank(say, rows):
    say("table", [(None, "Tin Harbour: The Return", 2015, "gross_domestic", 3e7, "USD")])
    summary = say("omdb", [("tt9000001", "Tin Harbour", 2015, "gross_domestic", 4e7, "USD")])
    ranks = "SELECT imdb_id, rank, gross_domestic_usd FROM movies ORDER BY ALL"
    assert rows(ranks) == [("new-2015-tinharbourreturn", None, 3e7), ("tt9000001", 1, 4e7)]
    assert rows("SELECT imdb_id FROM top_films") == [("tt9000001",)]
    assert rows("SELECT candidates FROM waiting") == [(["tt9000001"],)]
    assert summary.changes.films_doubted == 1
    movierev.match("Tin Harbour: The Return", own=True)
    assert rows(ranks) == [("new-2015-tinharbourreturn", 2, 3e7), ("tt9000001", 1, 4e7)]
    movierev.match("Tin Harbour: The Return", "tt9000001")
    assert rows(ranks) == [("tt9000001", 1, 4e7)]
    assert rows("FROM waiting") == []


def test_one_tables_us_gross_does_not_cost_a_film_anothers_worldwide_gross(say, rows):
    gull = ("tt9000001", "Gull", 2015)
    grosses = "SELECT gross_domestic_usd, gross_worldwide_usd FROM movies"
    say("table", [(*gull, "gross_worldwide", 5e5, "USD")], "a")
    say("table", [(*gull, "gross_domestic", 6e7, "USD")], "b", datetime(2020, 1, 1))
    assert rows(grosses) == [(6e7, 5e5)]
    assert rows("SELECT value, other_value FROM conflicts") == [(5e5, 6e7)]
    say("table", [(*gull, "gross_domestic", 2e5, "USD")], "c")
    assert rows(grosses) == [(2e5, 5e5)]


def test_a_row_with_another_films_id_shows_in_set_aside(say, rows):
    say("omdb", [("tt9000001", "Tin Harbour", 2015)])
    say("table", [("tt9000001", "Gull", 1999, "budget", 3e7, "USD")])
    assert rows(FILMS) == [("tt9000001", "Tin Harbour", None)]
    assert rows("SELECT problem FROM set_aside") == [
        ("its id, tt9000001, is that of Tin Harbour (2015)",)
    ]


def test_a_page_of_a_merged_id_makes_one_film_of_two(say, rows, tmp_path):
    say("table", [("tt9000019", "Tin Harbour", 2015, "budget", 3e6, "USD")])
    page = tmp_path / "page.html"
    page.write_text(
        '<!DOCTYPE html><html><script id="__NEXT_DATA__" type="application/json">{"props": '
        '{"pageProps": {"aboveTheFoldData": {"id": "tt9000019", "meta": {"canonicalId": '
        '"tt9000020"}, "titleText": {"text": "Tin Harbour"}, "titleType": {"id": "movie"}, '
        '"releaseYear": {"year": 2015}, "ratingsSummary": {"aggregateRating": 6.5, '
        '"voteCount": 4321}}}}}</script></html>'
    )
    movierev.ingest(page)
    assert rows(FILMS) == [("tt9000020", "Tin Harbour", 3_000_000)]


def test_real_tables_in_any_order_lose_no_value_and_repeat_no_top_film(bundled, samples, rows):
    had = set(rows("SELECT imdb_id, variable FROM chosen"))
    for name, flags in TABLES.items():
        if flags:
            movierev.ingest(samples / "tables" / name, columns=flags)
    # The large tables come last, since each ingest matches all the rows so far.
    movierev.ingest(*(samples / "tables" / name for name, flags in TABLES.items() if not flags))
    with Warehouse().reading() as connection:
        stored = StoredRows.read(connection)
    with scratch_warehouse() as backwards:
        append(backwards, "records", stored.records[::-1])
        append(backwards, "decisions", stored.decisions)
        derive(backwards)
        assert backwards.execute("FROM movies").fetchall() == rows("FROM movies")
    assert had <= set(rows("SELECT imdb_id, variable FROM chosen"))
    assert not rows(
        "FROM top_films AS one JOIN top_films AS other ON abs(one.year - other.year) <= 1 "
        "WHERE one.imdb_id <> other.imdb_id AND NOT is_imdb_id(one.imdb_id) "
        "AND abs(one.gross_usd / other.gross_usd - 1) < 0.05 "
        "AND jaro_winkler_similarity(title_key(one.title), title_key(other.title)) > 0.92"
    )
