import gzip
import io
import json
import zipfile
from datetime import datetime

import duckdb
import pandas as pd
import pytest

import movierev
from movierev import MovierevError
from movierev.sources.tables.film_table import parse_table
from movierev.store.warehouse import Warehouse
from movierev.studies.movies.pairs import find_films
from movierev.studies.movies.settings import FilmSettings

CLEAN = """title,year,budget,imdb_score,hits,facebook_likes
"Salt, Ember",2004,100000000,7.5,1200000,1234
Café Noël,2005,2500000,6.1,45000,
300,2006,65000000,8,987000,12000
"""
EXPECTED = {
    ("Salt, Ember", 2004): {
        "budget": 1e8,
        "imdb_score": 7.5,
        "search_hits": 1.2e6,
        "facebook_likes": 1234,
    },
    ("Café Noël", 2005): {"budget": 2.5e6, "imdb_score": 6.1, "search_hits": 45e3},
    ("300", 2006): {"budget": 65e6, "imdb_score": 8, "search_hits": 987e3, "facebook_likes": 12e3},
}
GERMAN = """Meine Filme;;;;;

TITLE ;Year;Budget;IMDb Rating;Google hits;FB likes
Salt, Ember;2004;1,00E+08;7,5;1.200.000;1.234
;;;;;
Café Noël;2005;2.500.000;6,1;45.000;k.A.
300;2006;65 000 000;8,0;987.000;12.000
Total;;167.500.000;;;
""".replace("k.A.", "-")
TYPED = """Film\tRelease date\tBudget ($M)\tIMDb score\thits\tFacebook likes
Salt, Ember\tMay 1, 2004\t100\t7.5/10\t1.2M\t1,234
Café Noël (2005)\t\t$2.5 million\t6,1\t45k\t0
300\t38785\t65\t8\t987,000\t12,000
"""
UNITS = """title,year,budget,imdb_score,hits,facebook_likes
,,millions,(points),,
"Salt, Ember",2004,100,7.5,1200000,1234
Café Noël,2005,2.5,6.1,45000,
300,2006,65,8,987000,12000
"""


def frame():
    return pd.read_csv(io.StringIO(CLEAN))


def workbook():
    saved = io.BytesIO()
    frame().to_excel(saved, startrow=2, startcol=1)
    return saved.getvalue()


def parquet(folder):
    duckdb.from_df(frame()).write_parquet(str(folder / "films.parquet"))
    return (folder / "films.parquet").read_bytes()


SAVED_AS = {
    "clean": lambda _: CLEAN.encode(),
    "windows": lambda _: CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": lambda _: CLEAN.encode("utf-16"),
    "declared separator": lambda _: ("sep=,\n" + CLEAN).encode("utf-8-sig"),
    "german": lambda _: GERMAN.encode(),
    "typed by hand": lambda _: TYPED.encode(),
    "row of units": lambda _: UNITS.encode(),
    "gzip": lambda _: gzip.compress(CLEAN.encode()),
    "excel": lambda _: workbook(),
    "parquet": parquet,
    "json": lambda _: frame().to_json(orient="records").encode(),
    "json lines": lambda _: frame().to_json(orient="records", lines=True).encode(),
    "json columns": lambda _: frame().to_json().encode(),
}


def records(text, **columns):
    content = text if isinstance(text, bytes) else text.encode()
    return [
        r
        for r in parse_table(content, "table", columns).records
        if r.variable != "title" or r.problem
    ]


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(form, tmp_path):
    found = {}
    for record in records(SAVED_AS[form](tmp_path)):
        if record.variable != "release_date":
            found.setdefault(record.film[1:], {})[record.variable] = record.value
    assert found == EXPECTED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("title,year,gross\nEcho,2004,5000000\n", "--column gross=gross_domestic"),
        ("title,year,revenue\nEcho,2004,5000000\n", "--column revenue=gross_worldwide"),
        ("title,year,us gross\n" + "Echo,2004,$41.94\n" * 3, "millions"),
        (json.dumps([{"title": "Echo", "year": 2004, "us gross": 187.705}] * 3), "millions"),
        ("In thousands\ntitle,year,budget ($)\nEcho,2004,9000\n", "names a unit"),
        ("Takings (in thousands of dollars)\ntitle,year,budget\nEcho,2004,9000\n", "names a unit"),
        ("All amounts in euros\ntitle,year,budget\nEcho,2004,9000\n", "names a unit"),
        ("city,gross\nBonn,3\n", "(?s)'gross' could be.*No column names the film"),
        ("title,year,likes\nEcho,2004,50\n", "--column likes=facebook_likes"),
        ("title,year,budget,cost\nEcho,2004,5000,6000\n", "both look like budget"),
        ("title,year,budget\nA,2004,5\nB,2004,60\nC,2004,7\n", "millions"),
        ("title,released,budget\nEcho,1/2/04,5000\n", "four-digit year"),
        ("city,size\nBonn,3\n", "No column names the film"),
        ("title,year,as of,hits\nEcho,2004,01/02/2011,5\n", "day from month"),
        ("title;year;budget (millions)\nEcho;2004;1,234\n", "Line 2 has 1,234"),
        ("title,year\n", "no rows"),
        ("", "empty"),
        (json.dumps({"title": "Echo"}), "no table"),
    ],
)
def test_what_is_unclear_gets_a_message(text, cause):
    with pytest.raises(MovierevError, match=cause):
        records(text)


