"""Amounts as editors write them, from the service's reply to `movies`."""

import pytest

import movierev
from movierev.report.views.evaluate import as_json
from movierev.report.warehouse_status import status_text
from movierev.sources.live import wikidata, wikipedia
from movierev.sources.money.wikipedia_infobox import field_records
from movierev.store.status import status_rows

US, WORLD, BUDGET = "gross_domestic", "gross_worldwide", "budget"

# The infobox's field and country, and each usable value. Nothing usable means set aside.
INFOBOXES = [
    ("gross = $13 million (Germany - 25 million Marks)", "", []),
    ("gross = $24 million (Japan; ¥2.6 billion)", "", []),
    ("gross = $24 million (¥2.6 billion in Japan)", "", []),
    ("gross = ¥2.6 billion (Japan: $24 million)", "", []),
    ("gross = $24 million (Japan (¥2.6 billion))", "", []),
    ("gross = $24 million [Japan]", "", []),
    ("gross = $24 million or ¥2.6 billion (Japan)", "", []),
    ("gross = $24 million (Japan; equivalent to $40 million in 2020)", "", []),
    ("gross = $9 million (rentals, 2,000,000 admissions)", "", []),
    ("gross = $9 million (USA 2015)", "", [(US, 9e6, "USD")]),
    ("gross = $9 million (US: $4 million)", "", [(US, 4e6, "USD"), (WORLD, 9e6, "USD")]),
    ("gross = $9 million (including $6 million in China)", "", [(WORLD, 9e6, "USD")]),
    ("gross = $6 million ($9 million worldwide)", "", [(WORLD, 9e6, "USD")]),
    ("gross = $9 million (worldwide; ¥1 billion in Japan)", "", [(WORLD, 9e6, "USD")]),
    ("gross = $9 million ($20 million, adjusted for inflation)", "", [(WORLD, 9e6, "USD")]),
    ("gross = $9 million ($20 million in 2020 US dollars)", "", [(WORLD, 9e6, "USD")]),
    ("gross = £6 million (about $9 million)", "", [(WORLD, 6e6, "GBP"), (WORLD, 9e6, "USD")]),
    ("budget = $200 million (shared with Part 2, $100 million each)", "", []),
    ("budget = $200 million ($100 million per film)", "", []),
    ("budget = $30 million (plus $20 million marketing)", "", [(BUDGET, 3e7, "USD")]),
    ("budget = $30 million (of which $20 million for the star)", "", [(BUDGET, 3e7, "USD")]),
    ("budget = $30 million ($25 million net)", "", [(BUDGET, 25e6, "USD")]),
    ("budget = US$73-74,000", "", [(BUDGET, 73e3, "USD")]),
    ("budget = $1.5\u20132,000,000", "", [(BUDGET, 15e5, "USD")]),
    ("budget = $100-50,000", "", []),
    ("gross = ¥5.6 billion", "China", [(WORLD, 56e8, "CNY")]),
    ("gross = {{¥|5.6 billion}}", "{{ubl|Hong Kong|China}}", [(WORLD, 56e8, "CNY")]),
    ("gross = ¥5.6 billion", "Japan", [(WORLD, 56e8, "JPY")]),
    ("gross = ¥5.6 billion", "China<br>Japan", []),
    ("gross = ¥5.6 billion", "United States", []),
    ("gross = [[¥]]5.6 billion", "China", [(WORLD, 56e8, "CNY")]),
    ("budget = $50 million (including $20 million marketing)", "", []),
    ("budget = [[File:Poster.png|$3 million]]", "", []),
    (
        "gross = $13 million (25 million Deutsche Marks)",
        "",
        [(WORLD, 13e6, "USD"), (WORLD, 25e6, "DEM")],
    ),
    ("gross = JP¥5.6 billion", "China", [(WORLD, 56e8, "JPY")]),
    ("gross = Rs. 90 crore", "India", [(WORLD, 9e8, "INR")]),
    ("gross = Rs 9 crore", "[[Pakistan]]", [(WORLD, 9e7, "PKR")]),
    ("gross = Rs 9 crore", "", []),
    ("budget = 40 million kr", "Norway", [(BUDGET, 4e7, "NOK")]),
    ("budget = £4 million", "Egypt", [(BUDGET, 4e6, "EGP")]),
    ("budget = $4 million", "Australia", []),
    ("budget = US$4 million", "Australia", [(BUDGET, 4e6, "USD")]),
    (
        "budget = A$5 million ($4 million)",
        "Australia",
        [(BUDGET, 4e6, "USD"), (BUDGET, 5e6, "AUD")],
    ),
    ("budget = $4 million", "Australia<br>United States", [(BUDGET, 4e6, "USD")]),
    ("gross = $9 million", "China", [(WORLD, 9e6, "USD")]),
    ("budget = {{est.|$30 million}}", "", [(BUDGET, 3e7, "USD")]),
    ("budget = {{US$|30 million|date=2015}}", "", [(BUDGET, 3e7, "USD")]),
    ("budget = {{cn span|$30 million|date=May 2020}}", "", [(BUDGET, 3e7, "USD")]),
    ("budget = {{Currency|amount=30 million|code=EUR}}", "", [(BUDGET, 3e7, "EUR")]),
    ("budget = {{unheard of|$30 million}}", "", []),
    ("budget = {{efn|$30 million}}", "", []),
    ("budget = {{nowrap|cost=$30 million}}", "", []),
    ("budget = $30 million:", "", []),
    ("budget = $30 or 35 million", "", [(BUDGET, 3e7, "USD")]),
    ("budget = between $30 and $35 million", "", [(BUDGET, 3e7, "USD")]),
    ("budget = <$1 million", "", []),
    ("budget = $55<sup>1</sup> million", "", [(BUDGET, 55e6, "USD")]),
    ("budget = $30 million (with ''Volume 2'')", "", []),
    ("budget = $70 million (additional)", "", []),
    ("budget = $5 million (visual effects)", "", []),
    ("budget = $40 million (pesos)", "Mexico", []),
    ("budget = $20 million (excluding marketing)", "", [(BUDGET, 2e7, "USD")]),
    ("budget = $20 million (per ''Variety'')", "", [(BUDGET, 2e7, "USD")]),
    ("budget = $12 million (Canadian)", "Canada", [(BUDGET, 12e6, "CAD")]),
    ("budget = 450 million rubles", "Russia", [(BUDGET, 45e7, "RUB")]),
    ("budget = $250 million{{efn|Shared with ''Part 2''.}}", "", []),
    ("budget = $250 million<ref group=N>The cost of both films.</ref>", "", []),
    ("budget = $25 million{{efn|Attributed to multiple references:}}", "", [(BUDGET, 25e6, "USD")]),
    ("budget = $25 million{{efn|Both films cost $60 million.}}", "", [(BUDGET, 25e6, "USD")]),
    ("gross = $24 million{{efn|Japan only}}", "", []),
    ("gross = $45 million (1977)<br>$30 million (1997)", "", []),
    ("gross = $303 million (see [[#Box office|below]])", "", [(WORLD, 303e6, "USD")]),
    ("gross = $12 million {{as of|2024|3|3}}", "", [(WORLD, 12e6, "USD")]),
]


