import shutil

import pytest

import movierev
from movierev import MovierevError

BUDGETS = "SELECT budget_usd FROM movies WHERE title IN ('Cast Away', 'Gladiator') ORDER BY title"


@pytest.fixture(scope="module")
def both(small_template, tmp_path_factory):
    """A colleague's snapshot, made after the user's own correction and table."""
    folder = tmp_path_factory.mktemp("both")
    mine, colleague = (shutil.copytree(small_template, folder / name) for name in ("mine", "other"))
    for number, name in enumerate(("shared", "new")):
        row = f"tt900000{number},{name},2001,{number + 7}000000"
        (folder / f"{name}.csv").write_text(f"imdb_id,title,year,budget\n{row}\n")
    movierev.correct("Gladiator", "budget", 104e6, home=mine)
    movierev.ingest(folder / "shared.csv", home=mine)
    movierev.ingest(folder / "shared.csv", folder / "new.csv", home=colleague)
    movierev.correct("Gladiator", "budget", 5e6, home=colleague)
    movierev.correct("Cast Away", "budget", 6e6, home=colleague)
    movierev.withdraw("bundled-vega", home=colleague)
    movierev.snapshot(folder / "theirs", home=colleague)
    return folder


@pytest.fixture
def theirs(both, home):
    shutil.copytree(both / "mine", home, dirs_exist_ok=True)
    return both / "theirs"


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


def test_a_correction_made_on_a_provisional_key_holds_too(say, cli, rows, tmp_path):
    say("table", [(None, "Gull", 2015, "budget", 3e7, "USD")])
    movierev.correct("Gull", "budget", 11e6)
    (tmp_path / "ids.csv").write_text("imdb_id,title,year\ntt9000001,Gull,2015\n")
    movierev.ingest(tmp_path / "ids.csv", home=tmp_path / "colleague")
    movierev.correct("Gull", "budget", 22e6, home=tmp_path / "colleague")
    movierev.snapshot(tmp_path / "theirs", home=tmp_path / "colleague")
    assert "22000000" in cli("ingest", tmp_path / "theirs").stdout.partition("do not hold")[2]
    assert rows("SELECT imdb_id, budget_usd FROM movies") == [("tt9000001", 11e6)]
    movierev.correct("Gull", "budget", 12e6)
    assert rows("SELECT budget_usd FROM movies") == [(12e6,)]
