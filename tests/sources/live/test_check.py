"""`movierev sources`, and its check through real HTTP."""

import gzip
import os
import sys
import tempfile
from types import SimpleNamespace

import pytest

import movierev
from movierev.sources.catalog import LIVE_SOURCES, LiveAccess
from movierev.sources.records import Record

ADDRESSES = {
    "imdb": "title.basics",
    "wikipedia": "wbgetentities",
    "tmdb": "/find/",
    "wayback": "web.archive.org/web",
    "facebook": "og_object",
    "search": "serpapi.com/search",
}
PERSONAL = "user@example.org at 203.0.113.7"


def test_the_list_says_what_is_lacking_and_asks_nobody(web, cli, monkeypatch):
    monkeypatch.delenv("TMDB_API_KEY")
    listed = movierev.sources().set_index("source")["lacks"]
    assert list(listed.index) == list(ADDRESSES)
    assert listed[listed != ""].to_dict() == {"tmdb": "TMDB_API_KEY is not set."}
    assert "Not ready: TMDB_API_KEY" in " ".join(cli("sources").stdout.split())
    assert movierev.sources("tmdb", check=True)["status"].tolist() == ["skipped"]
    assert web.requests == []
    assert "Did you mean tmdb?" in cli("sources", "tmbd", status=1).stderr


def test_every_source_works_and_nothing_is_kept(web, cli, home, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    lines = cli("sources", "--check").stdout.splitlines()
    assert [line.split()[:2] for line in lines[3:]] == [[name, "works"] for name in ADDRESSES]
    assert list(tmp_path.rglob("*")) == [home]
    assert len(web.asked("serpapi.com/search")) == 1
    assert len(web.requests) == 13


def test_imdbs_files_are_not_downloaded_whole(web):
    whole = gzip.decompress(web.datasets_imdbws_com("basics", {}).body)
    body = gzip.compress(whole + os.urandom(300_000).hex().encode(), 1)
    # A client that read to the end would find it cut off.
    web.faults += [("title.basics", web.Answer(body, cut_off=True))] * 2
    assert movierev.sources("imdb", check=True)["status"].item() == "works"


@pytest.mark.parametrize(
    ("status", "code", "body"),
    [
        ("blocked", 403, {"error": f"Forbidden for {PERSONAL}"}),
        ("unreachable", 503, {"error": f"Down for {PERSONAL}"}),
        ("changed", 200, {PERSONAL: PERSONAL}),
        ("changed", 200, f"\xff {PERSONAL}".encode("latin-1")),
    ],
)
def test_a_fault_is_told_apart_and_nothing_personal_is_printed(web, cli, status, code, body):
    for address in ADDRESSES.values():
        web.faults += [(address, web.Answer(body, code))] * 4
    result = cli("sources", "--check", status=1)
    lines = [line for line in result.stdout.splitlines()[3:] if not line.startswith(" ")]
    assert [line.split()[:2] for line in lines] == [[name, status] for name in ADDRESSES]
    for secret in ("example.org", "203.0", web.KEY, "127.0.0.1", tempfile.gettempdir()):
        assert secret not in result.output


def test_an_article_that_has_lost_its_money_is_a_change(web):
    film = web.by_number[2010999]
    film.redirect = web.Redirect("Inception", "{{Infobox film\n| cost = $1\n}}", "Q2010999")
    assert movierev.sources("wikipedia", check=True).iloc[0].tolist() == [
        "wikipedia",
        "changed",
        "For Inception it gave no budget, gross_worldwide.",
    ]


def test_a_new_source_needs_only_its_module_and_its_entry(web, monkeypatch):
    def collect(job):
        for film in job.films.top():
            records = [Record(film, "imdb_votes", 5)]
            job.documents.append(SimpleNamespace(source="mine", records=records))

    monkeypatch.setitem(sys.modules, "movierev.sources.live.mine", SimpleNamespace(collect=collect))
    monkeypatch.setitem(LIVE_SOURCES, "mine", LiveAccess("votes", "nothing"))
    assert movierev.sources("mine", check=True)["status"].item() == "works"
    assert "not known" in movierev.ingest(source="mine", dry_run=True)["text"].item()
