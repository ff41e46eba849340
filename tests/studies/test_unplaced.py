import pytest

import movierev
from movierev import MovierevError

QUICK = {"ranks": "paper", "draws": 0, "cues": "budget", "top": 20, "train_pairs": 20}


@pytest.fixture
def films(say):
    """Twenty films a year, the first of which have a namesake and so cannot be told by title."""

    def store(waiting):
        known, listed = [], []
        for year, count in waiting.items():
            for place in range(20):
                title = f"{'abcdefghijklmnopqrst'[place] * 5} {'xyz'[year % 3] * 5}"
                twins = (1, 2) if place < count else (1,)
                known += [(f"tt9{year}{place:02}{twin}", title, year) for twin in twins]
                listed += [
                    (None, title, year, "gross_domestic", 1e7 * (21 - place)),
                    (None, title, year, "budget", 1e6 * (place + 1)),
                ]
        say("imdb", known)
        say("table", listed)

    return store


def test_a_few_unplaced_top_films_are_counted(films):
    films({2015: 2, 2016: 0, 2017: 9})
    result = movierev.evaluate(2015, **QUICK)
    assert result.selection.test_years == [2016]
    assert result.selection.provenance.unplaced == [2, 0]
    assert "11 of the top films could not be placed: 2015 (2), 2017 (9)" in " ".join(
        repr(result).split()
    )


def test_a_year_with_many_is_no_top_list(films):
    films({2015: 14, 2016: 0})
    with pytest.raises(MovierevError, match="14 of the top films of 2015 could not be placed"):
        movierev.evaluate(2015, **QUICK)


def test_a_year_with_scattered_us_grosses_is_no_default_test_year(films, say):
    films({2015: 0, 2016: 0})
    later = [(f"tt92017{place:02}1", f"Harbour {place}", 2017) for place in range(20)]
    grosses = [(*film, "gross_worldwide", 1e8 - 1e6 * n) for n, film in enumerate(later)]
    grosses += [(*film, "gross_domestic", 4e7 - 1e6 * n) for n, film in enumerate(later[5:])]
    budgets = [(*film, "budget", 1e6 * (n + 1)) for n, film in enumerate(later)]
    say("wikipedia", grosses + budgets)
    assert movierev.evaluate(2015, **QUICK).selection.test_years == [2016]
    asked = movierev.evaluate(2015, criterion="gross_domestic", **QUICK).selection
    assert (asked.test_years, asked.provenance.unplaced) == ([2016, 2017], [0, 0, 5])
