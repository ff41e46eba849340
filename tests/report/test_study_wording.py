"""The researcher's words on their way from the command line to the page."""

from pathlib import Path

import pytest

import movierev
from movierev import MovierevError

DESIGN = ("design", "--participants", 1, "--scales", "Price,Taste", "--html", "study.html")
CONSENT = "Café study\n\nYou may stop at any time."


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def page():
    return Path("study.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_options_reach_the_page(cli, encoding):
    Path("consent form").write_text(CONSENT, encoding=encoding, newline="\r\n")
    ends = ("--ends", "price=cheap, dear", "--ends", "poor,fine")
    texts = ("--instructions", "Ask ann@example.org", "--consent", "consent form")
    cli(*DESIGN, "--product", "coffee", *ends, *texts)
    assert "Which coffee would you prefer?" in page()
    assert "Price</strong>: 0 means cheap, and 10 means dear." in page()
    assert "Taste</strong>: 0 means poor, and 10 means fine." in page()
    assert ">Ask ann@example.org<" in page()
    assert f">{CONSENT}<" in page()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--consent", "my consnet.txt"], "--consent cannot read my consnet.txt"),
        (["--consent", " "], "--consent has no text"),
        (["--instructions", "word.docx"], "needs plain text"),
        (["--ends", "Size=small,big"], "the scales are Price, Taste"),
        (["--ends", "low"], "one comma"),
        (["--ends", "Price=a,b", "--ends", "Price=b,a"], "twice for Price"),
        (["--product", "tea", "--html", ""], "Add --html"),
    ],
)
def test_wording_that_cannot_be_meant_is_refused(cli, options, message):
    Path("word.docx").write_bytes(b"PK\x03\x04\x14\0")
    assert message in cli(*DESIGN, *options, status=1).stderr
    assert not Path("study.html").exists()


def test_a_page_made_again_keeps_its_product_and_consent(cli):
    cli(*DESIGN, "--product", "tea", "--consent", CONSENT)
    before = page()
    assert "made with --consent" in cli(*DESIGN, "--product", "tea", status=1).stderr
    other = cli(*DESIGN, "--product", "jam", "--consent", CONSENT, status=1)
    assert "another study" in other.stderr
    assert page() == before


def test_a_table_that_the_page_would_show_wrongly_is_refused():
    stimuli = movierev.design(1)
    for table in (stimuli.assign(note="x"), stimuli[sorted(stimuli)], stimuli[:0]):
        with pytest.raises(MovierevError, match="laid out as `design`"):
            movierev.write_experiment(table, "study.html")
