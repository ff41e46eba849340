import json

import pytest

from movierev.errors import MovierevError
from movierev.sources.money.amounts import parse_amount
from movierev.sources.pages.recognition import parse_page
from tests.sources.pages.page_reading import records_of, usable


def test_an_article_gives_its_infobox():
    records = records_of("wikipedia_article")
    assert records[0].film == ("tt9000001", "The Tin Orchard", 2009)
    expected = {"budget": (4e6, "AUD"), "gross_domestic": 1.2e6, "gross_worldwide": 8.7e6}
    assert usable(records) == expected


def test_a_link_to_the_remake_leaves_the_id_open():
    remake = '<a href="https://www.imdb.com/title/tt9000002/">Remake</a></body>'
    records = records_of("wikipedia_article", ("</body>", remake), ("(film)", "(2008 film)"))
    assert records[0].film == (None, "The Tin Orchard", 2008)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Directed by", "Author", "no film infobox"),
        ("Budget", "No. of episodes", "no film infobox"),
        ('lang="en"', 'lang="de"', "English Wikipedia"),
    ],
)
def test_other_articles_are_refused(old, new, cause):
    with pytest.raises(MovierevError, match=cause):
        records_of("wikipedia_article", (old, new))


def test_real_pages(samples):
    folder = samples / "wikipedia"
    expected = json.loads((folder / "expected.json").read_bytes())
    for name in (name for name in expected if name.endswith(".html")):
        records = parse_page((folder / name).read_bytes()).records
        assert records[0].film.title == expected[name]["title"].partition(" (")[0]
        assert usable(records) == {
            "budget": parse_amount(expected[name]["Budget"]).low,
            "gross_worldwide": parse_amount(expected[name]["Box office"]).low,
        }
