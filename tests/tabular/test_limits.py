import gzip
import io
import json
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import movierev
from movierev import MovierevError, limits
from movierev.sources.tables.film_table import parse_table


def gzip_bomb():
    return gzip.compress(b"0" * 2**24) * 600


def far_cell():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1000000"] = "title", 1
    book.save(saved)
    return saved.getvalue()


def zip_bomb():
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(limits.TABLE_BYTES + 1))
    return saved.getvalue()


def dataset_bomb():
    header = b"tconst\ttitleType\tprimaryTitle\toriginalTitle\tisAdult\tstartYear\n"
    return gzip.compress(header) + gzip_bomb()


TOO_MUCH = {
    "gzip bomb": gzip_bomb,
    "zip bomb": zip_bomb,
    "dataset bomb": dataset_bomb,
    "far cell": far_cell,
    "rows": lambda: b"title,year\n" + b"a,1\n" * (limits.TABLE_ROWS + 1),
    "columns": lambda: b"a," * 3000 + b"\n" + b"1," * 3000,
    "nesting": lambda: b"[" * 60 + b"]" * 60,
    "deep nesting": lambda: b"[" * 100_000,
}


@pytest.mark.parametrize("kind", TOO_MUCH)
def test_input_past_a_limit_is_refused(kind, tmp_path, home):
    (tmp_path / "title.ratings.tsv").write_text("tconst\taverageRating\tnumVotes\n")
    (tmp_path / "title.basics.tsv.gz").write_bytes(TOO_MUCH[kind]())
    with pytest.raises(MovierevError, match="past the limit"):
        movierev.ingest(tmp_path / "title.basics.tsv.gz")
    assert list(home.iterdir()) == []


@pytest.mark.parametrize(
    ("limit", "just_enough"),
    [("FILM_ROWS", 2), ("FILM_CELLS", 6), ("ROWS_WITHOUT_ID", 2), ("JSON_VALUES", 8)],
)
def test_a_film_table_just_past_a_limit_is_refused(limit, just_enough, tmp_path, monkeypatch):
    films = [{"title": title, "year": 1950, "budget": 5e6} for title in ("Echo", "Tide")]
    (tmp_path / "films.json").write_text(json.dumps(films))
    monkeypatch.setattr(limits, limit, just_enough - 1)
    with pytest.raises(MovierevError, match=f"past the limit of {just_enough - 1}"):
        movierev.ingest(tmp_path / "films.json")


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(2**36)
    with pytest.raises(MovierevError, match="256 MB"):
        movierev.ingest(tmp_path / "huge.csv")


PIECES = [*',;\t"\n\r ()$€-.{}[]:', "1", "000", "2004", "e99", "tt9000001", "k", "\0", "é", "year"]


@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(0, 110), st.sampled_from(PIECES)), max_size=8))
def test_a_mangled_table_gives_records_or_the_projects_own_error(edits):
    text = "title,year,budget,imdb_score,hits,as of\n"
    text += "Echo,2004,$5 million,7.5,1200,2011-07-01\nTide,2005,9000,6,35k,\n"
    for place, piece in edits:
        text = text[:place] + piece + text[place + 1 :]
    try:
        document = parse_table(text.encode(), "table", {})
    except MovierevError as error:
        assert str(error)
    else:
        assert all(
            r.value is not None or r.problem or r.variable == "title" for r in document.records
        )
