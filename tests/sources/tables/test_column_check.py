"""Tables are made from the bundled films, and then mislabelled, rescaled or blurred."""

import logging
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import movierev
from movierev import MovierevError
from movierev.loading.known_films import KnownFilms
from movierev.sources.records import Extract, Film, Record
from movierev.sources.tables.film_table import parse_table
from movierev.store.insertion import store
from movierev.store.stored_rows import StoredRows
from movierev.store.warehouse import Warehouse


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    return KnownFilms(Warehouse(tmp_path_factory.mktemp("empty"))).values_of


@pytest.fixture(scope="module")
def films():
    needed = ["gross_domestic_usd", "gross_worldwide_usd", "budget_usd", "imdb_score", "imdb_votes"]
    return movierev.load_movies().dropna(subset=needed).query("rank <= 5").reset_index(drop=True)


@pytest.fixture
def stored(films, known, caplog):
    """The values stored of a table with these columns, by variable."""
    caplog.set_level(logging.INFO, "movierev")

    def read(columns, options=None, rows=None, insist=False):
        content = films[["title", "year"]].assign(**columns).head(rows).to_csv().encode()
        found = {}
        for record in parse_table(content, "t", options or {}, known=known, insist=insist).records:
            if record.value and not record.problem:
                found.setdefault(record.variable, []).append(record.value)
        return found

    return read


def noise(films, spread):
    return np.random.default_rng(0).normal(0, spread, len(films))


@pytest.mark.parametrize("variable", ["gross_domestic", "gross_worldwide"])
@pytest.mark.parametrize("scale", [1, 1e3, 1e6])
def test_a_bare_gross_is_recognised_with_its_scale(variable, scale, films, stored, caplog):
    true = films[f"{variable}_usd"].astype(float)
    found = stored({"revenue": (true / scale).round(2)}, rows=6)
    assert found == {variable: pytest.approx(true.head(6).tolist(), rel=1e-3)}
    assert f"'revenue' matches {variable} for 6 of 6 known films" in caplog.text


def test_two_known_films_are_too_few(films, stored):
    with pytest.raises(MovierevError, match=r"could be.*matches gross_worldwide for 2 of 2"):
        stored({"revenue": films["gross_worldwide_usd"]}, rows=2)


def test_a_wrong_option_costs_its_column_alone_unless_insisted_on(films, stored, caplog):
    columns = {"revenue": films["gross_worldwide_usd"], "budget": films["budget_usd"]}
    options = {"revenue": "gross_domestic"}
    assert set(stored(columns, options)) == {"budget"}
    assert "add --column revenue=gross_worldwide for that" in caplog.text
    assert set(stored(columns, options, insist=True)) == {"budget", "gross_domestic"}


def test_a_wrong_scale_is_refused_and_the_right_one_named(films, stored):
    with pytest.raises(MovierevError, match="--column cost=budget:thousands"):
        stored({"cost": films["budget_usd"] / 1000}, {"cost": "budget:millions"})


@pytest.mark.parametrize("header", ["gross", "domestic gross"])
def test_amounts_adjusted_for_inflation_are_not_stored(header, films, stored):
    adjusted = films["gross_domestic_usd"] * 1.025 ** (2016 - films["year"])
    with pytest.raises(MovierevError, match=r"(?s)no value.*inflation"):
        stored({header: adjusted.round()})


def test_imdbs_scores_and_votes_are_recognised_years_later(films, stored):
    votes = (films["imdb_votes"] * 2 * np.exp(noise(films, 0.1))).round()
    scores = (films["imdb_score"] + noise(films, 0.08)).round(1)
    assert set(stored({"rating": scores, "votes": votes})) == {"imdb_score", "imdb_votes"}


@pytest.mark.parametrize("factor, spread", [(0.5, 0.1), (1, 0.4), (10, 5)])
def test_other_sites_scores_are_not_imdbs(factor, spread, films, stored):
    scores = (films["imdb_score"] * factor + noise(films, spread)).round(1)
    assert set(stored({"rating": scores, "budget": films["budget_usd"]})) == {"budget"}


@pytest.mark.parametrize("factor, spread", [(0.03, 0.1), (2, 0.5), (40, 0.1)])
def test_order_alone_makes_no_count_imdbs_unasked(factor, spread, films, stored):
    votes = (films["imdb_votes"] * factor * np.exp(noise(films, spread))).round()
    columns = {"votes": votes, "budget": films["budget_usd"]}
    assert set(stored(columns)) == {"budget"}
    assert "imdb_votes" in stored(columns, {"votes": "imdb_votes"})


