import json
import shutil

import pytest

import movierev
from movierev import MovierevError
from movierev.store.insertion import store
from movierev.store.stored_rows import StoredRows
from movierev.store.warehouse import Warehouse


@pytest.fixture(autouse=True)
def one_film(home, built_once, document):
    film = StoredRows.from_documents([document("omdb", [("tt9000001", "=1+1", 2003)])])
    template = built_once("one-film", lambda folder: store(film, Warehouse(folder)))
    shutil.copytree(template, home, dirs_exist_ok=True)


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM records",
        "DROP TABLE movies",
        "SELECT 1; DELETE FROM records",
        "EXPLAIN ANALYZE DELETE FROM records",
        "COPY movies TO '{home}/out.csv'",
        "ATTACH '{home}/other.duckdb'",
        "SET enable_external_access = true",
        "FROM read_text('{home}/../*')",
        "CREATE TABLE wide AS PIVOT movies ON year",
        "PRAGMA profiling_output = '{home}/profile'",
        "CALL enable_logging(storage = 'file', storage_path = '{home}/log')",
        "SELEC 1",
        "SELECT nothing FROM movies",
        "",
    ],
)
def test_sql_only_reads_the_warehouse(home, statement):
    def files():
        return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}

    before = files()
    with pytest.raises(MovierevError):
        movierev.sql(statement.format(home=home))
    assert files() == before


def test_parameters_stay_text():
    assert movierev.sql("FROM movies WHERE title = ?", ["' OR true --"]).empty
    assert len(movierev.sql("FROM movies WHERE title = ?", ["=1+1"])) == 1
    assert len(movierev.sql("FROM movies WHERE title = $title", {"title": "=1+1"})) == 1


def test_text_stays_text_in_csv_and_on_the_terminal(cli):
    query = "SELECT title AS \"@a\", -1 AS b, chr(27) || '[2J' AS c FROM movies"
    assert cli("sql", query, "--format", "csv").stdout.startswith("'@a,b,c\n'=1+1,-1,")
    assert "\\x1b[2J" in cli("sql", query).stdout
    assert json.loads(cli("sql", query, "--format", "json").stdout) == [
        {"@a": "=1+1", "b": -1, "c": "\x1b[2J"}
    ]


def test_pivots_and_pragmas_that_read_are_allowed():
    assert movierev.sql("PIVOT films ON year USING count(*)")["2003"].tolist() == [1]
    assert "title" in set(movierev.sql("PRAGMA table_info('movies')")["name"])
