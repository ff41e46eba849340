import json

import pytest

import movierev

HEADER = "imdb_id,title,year,domestic gross"


def files_under(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def table(tmp_path):
    def write(name, lines, header=HEADER):
        (tmp_path / name).write_text("\n".join([header, *lines]))
        return tmp_path / name

    return write


def test_the_summary_counts_films_values_and_the_top_100(home, say, table, cli):
    films = [(f"tt9000{n:03}", f"Film {n}", 2026) for n in range(100)]
    say("imdb5000", [(*f, "gross_domestic", 5e6 + n, "USD") for n, f in enumerate(films)])
    sheet = table(
        "mine.csv",
        [
            "tt9000050,Film 50,2026,6000000,2000000,",
            "tt9000051,Film 51,2026,,,71",
            "tt9100000,<Tide>,2026,90000000,,7.1",
            ",Echo,,,3000000,",
        ],
        f"{HEADER},budget,imdb_score",
    )
    stored = files_under(home)
    [foreseen] = json.loads(cli("ingest", sheet, "--dry-run", "--format", "json").stdout)
    assert files_under(home) == stored
    expected = {"films_added": 1, "films_matched": 2, "films_waiting": 1}
    expected |= {"values_filled": 3, "values_changed": 1, "set_aside": 1}
    assert {name: foreseen[name] for name in expected} == expected
    assert foreseen["top_100_entered"] == ["<Tide> (2026)"]
    assert foreseen["top_100_left"] == ["Film 0 (2026)"]

    summary = movierev.ingest(sheet)
    assert summary[list(expected)].iloc[0].to_dict() == expected
    assert "1 film entered: <Tide> (2026)" in repr(summary)
    assert max(map(len, repr(summary).splitlines())) <= 80
    assert "&lt;Tide&gt;" in summary._repr_html_()


def test_a_dry_run_makes_no_warehouse_and_fetches_nothing(home, web, table, cli):
    sheet = table("one.csv", ["tt9000001,Echo,2026,5000000"])
    assert "1 added" in cli("ingest", sheet, "--dry-run").stdout
    assert "240 MB" in cli("ingest", sheet, "--source", "imdb", "--dry-run").stderr
    assert list(home.iterdir()) == web.requests == []


def test_of_two_undated_tables_one_speaks_and_is_named(table, rows, tmp_path):
    grosses = {"january.csv": 10_000_000, "february.csv": 10_800_000}
    sheets = [
        table(name, [f"tt900000{n},Film {n},2026,{gross + n}" for n in range(6)])
        for name, gross in grosses.items()
    ]
    query = "SELECT DISTINCT gross_domestic_usd // 10 * 10 FROM movies"
    movierev.ingest(sheets[0])
    text = " ".join(repr(movierev.ingest(sheets[1])).split())
    [speaker] = [name for name in grosses if f"{name} speaks" in text]
    assert rows(query) == [(grosses[speaker],)]
    for sheet in reversed(sheets):
        movierev.ingest(sheet, home=tmp_path / "other")
    assert rows(query, home=tmp_path / "other") == rows(query)

    [silent] = set(grosses) - {speaker}
    movierev.ingest(tmp_path / silent, as_of="2026-03")
    assert rows(query) == [(grosses[silent],)]
