import json
import os
import shutil
import sys
from datetime import datetime

import duckdb
import frictionless
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import movierev
from movierev import MovierevError
from movierev.escaping import shield, unshield
from movierev.resources import SNAPSHOTS
from movierev.store.snapshots import data_package

QUICK = {"ranks": "paper", "draws": 1, "models": "tallying,lda,logistic,random_forest"}
AWKWARD = ["=SUM(A1)", "'=quoted", "'71", "NA", "null", 'a "b", c', "-", "千の灯", "007", "#1"]


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_round_trip_gives_the_same_bytes_and_numbers_and_is_valid(small, say, tmp_path):
    rows = [
        (f"tt900000{n}", title, 1990, "imdb_score", 1 + n / 3) for n, title in enumerate(AWKWARD)
    ]
    say(
        "table",
        [*rows, (None, "Waits", None, "budget", float("inf"))],
        observed_at=datetime(2011, 7, 1, 1, 2, 3, 4),
    )
    movierev.correct("Gladiator", "budget", "$1.5 million", reason="+ why")
    movierev.snapshot(tmp_path / "first")
    other = tmp_path / "other"
    movierev.ingest(tmp_path / "first", home=other)
    movierev.snapshot(tmp_path / "second", home=other)

    assert files(tmp_path / "first") == files(tmp_path / "second")
    pd.testing.assert_frame_equal(
        movierev.evaluate(**QUICK).scores, movierev.evaluate(home=other, **QUICK).scores
    )
    report = frictionless.validate(str(tmp_path / "first" / "datapackage.json"))
    assert report.valid, report.flatten(["message"])
    assert set(movierev.load_movies(tmp_path / "first")["title"]) > set(AWKWARD)
    plain = duckdb.read_csv(str(tmp_path / "first" / "movies.csv")).df()
    assert len(plain) == 100
    assert not plain["title"].str.match(r"[=+\-@]").any()


@given(st.text("'=+-@a\t"))
def test_shielding_is_exactly_undone(text):
    assert unshield(shield(text)) == text
    assert not shield(text).startswith(("=", "+", "-", "@", "\t"))


@pytest.mark.parametrize("name", ["films", "small"])
def test_the_bundled_snapshots_are_what_this_code_writes(name, tmp_path):
    with movierev.temporary_warehouse(name) as home:
        movierev.snapshot(tmp_path / name, home=home)
    assert files(tmp_path / name) == files(SNAPSHOTS / name)
    assert not home.exists()


def test_load_movies_is_the_movies_table_and_writes_nothing(bundled_template, home, monkeypatch):
    monkeypatch.chdir(home)
    stored = movierev.sql("FROM movies ORDER BY year, rank, imdb_id", home=bundled_template)
    pd.testing.assert_frame_equal(movierev.load_movies(), stored, check_dtype=False)
    assert list(home.iterdir()) == []


@pytest.mark.parametrize("name", [*data_package.FILES, data_package.DESCRIPTOR])
def test_a_changed_byte_is_refused_by_name(name, tmp_path, home):
    folder = shutil.copytree(SNAPSHOTS / "small", tmp_path / "copy")
    content = (folder / name).read_bytes()
    (folder / name).write_bytes(content.replace(b"e", b"f", 1))
    with pytest.raises(MovierevError, match=f"{name} has changed"):
        movierev.ingest(folder)
    assert list(home.iterdir()) == []


def test_a_newer_snapshot_is_refused(tmp_path):
    folder = shutil.copytree(SNAPSHOTS / "small", tmp_path / "copy")
    descriptor = json.loads((folder / data_package.DESCRIPTOR).read_text())
    (folder / data_package.DESCRIPTOR).write_text(json.dumps(descriptor | {"formatVersion": 99}))
    with pytest.raises(MovierevError, match=r"format 99.*Upgrade"):
        movierev.ingest(folder)


def test_restricted_data_goes_in_only_on_request(small, say, cli, tmp_path):
    say("imdb_page", [("tt9000001", "Secret Title", 2000, "budget", 123_456_789, "USD")])
    assert "imdb_page (1 records)" in cli("snapshot", tmp_path / "public").stderr
    assert files(tmp_path / "public") == files(SNAPSHOTS / "small")
    cli("snapshot", tmp_path / "private", "--include-restricted")
    assert b"123456789" in files(tmp_path / "private")["movies.csv"]
    assert b"not to be passed on" in files(tmp_path / "private")["README.md"]


def test_a_snapshot_overwrites_nothing(small, tmp_path):
    (tmp_path / "README.md").write_text("Mine")
    with pytest.raises(MovierevError, match="never overwritten"):
        movierev.snapshot(tmp_path)
    assert (tmp_path / "README.md").read_text() == "Mine"
    assert not (tmp_path / "movies.csv").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
def test_a_snapshot_replaces_no_link_and_no_file_that_appears_meanwhile(
    small, tmp_path, monkeypatch
):
    (tmp_path / "movies.csv").symlink_to("on-an-absent-drive.csv")
    with pytest.raises(MovierevError, match="never overwritten"):
        movierev.snapshot(tmp_path)
    assert (tmp_path / "movies.csv").is_symlink()

    def link_too_late(source, target, link=os.link):
        target.write_text("Mine")
        link(source, target)

    monkeypatch.setattr(os, "link", link_too_late)
    with pytest.raises(MovierevError, match="never overwritten"):
        movierev.snapshot(tmp_path / "new")
    assert files(tmp_path / "new") == {"movies.csv": b"Mine"}


@pytest.mark.parametrize("given", [".", "pinned/movies.csv"])
def test_a_snapshot_is_never_read_as_plain_tables(say, rows, tmp_path, given):
    say("imdb", [("tt9000001", "Echo", 2004, "imdb_votes", 50)])
    movierev.snapshot(tmp_path / "backups" / "pinned", include_restricted=True)
    movierev.ingest(tmp_path / "backups" / given, home=tmp_path / "other")
    assert rows("FROM records", home=tmp_path / "other") == rows("FROM records")
