import sys
from importlib import import_module

import pytest

import movierev
from movierev.sources.catalog import LIVE_SOURCES, SOURCES


def test_each_entry_names_modules_that_do_its_work():
    for name in LIVE_SOURCES:
        assert callable(import_module(f"movierev.sources.live.{name}").collect)
    for name in (name for source in SOURCES.values() for name in source.page_parsers):
        assert callable(import_module(f"movierev.sources.pages.{name}").read)


def test_a_missing_library_is_named_before_anything_is_fetched(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "mwparserfromhell", None)
    monkeypatch.setattr("movierev.loading.live.LiveRun", lambda *_: pytest.fail("it went on"))
    with pytest.raises(movierev.MovierevError, match="pip install mwparserfromhell"):
        movierev.ingest(source="imdb,wikipedia", home=tmp_path)
