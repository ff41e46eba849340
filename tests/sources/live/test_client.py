import traceback
from contextlib import closing
from dataclasses import replace
from itertools import pairwise

import pytest

from movierev import MovierevError
from movierev.sources.live import wikimedia
from movierev.sources.live.archive import Pass
from movierev.sources.live.client import Client
from movierev.sources.live.failures import RefusedError
from movierev.sources.live.service import Service

API = Service("serpapi.com", per_minute=2, advice="Some advice.")


@pytest.fixture
def get(web, home):
    with closing(Client(Pass(home, "test"))) as client:
        yield lambda service=API, path="/search", q=2015001: client.get(
            service, path, {"q": q}, lambda reply: reply.json()
        )


def gaps(web):
    return [later.at - earlier.at for earlier, later in pairwise(web.requests)]


def test_retries_and_redirects_keep_the_hosts_pace(web, get):
    web.faults += [
        ("search", web.Answer(status=503)),
        ("search", web.Answer(status=302, headers={"Location": "/search?q=2015002"})),
    ]
    get()
    get(q=2015003)
    assert gaps(web) == [30, 30, 30]


def test_wikimedias_hosts_share_a_slow_pace_without_contact_details(web, get, monkeypatch):
    monkeypatch.delenv("MOVIEREV_CONTACT")
    web.faults += [("wikidata", web.Answer({}))] + [("wikipedia", web.Answer(status=429))] * 5
    get(wikimedia.service("www.wikidata.org"))
    with pytest.raises(RefusedError, match="MOVIEREV_CONTACT"):
        get(wikimedia.service("en.wikipedia.org"))
    assert min(gaps(web)) > 6


def test_robots_txt_is_obeyed_for_pages(web, get):
    web.robots = b"User-agent: *\nDisallow: /*private\nCrawl-delay: 45\n"
    pages = replace(API, serves_pages=True)
    get(pages)
    with pytest.raises(RefusedError, match=r"robots\.txt"):
        get(pages, "/a/private")
    assert gaps(web) == [45]


@pytest.mark.parametrize(
    ("status", "body", "headers"),
    [
        (403, b"<html>Forbidden</html>", {}),
        (202, b"", {}),
        (
            200,
            b"<html><script>window.gokuProps = {}; window.awsWafCookieDomainList = []</script>",
            {},
        ),
        (429, b"", {"Retry-After": 7200}),
    ],
)
def test_a_refusal_is_never_retried(web, get, status, body, headers):
    web.faults.append(("search", web.Answer(body, status, headers)))
    with pytest.raises(RefusedError):
        get()
    assert len(web.requests) == 1


def test_a_redirect_to_another_host_is_not_followed(web, get):
    web.faults.append(
        ("search", web.Answer(status=302, headers={"Location": "https://other.test/"}))
    )
    with pytest.raises(MovierevError, match=r"redirects to other\.test"):
        get()
    assert len(web.requests) == 1


def test_a_redirect_to_a_malformed_address_is_an_error(web, get):
    web.faults.append(("search", web.Answer(status=302, headers={"Location": "https://[/"})))
    with pytest.raises(MovierevError, match="malformed address"):
        get()


def test_an_oversized_reply_is_refused_and_leaves_nothing(web, home):
    with (
        closing(Client(Pass(home, "test"))) as client,
        pytest.raises(MovierevError, match="past the limit"),
    ):
        client.get(replace(API, largest=10), "/search", {"q": 2015001}, lambda reply: reply)
    assert not [path for path in home.rglob("*") if path.is_file()]


@pytest.mark.parametrize("fault", ["cut off", "echoed"])
def test_no_error_shows_the_key(web, get, fault):
    answers = {
        "cut off": web.Answer(b"{", cut_off=True),
        "echoed": web.Answer({"error": f"Invalid key {web.KEY}"}, 401),
    }
    web.faults += [("search", answers[fault])] * 5
    with pytest.raises(MovierevError) as error:
        get(replace(API, key=web.KEY, key_parameter="api_key"))
    assert web.KEY in web.requests[0].address
    assert web.KEY not in "".join(traceback.format_exception(error.value))


def test_damaged_bytes_in_the_archive_are_fetched_again(web, get, home):
    first = get()
    [kept] = [path for path in (home / "raw/archive/test").iterdir() if path.is_file()]
    kept.write_bytes(b"{}")
    assert get() == first
    assert len(web.requests) == 2
