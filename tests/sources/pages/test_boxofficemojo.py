import json

import pytest

from movierev.errors import MovierevError
from movierev.sources.pages.recognition import parse_page
from movierev.sources.records import TITLE, Film
from tests.sources.pages.page_reading import DETAILS, by_film, known, problems, records_of, usable

HARBOUR = Film(None, "Salt Harbour", 2010)


def test_a_title_page_has_no_record_for_a_missing_gross():
    records = records_of("mojo_title")
    assert records[0].film == ("tt9000001", "The Tin Orchard", 2009)
    assert usable(records) == {"gross_worldwide": 7_499_700, "budget": 5e6}
    assert not problems(records)


def test_a_release_page_goes_by_label_and_not_position():
    records = records_of("mojo_release")
    assert records[0].film == ("tt9000001", "The Tin Orchard", None)
    assert usable(records) == {"gross_domestic": 1_200_300, "gross_worldwide": 8.7e6, "budget": 5e6}
    assert problems(records) == ["not a whole domestic or worldwide gross (norway)"]


def test_a_rerelease_page_gives_only_the_budget():
    records = records_of("mojo_release", ("Original Release", "2019 Re-release"))
    assert usable(records) == {"budget": 5e6}
    assert set(problems(records)) == {"covers one release only (2019 Re-release)"}


def test_the_domestic_chart_gives_total_grosses_and_sets_rereleases_aside():
    films = by_film(records_of("mojo_year_domestic"))
    assert usable(films.pop(HARBOUR)) == {"gross_domestic": 10e6}
    [rerelease] = films.values()
    assert {record.problem for record in rerelease} == {"a re-release (25 Year Anniversary)"}


@pytest.mark.parametrize(
    ("date", "in_year", "year"),
    [
        ("Nov 12", "$8,000,000", 2010),
        ("Nov 12", "$1,000,000", 2009),
        ("Dec 3", "$2,000,000", 2009),
        ("Dec 30", "$9,900,000", 2009),
        ("Dec 22", "$4,000,000", 2010),
        ("Mar 6", "$100,000", None),
        ("Mar 6, 1998", "$100,000", 1998),
    ],
)
def test_the_year_of_a_carried_over_film(date, in_year, year):
    records = records_of("mojo_year_domestic", ("Jun 4", date), ("$9,000,000", in_year))
    assert records[0].film.year == year


def test_the_chart_of_in_year_releases_gives_whole_runs():
    records = records_of("mojo_year_domestic", ("Total Gross", "Opening"))
    assert usable(by_film(records)[HARBOUR]) == {"gross_domestic": 9e6}


def test_the_world_chart():
    films = by_film(records_of("mojo_year_world"))
    assert {film: usable(records) for film, records in films.items()} == {
        (None, "The Tin Orchard", 2009): {"gross_worldwide": 8.7e6, "gross_domestic": 1_200_300},
        (None, "Salt Harbour", 2009): {"gross_worldwide": 6e5},
    }


def test_a_short_row_is_set_aside_rather_than_shifted():
    records = records_of("mojo_year_world", ("<td>$8,700,000</td>", ""))
    assert problems(records) == ["the chart's row is incomplete"]
    assert usable(records) == {"gross_worldwide": 6e5}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("Domestic Box", "German Box", "German Box Office"), ("Total Gross", "Sum", "no column")],
)
def test_another_chart_is_refused(old, new, cause):
    with pytest.raises(MovierevError, match=cause):
        records_of("mojo_year_domestic", (old, new))


def expected_grosses(row):
    domestic = row.get("total_gross", row.get("domestic"))
    return known({"gross_domestic": domestic, "gross_worldwide": row.get("worldwide")})


def test_real_pages(samples):
    folder = samples / "boxofficemojo"
    for name, expected in json.loads((folder / "expected.json").read_bytes()).items():
        records = parse_page((folder / name).read_bytes()).records
        if "rows" not in expected:
            film_id, title, year = records[0].film
            assert film_id == expected["imdb_id"]
            assert (f"{title} ({year})" if year else title) == expected["h1"]
            budget = known({"budget": expected["budget"]})
            assert usable(records) == expected_grosses(expected) | budget, name
            continue
        rows = []
        for record in records:
            if record.variable == TITLE:
                rows.append((record.film.title, {}))
            elif record.variable not in DETAILS:
                rows[-1][1][record.variable] = record.value
        assert rows == [(row["title"], expected_grosses(row)) for row in expected["rows"]], name
