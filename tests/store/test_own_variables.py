import zipfile
from pathlib import Path

import pandas as pd
import pytest
from frictionless import validate

import movierev
from movierev import MovierevError
from movierev.schema import Variable, variables
from movierev.store.warehouse import Warehouse
from movierev.studies.movies.films import find_films
from movierev.studies.movies.settings import RobustnessSettings
from movierev.studies.movies.variations import vary

FORMATS = Path(__file__).parent / "formats"
ODD = "=O'Neil\"; DROP TABLE movies; --"
ADD = {"Buzz": "buzz", ODD: "studio"}


@pytest.fixture(scope="module")
def films():
    """Twelve films in each of two years, with every kind of variable."""
    return pd.DataFrame(
        {
            "imdb_id": [f"tt90000{n:02}" for n in range(24)],
            "title": [f"Film {n}" for n in range(24)],
            "Release date": [f"{13 + n % 12}/01/{1950 + n // 12}" for n in range(24)],
            "domestic gross": [1_000_000 * (n + 1) for n in range(24)],
            "Genre": ["Science Fiction|Action", "Drama", "Action", ""] * 6,
            "Rating": ["PG13", "R"] * 12,
            "Runtime": [f"1h {n}min" for n in range(24)],
            "Buzz": [n / 2 - 1 for n in range(24)],
            ODD: [ODD, "Acme", "ACME"] * 8,
        }
    )


def save(frame, path):
    frame.to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def own(films, tmp_path_factory):
    """A home, which no test changes, and its snapshot."""
    folder = tmp_path_factory.mktemp("own")
    movierev.ingest(save(films, folder / "films.csv"), add=ADD, home=folder)
    movierev.snapshot(folder / "snapshot", home=folder)
    return folder


def pairs(home, **options):
    return movierev.pairs(1950, train_pairs=30, test_pairs=5, home=home, **options)


def test_each_kind_reaches_movies(own, rows):
    query = """SELECT year, release_date::VARCHAR, genres, certificate, runtime, buzz, studio
        FROM movies ORDER BY imdb_id LIMIT 4"""
    assert rows(query, home=own) == [
        (1950, "1950-01-13", "Action, Sci-Fi", "PG-13", 60, -1, ODD),
        (1950, "1950-01-14", "Drama", "R", 61, -0.5, "Acme"),
        (1950, "1950-01-15", "Action", "PG-13", 62, 0, "ACME"),
        (1950, "1950-01-16", None, "R", 63, 0.5, ODD),
    ]
    coverage = movierev.status(home=own)["coverage"]
    assert coverage[["genres", "buzz", "studio"]].to_numpy().tolist() == [[9, 12, 12]] * 2


def test_cues_of_each_kind(own):
    drawn = pairs(own, cues="BUZZ,genres:action,studio:acme,certificate:pg13,release_date")
    first, second = (drawn[side].str[-2:].astype(int) for side in ("first_id", "second_id"))
    expected = {
        "buzz": lambda n: n / 2,
        "genres:Action": lambda n: (n % 2 == 0) * 1,
        "studio:ACME": lambda n: (n % 3 > 0) * 1,
        "certificate:PG-13": lambda n: (n % 2 == 0) * 1,
        "release_date": lambda n: n,
    }
    for cue, value in expected.items():
        assert drawn[cue].tolist() == (value(first) - value(second)).tolist()
    assert 3 not in {*first % 4, *second % 4}, "a film without genres is in no pair"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cues": "genres"}, "genres:Action. Choose from: Action, Sci-Fi, Drama"),
        ({"cues": "genres:Opera"}, "No film's genres is 'Opera'.*Action, Sci-Fi, Drama"),
        ({"cues": "buzz:high"}, "no levels"),
        ({"cues": "buz"}, "Did you mean buzz"),
        ({"cues": "buzz", "log": True}, "buzz is below zero"),
        ({"criterion": "studio"}, "variable of numbers"),
    ],
)
def test_a_cue_without_meaning_is_refused(own, options, message):
    with pytest.raises(MovierevError, match=message):
        pairs(own, **options)


def test_the_cues_known_before_release_are_those_that_cover_the_films(own):
    settings = RobustnessSettings(train_year=1950, train_pairs=30, test_pairs=5, cues="buzz")
    variations = vary(find_films(settings, Warehouse(own))[0], Warehouse(own))
    assert {one.selection.settings.log for one in variations if "buzz" in one.selection.cues} == {
        False
    }
    assert {",".join(one.selection.cues) for one in variations if "release" in one.choice} == {
        "runtime,genres:Action,genres:Drama,genres:Sci-Fi,certificate:PG-13,certificate:R"
    }


