import json
from datetime import datetime

import pytest

import movierev
from movierev import MovierevError

BUDGET = "SELECT budget_usd FROM movies WHERE title = 'Gladiator'"
QUICK = {"ranks": "paper", "draws": 1, "models": "tallying,lda,logistic,random_forest"}


def test_a_correction_wins_and_is_undone_without_erasing_history(small, cli, rows):
    original = rows(BUDGET)
    cli("correct", "gladiator (2000)", "budget", "$5 million", "--reason", "A typo")
    assert rows(BUDGET) == [(5_000_000,)]
    cli("correct", "tt0172495", "budget_usd", "unknown")
    assert rows(BUDGET) == [(None,)]
    cli("correct", "Gladiator", "budget", "--undo")
    assert rows(BUDGET) == original
    assert len(rows("FROM decisions WHERE kind = 'correct'")) == 3


def test_a_match_settles_a_waiting_row(small, cli, say, rows):
    say("table", [(None, "Il Gladiatore", 2000, "search_hits", 5000)])
    assert "Il Gladiatore" in cli("status").stdout
    cli("match", "il gladiatore", "tt0172495")
    assert rows("SELECT title FROM movies WHERE search_hits = 5000") == [("Gladiator",)]
    cli("match", "Il Gladiatore", "tt0172495", "--undo")
    assert len(rows("FROM waiting")) == 1


def test_a_withdrawn_import_leaves_no_trace_in_movies_and_stays_in_records(
    small, cli, rows, tmp_path
):
    before, sheet = rows("FROM movies"), tmp_path / "oops.csv"
    sheet.write_text("imdb_id,title,year,domestic gross\ntt9000001,Oops,2000,900000000\n")
    cli("ingest", sheet)
    after = rows("FROM movies")
    cli("withdraw", "oops.csv")
    assert "is withdrawn" in cli("ingest", sheet).stdout
    assert rows("FROM movies") == before != after
    assert len(rows("FROM records WHERE source = 'table'")) == 2
    cli("withdraw", sheet, "--undo")
    assert rows("FROM movies") == after


def test_an_edited_sheet_names_the_version_to_withdraw(small, cli, rows, tmp_path):
    sheet = tmp_path / "hits.csv"
    sheet.write_text("title,year,hits\nGladiator,2000,5000\n")
    movierev.ingest(sheet)
    sheet.write_text("title,year,hits\nGladiator,2000,7000\n")
    advice = cli("ingest", sheet).stdout.split("  movierev ")[1].splitlines()[0]
    before = rows("SELECT max(search_hits) FROM movies")
    cli(*advice.split())
    assert sorted(before + rows("SELECT max(search_hits) FROM movies")) == [(5000,), (7000,)]


def test_one_page_is_withdrawn_from_its_collection(document, say, rows, tmp_path):
    for title in ("Echo", "Tide"):
        say("imdb_page", [(f"tt900000{ord(title[0]) % 10}", title, 2003)], content=title)
    (tmp_path / "page.html").write_text(repr("Echo"))
    movierev.withdraw(tmp_path / "page.html")
    assert rows("SELECT title FROM movies") == [("Tide",)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("correct Gladiator imdb_score 85", "outside 1 to 10"),
        ("correct Gladiator budget €5000000", "in dollars"),
        ("correct Gladiator facebook_likes 48.000", "thousands or a fraction"),
        ("correct Gladiator budget", "either a value"),
        ("correct Gladiator budget --undo", "no such decision"),
        ("correct Gladiater budget 5000", "Did you mean Gladiator"),
        ("match Nothing tt0172495", "No row without an id"),
        ("match Gladiator 172495", "not an IMDb id"),
        ("withdraw bundled-omd", "Did you mean bundled-omdb"),
        ("purge tmdb", "--yes"),
        ("purge tmdb --yes", "Nothing from tmdb"),
        ("repeat 7", "no run 7"),
    ],
)
def test_a_bad_decision_changes_nothing(small, cli, rows, arguments, cause):
    before = rows("FROM decisions")
    assert cause in cli(*arguments.split(), status=1).stderr
    assert rows("FROM decisions") == before


def test_status_says_why_each_value_won_or_lost(small, cli, say):
    film = ("tt0172495", "Gladiator", 2000)
    say(
        "imdb_page",
        [
            (*film, "gross_domestic", 9e6, "USD"),
            (*film, "budget", 8e9, "JPY"),
            (*film, "imdb_score", 85),
        ],
    )
    found = json.loads(cli("status", "Gladiator", "--format", "json").stdout)
    why = {
        (row["variable"], row["source"]): row["why"]
        for row in found["observations"] + found["not_used"]
    }
    assert why["gross_domestic", "imdb_page"] == "outvoted"
    assert why["budget", "imdb_page"] == "not in dollars"
    assert why["imdb_score", "imdb_page"] == "imdb_score is outside 1 to 10"
    chosen = {row["variable"]: row["value"] for row in found["observations"] if row["chosen"]}
    assert chosen["gross_domestic"] == found["film"][0]["gross_domestic_usd"] > 1e8
    assert "8,000,000,000 JPY" in cli("status", "Gladiator").stdout


def test_status_counts_coverage_and_names_the_command_for_each_gap(small, cli, rows):
    coverage = movierev.status()["coverage"]
    assert coverage[["year", "imdb_votes"]].to_numpy().tolist() == [
        list(row)
        for row in rows("SELECT year, count(imdb_votes) FROM movies GROUP BY 1 ORDER BY 1")
    ]
    assert "movierev ingest --source facebook --years 2000-2002" in cli("status").stdout


def test_a_purge_is_announced_and_leaves_no_byte(small, web, cli, say, rows):
    kept = movierev.evaluate(**QUICK)
    before = rows("FROM movies")
    say(
        "tmdb",
        [("tt9000001", "Zq" * 3000, 2000, "gross_domestic", 9e8)],
        observed_at=datetime(2020, 1, 1),
    )
    movierev.ingest(source="tmdb", years=2015)
    used = movierev.evaluate(**QUICK)
    assert "It is due now:\n  movierev purge tmdb" in cli("status").stdout

    cli("purge", "tmdb", "--yes")
    stored = b"".join(path.read_bytes() for path in small.rglob("*") if path.is_file())
    assert b"ZqZqZq" not in stored
    assert b"Tin Harbour" not in stored
    assert rows("FROM movies") == before
    assert movierev.repeat(kept.run_id).scores.equals(kept.scores)
    with pytest.raises(MovierevError, match="purged"):
        movierev.repeat(used.run_id)


def test_surprises_of_an_import_are_named(small, cli, rows, tmp_path):
    for name, budget, votes in (("a", 5_000_000, 10), ("b", 50_000_000, 20)):
        header = "imdb_id,title,year,budget,imdb_votes"
        (tmp_path / f"{name}.csv").write_text(
            f"{header}\ntt0172459,Gladiator,2000,{budget},{votes}\n"
        )
    notes = cli("ingest", tmp_path / "a.csv", tmp_path / "b.csv").stdout
    assert "also known as tt0172495" in notes
    assert "has imdb_votes from several files" in notes
    assert rows("SELECT variable FROM conflicts WHERE imdb_id = 'tt0172459'") == [("budget",)]
    (tmp_path / "a.csv").write_text("another file")
    assert "never ingested" in cli("withdraw", tmp_path / "a.csv", status=1).stderr
