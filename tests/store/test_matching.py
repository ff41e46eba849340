"""The rules of matching, on rows in memory."""

import random

import pytest

from movierev.store.identity.bystanders import independent_parts
from movierev.store.identity.matching import match_rows
from movierev.store.identity.profiles import Row

ID = "tt9000001"


def outcomes(rows, decided=None):
    """Each row's film, or what else became of it."""
    matching = match_rows(rows, decided)
    found = {place: film.film_id for film in matching.films for place in film.rows}
    found |= {place: rows[place].imdb_id for place in matching.bystanders}
    found |= dict.fromkeys(matching.waiting, "waits") | dict.fromkeys(matching.misnamed, "aside")
    return [found[place] for place in range(len(rows))]


def housed(rows):
    matching = match_rows(rows)
    places = matching.bystanders.union(*(film.rows for film in matching.films))
    return {rows[place] for place in places}


def known(title, year=2005, gross=None, imdb_id=ID, **rest):
    return Row("known", imdb_id, title, year, gross, is_bundled=True, **rest)


def mine(title, year=2005, gross=None, imdb_id=None, file="mine", **rest):
    return Row(file, imdb_id, title, year, gross, is_users=True, **rest)


@pytest.mark.parametrize(
    ("film", "row", "expected"),
    [
        (known("Tide: Episode III - Ebb"), mine("Tide Ep. 3: Ebb"), ID),
        (known("Tide 5"), mine("Tide V"), ID),
        (known("Tide 3"), mine("Tide³"), ID),
        (known("Tide: Part 1"), mine("Tide: Part I"), ID),
        (known("Mr. & Mrs. Gull"), mine("Mr. &amp; Mrs. Gull"), ID),
        (known("The Gull's Cry"), mine("The Gull\u2019s Cry".encode().decode("latin-1")), ID),
        (known("The One"), mine("One"), ID),
        (known("Brothers"), mine("Brothers: Salt and Tide"), "waits"),
        (known("R.V."), mine("RV"), ID),
        (known("Tide"), mine("Tide II"), "new-2005-tide2"),
        (known("Tide II"), mine("Tide III"), "new-2005-tide3"),
        (known("Tide: Part 1", 2004, 3e8), mine("Tide: Part 2", 2005, 2.9e8), "new-2005-tide2"),
        (known("Nine"), mine("9"), "new-2005-9"),
        (known("Tin Harbour"), mine("Tin Harbour: The Return of the Gulls"), "waits"),
        (known("Tin Harbour", gross=5.88e7), mine("Ann Lee's Tin Harbour", gross=58_855_732), ID),
        (known("Tin Harbour"), mine("Tin Harbor"), "waits"),
        (known("Tin Harbour", gross=12_345_678), mine("Blechhafen", gross=12_345_678), ID),
        (known("Tin Harbour", gross=12_345_678), mine("Blechhafen", gross=1.23e7), "waits"),
        (known("Tin Harbour", gross=44_456_509), mine("Blechhafen", gross=44_467_206), "waits"),
        (known("Tide", 2002), mine("Tide", 2005), "waits"),
        (known("Tide", 2002, 4.1e6), mine("Tide", 2005, 4e6), ID),
        (known("Tide", 1980, 4e7), mine("Tide", 2005, 9e7), "new-2005-tide"),
        (known("Tide", 1980, 41_234_567), mine("Tide", 2005, 41_234_567), ID),
        (known("Tide", 1980, 4e8), mine("Tide (2005 re-release)", 2005, 3e7), "waits"),
        (known("Tide", 1980, 4e8), mine("Tide 3D", 2005, 3e7), "waits"),
        (known("Tide", 1980, 4e8), mine("Tide 2005 3D Release", 2005, 3e7), "waits"),
        (known("Tide", 1980, 4e8), mine("Tide2005 Re-release", 2005, 3e7), "waits"),
        (known("Tide", 1980, 4e8), mine("Tide25 Year Anniversary", 2005, 3e7), "waits"),
        (known("Tide", 1980, 4e8), mine("Tide: 25th Anniversary Edition", 2005, 3e7), "waits"),
        (known("Tide 2", 1980, 4e8), mine("Tide 2 Re-release", 2005, 3e7), "waits"),
        (known("Tide", 2004, 93_436_322), mine("Gull", 2005, 93_432_655), "new-2005-gull"),
        (known("Tide", 2004, imdb_votes=615), mine("Tide", 2005, 5.5e7), "new-2005-tide"),
        (known("Tide", gross=4e7), mine("Tide", gross=4e6), ID),
        (known("Tide", 1980, 4e8), mine("Tide 3D Double Feature", 2005, 3e7), "waits"),
        (
            known("Deep Tide", 2004),
            mine("Tide Gull: Tales of the Deep"),
            "new-2005-tidegulltalesofdeep",
        ),
        (known("Tide"), mine("Average", gross=6e7), "waits"),
        (known("Tide"), mine("Tide", None), "waits"),
        (known("Tide"), mine("Gull", 1990, imdb_id=ID), "aside"),
        (known("Tide"), mine("Die Flut", 2006, imdb_id=ID), ID),
    ],
)
def test_a_row_beside_one_known_film(film, row, expected):
    assert outcomes([film, row])[1] == expected


def test_ids_shifted_by_a_row_are_set_aside():
    films = [known("Tide"), known("Gull", imdb_id="tt9000002")]
    assert outcomes([*films, mine("Gull", imdb_id=ID)])[2] == "aside"


