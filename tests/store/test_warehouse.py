import gzip
import json
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import duckdb
import pytest

import movierev
from movierev import MovierevError
from movierev.resources import SQL
from movierev.store import derive, warehouse
from movierev.store.snapshots import data_package

ROOT = Path(__file__).parents[2]
FORMATS = Path(__file__).parent / "formats"
HOLD = "import duckdb, sys; c = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"


def database(home):
    return home / "warehouse" / "movierev.duckdb"


@pytest.mark.parametrize("version", range(1, derive.latest_version() + 1))
def test_a_stored_warehouse_of_each_format_opens_whole(home, rows, version):
    database(home).parent.mkdir()
    database(home).write_bytes(
        gzip.decompress((FORMATS / f"warehouse-{version}.duckdb.gz").read_bytes())
    )
    assert rows("SELECT count(*), count(budget_usd) FROM movies") == [(90, 88)]
    assert rows("SELECT count(*) FROM predictions") == [(160,)]
    assert len(movierev.repeat(1).pairs) == 120


@pytest.mark.parametrize("version", range(1, data_package.FORMAT_VERSION + 1))
def test_a_stored_snapshot_of_each_format_opens_whole(rows, tmp_path, version):
    shutil.unpack_archive(FORMATS / f"snapshot-{version}.zip", tmp_path / "snapshot")
    movierev.ingest(tmp_path / "snapshot")
    assert rows("SELECT count(*), count(budget_usd) FROM movies") == [(90, 88)]
    assert len(data_package.MIGRATIONS) == data_package.FORMAT_VERSION - 1


def test_an_older_warehouse_is_migrated_and_a_newer_one_left_untouched(
    small, rows, tmp_path, monkeypatch
):
    before = rows("FROM movies")
    later = shutil.copytree(SQL, tmp_path / "sql", ignore=shutil.ignore_patterns("*.duckdb*"))
    (later / "migrations" / "999_later.sql").write_text("CREATE TABLE later AS FROM origins")
    with monkeypatch.context() as patch:
        patch.setattr(derive, "SQL", later)
        assert rows("FROM movies") == before
        assert len(rows("FROM later")) == 4
    content = database(small).read_bytes()
    for attempt in (movierev.ingest, movierev.status, movierev.evaluate):
        with pytest.raises(MovierevError, match="Upgrade movierev"):
            attempt()
    assert database(small).read_bytes() == content


def test_another_programs_database_is_left_alone(home):
    database(home).parent.mkdir()
    duckdb.connect(database(home)).close()
    with pytest.raises(MovierevError, match="not a movierev warehouse"):
        movierev.ingest()


def test_a_second_writer_waits_or_says_why_not(small, say, monkeypatch):
    command = [sys.executable, "-c", HOLD, database(small)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with monkeypatch.context() as patch:
            patch.setattr(warehouse, "LOCK_WAIT_SECONDS", 0.1)
            with pytest.raises(MovierevError, match="Another program"):
                say("table", [("tt9000001", "Echo", 2003)])
        threading.Timer(0.5, holder.stdin.close).start()
        assert say("table", [("tt9000001", "Echo", 2003)])["added"].item() == 1


def test_long_work_holds_no_lock(small, web, monkeypatch):
    monkeypatch.setattr(warehouse, "LOCK_WAIT_SECONDS", 0)
    activities = set()

    def write_meanwhile(activity, done, total):
        if activity not in activities:
            activities.add(activity)
            with warehouse.Warehouse().writing():
                pass

    movierev.evaluate(draws=1, replications=2, progress=write_meanwhile)
    movierev.ingest(source="tmdb", years=2015, progress=write_meanwhile)
    assert {"Measuring flexibility", "Reading TMDB's films"} <= activities


@pytest.mark.skipif(sys.platform == "win32", reason="needs resource limits")
def test_a_full_disk_leaves_the_state_before(small, rows):
    before = rows("FROM movies")
    limited = (
        "import resource; from movierev.cli import main; "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6)); main()"
    )
    result = subprocess.run(
        [sys.executable, "-c", limited, "ingest"], capture_output=True, text=True
    )
    assert result.returncode == 1
    assert result.stderr.startswith("Error: Could not write")
    assert rows("FROM movies") == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_killed_ingests_damage_nothing():
    command = [sys.executable, ROOT / "scripts" / "kill_ingests.py", "--kills", "3"]
    assert subprocess.check_output(command, text=True).endswith(" 0 damaged\n")


def test_the_example_queries_run(small, cli):
    movierev.evaluate(ranks="paper", draws=0, models="tallying,lda,logistic,svm")
    examples = sorted((SQL / "examples").glob("*.sql"))
    assert len(examples) > 3
    for example in examples:
        assert json.loads(cli("sql", example.read_text(), "--format", "json").stdout)
