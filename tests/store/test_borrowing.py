import shutil

import pytest

import movierev
from movierev import MovierevError

BUDGETS = "SELECT budget_usd FROM movies WHERE title IN ('Cast Away', 'Gladiator') ORDER BY title"


@pytest.fixture
def theirs(small, tmp_path):
    """A colleague's snapshot, made after the user's own correction and table."""
    colleague = shutil.copytree(small, tmp_path / "colleague")
    for number, name in enumerate(("shared", "new")):
        row = f"tt900000{number},{name},2001,{number + 7}000000"
        (tmp_path / f"{name}.csv").write_text(f"imdb_id,title,year,budget\n{row}\n")
    movierev.correct("Gladiator", "budget", 104e6)
    movierev.ingest(tmp_path / "shared.csv")
    movierev.ingest(tmp_path / "shared.csv", tmp_path / "new.csv", home=colleague)
    movierev.correct("Gladiator", "budget", 5e6, home=colleague)
    movierev.correct("Cast Away", "budget", 6e6, home=colleague)
    movierev.withdraw("bundled-vega", home=colleague)
    movierev.snapshot(tmp_path / "theirs", home=colleague)
    return tmp_path / "theirs"


def test_own_decisions_hold_here_and_in_the_next_snapshot(theirs, cli, rows, tmp_path):
    taken, _, declined = cli("ingest", theirs).stdout.partition("do not hold")
    assert "movierev correct tt0162222 budget 6000000" in taken
    assert "movierev correct tt0172495 budget 5000000" in declined
    assert "movierev withdraw bundled-vega" in declined
    assert rows(BUDGETS) == [(6e6,), (104e6,)]
    assert rows("FROM collections WHERE withdrawn") == []

    decisions = rows("FROM decisions")
    movierev.ingest(theirs)
    assert rows("FROM decisions") == decisions

    movierev.snapshot(tmp_path / "first")
    movierev.ingest(tmp_path / "first", home=tmp_path / "other")
    movierev.snapshot(tmp_path / "second", home=tmp_path / "other")
    assert rows("FROM movies", home=tmp_path / "other") == rows("FROM movies")
    for file in (tmp_path / "first").iterdir():
        assert file.read_bytes() == (tmp_path / "second" / file.name).read_bytes()


def test_a_snapshot_is_withdrawn_in_one_step(theirs, cli, rows):
    with pytest.raises(MovierevError, match="never ingested"):
        movierev.withdraw(theirs)
    before = rows("FROM movies")
    movierev.ingest(theirs)
    after = rows("FROM movies")
    cli("withdraw", theirs)
    assert rows("FROM movies") == before != after
    cli("withdraw", theirs, "--undo")
    assert rows("FROM movies") == after

    movierev.ingest(theirs.parent / "new.csv")
    movierev.withdraw(theirs)
    assert len(rows("FROM movies")) == len(before) + 1