def test_counts_in_another_order_are_not_stored(films, stored):
    shuffled = films["imdb_votes"].sample(frac=1, random_state=0).to_numpy()
    with pytest.raises(MovierevError, match="rank correlation"):
        stored({"imdb votes": shuffled})


def test_a_foreign_gross_adds_up_to_the_worldwide_one(films, stored):
    home, world = films["gross_domestic_usd"], films["gross_worldwide_usd"]
    found = stored({"domestic": home / 1e6, "foreign": (world - home) / 1e6}, rows=9)
    assert found["gross_worldwide"] == pytest.approx(world.head(9).tolist())


def test_a_british_budget_is_dollars_only_on_evidence(films, stored, caplog):
    budgets = films["budget_usd"].astype(float).head(4) * [1, 1, 1, 0.6]
    columns = {"budget": budgets, "country": "UK"}
    assert stored(columns, rows=4)["budget"] == budgets.head(3).tolist()
    assert "--column budget=budget:USD" in caplog.text
    assert stored(columns, {"budget": "budget:USD"}, rows=4)["budget"] == budgets.tolist()


def test_known_films_show_that_two_digits_are_a_year(films, known):
    later = films[films["year"] > 2000].head(5)
    table = later[["title"]].assign(year=[f"1/2/{year % 100:02}" for year in later["year"]], hits=9)
    records = parse_table(table, "t", {}, known=known).records
    assert {record.film[1:] for record in records} == set(
        zip(later["title"], later["year"], strict=True)
    )


@pytest.mark.parametrize("header", ["$Gross", "'Gross' ($)", "`gross`!", '"Gross" ($M)'])
def test_an_advised_option_can_be_pasted(header):
    table = pd.DataFrame({"title": ["Echo"], "year": [2004], header: [50]})
    with pytest.raises(MovierevError) as asked:
        parse_table(table, "t", {})
    advice = re.search(r"add (--column .*?) or --column", str(asked.value))[1]
    assert shlex.split(advice) == ["--column", f"{header}=gross_domestic"]
    assert advice.startswith("--column '")


def test_a_dataframe_is_ingested_as_it_is(rows):
    table = pd.DataFrame(
        {"title": ["Echo", "Total"], "year": 2004, "Cost": [1.234, 20]},
        pd.Index(["tt9000001", "tt9000002"], name="imdb_id"),
    )
    movierev.ingest(table, columns={"Cost": "budget:millions"})
    assert rows("SELECT title, budget_usd FROM movies ORDER BY imdb_id") == [
        ("Echo", 1_234_000),
        ("Total", 20_000_000),
    ]


def test_collected_values_check_a_table_and_other_tables_do_not():
    ids = [f"tt900000{number}" for number in range(4)]
    table = pd.DataFrame({"imdb_id": ids, "imdb_score": [5.0, 6.1, 7.2, 8.3]})
    movierev.ingest(table)
    bare = table.rename(columns={"imdb_score": "rating"})
    with pytest.raises(MovierevError, match="'rating' could be"):
        movierev.ingest(bare)
    documents = [
        Extract(
            "imdb",
            "imdb-1",
            "ratings",
            "0" * 64,
            1,
            [Record(Film(id_, id_, 2020), "imdb_score", score) for id_, score in table.to_numpy()],
        )
    ]
    store(StoredRows.from_documents(documents), Warehouse())
    found = parse_table(bare, "t", {}, known=KnownFilms(Warehouse()).values_of)
    assert [r.value for r in found.records if r.value] == [5.0, 6.1, 7.2, 8.3]


@pytest.mark.parametrize(
    "name, taken, left_out",
    [
        ("disney.csv", {"gross_domestic"}, {"gross_worldwide"}),
        ("hollywood_movies.csv", {"gross_domestic", "gross_worldwide", "budget"}, {"imdb_score"}),
        ("imdb_2006_2016.csv", {"gross_domestic", "imdb_score", "imdb_votes"}, {"gross_worldwide"}),
        ("highest_grossing.csv", {"gross_domestic", "gross_worldwide"}, set()),
        ("mojo_2010_2018.csv.gz", {"gross_domestic", "gross_worldwide"}, set()),
    ],
)
def test_real_tables_need_no_options(name, taken, left_out, samples, known):
    records = parse_table(Path(samples, "tables", name).read_bytes(), name, {}, known=known).records
    assert {r.variable for r in records if not r.problem} & (taken | left_out) == taken


def test_a_total_gross_is_taken_before_that_of_one_year(films, stored, caplog):
    total = films["gross_domestic_usd"]
    found = stored({"Gross": total.mask(films.index % 10 == 0, total // 2), "Total Gross": total})
    assert found == {"gross_domestic": total.tolist()}
    assert "disagrees" not in caplog.text