def test_a_row_keeps_its_film_when_a_namesake_arrives():
    rows = [known("Tide", imdb_votes=9000), mine("Tide", budget=3e7)]
    namesake = Row("imdb", "tt9000002", "Tide", 2005, imdb_votes=8000)
    assert outcomes([*rows, namesake]) == [ID, ID, "tt9000002"]


def test_one_gross_makes_no_translation_of_a_title_in_common_words():
    films = [known("Tin Tide", gross=17_493_096)]
    films += [known(f"Tin Tide Salt Gull {n}", 1950, imdb_id=f"tt800000{n}") for n in (2, 3)]
    assert outcomes([*films, mine("Salt Gull", gross=1.75e7)])[-1] == "new-2005-saltgull"
    assert outcomes([*films, mine("Blechflut", gross=1.75e7)])[-1] == "waits"


def test_a_bundled_film_keeps_its_row_against_a_better_known_namesake():
    rows = [known("Tide", imdb_votes=2000), mine("Tide", budget=3e7)]
    assert outcomes([*rows, Row("imdb", "tt9000002", "Tide", 2005, imdb_votes=80_000)])[1] == ID


def test_another_tables_budget_does_not_part_a_row_from_its_bundled_film():
    rows = [known("Tide", 2004, 18_500), mine("Tide", 2005, 33_245, budget=4e6)]
    assert outcomes([*rows, mine("Tide", 2004, imdb_id=ID, file="other", budget=6e5)])[1] == ID


def test_two_films_of_one_title_and_year_in_one_table_stay_apart():
    big = mine("Home", gross=9e7, budget=4e7, imdb_id="line 2")
    small = mine("Home", gross=2e4, budget=5e5, imdb_id="line 3")
    assert outcomes([small, big]) == ["new-2005-home-2", "new-2005-home"]
    assert outcomes([known("Home", gross=9.1e7), small, big])[1:] == ["new-2005-home", ID]


def test_a_namesake_of_the_same_year_waits_if_two_exact_grosses_are_far_apart():
    row = mine("Tide", gross=79_012_291)
    assert outcomes([known("Tide", gross=4_938_269), row])[1] == "waits"
    assert outcomes([known("Tide", gross=4_900_000), row])[1] == ID


def test_a_gross_split_between_years_makes_no_second_film():
    assert outcomes([mine("Tide", 2005, 3e8), mine("Tide", 2006, 4e8)]) == [
        "new-2005-tide",
        "waits",
    ]


@pytest.mark.parametrize("seed", range(100))
def test_tables_with_namesakes_in_any_order_lose_nothing_and_repeat_no_film(seed):
    chance = random.Random(seed)
    grosses = chance.sample([1_234_567 * 4**power + power for power in range(6)], 6)
    films = [
        (chance.choice(["Echo", "Tide", "Tide 2"]), chance.randint(2003, 2005), gross)
        for gross in grosses
    ]
    base = [known(*film, imdb_id=f"tt900000{n}") for n, film in enumerate(films[:2])]
    base += [Row("list", None, *films[0], budget=1e7, is_bundled=True)]
    truth = dict(zip(base, [0, 1, 0], strict=True))
    for file in "abc":
        for n in chance.sample(range(6), 4):
            title, year, gross = films[n]
            spelt = chance.choice([title, f"The {title}", title.upper().replace("2", "II")])
            given_id = f"tt900000{n}" if file == "c" else f"line {n}"
            truth[mine(spelt, year + (chance.random() < 0.2), gross, given_id, file)] = n
    rows = list(truth)
    found = dict(zip(rows, outcomes(rows), strict=True))

    assert [found[row] for row in base] == outcomes(base)
    placed = {(truth[row], film) for row, film in found.items() if film != "waits"}
    assert len(placed) == len(dict(placed)), "a film stands twice"
    for absent in "abc":
        assert housed([row for row in rows if row.file != absent]) <= housed(rows)
    chance.shuffle(rows)
    # Only the naming of a film depends on the order in which its ids are listed.
    rows.sort(key=lambda row: row.file if row.imdb_id and "tt" in row.imdb_id else "")
    assert dict(zip(rows, outcomes(rows), strict=True)) == found


@pytest.mark.parametrize("files", ["a", "aaaaaaaab"])
def test_leaving_rows_apart_changes_no_match(files, monkeypatch):
    chance, words = random.Random(1), ["Echo", "Tide", "Harbour", "Night", "Glass", "Orchard"]
    rows = [
        mine(
            " ".join(chance.sample(words, chance.randint(3, 5))),
            chance.choice([2004, chance.randint(1900, 2020)]),
            12_345_678 if chance.random() < 0.02 else chance.randint(10**6, 10**9),
            f"tt{9_000_000 + n}" if chance.random() < 0.8 else f"line {n}",
            chance.choice(files),
        )
        for n in range(400)
    ]
    monkeypatch.setattr("movierev.store.identity.bystanders._ROWS_AT_ONCE", 50)
    parts = list(independent_parts(rows))
    apart = {row: film for part in parts for row, film in zip(part, outcomes(part), strict=True)}
    assert len(parts) > 1 or match_rows(rows).bystanders

    monkeypatch.setattr("movierev.store.identity.matching.bystanders", lambda *_: set())
    monkeypatch.setattr("movierev.store.identity.matching.loose_seekers", lambda rows, _: rows)
    assert dict(zip(rows, outcomes(rows), strict=True)) == apart