def snak(value):
    return {"snaktype": "value", "datavalue": {"value": value}}


def claim(millions, *places, date=None, rank="normal", unit="Q4917", **others):
    amount = {"amount": f"+{millions}000000", "unit": f"http://www.wikidata.org/entity/{unit}"}
    qualifiers = {"P3005": [snak({"id": place}) for place in places]}
    qualifiers["P585"] = [snak({"time": f"+{date}T00:00:00Z"})] if date else []
    qualifiers |= {name: [snak({"id": item})] for name, item in others.items()}
    return {"rank": rank, "mainsnak": snak(amount), "qualifiers": qualifiers}


STATEMENTS = [
    ([claim(535, "Q49")], [(US, 535e6, "USD")]),
    ([claim(535, "Q30", "Q16")], [(US, 535e6, "USD")]),
    ([claim(158, "Q30"), claim(535, "Q30")], [(US, 535e6, "USD")]),
    ([claim(535, "Q49"), claim(158, "Q30", date="2015-07-20")], [(US, 535e6, "USD")]),
    (
        [claim(535, "Q30", date="2015-12-01"), claim(533, "Q30", date="2016-06-01")],
        [(US, 533e6, "USD")],
    ),
    ([claim(900, "Q30"), claim(535, "Q30", rank="preferred")], [(US, 535e6, "USD")]),
    ([claim(40, "Q16")], []),
    ([claim(40, "Q30", unit="1")], []),
    ([claim(158, "Q30", date="2015-05-03")], []),
    ([claim(535, "Q30", date="2015-00-00")], [(US, 535e6, "USD")]),
    ([claim(400, "Q13780930", P1011="Q30")], []),
    ([claim(400, "Q13780930", P459="Q791801")], [(WORLD, 400e6, "USD")]),
]


