"""What a table's rows say of their films, and the tables that are refused whole."""

import shutil

import pytest

import movierev
from movierev import MovierevError
from movierev.errors import IncompleteIngestError
from movierev.sources.tables.film_table import parse_table
from movierev.store.snapshots.read import snapshot_folder


def values(text, encoding=None, **columns):
    content = text if isinstance(text, bytes) else text.encode()
    records = parse_table(content, "t", columns, encoding=encoding).records
    return [record for record in records if record.variable != "title" and not record.problem]


@pytest.mark.parametrize(
    "text, film",
    [
        ("imdb_id,budget\ntt304141,5000\n", ("tt0304141", None, None)),
        ("original_title,year,budget\nEcho,2004,5000\n", (None, "Echo", 2004)),
        ("original_title,title,year,budget\nEco,Echo,2004,5000\n", (None, "Echo", 2004)),
        ("film,filmLabel,year,cost\nhttp://example.org/Q1,Echo,2004,5000\n", (None, "Echo", 2004)),
        ("title,release date,budget\nEcho,12-Jun-98,5000\n", (None, "Echo", 1998)),
        ("title,release date,budget\nEcho (1997),2012-04-04,5000\n", (None, "Echo", 1997)),
        ("title,year,budget\nEcho,2004-05,5000\n", (None, "Echo", 2004)),
        ("title,original_release_date,budget\nEcho,2004-04-04,5000\n", (None, "Echo", 2004)),
        ("title,year,release date,budget\nEcho,,2004-04-04,5000\n", (None, "Echo", 2004)),
        ("title,name,year,budget\n,Echo,2004,5000\n", (None, "Echo", 2004)),
        ("title,year,budget\nUnknown,2011,5000\n", (None, "Unknown", 2011)),
        ("title,year,budget\nEcho[2][nb 1] †,2004,5000\n", (None, "Echo", 2004)),
        ("title,budget\nEcho (2004 film),5000\n", (None, "Echo", 2004)),
        ("title,budget\nEcho (2004/II),5000\n", (None, "Echo", 2004)),
        ("title,budget\nEcho [2004],5000\n", (None, "Echo", 2004)),
        ("title,year,budget\n[REC],2007,5000\n", (None, "[REC]", 2007)),
        ("title,year,Title Type,budget\nEcho,2004,Película,5000\n", (None, "Echo", 2004)),
        ("title,year,Title Type,budget\nEcho,2004,Filme,5000\n", (None, "Echo", 2004)),
    ],
)
def test_a_row_names_its_film(text, film):
    assert {record.film for record in values(text)} == {film}


def test_a_numbered_list_loses_its_numbers():
    found = values("title,year,budget\n1. Echo,2004,5000\n2. 300,2006,5000\n3. Up,2009,5000\n")
    assert [record.film.title for record in found] == ["Echo", "300", "Up"]


def test_a_date_gives_the_year_that_its_row_lacks():
    found = values("title,year,released\nEcho,2003,2004-04-04\nUp,,2009-05-29\n")
    assert [record.film.year for record in found] == [2003, 2009]


def test_lifetime_grosses_are_summed_past_an_empty_column():
    header = "title,year,Worldwide,Domestic Lifetime Gross,Foreign Lifetime Gross"
    found = values(f"{header}\nEcho,2004,-,5000,7000\n")
    assert {r.variable: r.value for r in found} == {
        "gross_domestic": 5000,
        "gross_worldwide": 12000,
    }


def test_the_advice_does_not_take_a_rank_for_its_example():
    with pytest.raises(MovierevError, match="--column Spent=budget"):
        values("Rank,title,year,Spent\n1,Echo,2004,5000000\n")


@pytest.mark.parametrize(
    "row",
    [
        "Tides,2008,SHOW",
        "Tides,2008,Película de TV",
        "Tides,2012-2016,",
        "Tides,2012\u2013,",
        "Tides (TV Series 2012\u20132016),,",
    ],
)
def test_a_series_is_set_aside(row):
    found = values(f"title,year,type,hits\n{row},5\nEcho,2004,MOVIE,6\n")
    assert [record.film.title for record in found] == ["Echo"]


