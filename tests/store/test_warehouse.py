import gzip
import json
import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pytest

import movierev
from movierev import MovierevError
from movierev.resources import SQL
from movierev.schema import Variable, variables
from movierev.store import connections, migrations, warehouse
from scripts.kill_ingests import kill_ingests

FORMATS = Path(__file__).parent / "formats"
RELEASED_FORMATS = [1, 2]
HOLD = "import duckdb, sys; c = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"


def database(home):
    return home / "warehouse" / "movierev.duckdb"


def assert_is_the_example(rows, version):
    assert rows("SELECT count(*), count(budget_usd) FROM movies") == [(90, 88)]
    if version >= 2:
        own = rows("SELECT title, copies, shelf FROM movies WHERE copies > 0 ORDER BY title")
        assert own == [("Cast Away", 1, "middle"), ("Gladiator", 3, "top")]


@pytest.mark.parametrize("version", RELEASED_FORMATS)
def test_a_stored_warehouse_of_each_format_opens_whole(home, rows, version):
    database(home).parent.mkdir()
    database(home).write_bytes(
        gzip.decompress((FORMATS / f"warehouse-{version}.duckdb.gz").read_bytes())
    )
    assert_is_the_example(rows, version)
    assert rows("SELECT count(*) FROM predictions") == [(160,)]
    assert len(movierev.repeat(1).pairs) == 120


@pytest.mark.parametrize("version", RELEASED_FORMATS)
def test_a_stored_snapshot_of_each_format_opens_whole(rows, tmp_path, version):
    shutil.unpack_archive(FORMATS / f"snapshot-{version}.zip", tmp_path / "snapshot")
    movierev.ingest(tmp_path / "snapshot")
    assert_is_the_example(rows, version)


def test_an_older_warehouse_is_migrated_and_a_newer_one_left_untouched(
    small, rows, tmp_path, monkeypatch
):
    before = rows("FROM movies")
    later = shutil.copytree(SQL, tmp_path / "sql", ignore=shutil.ignore_patterns("*.duckdb*"))
    (later / "migrations" / "999_later.sql").write_text("CREATE TABLE later AS FROM origins")
    with monkeypatch.context() as patch:
        patch.setattr(migrations, "SQL", later)
        assert rows("FROM movies") == before
        assert len(rows("FROM later")) == 4
    content = database(small).read_bytes()
    for attempt in (movierev.ingest, movierev.status, movierev.evaluate):
        with pytest.raises(MovierevError, match="Upgrade movierev"):
            attempt()
    assert database(small).read_bytes() == content


def test_an_older_warehouse_that_is_open_elsewhere_is_read_through_a_copy(home, rows):
    content = gzip.decompress((FORMATS / "warehouse-1.duckdb.gz").read_bytes())
    database(home).parent.mkdir()
    database(home).write_bytes(content)
    with duckdb.connect(database(home), read_only=True):
        assert rows("SELECT count(*), count(budget_usd) FROM movies") == [(90, 88)]
        with pytest.raises(MovierevError, match="only reads"):
            rows(f"FROM read_text('{__file__}')")
    assert database(home).read_bytes() == content


def test_an_ingest_that_outgrows_its_bound_on_memory_is_tried_again(say, rows, monkeypatch):
    def bound_tightly(connection, incoming, room):
        connection.execute("SET memory_limit = '4MB'")
        bounded.append(room)

    bounded = []
    monkeypatch.setattr("movierev.store.insertion.bound_memory", bound_tightly)
    summary = say("omdb", [("tt9000001", "Echo", 2004, "imdb_votes", 176)])
    assert bounded == [1, 2] and summary["added"].tolist() == [1]
    assert rows("SELECT title, imdb_votes FROM movies") == [("Echo", 176)]


def test_a_new_variable_needs_no_migration(small, rows, monkeypatch):
    before = rows("SELECT imdb_id, budget_usd FROM movies")
    added = Variable("ushers", "Ushers", "people", 0, 9)
    monkeypatch.setitem(variables(), "ushers", added)
    assert rows("SELECT imdb_id, budget_usd FROM movies WHERE ushers IS NULL") == before


def test_a_users_own_reader_is_unaffected(small, rows, tmp_path):
    def another_process_can_write():
        command = [sys.executable, "-c", HOLD, database(small)]
        return subprocess.run(command, input=b"", capture_output=True).returncode == 0

    with duckdb.connect(database(small), read_only=True) as own:
        assert len(movierev.status()["coverage"]) == 3
        with pytest.raises(MovierevError, match="only reads"):
            rows(f"FROM read_text('{__file__}')")
        own.execute(f"SET threads = 1; COPY movies TO '{tmp_path / 'mine.csv'}'")
        assert not another_process_can_write()
    assert another_process_can_write()


def test_threads_read_side_by_side(small, rows):
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(rows, ["SELECT count(*) FROM movies"] * 12)) == [[(90,)]] * 12


@pytest.mark.parametrize("kept", [0, 100, 20_000, 500_000])
def test_a_truncated_warehouse_gives_the_cause_and_the_cure(small, kept):
    os.truncate(database(small), kept)
    for attempt in (movierev.status, movierev.runs, lambda: movierev.purge("vega")):
        with pytest.raises(MovierevError, match=r"is damaged.*backup"):
            attempt()
            movierev.sql("FROM records")


def test_damage_that_only_a_later_query_meets_is_explained(small, rows):
    with duckdb.connect(database(small)) as connection:
        connection.execute("CREATE TABLE big AS SELECT hash(range) AS n FROM range(100000)")
        connection.execute("CHECKPOINT")
        [(block,)] = connection.execute(
            "SELECT max(block_id) FROM pragma_storage_info('big')"
        ).fetchall()
    with database(small).open("r+b") as file:
        file.seek(3 * 4096 + block * 2**18 + 1000)
        file.write(b"damage")
    assert rows("SELECT 1") == [(1,)]
    for attempt in (lambda: movierev.sql("FROM big"), lambda: movierev.purge("vega")):
        with pytest.raises(MovierevError, match=r"is damaged.*backup"):
            attempt()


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
            patch.setattr(connections, "LOCK_WAIT_SECONDS", 0.1)
            with pytest.raises(MovierevError, match="Another program"):
                say("table", [("tt9000001", "Echo", 2003)])
        threading.Timer(0.5, holder.stdin.close).start()
        assert say("table", [("tt9000001", "Echo", 2003)])["added"].item() == 1


def test_long_work_holds_no_lock(small, web, monkeypatch):
    monkeypatch.setattr(connections, "LOCK_WAIT_SECONDS", 0)
    activities = set()

    def write_meanwhile(activity, done, total):
        if activity not in activities:
            activities.add(activity)
            with warehouse.Warehouse().writing():
                pass

    movierev.evaluate(
        draws=1,
        replications=2,
        models="tallying,lda,logistic,svm,random_forest",
        progress=write_meanwhile,
    )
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
    assert kill_ingests(3, seed=0)["damaged"] == 0


def test_the_example_queries_run(small, cli):
    movierev.evaluate(ranks="paper", draws=0, models="tallying,lda,logistic,svm")
    examples = sorted((SQL / "examples").glob("*.sql"))
    assert len(examples) > 3
    for example in examples:
        assert json.loads(cli("sql", example.read_text(), "--format", "json").stdout)
