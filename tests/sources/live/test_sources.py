"""Each source end to end, through real HTTP."""

import logging
import re
from datetime import datetime

import brotli
import pytest

import movierev
from movierev import MovierevError
from movierev.errors import IncompleteIngestError
from movierev.sources.live import client
from tests.loopback import api_error

# What each source is asked for, an address that it fetches, and how many values it should find.
SOURCES = {
    "imdb": ({}, "title.ratings", 50),
    "wikipedia": ({}, "wbgetentities", 75),
    "tmdb": ({}, "discover", 37),
    "wayback": ({"as_of": "2016-07"}, "/web/20160704", 100),
    "facebook": ({}, "og_object", 25),
    "search": ({}, "serpapi.com/search", 25),
}


@pytest.fixture
def run(fetch):
    return lambda source, **more: fetch(source, **SOURCES[source][0] | more)


@pytest.fixture
def collect(known):
    return lambda source, **more: movierev.ingest(
        source=source, years=2015, **SOURCES[source][0] | more
    )


def found(rows, source):
    return len(rows(f"FROM observations WHERE source = '{source}' AND collection <> 'known'"))


@pytest.mark.parametrize("source", SOURCES)
def test_passing_faults_cost_nothing_and_a_repeat_fetches_nothing(web, run, home, caplog, source):
    _, address, expected = SOURCES[source]
    web.faults += [
        (address, web.Answer(status=429, headers={"Retry-After": 77})),
        (address, web.Answer(b"<html>Bad gateway</html>", 502)),
        (address, web.Answer(b'{"results": [', cut_off=True)),
    ]
    with caplog.at_level(logging.DEBUG):
        result = run(source)
    assert len(result.values) == expected
    first, second = web.asked(address)[:2]
    assert second.at - first.at >= 77
    assert all("user@example.org" in request.headers["User-Agent"] for request in web.requests)

    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert web.KEY.encode() not in stored
    assert b"owner@example.org" not in stored
    assert web.KEY not in caplog.text + repr(result.documents)

    web.requests.clear()
    assert run(source).documents == run(source, offline=True).documents == result.documents
    assert web.requests == []


@pytest.mark.parametrize("source", SOURCES)
def test_a_block_stops_the_source_at_once_and_is_not_archived(web, run, source):
    _, address, expected = SOURCES[source]
    web.faults.append((address, web.Answer(status=202, headers={"x-amzn-waf-action": "challenge"})))
    with pytest.raises(MovierevError, match=r"bot challenge.*--source") as refusal:
        run(source)
    assert f"--source {source}" not in str(refusal.value)
    assert address in web.requests[-1].address
    assert len(web.asked(address)) == 1
    assert len(run(source).values) == expected


@pytest.mark.parametrize("source", SOURCES)
def test_an_unexpected_reply_fails_loudly_and_is_asked_for_again(web, run, source):
    _, address, expected = SOURCES[source]
    web.faults += [(address, web.Answer({"redesigned": True}))] * 3
    with pytest.raises(MovierevError, match=r"unexpected shape|not the dataset"):
        run(source)
    web.faults.clear()
    assert len(run(source).values) == expected


@pytest.mark.parametrize(
    ("source", "address", "body"),
    [
        ("wikipedia", "haswbstatement", api_error("cirrussearch-too-busy-error").body),
        ("wikipedia", "rvsection", api_error("internal_api_error_DBQueryError").body),
        (
            "wikipedia",
            "haswbstatement",
            {"warnings": {"search": {"warnings": "The search timed out"}}, "query": {"search": []}},
        ),
        ("wikipedia", "haswbstatement", b"<!DOCTYPE html><title>Under maintenance</title>"),
        ("wikipedia", "wbgetentities", {"entities": {}}),
        ("wikipedia", "rvsection", {"query": {"pages": []}}),
        ("wikipedia", "pageviews", b""),
        ("tmdb", "discover", b'{"results": [{"i'),
        ("tmdb", "discover", {"success": False, "status_code": 9, "status_message": "Offline"}),
        ("facebook", "og_object", {"error": {"code": 2, "message": "Temporarily unavailable"}}),
        ("search", "/search", {"error": "No valid results. Please try again later."}),
    ],
)
def test_a_passing_error_under_status_200_is_tried_again(web, run, source, address, body):
    web.faults += [(address, web.Answer(body))] * 2
    assert len(run(source).values) == SOURCES[source][2]


def test_the_archives_429_brings_a_minutes_rest(web, run):
    web.faults.append((web.films[0].id, web.Answer(status=429)))
    run("wayback")
    first, second = web.asked(web.films[0].id)[:2]
    assert second.at - first.at >= 60