@pytest.mark.parametrize(
    "text, cause",
    [
        ("tt9000021\tEcho\t7.1\ntt9000022\tTide\t6.4\n", "no header"),
        ("Echo,2015,5000\nTide,2016,6000\n", "no header"),
        ("title,year\nEcho,2004\n", "no value"),
        ("imdb_id,title,takings\ntt9000021,Echo,5000\n", "no value.*--column takings="),
        ("title,year,budget\nA,2004,5\nB,2004,60\nC,2004,7\n", "--column budget=budget:millions"),
    ],
)
def test_a_table_of_no_use_is_refused(text, cause):
    with pytest.raises(MovierevError, match=cause):
        values(text)


def test_units_follow_a_colon():
    [budget] = values("title,year,Cost\nEcho,2004,1.5\n", Cost="budget:millions:gbp")
    assert (budget.value, budget.currency) == (1.5e6, "GBP")
    with pytest.raises(MovierevError, match=r"'dozens' .* is no unit"):
        values("title,year,Cost\nEcho,2004,1.5\n", Cost="budget:dozens")


def test_a_share_is_no_gross_and_a_worldwide_gross_is_no_less_than_the_us_one():
    found = values("title,year,$Domestic,Domestic %,World Sales\nEcho,2004,9000,40.8,8000\n")
    assert [(record.variable, record.value) for record in found] == [("gross_domestic", 9000)]


@pytest.mark.parametrize(
    "title, encoding",
    [
        ("Chłopaki nie płaczą", "cp1250"),
        ("Dzień świra", "cp1250"),
        ("Брат 2", "cp1251"),
        ("Κυνόδοντας", "cp1253"),
    ],
)
def test_a_garbled_title_asks_for_the_encoding(title, encoding):
    content = f"title,year,hits\n{title},2000,5\n".encode(encoding)
    with pytest.raises(MovierevError, match=r"windows-1252.*--encoding"):
        values(content)
    assert values(content, encoding)[0].film.title == title


def test_western_titles_and_those_in_utf_8_among_them_are_read():
    western, others = (
        ["Léon", "El niño", "8½", "Alien³", "Un cœur", "Así", "WALL·E"],
        ["Amélie", "千と千尋"],
    )
    rows = [t.encode("cp1252") for t in western] + [t.encode() for t in others]
    content = b"title,year,hits\n" + b"".join(row + b",2001,5\n" for row in rows)
    assert [record.film.title for record in values(content)] == western + others


def test_a_shifted_row_that_ends_in_an_empty_cell_passes_on_no_ignored_text():
    text = "title,year,notes,budget\nEcho,2004,fine,5000\nTide,2005,call Ada, 555 0100 at home,\n"
    records = list(parse_table(text.encode(), "t", {}).records)
    assert "555" not in repr(records)
    assert records[-1].problem.startswith("line 3 has more cells")


@pytest.mark.parametrize("ends", [("", ","), (",", ",")])
def test_a_delimiter_to_spare_shifts_nothing(ends):
    found = values("title,year,budget\nEcho,2004,5000{}\nTide,2005,6000{}\n".format(*ends))
    assert [record.value for record in found] == [5000, 6000]


def test_a_damaged_snapshot_costs_only_itself(tmp_path, rows):
    for name in "ab":
        shutil.copytree(snapshot_folder("small"), tmp_path / "given" / name)
    (tmp_path / "given" / "a" / "records.csv").write_text("cut short")
    (tmp_path / "given" / "more.csv").write_text("imdb_id,hits\ntt9000001,5\n")
    with pytest.raises(IncompleteIngestError, match="has changed"):
        movierev.ingest(tmp_path / "given")
    assert rows("SELECT count(*) FROM movies") == [(len(movierev.load_movies("small")) + 1,)]
