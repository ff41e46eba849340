"""Each source end to end, through real HTTP."""

import json
import logging
from datetime import datetime

import pytest

import movierev
from movierev import MovierevError
from movierev.errors import IncompleteIngestError
from movierev.sources.live import client

# What each source is asked for, an address that it fetches, and how many values it should find.
SOURCES = {
    "imdb": ({}, "title.ratings", 50),
    "wikipedia": ({}, "wbgetentities", 100),
    "tmdb": ({}, "discover", 37),
    "wayback": ({"as_of": "2016-07"}, "/web/20160704", 100),
    "facebook": ({}, "og_object", 25),
    "search": ({}, "serpapi.com/search", 25),
}


@pytest.fixture
def collect(web, say):
    say(
        "imdb",
        [(film.id, film.title, film.year, "imdb_votes", film.votes) for film in web.films],
        "known",
    )
    return lambda source, **more: movierev.ingest(
        source=source, years=2015, **SOURCES[source][0] | more
    )


def found(rows, source):
    return len(rows(f"FROM observations WHERE source = '{source}' AND collection <> 'known'"))


@pytest.mark.parametrize("source", SOURCES)
def test_passing_faults_cost_nothing_and_a_repeat_fetches_nothing(
    web, collect, rows, home, caplog, source
):
    _, address, expected = SOURCES[source]
    web.faults += [
        (address, web.Answer(status=429, headers={"Retry-After": 77})),
        (address, web.Answer(b"<html>Bad gateway</html>", 502)),
        (address, web.Answer(b'{"results": [', cut_off=True)),
    ]
    with caplog.at_level(logging.DEBUG):
        collect(source)
    assert found(rows, source) == expected
    first, second = web.asked(address)[:2]
    assert second.at - first.at >= 77
    assert all("user@example.org" in request.headers["User-Agent"] for request in web.requests)

    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert web.KEY.encode() not in stored
    assert web.KEY not in caplog.text
    assert not any(web.KEY in location for (location,) in rows("SELECT location FROM origins"))

    web.requests.clear()
    assert collect(source)["added"].sum() == collect(source, offline=True)["added"].sum() == 0
    assert web.requests == []


@pytest.mark.parametrize("source", SOURCES)
def test_a_block_stops_the_source_at_once_and_is_not_archived(web, collect, rows, source):
    _, address, expected = SOURCES[source]
    web.faults.append((address, web.Answer(status=202, headers={"x-amzn-waf-action": "challenge"})))
    with pytest.raises(MovierevError, match=r"bot challenge.*--source") as refusal:
        collect(source)
    assert f"--source {source}" not in str(refusal.value)
    assert address in web.requests[-1].address
    assert len(web.asked(address)) == 1
    collect(source)
    assert found(rows, source) == expected


@pytest.mark.parametrize("source", SOURCES)
def test_an_unexpected_reply_fails_loudly_and_is_asked_for_again(web, collect, rows, source):
    _, address, expected = SOURCES[source]
    web.faults += [(address, web.Answer({"redesigned": True}))] * 3
    with pytest.raises(MovierevError, match=r"unexpected shape|not the dataset"):
        collect(source)
    web.faults.clear()
    collect(source)
    assert found(rows, source) == expected


def test_the_keyless_route_leads_from_nothing_to_an_evaluation(web, cli, rows):
    web.populate(range(2015, 2025), 110)
    cli("ingest", "--source", "wikipedia", "--years", "2015-2024")
    films = [film for film in web.films if film.year == 2015]
    biggest = sorted(films, key=lambda film: (-film.gross, film.id))[:100]
    assert rows(
        "SELECT imdb_id, title, gross_worldwide_usd, budget_usd, wikipedia_views FROM movies "
        "WHERE year = 2015 ORDER BY gross_worldwide_usd DESC, imdb_id LIMIT 100"
    ) == [(f.id, f.title, round(f.gross * 1e6), f.budget * 10**6, f.views + 1) for f in biggest]
    most_voted = sorted(film.votes for film in films)[-100]
    assert any(film.votes < most_voted for film in biggest)

    text = cli("evaluate", "--train-year", 2015, "--ranks", "paper", "--draws", 0).stdout
    words = " ".join(text.split())
    assert "100 highest worldwide grosses, among the 110 films a year" in words
    assert "each of 2016-2024" in words
    assert "higher worldwide gross?" in words
    assert "budget, Wikipedia views (in place of the paper's search hits), IMDb score" in words


def test_a_pass_keeps_what_it_had_when_refused_and_resumes_as_one_collection(web, collect, rows):
    quota = web.Answer({"error": "Your account has run out of searches."}, 429)
    web.faults += [(str(web.films[10].number), quota)] * 5
    with pytest.raises(IncompleteIngestError, match="run out of searches") as error:
        collect("search")
    assert error.value.summary["added"].item() == 10
    web.requests.clear()
    collect("search")
    assert len(web.requests) == 15
    assert rows(
        "SELECT count(DISTINCT collection), count(*) FROM chosen WHERE source = 'search'"
    ) == [(1, 25)]


