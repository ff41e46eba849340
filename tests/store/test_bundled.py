from dataclasses import replace

import pandas as pd
import pytest

import movierev
from movierev.store.insertion import store
from movierev.store.snapshots.read import read_snapshot, snapshot_folder
from movierev.store.snapshots.write import write_snapshot
from movierev.store.warehouse import Warehouse


@pytest.fixture(scope="module")
def movies(bundled_template):
    return movierev.sql("FROM movies", home=bundled_template)


def test_the_papers_years_are_well_covered(movies):
    top = movies.query("2000 <= year <= 2010 and rank <= 100")
    complete = top.dropna(subset=["budget_usd", "imdb_score", "imdb_votes", "critic_reviews"])
    assert len(top) == 1100
    assert len(complete) >= 920
    assert (complete["year"] == 2000).sum() >= 90
    assert movies[["facebook_likes", "search_hits"]].isna().all(axis=None)


@pytest.mark.parametrize(
    ("title", "year", "millions"),
    [
        ("Big Momma's House", 2000, 117.6),
        ("The Last Legion", 2007, 5.9),
        ("The Town", 2010, 92),
        ("The Passion of the Christ", 2004, 371),
    ],
)
def test_grosses_that_one_source_gets_wrong(movies, title, year, millions):
    film = movies[(movies["title"] == title) & (movies["year"] == year)]
    assert film["gross_domestic_usd"].item() / 1e6 == pytest.approx(millions, rel=0.01)


def test_films_that_omdb_lacks_hold_their_rank(movies):
    ranks = movies.set_index(["title", "year"])["rank"].sort_index()
    assert ranks["Spider-Man", 2002].item() == 1
    assert ranks["Transformers", 2007].item() == 3


def test_no_top_film_carries_another_films_gross(movies):
    exact = movies.query("rank <= 100 and gross_domestic_usd % 1000 != 0")
    assert not exact["gross_domestic_usd"].duplicated().any()


def test_no_top_gross_is_left_waiting(bundled_template, rows):
    assert not rows(
        "FROM records JOIN waiting USING (collection, title, year) JOIN movies USING (year) "
        "WHERE rank = 100 AND variable = 'gross_domestic' AND value > gross_domestic_usd",
        home=bundled_template,
    )


def test_grosses_and_scores_agree_with_an_independent_list(movies, samples):
    other = pd.read_csv(samples / "tables" / "imdb5000_2016.csv")
    other["imdb_id"] = other["movie_imdb_link"].str.extract(r"(tt\d+)")
    both = movies.query("rank <= 100").merge(other.drop_duplicates("imdb_id"), on="imdb_id")
    ratio = (both["gross_domestic_usd"] / both["gross"]).dropna()
    gap = (both["imdb_score_x"] - both["imdb_score_y"]).abs().dropna()
    assert len(ratio) > 1400
    assert ratio.between(0.9, 1.1).mean() > 0.985
    assert (gap < 0.35).mean() > 0.99


def test_no_worldwide_gross_is_only_the_us_one(movies):
    assert movies.query("gross_worldwide_usd <= gross_domestic_usd").empty
    assert movies.query("title == '102 Dalmatians'")["gross_worldwide_usd"].isna().item()


@pytest.mark.parametrize(
    "title", ["The Bounty Hunter", "Why Did I Get Married Too?", "The Guilt Trip"]
)
def test_grosses_known_to_be_low_are_set_aside(movies, title):
    assert movies[movies["title"] == title]["gross_domestic_usd"].isna().item()


def test_every_matched_row_has_its_id(bundled_template, rows):
    unpinned = "FROM records ANTI JOIN waiting USING (collection, title, year)"
    query = f"{unpinned} WHERE problem IS NULL AND is_imdb_id(imdb_id) IS NOT TRUE"
    assert not rows(query, home=bundled_template)


def test_details_agree_with_independent_lists(movies, samples):
    top = movies.query("rank <= 100")
    other = pd.read_csv(samples / "tables" / "imdb5000_2016.csv")
    other["imdb_id"] = other["movie_imdb_link"].str.extract(r"(tt\d+)")
    both = top.merge(other.drop_duplicates("imdb_id"), on="imdb_id")
    assert (both["certificate"] == both["content_rating"]).mean() > 0.97
    # That list has the length of the longest cut.
    assert (both["runtime"] - both["duration"]).abs().median() == 0
    dated = top.merge(
        pd.read_csv(samples / "tables" / "movie_profit.csv", encoding="latin-1"),
        left_on="title",
        right_on="movie",
    )
    gap = (dated["release_date_x"] - pd.to_datetime(dated["release_date_y"])).dt.days.abs()
    assert (gap[gap < 1000] <= 31).mean() > 0.97


def test_the_mended_films_replace_those_of_an_earlier_parser(tmp_path):
    mended = read_snapshot(snapshot_folder("small"))
    earlier = mended.records.assign(parser_version=1, problem=None)
    earlier = earlier[earlier["variable"] != "runtime"]
    store(replace(mended, records=earlier), Warehouse(tmp_path))
    wrong = "FROM movies WHERE gross_worldwide_usd <= gross_domestic_usd OR runtime IS NULL"
    assert len(movierev.sql(wrong, home=tmp_path)) > 0
    movierev.ingest(snapshot_folder("small"), home=tmp_path)
    assert movierev.sql(wrong, home=tmp_path).empty


def test_some_of_the_mended_films_do_not_hide_the_other_earlier_ones(tmp_path, caplog):
    small = read_snapshot(snapshot_folder("small"))
    earlier = small.records.assign(parser_version=1)
    films = earlier["imdb_id"].dropna().unique()
    store(replace(small, records=earlier), Warehouse(tmp_path))
    some = small.records[small.records["imdb_id"].isin(films[::2])]
    write_snapshot(replace(small, records=some), tmp_path / "some")
    before = movierev.sql("FROM movies", home=tmp_path)
    assert repr(movierev.ingest(tmp_path / "some", home=tmp_path))
    pd.testing.assert_frame_equal(movierev.sql("FROM movies", home=tmp_path), before)
    assert "Run `movierev ingest` to update them all" in caplog.text


def test_ingesting_again_adds_nothing(bundled):
    summary = movierev.ingest()
    assert summary["added"].sum() == 0
    assert summary["unchanged"].sum() == len(movierev.sql("FROM records"))
