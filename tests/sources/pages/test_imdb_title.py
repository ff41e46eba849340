import json

import pytest

from movierev.errors import MovierevError
from movierev.sources.pages.recognition import parse_page
from movierev.sources.records import Film, Record
from tests.sources.pages.page_reading import known, money, problems, records_of, usable

ORIGINAL = "Le Verger d'étain"
COMMON = {"imdb_score": 7.1, "imdb_votes": 12345}
FULL = {**COMMON, "other_title": ORIGINAL, "gross_domestic": 1_200_300}
LAYOUTS = {
    "imdb_title_next": {
        **FULL,
        "imdb_score": 7,
        "budget": (4e6, "EUR"),
        "facebook_page": "TinOrchard",
    },
    "imdb_title_hero": {**FULL, "budget": (4e6, "AUD")},
    "imdb_title_2018": {**FULL, "budget": (9e9, "KRW"), "gross_worldwide": 8.7e6},
    "imdb_title_2011": {**FULL, "budget": (4e6, "EUR"), "facebook_page": "1234567"},
    "imdb_title_tn15": COMMON,
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout_gives_its_values_in_their_currency(name):
    records = records_of(name)
    film_id = "tt90000001" if name == "imdb_title_next" else "tt9000001"
    assert records[0] == Record(Film(film_id, "The Tin Orchard", 2009))
    assert usable(records) == LAYOUTS[name]
    assert not problems(records)


@pytest.mark.parametrize(
    ("territory", "grosses"),
    [
        ("(USA)", {"gross_domestic"}),
        ("(Worldwide)", {"gross_worldwide"}),
        ("(Worldwide) (except USA)", set()),
        ("(Non-USA)", set()),
        ("(UK)", set()),
        ("(USA) (re-issue)", set()),
        ("", set()),
    ],
)
def test_the_one_gross_line_goes_by_its_territory(territory, grosses):
    records = records_of("imdb_title_2011", ("300 (USA)", f"300 {territory}"))
    assert {name for name in usable(records) if "gross" in name} == grosses
    assert len(problems(records)) == 1 - len(grosses)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("imdb_title_next", '"locale": "en-US"', '"locale": "de-DE"'),
        ("imdb_title_next", "French", "English"),
        ("imdb_title_hero", 'lang="en-US"', 'lang="de-DE"'),
        ("imdb_title_2018", "French", "English"),
    ],
)
def test_a_translated_title_never_names_the_film(name, old, new):
    records = records_of(name, (old, new), ("The Tin Orchard", "Der Zinngarten"))
    assert records[0].film.title == ORIGINAL
    assert usable(records)["other_title"] == "Der Zinngarten"


@pytest.mark.parametrize(
    ("name", "old", "new", "kind"),
    [
        ("imdb_title_next", '"movie"', '"podcastSeries"', "podcastSeries"),
        ("imdb_title_hero", "(2009)", "(TV Movie 2009)", "TV Movie"),
        ("imdb_title_2018", "(2009)", "(TV Series 2009\u20132012)", "TV Series"),
        ("imdb_title_2011", "(2009)", "(Video Game 2009)", "Video Game"),
        ("imdb_title_tn15", "(2009/I)", "(2009) (TV)", "TV"),
    ],
)
def test_every_record_of_another_type_is_set_aside(name, old, new, kind):
    assert {record.problem for record in records_of(name, (old, new))} == {f"not a film ({kind})"}


@pytest.mark.parametrize("label", ["(Video 2009)", "(Short 2009)", "(or, 1984 Again) (2009)"])
def test_shorts_videos_and_bracketed_names_are_films(label):
    records = records_of("imdb_title_2018", ("(2009) - IMDb", f"{label} - IMDb"))
    assert (records[0].film.year, problems(records)) == (2009, [])


def test_an_unrated_film_does_not_take_a_recommended_films_score():
    records = records_of("imdb_title_2018", ("imdbRating", "notEnoughRatings"))
    assert not {"imdb_score", "imdb_votes"} & usable(records).keys()


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("imdb_title_2011", "4,000,000", "plenty"), ("imdb_title_next", "4000000", '"plenty"')],
)
def test_an_unreadable_budget_costs_nothing_else(name, old, new):
    records = records_of(name, (old, new))
    assert len(problems(records)) == 1
    assert usable(records).keys() == LAYOUTS[name].keys() - {"budget"}


def test_money_that_left_the_embedded_data_is_read_from_the_page():
    records = records_of("imdb_title_next", ("productionBudget", "cost"))
    assert usable(records)["budget"] == (4.1e6, "EUR")


def test_a_merged_id_gives_way_to_the_canonical_one():
    meta = '"meta": {"canonicalId": "tt9000007"}, "titleType"'
    assert records_of("imdb_title_next", ('"titleType"', meta))[0].film.imdb_id == "tt9000007"


def test_a_subpage_is_not_taken_for_the_main_page():
    with pytest.raises(MovierevError, match="main page"):
        records_of("imdb_title_2018", ('tt9000001/"', 'tt9000001/reviews"'))


def expected_values(expected):
    amounts = {name: expected.get(name) for name in ("budget", "gross_domestic", "gross_worldwide")}
    for gross in expected.get("grosses", []):
        wording = gross["label"] + gross["raw"]
        if "except" not in wording:
            amounts["gross_domestic" if "USA" in wording else "gross_worldwide"] = gross
    values = {name: money(amount) for name, amount in known(amounts).items()}
    return {**values, "imdb_score": expected["score"], "imdb_votes": expected["votes"]}


@pytest.mark.parametrize("embedded_data", [b"__NEXT_DATA__", b"removed"])
def test_real_pages(samples, embedded_data):
    folder = samples / "imdb_title"
    for name, expected in json.loads((folder / "expected.json").read_bytes()).items():
        content = (folder / name).read_bytes().replace(b"__NEXT_DATA__", embedded_data)
        records = parse_page(content).records
        values = usable(records)
        other_title, page = values.pop("other_title", None), values.pop("facebook_page", None)
        assert records[0].film == (expected["imdb_id"], expected["title"], expected["year"]), name
        assert values == expected_values(expected), name
        if "original_title" in expected:
            assert (other_title or expected["title"]) == expected["original_title"]
            links = [link.rstrip("/").rpartition("/")[2] for link in expected["facebook_links"]]
            assert links == ([page] if page else [])
