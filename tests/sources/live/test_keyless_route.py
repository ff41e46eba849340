"""From IMDb's files through Wikidata to Wikipedia, over real HTTP."""

import json
from dataclasses import replace
from itertools import pairwise

import pytest

import movierev
from movierev import MovierevError
from movierev.errors import IncompleteIngestError
from movierev.sources.live import wikidata, wikipedia
from tests.loopback import REDIRECT_VIEWS, Redirect, api_error, infobox

BUSY = api_error("cirrussearch-too-busy-error")


def of(film, result):
    return {r.variable: r.value for r in result.values if r.film.imdb_id == film.id}


def test_ten_years_take_under_ten_minutes_and_lead_to_an_evaluation(web, cli, rows):
    web.populate(range(2015, 2025), 1000)
    # As on Wikipedia, small films have no figures.
    for film in web.films:
        film.gross *= film.gross > 55
    said = cli("ingest", "--source", "wikipedia", "--years", "2015-2024").stderr
    assert len(web.requests) == 1442
    assert web.clock < 600
    assert "imdb: about 2 requests" in said
    assert "240 MB" in said
    assert "wikipedia: about 1,440 requests and 8 minutes" in said

    films = [film for film in web.films if film.year == 2015]
    biggest = sorted(films, key=lambda film: (-film.gross, film.id))[:90]
    assert rows(
        "SELECT imdb_id, title, gross_worldwide_usd, budget_usd, wikipedia_views FROM movies "
        "WHERE year = 2015 ORDER BY gross_worldwide_usd DESC, imdb_id LIMIT 90"
    ) == [(f.id, f.title, round(f.gross * 1e6), f.budget * 10**6, f.views + 1) for f in biggest]
    most_voted = sorted(film.votes for film in films)[-100]
    assert any(film.votes < most_voted for film in biggest)

    quick = ("--ranks", "paper", "--draws", 0)
    words = " ".join(cli("evaluate", "--train-year", 2015, *quick).stdout.split())
    assert "100 highest worldwide grosses" in words
    assert "each of 2016-2024" in words
    assert "budget, Wikipedia views (in place of the paper's search hits), IMDb score" in words


def test_a_dry_run_gives_the_plan_and_fetches_nothing(web, cli, home, monkeypatch):
    monkeypatch.delenv("MOVIEREV_CONTACT")
    monkeypatch.delenv("SERPAPI_API_KEY")
    said = cli("ingest", "--dry-run", "--source", "wikipedia,search", "--years", "2015-2024").stdout
    assert "1,440 requests and 2 hours 40 minutes" in said
    assert "uses 1,000 searches of your paid quota" in said
    assert "SERPAPI_API_KEY is not set" in said
    plan = movierev.ingest(source="wikipedia", years=2015, search_counts=True, dry_run=True)
    assert dict(zip(plan["source"], plan["requests"], strict=True)) == {"imdb": 2, "wikipedia": 244}
    assert web.requests == list(home.iterdir()) == []


def test_a_long_run_without_contact_details_stops_first(web, cli, home, monkeypatch):
    monkeypatch.delenv("MOVIEREV_CONTACT")
    command = ("ingest", "--source", "wikipedia", "--years", 2015)
    assert "export MOVIEREV_CONTACT=" in cli(*command, status=1).stderr
    assert web.requests == list(home.iterdir()) == []
    assert "https://" not in cli(*command, "--yes").stdout
    assert len(web.asked("pageviews")) == 25
    assert movierev.ingest(source="wikipedia", years=2015, candidates=25, dry_run=True)[
        "text"
    ].tolist() == ["wikipedia: nothing to fetch."]


def test_search_counts_are_fetched_only_when_asked_for(web, fetch):
    film = web.films[1]
    assert "wikipedia_hits" not in of(film, fetch("wikipedia"))
    assert of(film, fetch("wikipedia", search_counts=True))["wikipedia_hits"] == film.votes // 100
    assert len(web.asked("totalhits")) == 25


def test_a_slow_request_is_followed_by_a_pause(web, fetch):
    web.seconds_a_reply = 1.5
    fetch("wikipedia", top=2)
    gaps = [later.at - earlier.at for earlier, later in pairwise(web.requests)]
    # The page view counts are no part of the Action API.
    assert gaps == [6.5, 6.5, 6.5, 1.5]


@pytest.mark.parametrize("gives_items", [True, False])
def test_a_redirect_counts_only_if_it_leads_to_this_film(web, fetch, gives_items):
    moved, *others = web.films[1:8]
    sums, own = infobox(300, 900, 2015), infobox(moved.budget, moved.gross, 2015)
    moved.redirect = Redirect(f"{moved.title} (2015 film)", own, f"Q{moved.number}")
    targets = [
        Redirect("Harbour Saga", sums, "Q1", badges=["Q70893996"]),
        Redirect("Harbour Saga", sums, "Q1"),
        Redirect(f"{others[2].title} (film series)", sums, "Q2"),
        Redirect(others[3].title, infobox(300, 900, 1984), "Q3"),
        Redirect(others[4].title, sums, "Q4", fragment="Sequel"),
        Redirect(f"{others[5].title} (novel)", "{{Infobox book}}", "Q5"),
    ]
    for film, target in zip(others, targets, strict=True):
        film.redirect = target
    if not gives_items:
        for film in (moved, *others):
            film.redirect.item = None
    web.texts_a_page = 2
    result = fetch("wikipedia")
    assert of(moved, result) == {
        "budget": moved.budget * 1e6,
        "gross_worldwide": pytest.approx(moved.gross * 1e6),
        "wikipedia_views": moved.views + 1,
    }
    assert [of(film, result) for film in others] == [{}] * 6
    assert {record.film.imdb_id for record in result.set_aside} == {film.id for film in others}