@pytest.mark.parametrize("information", [{}, {"total_results": 0}, {"total_results": 10}])
def test_a_missing_or_absurd_total_is_not_a_count(web, collect, rows, information):
    web.faults.append((str(web.films[1].number), web.Answer({"search_information": information})))
    assert collect("search")["set_aside"].item() == 1
    assert rows("SELECT text FROM set_aside") == [('"Tin Harbour 2015001" 2015 film',)]
    assert found(rows, "search") == 24


def test_likes_and_fans_are_two_variables(web, collect, rows):
    collect("tmdb")
    collect("facebook")
    assert rows("SELECT facebook_likes, facebook_fans FROM movies ORDER BY imdb_id") == [
        (2 * film.votes, 3 * film.votes) for film in web.films
    ]
    assert web.asked("graph")[0].headers["Authorization"] == f"Bearer {web.KEY}"


def test_a_missing_key_is_named_before_anything_is_fetched(web, monkeypatch, home):
    monkeypatch.delenv("TMDB_API_KEY")
    with pytest.raises(MovierevError, match="TMDB_API_KEY"):
        movierev.ingest(source="tmdb")
    assert web.requests == []
    assert list(home.iterdir()) == []


def test_a_capture_is_dated_by_the_archive(collect, rows):
    collect("wayback")
    assert rows("SELECT DISTINCT observed_at FROM records WHERE source = 'wayback'") == [
        (datetime(2016, 7, 4),)
    ]


@pytest.mark.parametrize("fault", ["no capture", "too late", "a challenge"])
def test_the_index_is_asked_where_the_nearest_page_is_no_use(web, collect, rows, fault):
    film = web.films[3]
    answers = {
        "no capture": web.Answer(status=404),
        "too late": web.capture(film, date="Fri, 01 Jan 2021 00:00:00 GMT"),
        "a challenge": web.Answer(
            b"<html><script>window.gokuProps = {}</script>", headers=web.capture(film).headers
        ),
    }
    web.faults.append((f"20160716235959id_/http://www.imdb.com/title/{film.id}", answers[fault]))
    collect("wayback")
    assert len(web.asked("/cdx/")) == 2
    assert found(rows, "wayback") == 100
    assert rows("SELECT max(year(observed_at)) FROM records") == [(2016,)]


def test_no_capture_is_not_believed_for_good(web, collect, rows):
    web.faults += [(web.films[3].id, web.Answer(status=404)), (web.films[3].id, web.Answer(b""))]
    collect("wayback")
    assert found(rows, "wayback") == 96
    collect("wayback")
    assert found(rows, "wayback") == 100


def test_a_merged_id_makes_one_film(web, collect, rows):
    film = web.films[3]
    web.faults.append((film.id, web.capture(film, imdb_id="tt9000009")))
    collect("wayback")
    assert rows(f"SELECT imdb_id, budget_usd FROM movies WHERE title = '{film.title}'") == [
        ("tt9000009", 7_000_000)
    ]


def test_a_wikipedia_that_yields_nothing_fails_loudly(web, collect, monkeypatch):
    articles = web.en_wikipedia_org

    def renamed(path, query):
        text = json.dumps(articles(path, query))
        return text.replace("| budget", "| cost").replace("| gross", "| takings").encode()

    monkeypatch.setattr(web, "en_wikipedia_org", renamed)
    monkeypatch.setattr(web, "wikimedia_org", lambda *_: web.Answer({"status": 404}, 404))
    with pytest.raises(IncompleteIngestError, match=r"(?s)25 articles gave its budget.*page views"):
        collect("wikipedia")


def test_more_candidates_widen_the_pool_without_another_download(web, rows):
    for candidates in (5, 20):
        movierev.ingest(source="wikipedia", years=2015, candidates=candidates)
        assert rows("SELECT count(gross_worldwide_usd) FROM movies") == [(candidates,)]
    assert len(web.asked("title.basics")) == 1


def test_tmdb_replies_archived_without_release_dates_are_read_offline(
    web, collect, rows, monkeypatch
):
    with monkeypatch.context() as earlier:
        url = client._url
        earlier.setattr(client, "_url", lambda *parts: url(*parts).replace("%2Crelease_dates", ""))
        earlier.setattr("movierev.sources.live.tmdb.PARSER_VERSION", 1)
        collect("tmdb")
    asked = len(web.requests)
    collect("tmdb", offline=True)
    assert len(web.requests) == asked
    assert rows("SELECT DISTINCT parser_version FROM current_records WHERE source = 'tmdb'") == [
        (2,)
    ]