def test_a_snapshot_carries_them(own, rows):
    assert validate(own / "snapshot" / "datapackage.json").valid
    loaded = movierev.load_movies(own / "snapshot").set_index("title").loc["Film 0"]
    assert loaded[["buzz", "studio", "release_date"]].tolist() == [
        -1,
        ODD,
        pd.Timestamp("1950-01-13"),
    ]
    movierev.ingest(own / "snapshot")
    assert rows("FROM movies") == rows("FROM movies", home=own)


def test_they_are_corrected_run_and_withdrawn(own, rows, cli):
    movierev.ingest(own / "films.csv", add=ADD)
    assert movierev.ingest(own / "films.csv", add=ADD)["added"].tolist() == [0]
    cli("correct", "Film 1", "buzz", "-7.25")
    movierev.correct("Film 1", "genres", "war|comedy")
    query = "SELECT buzz, genres FROM movies WHERE title = 'Film 1'"
    assert rows(query) == [(-7.25, "Comedy, War")]
    assert "Comedy, War" in cli("status", "Film 1").output
    run = movierev.evaluate(
        1950, train_pairs=30, test_pairs=5, criterion="buzz", ranking="buzz", draws=0,
        cues="runtime,studio:Acme", ranks="paper", models="coin_flip,tallying,take_the_best,lda",
    )  # fmt: skip
    movierev.withdraw(own / "films.csv")
    assert "buzz" not in movierev.sql("FROM movies")
    pd.testing.assert_frame_equal(movierev.repeat(run.run_id).accuracy, run.accuracy)


def test_a_later_table_fills_one_but_cannot_change_its_kind(own, rows, tmp_path):
    movierev.ingest(own / "snapshot")
    later = pd.DataFrame({"imdb_id": ["tt9000099"], "Noise": [4], "Maker": [7], "Mood": ["glum"]})
    table = save(later, tmp_path / "later.csv")
    with pytest.raises(MovierevError, match=r"numbers in .* and categories in"):
        movierev.ingest(table, add={"Mood": "buzz"})
    movierev.ingest(table, columns={"Noise": "buzz", "Maker": "studio"})
    assert rows("SELECT buzz, studio FROM movies WHERE imdb_id = 'tt9000099'") == [(4, "7")]


def test_a_colleagues_namesake_is_kept_apart(own, rows, tmp_path):
    mine = pd.DataFrame({"imdb_id": ["tt9000000"], "Tweets": [500]})
    movierev.ingest(save(mine, tmp_path / "mine.csv"), add={"Tweets": "buzz"})
    with pytest.raises(MovierevError, match="--add buzz=their_buzz"):
        movierev.ingest(own / "snapshot")
    movierev.ingest(own / "snapshot", add={"buzz": "their_buzz"})
    assert rows("SELECT buzz, their_buzz FROM movies WHERE title = 'Film 0'") == [(500, -1)]


def test_a_later_built_in_variable_does_not_take_the_name(own, rows, say, monkeypatch):
    movierev.ingest(own / "snapshot")
    monkeypatch.setitem(variables(), "buzz", Variable("buzz", "Buzz", "bees", 1, 99))
    say("imdb_page", [("tt9000000", "Film 0", 1950, "buzz", 50)])
    assert rows("SELECT buzz FROM movies WHERE title = 'Film 0'") == [(-1,)]


@pytest.mark.parametrize(
    "name", ["budget_usd", "rank", "first_wins", "role", "order", "votes", "2d", 'a"b', "gross_uk"]
)
def test_a_name_that_would_collide_is_refused(own, home, name):
    with pytest.raises(MovierevError, match="Try --add"):
        movierev.ingest(own / "films.csv", add={"Buzz": name})
    assert list(home.iterdir()) == []


def test_format_1_loads_with_the_newer_variables_unknown(tmp_path):
    with zipfile.ZipFile(FORMATS / "snapshot-1.zip") as archive:
        archive.extractall(tmp_path / "old")
    [written] = (tmp_path / "old").rglob("movies.csv")
    old, loaded = pd.read_csv(written), movierev.load_movies(written.parent)
    pd.testing.assert_frame_equal(loaded[old.columns].astype(old.dtypes), old)
    assert loaded.columns[len(old.columns) :].tolist()[:2] == ["runtime", "release_date"]
    assert loaded.iloc[:, len(old.columns) :].isna().all(axis=None)
