import json
import shutil
from email.message import EmailMessage
from pathlib import Path

import pytest

import movierev
from movierev import MovierevError

PAGES = Path(__file__).parents[1] / "sources" / "pages" / "layouts"


def test_one_bad_file_never_costs_the_rest(cli, rows, tmp_path):
    folder = shutil.copytree(PAGES, tmp_path / "saved")
    (folder / "blocked.html").write_bytes(b"")
    (folder / "page_files").mkdir()
    (folder / "page_files" / "advert.html").write_text("<html>Buy</html>")
    result = cli("ingest", folder, tmp_path / "absent.csv", "--format", "json", status=1)
    assert "blocked.html: The page is empty" in result.stderr
    assert "absent.csv: No such file" in result.stderr
    assert "advert" not in result.stderr
    added = sum(collection["added"] for collection in json.loads(result.stdout))
    assert added == len(rows("FROM records")) > 20


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"source": "imbd"}, "Did you mean imdb"),
        ({"source": "wayback"}, "--as-of"),
        ({"source": "wayback", "as_of": "July"}, "2011-07"),
        ({"source": "imdb", "offline": True}, "Nothing from imdb is archived"),
        ({"years": "2000"}, "need a --source"),
    ],
)
def test_a_request_that_cannot_work_changes_nothing(web, home, arguments, cause):
    with pytest.raises(MovierevError, match=cause):
        movierev.ingest(**arguments)
    assert list(home.iterdir()) == []
    assert web.requests == []


def test_help_lists_what_each_source_gives_and_needs(cli):
    text = cli("ingest", "--help").stdout
    assert text.count("gives") == text.count("needs") == 6


def test_real_pages_reach_movies(samples, rows):
    movierev.ingest(*(samples / name for name in ("imdb_title", "imdb_search", "boxofficemojo")))
    assert rows(
        "SELECT title, budget_usd, gross_domestic_usd FROM movies "
        "WHERE imdb_id IN ('tt1517268', 'tt0468492', 'tt0499549', 'tt3581920') ORDER BY title"
    ) == [
        ("Avatar", 237_000_000, 760_505_847),
        ("Barbie", 100_000_000, 636_238_421),
        ("The Host", None, 2_201_923),
    ]


def test_a_page_saved_as_a_single_file_reads_the_same(rows, tmp_path):
    page, message = min(PAGES.glob("*title*.html")), EmailMessage()
    message.add_related(page.read_bytes(), "text", "html", cte="quoted-printable")
    message.add_related(b"GIF89a", "image", "gif")
    (tmp_path / "page.mhtml").write_bytes(message.as_bytes())
    movierev.ingest(tmp_path / "page.mhtml")
    movierev.ingest(page, home=tmp_path / "plain")
    assert rows("FROM movies") == rows("FROM movies", home=tmp_path / "plain") != []
