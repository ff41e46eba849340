import gzip

import pytest

import movierev
from movierev import MovierevError

BASICS = """tconst\ttitleType\tprimaryTitle\toriginalTitle\tisAdult\tstartYear\tendYear
tt9000001\tmovie\t"Open Quote\t"Open Quote\t0\t2004\t\\N
tt90000002\tmovie\tThe Tide\tLa Marée\t0\t2004\t\\N
tt9000003\tmovie\tbroken row
tt9000004\ttvSeries\tThe Tide\tThe Tide\t0\t2004\t2006
tt9000005\tmovie\tUndated\tUndated\t0\t\\N\t\\N
tt9000006\tmovie\tUnrated\tUnrated\t0\t2004\t\\N
"""
RATINGS = """tconst\taverageRating\tnumVotes
tt9000001\t6.5\t100
tt90000002\t7.0\t900
tt9000004\t9.0\t5000
"""


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "imdb [2027]"
    folder.mkdir()
    (folder / "title.basics.tsv.gz").write_bytes(gzip.compress(BASICS.encode()))
    (folder / "title.ratings.tsv").write_text(RATINGS)
    return folder


def test_a_local_folder_gives_the_most_voted_films(folder, cli, rows, say):
    result = cli("ingest", folder, "--source", "imdb", "--years", 2004, "--candidates", 2)
    assert "skipped 1 malformed rows, from line 4" in result.stderr
    say("vega", [(None, "La Maree", 2004, "budget", 5e6, "USD")])
    assert rows(
        "SELECT imdb_id, title, imdb_score, imdb_votes, budget_usd FROM movies ORDER BY imdb_votes"
    ) == [
        ("tt9000001", '"Open Quote', 6.5, 100, None),
        ("tt90000002", "The Tide", 7.0, 900, 5_000_000),
    ]


def test_runtime_and_genres_are_read(folder, rows):
    header, first, second = BASICS.splitlines()[:3]
    lines = f"{header}\truntimeMinutes\tgenres\n{first}\t95\tSci-Fi,Drama\n{second}\t\\N\t\\N\n"
    (folder / "title.basics.tsv.gz").write_bytes(gzip.compress(lines.encode()))
    movierev.ingest(folder)
    assert rows("SELECT imdb_id, runtime, genres FROM movies WHERE runtime > 0 OR genres > ''") == [
        ("tt9000001", 95, "Drama, Sci-Fi")
    ]


def test_either_file_finds_the_other(folder):
    assert movierev.ingest(folder / "title.ratings.tsv")["added"].item() == 8
    (folder / "title.ratings.tsv").unlink()
    with pytest.raises(MovierevError, match=r"title\.ratings\.tsv is needed"):
        movierev.ingest(folder)


@pytest.mark.parametrize("rows_before_the_cut", [2_000, 900_000])
def test_a_download_cut_short_is_refused(folder, home, rows_before_the_cut):
    more = "".join(
        f"tt{n}\tmovie\tFilm {n}\tFilm {n}\t0\t2004\t\\N\n"
        for n in range(10**7, 10**7 + rows_before_the_cut)
    )
    (folder / "title.basics.tsv.gz").write_bytes(gzip.compress((BASICS + more).encode(), 1)[:-500])
    with pytest.raises(MovierevError, match="cut short"):
        movierev.ingest(folder)
    assert list(home.iterdir()) == []


def test_real_files(samples, rows):
    movierev.ingest(samples / "imdb_datasets" / "pimdb_title.basics.tsv")
    lines = (samples / "imdb_datasets" / "pimdb_title.basics.tsv").read_text().splitlines()
    dated = [f for line in lines if (f := line.split("\t"))[1] == "movie" and f[5].isdigit()]
    assert rows("SELECT imdb_id, title FROM movies ORDER BY 1") == sorted(
        (f[0], f[2]) for f in dated
    )
    with pytest.raises(MovierevError, match="no film"):
        movierev.ingest(samples / "imdb_datasets" / "rename_title.basics.tsv")
