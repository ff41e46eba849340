import pytest
from hypothesis import given
from hypothesis import strategies as st

from movierev.errors import MovierevError
from movierev.years import format_years, parse_years


@given(st.sets(st.integers(1990, 2010), min_size=1))
def test_years_read_back_as_written(years):
    assert parse_years(format_years(years)) == tuple(sorted(years))


def test_years_as_people_type_them():
    assert parse_years(" 2005, 2001 \u2013 2002,") == (2001, 2002, 2005)
    assert parse_years(2001) == parse_years(range(2001, 2002)) == (2001,)


@pytest.mark.parametrize("text", ["", "2010-2001", "01-10", "soon", "0001-9999"])
def test_unreadable_years_are_refused(text):
    with pytest.raises(MovierevError, match="years"):
        parse_years(text)