@pytest.fixture
def serve(web, monkeypatch):
    """Gives the first films these infobox fields and box office statements, and ingests them."""

    def ingest(fields, statements):
        numbers = [film.number for film in web.films]
        texts = dict(zip(numbers, fields, strict=False))
        claims = dict(zip(numbers, statements, strict=False))
        usual = web.answer

        def answer(address, headers):
            reply = usual(address, headers)
            body = reply.body if isinstance(reply.body, dict) else {}
            for name, item in body.get("entities", {}).items():
                item["claims"]["P2142"] = claims.get(int(name[1:]), [])
                released = snak({"time": "+2015-05-01T00:00:00Z", "precision": 11})
                item["claims"]["P577"] = [{"rank": "normal", "mainsnak": released}]
            for page in body.get("query", {}).get("pages", []):
                if "revisions" in page and (number := web.named(page["title"])[0].number) in texts:
                    text = "{{Infobox film\n| " + texts[number] + "\n}}"
                    page["revisions"][0]["slots"]["main"]["content"] = text
            return reply

        monkeypatch.setattr(web, "answer", answer)
        movierev.ingest(source="wikipedia", years={film.year for film in web.films}, top=1)

    return ingest


def test_each_amount_is_stored_as_what_it_is_or_set_aside(web, serve, rows):
    web.populate([2015], len(INFOBOXES) + len(STATEMENTS))
    fields = [f"{field}\n| country = {country}" for field, country, _ in INFOBOXES]
    serve(
        fields + ["name = Tin Harbour"] * len(STATEMENTS),
        [[]] * len(INFOBOXES) + [claims for claims, _ in STATEMENTS],
    )
    stored = rows(
        "SELECT imdb_id, variable, value, currency FROM observations WHERE currency NOT NULL"
    )
    set_aside = {film for (film,) in rows("SELECT imdb_id FROM set_aside")}
    columns = "imdb_id, budget_usd, gross_domestic_usd, gross_worldwide_usd"
    movies = {film: values for film, *values in rows(f"SELECT {columns} FROM movies")}
    for film, (*case, expected) in zip(web.films, INFOBOXES + STATEMENTS, strict=True):
        assert sorted(row[1:] for row in stored if row[0] == film.id) == expected, case
        dollars = {name: value for name, value, currency in expected if currency == "USD"}
        assert movies[film.id] == [dollars.get(name) for name in (BUDGET, US, WORLD)], case
        assert expected or film.id in set_aside, case
    unplaced = {film for (film,) in rows("SELECT imdb_id FROM unplaced_films(100)")}
    assert {film.id for film in web.films[-3:-1]} <= unplaced


def test_a_series_that_claims_a_films_id_gives_it_nothing(web, fetch, monkeypatch):
    usual, film = web.www_wikidata_org, web.films[1]

    def with_a_series(path, query):
        body = usual(path, query)
        if item := body.get("entities", {}).get(f"Q{film.number}"):
            item["claims"]["P31"] = [{"rank": "normal", "mainsnak": snak({"id": "Q24856"})}]
        return body

    monkeypatch.setattr(web, "www_wikidata_org", with_a_series)
    given = {record.film.imdb_id for record in fetch("wikipedia").values}
    assert given == {each.id for each in web.films} - {film.id}