def test_a_capture_in_brotli_is_read(web, run):
    page = web.capture(web.films[0])
    packed = web.Answer(brotli.compress(page.body), 200, page.headers | {"Content-Encoding": "br"})
    web.faults.append((web.films[0].id, packed))
    assert len(run("wayback").values) == 100
    assert len(web.asked(web.films[0].id)) == 1


def test_facebooks_hourly_limit_is_kept_across_runs(web, run, caplog):
    web.populate([2015, 2016], 101)
    run("facebook")
    assert web.clock < 120
    run("facebook", years=[2016])
    assert web.requests[199].at < 3600 <= web.requests[200].at
    assert re.search(r"200 requests an hour\. Waiting until \d\d:\d\d", caplog.text)


def test_serpapi_is_asked_at_the_pace_of_the_users_plan(web, run, caplog):
    web.searches_an_hour, web.searches_left = 10, 40
    with caplog.at_level(logging.INFO):
        assert len(run("search").values) == 25
    assert 2 * 3600 < web.clock < 2.1 * 3600
    assert "uses 25 searches, and your plan has 40 left" in caplog.text


@pytest.mark.parametrize("source", ["wikipedia", "tmdb", "wayback", "facebook", "search"])
def test_a_plan_counts_the_requests_that_follow(web, run, source):
    web.populate([2015], 121 if source == "tmdb" else 25)
    cost = run(source).cost
    # The one film that TMDB's list lacks is not foreseen.
    assert cost.requests == len(web.requests) - 2 * (source == "tmdb")
    assert cost.seconds == pytest.approx(web.clock, rel=0.1)


def test_a_pass_keeps_what_it_had_when_refused_and_resumes_as_one_collection(web, collect, rows):
    quota = web.Answer({"error": "Your account has run out of searches."}, 429)
    web.faults += [(str(web.films[10].number), quota)] * 5
    with pytest.raises(IncompleteIngestError, match="run out of searches") as error:
        collect("search")
    assert error.value.summary["added"].item() == 10
    web.requests.clear()
    collect("search")
    assert len(web.asked("/search")) == 15
    assert rows(
        "SELECT count(DISTINCT collection), count(*) FROM chosen WHERE source = 'search'"
    ) == [(1, 25)]


@pytest.mark.parametrize("information", [{}, {"total_results": 0}, {"total_results": 10}])
def test_a_missing_or_absurd_total_is_no_count_and_is_asked_for_again(web, run, information):
    web.faults.append((str(web.films[1].number), web.Answer({"search_information": information})))
    first = run("search")
    assert [record.text for record in first.set_aside] == ['"Tin Harbour 2015001" 2015 film']
    assert len(first.values) == 24
    assert len(run("search").values) == 25
    assert len(web.asked("/search")) == 26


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
def test_the_index_is_asked_where_the_nearest_page_is_no_use(web, run, fault):
    film = web.films[3]
    answers = {
        "no capture": web.Answer(status=404),
        "too late": web.capture(film, date="Fri, 01 Jan 2021 00:00:00 GMT"),
        "a challenge": web.Answer(
            b"<html><script>window.gokuProps = {}</script>", headers=web.capture(film).headers
        ),
    }
    web.faults.append((f"20160716235959id_/http://www.imdb.com/title/{film.id}", answers[fault]))
    result = run("wayback")
    assert len(web.asked("/cdx/")) == 2
    assert len(result.values) == 100
    assert {document.observed_at.year for document in result.documents} == {2016}


def test_no_capture_is_not_believed_for_good(web, run):
    web.faults += [(web.films[3].id, web.Answer(status=404)), (web.films[3].id, web.Answer(b""))]
    assert len(run("wayback").values) == 96
    assert len(run("wayback").values) == 100


def test_a_merged_id_makes_one_film(web, collect, rows):
    film = web.films[3]
    web.faults.append((film.id, web.capture(film, imdb_id="tt9000009")))
    collect("wayback")
    assert rows(f"SELECT imdb_id, budget_usd FROM movies WHERE title = '{film.title}'") == [
        ("tt9000009", 7_000_000)
    ]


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


@pytest.mark.parametrize(("status", "times", "is_held_up"), [(503, 5, True), (404, 1, False)])
def test_a_failure_at_tmdb_holds_up_the_top_but_a_deleted_film_does_not(
    web, run, status, times, is_held_up
):
    web.faults += [(f"movie/{web.films[1].number}", web.Answer(status=status))] * times
    with pytest.raises(MovierevError, match=str(web.films[1].number)):
        run("tmdb")
    assert (web.asked("/find/") == []) == is_held_up
