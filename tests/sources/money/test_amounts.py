import pytest
from hypothesis import given
from hypothesis import strategies as st

from movierev.errors import MovierevError
from movierev.sources.money.amounts import amount_record, parse_amount
from movierev.sources.records import Film, Record

FILM = Film("tt9000001", "The Tin Orchard", 2009)


@pytest.mark.parametrize(
    ("text", "value", "currency"),
    [
        ("$1.5 million", 1.5e6, "USD"),
        ("$2.187\xa0billion", 2.187e9, "USD"),
        ("$12M", 12e6, "USD"),
        ("$.5m", 5e5, "USD"),
        ("2.1bn", 2.1e9, None),
        ("1500000", 1.5e6, None),
        ("1.00E+08", 1e8, None),
        ("1,25E+08", 1.25e8, None),
        ("$41,000,000 (estimated)", 41e6, "USD"),
        ("est. $41 million", 41e6, "USD"),
        ("$93,004,100, 5 November 2009", 93_004_100, "USD"),
        ("$93,004 November 5, 2009", 93_004, "USD"),
        ("$93,004,100 (USA) (7 May 2010)", 93_004_100, "USD"),
        ("$93 million [4]", 93e6, "USD"),
        ("12 million dollars", 12e6, "USD"),
        ("US $7 million", 7e6, "USD"),
        ("KRW\xa09,215,500,000", 9_215_500_000, "KRW"),
        ("A$3 million", 3e6, "AUD"),
        ("CA$3,000,000", 3e6, "CAD"),
        ("HK$3m", 3e6, "HKD"),
        ("NT$3m", 3e6, "TWD"),
        ("R$ 3.000.000,50", 3_000_000.5, "BRL"),
        ("CN¥3 million", 3e6, "CNY"),
        ("¥3 million RMB", 3e6, "CNY"),
        ("¥3 million", 3e6, "JPY"),
        ("$3 million AUD", 3e6, "AUD"),
        ("$3 million (CAD)", 3e6, "CAD"),
        ("$3 million (Canadian)", 3e6, "CAD"),
        ("$3 million (NZ)", 3e6, "NZD"),
        ("$3 million (ca)", 3e6, "USD"),
        ("$3 million [a]", 3e6, "USD"),
        ("3 million Australian dollars", 3e6, "AUD"),
        ("€3 million ($4 million)", 3e6, "EUR"),
        ("₹1,200 crore", 12e9, "INR"),
        ("₹45 lakh", 45e5, "INR"),
        ("₹1,30,00,000", 13e6, "INR"),
        ("237.000.000 $", 237e6, "USD"),
        ("48.900 $", 48_900, "USD"),
        ("237\u202f000\u202f000\xa0$\xa0US", 237e6, "USD"),
        ("CHF 1'500'000", 1.5e6, "CHF"),
        ("1,5 Mio. €", 1.5e6, "EUR"),
        ("1,250 Mrd. €", 1.25e9, "EUR"),
    ],
)
def test_reads_an_amount(text, value, currency):
    assert parse_amount(text) == (value, value, currency)


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("$30\u201340 million", 30e6, 40e6),
        ("$30 million to $40 million", 30e6, 40e6),
        ("$30-$40M", 30e6, 40e6),
        ("$900,000\u20131.2 million", 9e5, 1.2e6),
        ("$800 million \u2014 1 billion", 8e8, 1e9),
    ],
)
def test_keeps_both_ends_of_a_range(text, low, high):
    assert parse_amount(text) == (low, high, "USD")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no figure"),
        ("N/A", "no figure"),
        ("-5000", "not one figure"),
        ("$5 million $6 million", "not one figure"),
        ("Rs 5 crore", "'Rs'"),
        ("5 million kr", "'kr'"),
        ("Z$5 million", "'Z\\$'"),
        ("5 crore", "names no currency"),
        ("$5 zillion", "'zillion'"),
        ("under $1 million", "upper limit"),
        ("$5 (millions)", "scale stands in brackets"),
        ("$237.000", "decimals or thousands"),
        ("$1,2345,678", "grouped irregularly"),
        ("$900-1.2 billion", "backwards"),
        ("$5-€6 million", "two currencies"),
        ("$" + "1" * 400, "too long"),
    ],
)
def test_refuses_rather_than_guesses(text, reason):
    with pytest.raises(MovierevError, match=reason):
        parse_amount(text)


def test_a_record_keeps_the_wording_and_the_range():
    assert amount_record(FILM, "budget", " £2-3\xa0million") == Record(
        FILM, "budget", 2e6, "GBP", "£2-3 million", value_high=3e6
    )
    assert amount_record(FILM, "budget", "$2,000").value_high is None


def test_an_unreadable_amount_is_a_problem_and_not_zero():
    record = amount_record(FILM, "budget", "a shoestring")
    assert (record.value, record.text) == (None, "a shoestring")
    assert "no figure" in record.problem


@given(st.integers(1000, 10**12), st.sampled_from([",", ".", " ", "\xa0", "'", ""]))
def test_grouping_does_not_change_the_value(value, separator):
    assert parse_amount(f"{value:,} €".replace(",", separator)) == (value, value, "EUR")


PIECES = [*"0159.,-$€() e²٣", "000", "million", "Mio.", "crore", " to ", "AUD", "May 2010"]


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text())
def test_mangled_text_gives_an_amount_or_a_problem(text):
    record = amount_record(FILM, "budget", text)
    assert (record.value is None) == (record.problem is not None)
    assert record.problem or 0 <= record.value <= (record.value_high or record.value)
