import pytest

import movierev


def test_the_index_has_every_year_and_its_published_base(bundled_template):
    index = movierev.sql("FROM price_index", home=bundled_template).set_index("year")["cpi"]
    assert list(index.index) == list(range(1913, index.index.max() + 1))
    assert index.loc[1982:1984].mean() == pytest.approx(100, abs=0.05)


def test_each_film_is_converted_from_its_own_year(bundled_template):
    index = dict(movierev.sql("FROM price_index", home=bundled_template).to_numpy())
    films = movierev.sql(
        "SELECT year, budget_usd, real_usd(budget_usd, year, 2020) AS real FROM movies "
        "WHERE rank = 1 AND budget_usd > 0",
        home=bundled_template,
    )
    assert films["year"].nunique() > 10
    expected = films["budget_usd"] * index[2020] / films["year"].map(index)
    assert list(films["real"]) == pytest.approx(list(expected))


def test_a_year_outside_the_index_is_unknown(bundled_template, rows):
    query = (
        "SELECT real_usd(5, 1912, 2000), real_usd(5, 2000, 2999), real_usd(5, NULL, 2000), "
        "real_usd(NULL, 2000, 2001), real_usd(5, 2000, 2000)"
    )
    assert rows(f"SELECT columns(*) IS NULL FROM ({query})", home=bundled_template) == [
        (True, True, True, True, False)
    ]
