import sys
from datetime import datetime

import duckdb
import numpy as np
import pytest

import movierev
from movierev import MovierevError

QUICK = {"ranks": "paper", "draws": 2, "models": "tallying,lda,logistic,random_forest"}


def test_a_run_gives_the_same_numbers_after_later_ingests(small, say, cli, rows):
    first = movierev.evaluate(seed=5, log=True, cues="imdb_votes,budget", **QUICK)
    say("imdb_page", rows("SELECT imdb_id, title, year, 'imdb_votes', rank FROM movies"))
    later = movierev.evaluate(seed=5, log=True, cues="imdb_votes,budget", **QUICK)
    assert not later.scores.equals(first.scores)
    assert "The numbers are those of run 1." in cli("repeat", 1).stderr
    assert movierev.repeat(1).predictions.equals(first.predictions)
    checksums = movierev.runs()["data_sha256"]
    assert checksums[0] == checksums[2] != checksums[1]
    assert "evaluate" in cli("runs").stdout
    for number in (9, 1.5, "last"):
        with pytest.raises(movierev.MovierevError, match="There is no run"):
            movierev.repeat(number)


def test_a_flexibility_run_is_repeated(cli):
    cli("flexibility", "--replications", 2, "--models", "lda,tallying")
    assert "The numbers are those of run 1." in cli("repeat", 1).stderr


def test_as_of_dates_only_what_drifts(small, say, rows):
    then = [
        (*film, "imdb_score", 1 + rank / 10)
        for *film, rank in rows("SELECT imdb_id, title, year, rank FROM movies")
    ]
    say("wayback", then, observed_at=datetime(2011, 7, 31, 12))
    movierev.correct("Gladiator", "imdb_score", 9.9)
    films = movierev.evaluate(as_of="2011-07", **QUICK).selection.films
    assert list(films.columns[4:]) == ["gross_domestic", "budget", "imdb_score"]
    [(gross, budget)] = rows("SELECT max(gross_domestic_usd), max(budget_usd) FROM movies")
    assert films.iloc[:, 4:].max().tolist() == [gross, budget, 4]
    with pytest.raises(MovierevError, match="observed by 2011-07-30"):
        movierev.evaluate(as_of="2011-07-30", cues="budget,imdb_score", **QUICK)
    # The films of 2002 may still have been in cinemas.
    assert set(movierev.pairs(as_of="2003-05", cues="budget")["year"]) == {2000, 2001}
    assert set(movierev.pairs(as_of="2003-06", cues="budget")["year"]) == {2000, 2001, 2002}
    assert movierev.pairs(as_of="2099").equals(movierev.pairs())


def test_the_bundled_films_count_from_their_own_day_not_from_their_ingestion(small):
    assert movierev.pairs(as_of="2014").equals(movierev.pairs())


def test_numbers_from_numpy_are_numbers(small, rows):
    year, top, seed = np.array([2000, 25, 3])
    first = movierev.evaluate(year, top=top, seed=seed, **QUICK)
    assert movierev.repeat(movierev.runs()["run_id"].iloc[-1]).scores.equals(first.scores)
    assert len(movierev.sql("FROM movies WHERE year = ?", [year])) == 30
    movierev.measure_flexibility("lda", replications=seed)
    assert movierev.repeat(3).settings.replications == 3
    with pytest.raises(MovierevError, match="--train-year must be a number"):
        movierev.pairs("2000")


def test_outside_code_is_named_and_run_only_when_told_to(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my_repeated_module.py").write_text(
        "from sklearn.dummy import DummyClassifier as model"
    )
    movierev.measure_flexibility("my_repeated_module:model", replications=2, rows=5, jobs=1)
    del sys.modules["my_repeated_module"]
    refusal = cli("repeat", 1, status=1).stderr
    assert "my_repeated_module:model" in refusal and "repeat 1 --run-code" in refusal
    assert "my_repeated_module" not in sys.modules
    assert "The numbers are those of run 1." in cli("repeat", 1, "--run-code").stderr


def test_a_run_of_an_unknown_study_is_not_repeated_as_another(cli, home):
    movierev.measure_flexibility("tallying", replications=2)
    with duckdb.connect(home / "warehouse" / "movierev.duckdb") as connection:
        connection.execute("UPDATE runs SET command = 'settings'")
    assert "`settings`, which this movierev does not have" in cli("repeat", 1, status=1).stderr