def test_no_top_is_chosen_while_a_candidates_request_has_failed(web, rows):
    web.populate([2015, 2016], 51)
    web.faults += [(f"ids=Q{web.films[50].number}", BUSY)] * 5
    run = {"source": "wikipedia,search", "years": "2015-2016", "top": 3}
    with pytest.raises(IncompleteIngestError, match="no top 3 of 2015 is chosen"):
        movierev.ingest(**run)
    asked = web.asked("pageviews") + web.asked("serpapi.com/search")
    assert [web.named(request.address.replace(web.KEY, ""))[0].year for request in asked] == [
        2016
    ] * 6
    counts = "SELECT year, count(gross_worldwide_usd), count(search_hits) FROM movies GROUP BY 1"
    assert sorted(rows(counts)) == [(2015, 0, 0), (2016, 51, 3)]
    movierev.ingest(**run)
    assert sorted(rows(counts)) == [(2015, 51, 3), (2016, 51, 3)]
    assert len(web.asked("haswbstatement")) == 2


def test_a_search_that_wrongly_finds_nothing_is_made_again(web, fetch):
    web.populate([2015], 100)
    web.faults.append(("haswbstatement", web.Answer({"query": {"search": []}})))
    assert len(fetch("wikipedia", top=0).values) == 200


def test_the_items_that_a_long_reply_leaves_out_are_asked_for_again(web, fetch):
    web.items_a_reply = 10
    result = fetch("wikipedia", top=0)
    assert len(result.values) == 50
    for offline in (False, True):
        assert fetch("wikipedia", top=0, offline=offline).documents == result.documents
    assert len(web.asked("wbgetentities")) == 3


def test_an_archive_of_small_batches_is_read_and_its_wrong_values_go(web, known, rows, monkeypatch):
    moved, merged = web.films[1:3]
    moved.redirect = Redirect(moved.title, infobox(9, 90, 2015), f"Q{moved.number}")
    merged.redirect = Redirect("Harbour Saga", infobox(300, 900, 2015), "Q1")
    with monkeypatch.context() as earlier:
        # The requests of 0.1.0, which believed every redirect and counted the redirect's views.
        search, leads = wikidata.SEARCH, wikipedia._LEADS
        small = replace(search, size=16, fixed={**search.fixed, "srlimit": 50})
        plain = {name: value for name, value in leads.fixed.items() if name != "ppprop"}
        read = wikipedia.leads
        earlier.setattr(wikidata, "SEARCH", small)
        earlier.setattr(wikipedia, "_LEADS", replace(leads, fixed=plain | {"prop": "revisions"}))
        earlier.setattr(wikipedia, "is_about", lambda *_: True)
        earlier.setattr(
            wikipedia, "leads", lambda *a: {t: it._replace(title=t) for t, it in read(*a).items()}
        )
        earlier.setattr(wikipedia, "PARSER_VERSION", 1)
        movierev.ingest(source="wikipedia", years=2015, search_counts=True)
    query = (
        "SELECT gross_worldwide_usd, wikipedia_views FROM movies "
        f"WHERE imdb_id IN ('{moved.id}', '{merged.id}') ORDER BY imdb_id"
    )
    assert rows(query) == [(90e6, REDIRECT_VIEWS), (900e6, REDIRECT_VIEWS)]
    web.requests.clear()
    movierev.ingest(source="wikipedia", years=2015, offline=True)
    assert rows(query) == [(90e6, None), (None, None)]
    movierev.ingest(source="wikipedia", years=2015)
    assert rows(query) == [(90e6, moved.views + 1), (None, None)]
    assert len(web.requests) == 1
    assert rows("SELECT imdb_id FROM unplaced_films(10)") == [(merged.id,)]


def test_no_service_hears_of_a_provisional_film(web, say, rows):
    web.populate([2015], 2)
    say("table", [(None, "Zinc Quarry", 2015, "gross_worldwide", 9e8, "USD")])
    movierev.ingest(source="wikipedia,tmdb,wayback,facebook,search", years=2015, as_of="2016-07")
    assert rows("SELECT title FROM movies WHERE imdb_id LIKE 'new-%'") == [("Zinc Quarry",)]
    assert len({request.address.split("/")[1] for request in web.requests}) == 8
    assert web.asked("new-") == web.asked("Zinc") == []


def test_a_wikipedia_that_yields_nothing_fails_loudly(web, fetch, monkeypatch):
    articles = web.en_wikipedia_org

    def renamed(path, query):
        text = json.dumps(articles(path, query))
        return text.replace("| budget", "| cost").replace("| gross", "| takings").encode()

    monkeypatch.setattr(web, "en_wikipedia_org", renamed)
    monkeypatch.setattr(web, "wikimedia_org", lambda *_: web.Answer({"status": 404}, 404))
    with pytest.raises(MovierevError, match=r"(?s)25 articles gave its budget.*page views"):
        fetch("wikipedia")


def test_more_candidates_widen_the_pool_without_another_download(web, rows):
    for candidates in (5, 20):
        movierev.ingest(source="wikipedia", years=2015, candidates=candidates)
        assert rows("SELECT count(gross_worldwide_usd) FROM movies") == [(candidates,)]
    assert len(web.asked("title.basics")) == 1
