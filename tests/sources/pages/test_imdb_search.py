import json
import re

import pytest

from movierev.errors import MovierevError
from movierev.sources.pages.recognition import parse_page
from movierev.sources.records import Film, Record
from tests.sources.pages.page_reading import by_film, edited, known, problems, records_of, usable

ORCHARD = Film("tt9000001", "The Tin Orchard", 2009)
HARBOUR = Film("tt90000002", "Salt Harbour", 2010)
FERRY = Film("tt9000003", "Night Ferry", 2011)
GROSSES = {
    "imdb_search_next": None,
    "imdb_search_cards": None,
    "imdb_search_lister": 1_200_300,
    "imdb_search_lister_simple": None,
    "imdb_search_table": None,
    "imdb_search_table_detailed": 1.2e6,
}


@pytest.mark.parametrize(("name", "gross"), GROSSES.items())
def test_each_layout_gives_films_and_sets_television_aside(name, gross):
    films = by_film(records_of(name))
    assert list(films) == [ORCHARD, HARBOUR, FERRY]
    expected = known({"imdb_score": 7.1, "imdb_votes": 12345, "gross_domestic": gross})
    assert usable(films[ORCHARD]) == expected
    assert films[HARBOUR] == [Record(HARBOUR)]
    assert all(record.problem.startswith("not a film (") for record in films[FERRY])


@pytest.mark.parametrize("name", GROSSES)
def test_a_row_without_an_id_costs_no_other(name):
    records = records_of(name, ("tt90000002", "tt12"))
    assert "the search result has no IMDb id" in problems(records)
    assert usable(by_film(records)[ORCHARD])["imdb_votes"] == 12345


def test_a_german_list_that_claims_to_be_english():
    records = records_of(
        "imdb_search_cards",
        ("IMDb rating", "IMDb-Bewertung"),
        ("7.1 (12,345)", "7,1 (12.345)"),
        ("The Tin Orchard", "Der Zinngarten"),
    )
    values = usable(by_film(records)[ORCHARD._replace(title=None)])
    assert values == {"other_title": "Der Zinngarten", "imdb_score": 7.1, "imdb_votes": 12345}


def test_rounded_votes_are_set_aside():
    records = by_film(records_of("imdb_search_cards", ("12,345", "12K")))[ORCHARD]
    assert (usable(records), problems(records)) == ({"imdb_score": 7.1}, ["imdb_votes is rounded"])


def test_results_loaded_later_join_the_embedded_ones():
    cards = edited("imdb_search_cards", ("tt90000002", "tt9000009"), ("12,345", "12K")).decode()
    films = by_film(records_of("imdb_search_next", ("</body></html>", cards)))
    assert list(films) == [ORCHARD, HARBOUR, FERRY, HARBOUR._replace(imdb_id="tt9000009")]
    assert not problems(films[ORCHARD])


@pytest.mark.parametrize(
    ("name", "old"),
    [("imdb_search_next", "titleListItems"), ("imdb_search_lister", "lister-item-header")],
)
def test_a_redesign_is_an_error_and_not_an_empty_list(name, old):
    with pytest.raises(MovierevError, match="redesigned"):
        records_of(name, (old, "renamed"))


def test_real_pages(samples):
    folder = samples / "imdb_search"
    for name, expected in json.loads((folder / "expected.json").read_bytes()).items():
        films = by_film(parse_page((folder / name).read_bytes()).records)
        for (film, records), row in zip(films.items(), expected["rows"], strict=True):
            values = {record.variable: record.value for record in records if record.value}
            values.pop("runtime", None)  # expected.json lacks it
            if "score_raw" in row:
                assert film == (row["imdb_id"], None, int(row["year_raw"][:4]))
                score = row["score_raw"] and float(row["score_raw"].replace(",", "."))
                votes = row["votes_raw"] and int(re.sub(r"\D", "", row["votes_raw"]))
                assert values == known({"imdb_score": score, "imdb_votes": votes})
                assert len(problems(records)) == len(records)
                continue
            assert film == (row["imdb_id"], row["title"], row["year"]), name
            numbers = {"imdb_score": row["score"], "imdb_votes": row["votes"]}
            assert values == known({**numbers, "gross_domestic": row.get("gross_us")}), film
            assert bool(problems(records)) == (row.get("type", "movie") != "movie"), film
