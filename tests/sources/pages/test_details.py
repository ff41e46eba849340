"""Runtime, genres and the US release, on every page that shows them."""

import json
import re

import pytest

from movierev.sources.live.tmdb import movie_records
from movierev.sources.pages.recognition import parse_page
from movierev.sources.records import Film
from movierev.sources.wikipedia_details import infobox_records
from tests.sources.pages.page_reading import by_film, details, problems, records_of


def blocks(**facts):
    shown = (
        f'<div class="txt-block"><h4>{label.replace("_", " ")}:</h4> {text}</div>'
        for label, text in facts.items()
    )
    return records_of("imdb_title_2011", ("</body>", "".join(shown) + "</body>"))


@pytest.mark.parametrize(
    ("country", "american"),
    [("USA", {"release_date": "2009-05-01", "certificate": "PG"}), ("Canada", {})],
)
def test_the_date_and_certificate_are_the_viewers_so_only_the_us_ones_count(country, american):
    records = blocks(
        Release_Date=f"1 May 2009 ({country}) See more",
        Certificate="PG | See all certifications",
        Runtime="101 min | 120 min (extended cut)",
        Opening_Weekend="£9,000 (UK) (3 May 2009) (12 Screens)",
    )
    assert details(records) == {"runtime": 101} | american


def test_an_opening_long_after_the_release_may_be_a_rereleases():
    opening = "$50,000 (USA) (3 May 2009) (1,200 Screens)"
    first = blocks(Release_Date="30 April 2009 (Australia)", Opening_Weekend=opening)
    assert details(first) == {"opening_weekend": 50_000, "theatres": 1200}
    later = blocks(Release_Date="1 May 2008 (Australia)", Opening_Weekend=opening)
    assert details(later) == {}
    assert problems(later) == ["may be a re-release's (2009-05-03)"] * 2


@pytest.mark.parametrize(("other", "expected"), [("PG-13", "PG"), ("14A", None), ("G", None)])
def test_a_list_has_us_certificates_only_if_it_shows_that_it_does(other, expected):
    records = records_of(
        "imdb_search_next",
        ('"releaseYear": 2009,', '"releaseYear": 2009, "certificate": "PG",'),
        ('"releaseYear": 2010,', f'"releaseYear": 2010, "certificate": "{other}",'),
    )
    assert details(next(iter(by_film(records).values()))).get("certificate") == expected


@pytest.mark.parametrize(
    ("released", "country", "expected"),
    [
        ("{{Film date|2009|1|20|Sundance|2009|5|1|United States}}", "France", "2009-05-01"),
        ("{{Film date|df=y|2009|5|1}}", "United States", "2009-05-01"),
        ("May 1, 2009 (U.S.)<br>3 June 2009 (UK)", "", "2009-05-01"),
        ("{{Film date|2009|5|1}}", "France", None),
        ("{{Film date|2009|5|1|US premiere}}", "United States", None),
        ("{{Film date|2009}}", "United States", None),
    ],
)
def test_the_infobox_gives_its_us_date(released, country, expected):
    fields = f"released={released}|country={country}|runtime=101 minutes<br>120 minutes (uncut)"
    found = details(infobox_records(Film("tt9000001"), f"{{{{Infobox film|{fields}}}}}"))
    assert (found["runtime"], found.get("release_date")) == (101, expected)


def test_tmdb_gives_the_first_release_in_us_cinemas(samples):
    def release(kind, day, rated=""):
        return {"type": kind, "release_date": f"{day}T00:00:00.000Z", "certification": rated}

    body = json.loads((samples / "tmdb" / "movie_inception.json").read_bytes())
    anywhere = {"runtime": body["runtime"], "genres": "Action, Adventure, Sci-Fi"}
    assert details(movie_records(body)) == anywhere
    american = [release(3, "2011-03-04", "R"), release(1, "2011-01-01"), release(2, "2011-02-03")]
    body["release_dates"] = {
        "results": [
            {"iso_3166_1": "CA", "release_dates": [release(3, "2011-01-05", "PG")]},
            {"iso_3166_1": "US", "release_dates": american},
        ]
    }
    in_the_us = {"release_date": "2011-02-03", "certificate": "R"}
    assert details(movie_records(body)) == anywhere | in_the_us


EVERYWHERE = "runtime genres"
IN_THE_US = f"{EVERYWHERE} release_date certificate"


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("imdb_title/next_2025_barbie", f"{EVERYWHERE} opening_weekend"),  # saved in Britain
        ("imdb_title/txt_2011-03_avatar", f"{EVERYWHERE} certificate"),
        ("imdb_title/txt_2011-08_avatar", f"{EVERYWHERE} certificate opening_weekend theatres"),
        ("imdb_title/txt_2018_the_host_krw", f"{IN_THE_US} opening_weekend"),
        ("imdb_search/next_2025_feature_count10", IN_THE_US),
        ("imdb_search/lister_2020_by_popularity", f"{EVERYWHERE} certificate"),
        ("boxofficemojo/release_apes_germany", f"{EVERYWHERE} certificate"),
        ("boxofficemojo/release_astro_boy_domestic", f"{IN_THE_US} opening_weekend theatres"),
        (
            "boxofficemojo/title_ghostbusters_rereleases",
            f"{EVERYWHERE} release_date opening_weekend",
        ),
        ("wikipedia/article_2019_movie1", "runtime release_date"),
    ],
)
def test_real_pages_give_what_they_show_of_the_us(samples, name, shown):
    content = (samples / f"{name}.html").read_bytes()
    found = details(next(iter(by_film(parse_page(content).records).values())))
    assert set(found) == set(shown.split())
    if "opening_weekend" in found:
        assert re.search(
            rf"(?s)Opening.{{0,500}}\${found['opening_weekend']:,.0f}", content.decode()
        )


def test_a_real_page_says_the_same_without_its_embedded_data(samples):
    content = (samples / "imdb_title" / "next_2022_mononoke_jpy_budget.html").read_bytes()
    embedded = details(parse_page(content).records)
    visible = details(parse_page(re.sub(rb"(?s)<script.*?</script>", b"", content)).records)
    assert set(visible.pop("genres").split(", ")) <= set(embedded.pop("genres").split(", "))
    assert visible == embedded
    assert len(embedded) == 4
