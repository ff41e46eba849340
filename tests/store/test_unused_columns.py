"""The text of an unused column stays out of the warehouse and of snapshots."""

import gzip
import shutil
from pathlib import Path

import duckdb
import pytest

import movierev

FORMATS = Path(__file__).parent / "formats"
TABLE = """imdb_id,title,year,budget,contact,notes
tt0172495,Gladiator,2000,103000000,desk-1@example.org,checked
tt0162222,Cast Away,2000,90000000,desk-2@example.org,confidential, do not share
tt0840361,The Town,2010,lots,desk-3@example.org,checked
"""


def leaks(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert files
    return [path.name for path in files if b"example.org" in path.read_bytes()]


def assert_nothing_is_passed_on(home, rows):
    assert rows("SELECT text FROM set_aside WHERE problem LIKE 'line 3 has more%'") == [(None,)]
    movierev.snapshot(home / "pinned")
    assert not leaks(home)


def test_from_a_table(home, rows, tmp_path):
    (tmp_path / "films.csv").write_text(TABLE)
    movierev.ingest(tmp_path / "films.csv", columns={"contact": "ignore"})
    assert_nothing_is_passed_on(home, rows)


def test_from_a_snapshot_of_the_first_release(home, rows, tmp_path):
    shutil.unpack_archive(FORMATS / "snapshot-1-unused-columns.zip", tmp_path / "old")
    assert leaks(tmp_path / "old") == ["records.csv"]
    movierev.ingest(tmp_path / "old")
    assert_nothing_is_passed_on(home, rows)


@pytest.mark.parametrize("first_use", [movierev.status, lambda: movierev.purge("table")])
def test_from_a_warehouse_of_the_first_release(home, rows, first_use):
    path = home / "warehouse" / "movierev.duckdb"
    path.parent.mkdir()
    path.write_bytes(
        gzip.decompress((FORMATS / "warehouse-1-unused-columns.duckdb.gz").read_bytes())
    )
    with duckdb.connect(path) as connection:
        connection.execute("CREATE TABLE mine AS SELECT 7 AS n; CREATE VIEW seen AS FROM mine")
    assert leaks(home)
    first_use()
    assert not leaks(home)
    assert rows("FROM seen") == [(7,)]