def test_columns_are_mapped_and_the_mapping_is_printed(cli, small, rows, tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text(
        "title,year,hits,Likes,Rating\nGladiator,2000,900000,4321,R\nUnheard Of,2000,5000,1,G\n"
    )
    result = cli(
        "ingest",
        sheet,
        "--column",
        "likes=facebook_likes",
        "--as-of",
        "2011-07",
        "--format",
        "json",
    )
    assert "Likes -> facebook_likes, Rating -> certificate" in result.stderr
    assert json.loads(result.stdout)[0]["waiting"] == 0
    assert rows("SELECT title, search_hits, facebook_likes FROM movies WHERE search_hits > 0") == [
        ("Gladiator", 900_000, 4321),
        ("Unheard Of", 5000, 1),
    ]
    assert rows("SELECT DISTINCT observed_at FROM records WHERE source = 'table'") == [
        (datetime(2011, 7, 31, 23, 59, 59),)
    ]


def test_one_bad_row_never_costs_the_rest():
    found = records(
        'title,year,budget\n"Open quote,2004,5000\nSalt, Ember,2004,6000\n'
        "Echo,2004,lots\nEnd,2004,7000\n"
    )
    assert [(r.film.title, r.value) for r in found if not r.problem] == [
        ('"Open quote', 5000),
        ("End", 7000),
    ]
    assert [r.text for r in found if r.problem] == ["lots", None]


def test_currencies_are_kept_and_a_foreign_budget_is_doubted():
    found = records(
        "title,year,country,language,budget,us gross\n"
        "A,2004,USA,English,80000000,\nB,2004,South Korea,Korean,300000000,\n"
        "C,2004,France,French,€5 million,\nD,2004,UK,English,9000000,4000000\n"
    )
    budgets = [(r.value, r.currency, bool(r.problem)) for r in found if r.variable == "budget"]
    assert budgets == [
        (8e7, None, False),
        (3e8, None, True),
        (5e6, "EUR", False),
        (9e6, None, True),
    ]


def test_a_language_alone_doubts_a_budget():
    found = records(
        "title,year,language,budget,worldwide gross\n"
        "A,2004,ko,400000000,9000000\nB,2004,es,2000000,9000000\nC,2004,en,80000000,\n"
    )
    assert [bool(r.problem) for r in found if r.variable == "budget"] == [True, True, False]


def test_television_is_not_a_film():
    [record] = records("Const,Title Type,IMDb Rating\ntt9000001,TV Series,8.1\n")[1:]
    assert record.problem == "not a film (TV Series)"


def test_the_imdb_5000_table_brings_real_likes_and_leaves_the_default_run_no_worse(
    bundled, samples, rows
):
    before, _ = find_films(FilmSettings(), Warehouse())
    movierev.ingest(samples / "tables" / "imdb5000_2016.csv")
    after, _ = find_films(FilmSettings(), Warehouse())
    assert after.cues == before.cues
    assert len(after.complete) >= len(before.complete)
    likes, _ = find_films(FilmSettings(cues="budget,imdb_score,facebook_likes"), Warehouse())
    assert likes.complete.groupby("year").size().min() > 20
    assert rows("SELECT facebook_likes FROM movies WHERE imdb_id = 'tt0499549'") == [(33_000,)]
    assert rows("SELECT min(facebook_likes) > 0, max(budget_usd) <= 425e6 FROM movies") == [
        (True, True)
    ]
    assert (
        rows(
            "FROM chosen WHERE imdb_id IN ('tt0468492', 'tt0451094') "
            "AND variable = 'budget' AND source = 'imdb5000'"
        )
        == []
    )


def test_other_real_tables(samples):
    profit = records((samples / "tables" / "movie_profit.csv").read_bytes())
    assert {
        (r.variable, r.value) for r in profit if r.film[1:] == ("Aquaman", 2018) and r.value
    } == {("budget", 1.6e8)}
    sheet = (samples / "tables" / "csm_2014_2015.xlsx").read_bytes()
    with pytest.raises(MovierevError, match="'Likes' could be"):
        records(sheet)
    first = records(sheet, Gross="gross_domestic", Ratings="imdb_score", Likes="ignore")[:3]
    assert [record.value for record in first] == [9130, 4e6, 6.3]


@pytest.mark.parametrize(
    ("header", "cell", "expected"),
    [
        ("Budget (₹)", "50000000", (5e7, "INR")),
        ("budget_chf", "50000000", (5e7, "CHF")),
        ("Budget (A$ m)", "$50", (5e7, "AUD")),
        ("Budget (Rs)", "50000000", (5e7, "Rs")),
        ("Budget in US$", "€5000000", (5e6, "EUR")),
        ("Budget ($M)", "40 USD", (4e7, "USD")),
        ("Budget ($M)", "15 to 20", (15e6, "USD")),
    ],
)
def test_a_headers_units_are_kept(header, cell, expected):
    [record] = records(f"title,year,{header}\nEcho,2004,{cell}\n")
    assert (record.value, record.currency) == expected


def test_a_bare_imdb_column_is_read_by_its_content():
    [score] = records("title,year,IMDb\nEcho,2004,8\n")
    assert (score.film.imdb_id, score.variable, score.value) == (None, "imdb_score", 8)
    assert records("IMDb,hits\n172495,5000\n")[0].film.imdb_id == "tt0172495"


def test_one_unreadable_date_costs_its_row_alone():
    found = records("title,year,hits,as of\nEcho,2004,5000,2011-07-01\nTide,2004,6000,lost\n")
    assert [(r.film.title, r.observed_at) for r in found if not r.problem] == [
        ("Echo", datetime(2011, 7, 1))
    ]


def test_stray_millions_among_dollars_are_set_aside():
    rows = "".join(f"Film {n},2004,{gross}\n" for n, gross in enumerate([187.7, 12, 721]))
    found = records("title,year,us gross\n" + rows + "Big,2004,760.5M\n" * 40)
    assert [record.value for record in found if record.problem] == [187.7, 12]


@pytest.mark.parametrize(
    ("title", "header", "value"),
    [
        ("Films in 2004 (top 100) over $5 million", "budget", 9000),
        ("Released in the U.K. (titles A-M) in local cinemas", "budget", 9000),
        ("In thousands", "budget ($000)", 9e6),
    ],
)
def test_a_title_that_names_no_unit_or_the_headers_own_is_passed_over(title, header, value):
    assert [r.value for r in records(f"{title}\ntitle,year,{header}\nEcho,2004,9000\n")] == [value]


def test_a_small_amount_in_a_stated_unit_is_kept():
    [record] = records("title,year,us gross ($M)\nEcho,2004,0.002\n")
    assert (record.value, record.problem) == (2000, None)


def test_vague_headers_displace_no_title_and_set_no_film_aside():
    found = records(
        "Release,Series Title,Name,Year,Type,hits\n"
        "Wide,Tides,Echo,2004,Movie,5000\nLimited,Salts,Ember,2004,Documentary,6000\n"
    )
    assert [(r.film.title, r.problem) for r in found] == [("Echo", None), ("Ember", None)]


def test_a_sheet_as_a_student_fills_it_in():
    found = records(
        'Name,Movie,Year,imdb id,hits,fb likes\nAda,Echo,2004,0,"About 1,200,000 results",48K likes'
    )
    assert [(r.film, r.value) for r in found] == [((None, "Echo", 2004), n) for n in (48e3, 1.2e6)]


def test_a_count_is_no_budget():
    assert records("title,year,budget\nEcho,2004,50000 votes\n")[0].problem


def test_one_json_object_is_a_row_and_its_type_is_read():
    fields = {"Title": "Echo", "Year": "2004", "imdbRating": "7.5", "Type": "series"}
    reply = fields | dict.fromkeys("abcdef", "N/A") | {"Ratings": [{"Source": "A", "Value": "1"}]}
    assert {(r.film.title, r.problem) for r in records(json.dumps(reply))} == {
        ("Echo", "not a film (series)")
    }


def test_years_date_a_chart_and_select_rows():
    def films(text):
        return {record.film for record in parse_table(text.encode(), "", {}, None, [2004]).records}

    chart = "Rank\tRelease\tDomestic\tRelease Date\n1\tEcho\t$5,000,000\tDec 18\n"
    assert films(chart) == {(None, "Echo", 2004)}
    assert films(CLEAN) == {(None, "Salt, Ember", 2004)}


def test_a_zipped_table_is_told_to_unzip():
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("films.csv", CLEAN)
    with pytest.raises(MovierevError, match=r"Unzip it, and give films\.csv"):
        records(saved.getvalue())
