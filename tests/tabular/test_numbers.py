from decimal import Decimal

import pytest

from movierev.tabular.numbers import exact_number, ungrouped_number, whole_number


@pytest.mark.parametrize("text", ["1234567", "1,234,567", "1.234.567", "1 234 567", "12,34,567"])
def test_a_count_is_the_same_in_any_grouping(text):
    assert whole_number(text) == 1234567


@pytest.mark.parametrize("text", ["", "1.5", "1,234.567", "-5", "1.2M", "9" * 5000])
def test_what_is_no_count(text):
    assert whole_number(text) is None


def test_the_usual_mark_decides_only_what_can_be_read_in_two_ways():
    assert exact_number("1.234", ".") == ungrouped_number("1,234") == Decimal("1.234")
    assert exact_number("1.234", ",") == 1234
    assert exact_number("1.234,5", ".") == exact_number("1,234.5", ",") == Decimal("1234.5")
