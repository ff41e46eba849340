import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from movierev.errors import MovierevError
from movierev.sources.records import Film
from movierev.sources.wikipedia_details import infobox_records
from tests.sources.pages.page_reading import problems, usable

FILM = Film("tt9000001")


def read(**values):
    lines = "".join(f"| {name} = {value or ''}\n" for name, value in values.items())
    return infobox_records(FILM, f"{{{{Use dmy dates}}}}\n{{{{Infobox film\n{lines}}}}}\nA film.")


def amounts(records):
    return [(r.value, r.value_high, r.currency) for r in records if not r.problem]


@pytest.mark.parametrize(
    ("budget", "expected"),
    [
        ("<!-- not $9 -->$4&nbsp;million<ref>{{cite web|title=$7|p=1}</ref>", [(4e6, None, "USD")]),
        ('$4\nmillion<ref name="a/b" />{{efn|Or $6 million}}{{rp|3}}', [(4e6, None, "USD")]),
        ("{{US$|4\u20136 million|long=no}}", [(4e6, 6e6, "USD")]),
        ("{{est.}} {{INR|4|link=yes}}{{ndash}}6 [[crore]]", [(4e7, 6e7, "INR")]),
        ("{{INRConvert|4|c}}", [(4e7, None, "INR")]),
        ("[[Australian dollar|$]]4 million", [(4e6, None, "AUD")]),
        ("[[Renminbi|¥]]4 million", [(4e6, None, "CNY")]),
        ("$4 million ([[Canadian dollar|CAD]])", [(4e6, None, "CAD")]),
        ("{{US$|{{#expr:1.2+3.3 round 0}} million}}", [(5e6, None, "USD")]),
        ("{{ubl|£4 million|($6 million)}}", [(4e6, None, "GBP"), (6e6, None, "USD")]),
        ("{{plainlist|\n* $6 million (gross)\n* $4 million (net)}}", [(4e6, 6e6, "USD")]),
        ("$4 million or $5 million", [(4e6, 5e6, "USD")]),
        ("$4 million ($40 million in 2020)", [(4e6, None, "USD")]),
    ],
)
def test_forms_of_a_budget(budget, expected):
    assert amounts(read(budget=budget)) == expected


@pytest.mark.parametrize(
    ("budget", "reason"),
    [
        ("$40 million (shared with Part 2)", "not this film's"),
        ("4 million", "names no currency"),
        ("[[Colombian peso|$]]4 million", "not a readable amount"),
        ("{{Unheard of}}4 million", "not a readable amount"),
        ("$4 million<br>$40 million", "disagree"),
    ],
)
def test_a_doubtful_budget_is_set_aside(budget, reason):
    records = read(budget=budget, gross="$9 million")
    assert usable(records) == {"gross_worldwide": 9e6}
    assert reason in problems(records)[0]


@pytest.mark.parametrize(
    ("gross", "expected", "set_aside"),
    [
        ("$9 million", {"gross_worldwide": 9e6}, 0),
        ("$9 million worldwide", {"gross_worldwide": 9e6}, 0),
        ("$9 million (as of 3 May 2010)", {"gross_worldwide": 9e6}, 0),
        ("$9 million<br>{{small|(U.S./Canada)}}", {"gross_domestic": 9e6}, 0),
        (
            "Domestic: $2 million<br>Worldwide: $9 million",
            {"gross_domestic": 2e6, "gross_worldwide": 9e6},
            0,
        ),
        ("$2 million in the United States", {"gross_domestic": 2e6}, 0),
        ("Japan<br>$2 million<br>Worldwide<br>$9 million", {"gross_worldwide": 9e6}, 1),
        ("$9 million (US rentals)", {}, 1),
        ("$9 million (3 films)", {}, 1),
        ("¥900 million (Japan) ($9 million)", {}, 2),
        ("₹9 crore (domestic)", {}, 1),
        ("900,000 admissions (France)", {}, 1),
        (
            "$9 million<br>(equivalent to ${{Inflation|US|9|1970}} million in 2020)",
            {"gross_worldwide": 9e6},
            1,
        ),
    ],
)
def test_a_gross_goes_by_its_territory(gross, expected, set_aside):
    records = read(gross=gross)
    assert (usable(records), len(problems(records))) == (expected, set_aside)


def test_domestic_means_the_films_own_country():
    gross = "$9 million (domestic)"
    assert usable(read(gross=gross, country="United States")) == {"gross_domestic": 9e6}
    assert usable(read(gross=gross, country="South Korea")) == {}


def test_an_infobox_without_money_gives_nothing():
    assert read(name="The Tin Orchard", budget="<!-- cite it -->", gross="N/A") == []


@pytest.mark.parametrize(
    ("wikitext", "cause"),
    [
        ("{{Infobox television|budget=$4 million}}", "no film infobox"),
        ("{{Infobox film awards|budget=$4 million}}", "no film infobox"),
        ("{{Infobox film|budget=$4 million", "does not end"),
        ("{{Infobox film|budget=" + "{{a|" * 500, "nests"),
        ("{{Infobox film|budget=" + "[[a|" * 500 + "}}", "unbalanced"),
    ],
)
def test_refusals(wikitext, cause):
    with pytest.raises(MovierevError, match=cause):
        infobox_records(FILM, wikitext)


PIECES = [
    *"{}[]|=()<>:\n$4 *",
    "{{",
    "}}",
    "[[",
    "]]",
    "<ref>",
    "<!--",
    "{{ubl|",
    "{{#expr:",
    "&#0;",
]


@given(st.lists(st.sampled_from([*PIECES, " million", " or ", " in "])).map("".join))
def test_mangled_wikitext_gives_records_or_our_error(value):
    with suppress(MovierevError):
        for record in read(budget=value, gross=value):
            assert record.problem or (record.value is not None and record.currency)


def test_real_leads(samples):
    folder = samples / "wikipedia"
    expected = json.loads((folder / "expected.json").read_bytes())
    for name in (name for name in expected if name.endswith(".wikitext")):
        records = infobox_records(FILM, (folder / name).read_text(encoding="utf-8"))
        for field in ("budget", "gross"):
            found, figure = [r for r in records if field in r.variable], expected[name][field]
            if figure is None or "rentals" in figure.get("note", ""):
                assert not amounts(found), name
            else:
                high = figure["high"] if figure["high"] > figure["low"] else None
                assert (figure["low"], high, figure["currency"]) in amounts(found), name


def test_real_values_are_read_unless_they_are_not_a_films_whole_figure(samples):
    films = json.loads((samples / "wikipedia" / "infobox_money_raw_values.json").read_bytes())
    for title, values in films.items():
        records = read(**values)
        for field in ("budget", "gross"):
            found = [record for record in records if field in record.variable]
            assert bool(found) == bool(values[field]), title
            is_partial = any(
                word in (values[field] or "") for word in ("rentals", "films)", "Pakistan")
            )
            assert bool(amounts(found)) == (bool(found) and not is_partial), title