def test_offline_mends_what_an_older_parser_stored(web, serve, rows, monkeypatch):
    with monkeypatch.context() as older:
        for module in (wikipedia, wikidata):
            older.setattr(module, "PARSER_VERSION", module.PARSER_VERSION - 1)
        older.setattr(
            "movierev.sources.wikipedia_details.field_records",
            lambda film, budget, gross, _: field_records(film, budget, gross.split("(")[0], ""),
        )
        serve(["gross = $24 million (Japan; ¥2.6 billion)"], [])
    gross = f"SELECT gross_worldwide_usd FROM movies WHERE imdb_id = '{web.films[0].id}'"
    assert rows(gross) == [(24e6,)]
    asked = len(web.requests)
    movierev.ingest(source="wikipedia", years=2015, top=1, offline=True)
    assert (rows(gross), len(web.requests)) == ([(None,)], asked)


QUICK = {"ranks": "paper", "draws": 0, "resamples": 0, "cues": "budget", "train_pairs": 20}


def test_scattered_us_grosses_cost_no_film_its_place(web, serve, rows):
    """More than a hundred films have a US gross, but not the world's second."""
    web.populate([2015], 105)
    serve(
        [f"gross = ${900 - place} million" for place in range(105)],
        [[] if place == 1 else [claim(300 - place, "Q49")] for place in range(105)],
    )
    second = rows(f"SELECT place, ranked_by FROM top_films WHERE imdb_id = '{web.films[1].id}'")
    assert second == [(2, WORLD)]


def test_films_that_cannot_be_ranked_are_counted_and_named(web, serve, tmp_path):
    web.populate([2015, 2016], 25)
    serve(
        [
            "gross = $9 million\n| budget = $1 million",
            "gross = ₹20 crore",
            "gross = ₹2,000 crore",
            "gross = ¥5.6 billion\n| country = China",
            "gross = $850 million (China)",
            "gross = $700 million (US)",
            "gross = $1,000 (France)",
        ],
        [],
    )
    reasons = ["no gross in dollars"] * 3 + ["no usable gross", "no worldwide gross"]
    expected = {film.id: reason for film, reason in zip(web.films[1:6], reasons, strict=True)}
    result = movierev.evaluate(2015, top=20, **QUICK)
    data = as_json(result)["data"]
    assert {film["imdb_id"]: film["reason"] for film in data["unplaced_films"]} == expected
    assert data["unplaced"] == 5
    summary = " ".join(repr(result).split())
    assert "3 with no gross in dollars" in summary
    assert [film.title in summary for film in web.films[1:7]] == [False, *[True] * 4, False]
    page = tmp_path / "page.html"
    movierev.write_page(result, page)
    assert all(film in page.read_text(encoding="utf-8") for film in expected)
    shown = status_text(status_rows())
    assert "3 with no gross in dollars" in shown
    assert all(film.title in shown for film in web.films[1:6])


def test_a_listed_year_keeps_its_ranking_and_names_the_film_that_it_lacks(web, serve, say, rows):
    web.populate([2015], 102)
    listed = [(f.id, f.title, 2015, US, 1e6 * (200 - n)) for n, f in enumerate(web.films[1:])]
    say("table", [*listed, (*listed[0][:3], WORLD, 300e6)])
    before = rows("SELECT imdb_id, place FROM top_films")
    serve(["gross = $900 million", *["name = Tin Harbour"] * 101], [[], [claim(300)]])
    assert rows("SELECT imdb_id, place FROM top_films") == before
    assert rows("SELECT imdb_id, reason FROM unplaced_films(100)") == [
        (web.films[0].id, "no US gross")
    ]
    kept = f"SELECT gross_worldwide_usd FROM movies WHERE imdb_id = '{web.films[1].id}'"
    assert rows(kept) == [(300e6,)]
