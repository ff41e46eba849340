import logging

import pytest

from movierev import MovierevError
from movierev.tabular.decoding import decode
from movierev.tabular.grid import read_grid


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("cell", ["£5000000", "La vita è bella", "El niño", "8½", "5 €", "\x1b[0m"])
def test_one_unusual_character_in_a_short_file_is_read_rightly(cell, encoding):
    text = f"title,note\nHeat,{cell}\n"
    assert decode(text.encode(encoding)).text == text


def test_a_stale_declaration_is_not_believed():
    page = '<meta charset="iso-8859-1"><title>Amélie</title>'
    assert decode(page.encode()).text == page


@pytest.mark.parametrize("title, encoding", [("Dzień świra", "cp1250"), ("Брат 2", "cp1251")])
def test_a_named_encoding_is_used_and_an_assumed_one_is_told(title, encoding, caplog):
    caplog.set_level(logging.INFO, "movierev")
    content = f"title,year\n{title},2002\n".encode(encoding)
    assert read_grid(content, encoding).cells["title"].tolist() == [title]
    assert not caplog.text
    read_grid(content)
    assert "read as windows-1252" in caplog.text


@pytest.mark.parametrize("encoding, cause", [("utf-8", "not text in utf-8"), ("x", "no text enc")])
def test_a_named_encoding_that_does_not_fit_is_refused(encoding, cause):
    with pytest.raises(MovierevError, match=cause):
        decode("Léon".encode("cp1252"), encoding)
