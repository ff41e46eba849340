from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from movierev.errors import MovierevError
from movierev.sources.pages.challenges import is_challenge
from movierev.sources.pages.recognition import BLOCKED_ADVICE, parse_page
from tests.sources.pages.page_reading import PAGES, edited

READABLE = sorted(path.stem for path in PAGES.glob("*.html") if path.stem != "challenge")


@pytest.mark.parametrize(
    ("name", "source", "layout", "observed_at"),
    [
        ("imdb_title_next", "imdb_page", "imdb_title_next", datetime(2024, 5, 6, 7, 8, 9)),
        ("imdb_title_2011", "imdb_page", "imdb_title_blocks", datetime(2011, 7, 2, 4, 5, 6)),
        ("imdb_title_2018", "imdb_page", "imdb_title_blocks", None),
        ("imdb_search_lister", "imdb_page", "imdb_search_lister", None),
        ("mojo_title", "boxofficemojo", "mojo_title", None),
        ("wikipedia_article", "wikipedia", "wikipedia_article", None),
    ],
)
def test_a_page_is_recognised_by_its_content(name, source, layout, observed_at):
    assert parse_page(edited(name))[:3] == (source, layout, observed_at)


def test_a_page_saved_from_the_archive():
    page = parse_page(
        edited(
            "imdb_title_2018",
            ('href="https://', 'href="https://web.archive.org/web/20180820010203/https://'),
            (
                "<body>",
                '<body><div id="wm-ipp"><a href="/web/2017/title/tt9000005/">2017</a></div>',
            ),
            ("</html>", "</html><!-- FILE ARCHIVED ON 01:02:03 Aug 20, 2018 AND RETRIEVED -->"),
        )
    )
    assert page.records == parse_page(edited("imdb_title_2018")).records
    assert page.observed_at == datetime(2018, 8, 20, 1, 2, 3)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["imdb_title_next", "imdb_title_2018"])
def test_the_encoding_does_not_matter(name, encoding):
    assert parse_page(edited(name).decode().encode(encoding)) == parse_page(edited(name))


def test_a_real_page_may_mention_the_firewall():
    assert is_challenge(edited("challenge"))
    assert not any(
        is_challenge(edited(name) + b"awswaf.com") for name in ("imdb_title_next", "mojo_title")
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "empty"),
        (edited("challenge"), "bot challenge"),
        (b"<title>Robot Check</title>", "bot challenge"),
        (b"<title>404 Error - IMDb</title><h1>Lost?</h1>", "error page"),
        (b"<h1>403 Forbidden</h1>", "error page"),
    ],
)
def test_a_block_names_the_routes_that_work(content, cause):
    with pytest.raises(MovierevError, match=cause) as error:
        parse_page(content)
    assert BLOCKED_ADVICE in str(error.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<title>Plum jam</title><h1>Plum jam</h1>", "'Plum jam' is not an IMDb"),
        (bytes(range(256)), "is not"),
        (b"<div>" * 5000, "nests|is not"),
        (b'<script id="__NEXT_DATA__">' + b"[" * 100_000, "is not"),
    ],
    ids=["another site", "binary", "deep HTML", "deep JSON"],
)
def test_anything_else_is_refused(content, cause):
    with pytest.raises(MovierevError, match=cause):
        parse_page(content)


def test_a_slogan_never_becomes_a_title():
    content = b"""<title>IMDb: Where Films Live</title><h1>Where Films Live</h1>
        <link rel="canonical" href="https://www.imdb.com/title/tt9000001/">"""
    with pytest.raises(MovierevError, match="redesigned"):
        parse_page(content)


SPLINTERS = [b"", b"null", b"[]", b"1e999", b'"', b"<", b"</div>", b"(", b"\xff", b"\0", b"9" * 30]


@pytest.mark.parametrize("name", READABLE)
@settings(max_examples=25)
@given(data=st.data())
def test_a_mangled_page_gives_records_or_our_error(name, data):
    content = bytearray(edited(name))
    for _ in range(data.draw(st.integers(1, 4))):
        start = data.draw(st.integers(0, len(content)))
        content[start : start + data.draw(st.integers(0, 60))] = data.draw(
            st.sampled_from(SPLINTERS)
        )
    with suppress(MovierevError):
        records = parse_page(bytes(content)).records
        assert records
        assert all(
            r.problem or r.value is not None or r.text or r.variable == "title" for r in records
        )
