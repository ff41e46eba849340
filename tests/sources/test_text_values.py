import pytest

from movierev.sources.records import Film
from movierev.sources.text_values import day_comes_first, text_record

FILM = Film("tt0000001", "Tin Harbour", 2009)


@pytest.mark.parametrize(
    "text",
    [
        "142",
        "142.0",
        "142 min",
        "142 mins.",
        "2h 22min",
        "2h 22m",
        "2h22",
        "2 hr 22 min",
        "PT2H22M",
        "2 hours 22 minutes",
        "2:22",
        "02:22:00",
        "142 minutes[1]",
        "142 min (director's cut)",
        "142'",
    ],
)
def test_durations(text):
    assert text_record(FILM, "runtime", text).value == 142


@pytest.mark.parametrize(
    "text",
    [
        "2009-12-18",
        "Dec 18, 2009",
        "Friday, December 18, 2009",
        "18 December 2009 (USA)",
        "40165",
        "18/12/2009",
        "12/18/09",
        "18-Dec-09",
        "2009-12-18T00:00:00Z",
        "20091218",
        "18.12.2009",
    ],
)
def test_dates(text):
    assert text_record(FILM, "release_date", text)[4:6] == ("2009-12-18", None)


def test_the_column_says_whether_the_day_comes_first():
    def read(*others):
        order = day_comes_first(["01/02/2010", *others])
        record = text_record(FILM, "release_date", "01/02/2010", day_first=order)
        return record.problem or record.text

    assert read("18/12/2009") == "2010-02-01"
    assert read("12/18/2009") == "2010-01-02"
    assert read() == read("18/12/2009", "12/18/2009") == read("2009-12-18")
    assert "day or the month first" in read()
    assert text_record(FILM, "release_date", "2010-01-02", day_first=True).text == "2010-01-02"


def test_the_film_gives_a_date_its_century():
    assert text_record(Film(None, "Old", 1939), "release_date", "15-Dec-39").text == "1939-12-15"
    assert "century" in text_record(Film(None, "Old"), "release_date", "15-Dec-39").problem


@pytest.mark.parametrize(
    "text",
    [
        "Action|Sci-Fi",
        "['Action', 'Sci-Fi']",
        "science fiction, ACTION",
        "Action / SciFi",
        '[{"id": 28, "name": "Action"}, {"id": 878, "name": "Science Fiction"}]',
    ],
)
def test_genres(text):
    assert text_record(FILM, "genres", text).text == "Action, Sci-Fi"


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("PG13", "PG-13"),
        ("Rated R for language", "R"),
        ("UNRATED", "Not Rated"),
        ("nc 17", "NC-17"),
    ],
)
def test_certificates(text, level):
    assert text_record(FILM, "certificate", text).text == level


@pytest.mark.parametrize(
    ("variable", "text"),
    [
        ("release_date", "2009"),
        ("release_date", "Dec 2009"),
        ("release_date", "Dec 18"),
        ("genres", "[]"),
        ("genres", "(no genres listed)"),
        ("runtime", "0"),
    ],
)
def test_what_states_no_value_gives_no_record(variable, text):
    assert text_record(FILM, variable, text) is None


@pytest.mark.parametrize(
    ("variable", "text"),
    [
        ("release_date", "soon"),
        ("release_date", "Feb 30, 2009"),
        ("genres", "8"),
        ("runtime", "long"),
        ("runtime", "90-120 min"),
        ("runtime", "2 seasons"),
        ("certificate", "12A"),
        ("certificate", "7.5"),
    ],
)
def test_what_cannot_be_read_is_set_aside(variable, text):
    assert text_record(FILM, variable, text).problem.startswith(variable)
