"""The real files, against what their studies say of them."""

import csv

import numpy as np
import pandas as pd
import pytest

import movierev
from movierev.datasets.catalog import DATASETS
from movierev.report.views import document_of
from movierev.store.warehouse import Warehouse
from movierev.studies.movies.films import find_films
from movierev.studies.movies.settings import FilmSettings


def test_addresses_and_checksums_are_the_recorded_ones(published):
    for row in pd.read_csv(published / "SOURCES.tsv", sep="\t").itertuples():
        assert (DATASETS[row.name].address, DATASETS[row.name].sha256) == (row.address, row.sha256)


def test_the_environments_are_those_of_the_authors_results(published):
    binary, real = map(movierev.load_dataset, ["czerlinski1999", "czerlinski1999-real"])
    results = pd.read_csv(published / "czerlinski1999_results.tsv", sep="\t")
    assert {f"{name}_bin" for name in binary} | set(real) == set(results["environment"])
    assert binary["cities"].shape == (83, 2 + 9)
    assert binary["cities"].iloc[0].tolist()[:2] == ["Berlin", 3_433_695]


@pytest.mark.parametrize(
    ("name", "people", "trials", "unanswered"),
    [
        ("heck2017", 104, 160, 0),
        ("hilbig2014", 79, 96, 0),
        ("rieskamp2006", 40, 168, 0),
        ("newell2003", 16, 180, 0),
        ("walsh2016", 38, 120, 3),
        ("binz2022", 24, 300, 0),
    ],
)
def test_people_mostly_chose_the_option_with_more_cues(published, name, people, trials, unanswered):
    table = movierev.load_dataset(name)
    assert table.groupby("participant").size().tolist() == [trials] * people
    result = movierev.choices(table, models="tallying,coin_flip", ranks="none", jobs=1)
    assert result.facts.unanswered == unanswered
    assert result.by_person["tallying"].mean() > 0.55
    assert list(table.attrs.get("validities", result.settings.cues)) == list(result.settings.cues)


def test_the_cues_stand_in_order_of_validity(published):
    """Rieskamp and Otto's two conditions reward Take The Best on different shares of trials."""
    from scipy.io import loadmat

    table = movierev.load_dataset("rieskamp2006")
    raw = loadmat(next(published.rglob("Data_Rieskamp.mat")), simplify_cells=True)["D"]
    assert list(table.attrs["validities"].values()) == raw["validity"].tolist()
    first_is_right = (table["choice"] == "first") == (raw["reward"].ravel() > 0)
    cues = table.filter(like="_first").to_numpy() - table.filter(like="_second").to_numpy()
    says_first = cues[np.arange(len(cues)), (cues != 0).argmax(axis=1)] > 0
    rewarded = (first_is_right == says_first).groupby(table["condition"]).mean()
    assert rewarded["N"] > 0.9 and rewarded["C"] < 0.6


def films(**settings):
    return find_films(FilmSettings(**settings), Warehouse())[0]


def test_july_2011_has_that_months_figures_even_in_an_empty_home(published):
    movierev.ingest("imdb2011")
    with next(published.rglob("imdb_top_10000.txt")).open() as file:
        then = {row[0]: (float(row[3]), int(row[4])) for row in csv.reader(file, delimiter="\t")}
    result = movierev.evaluate(
        as_of="2011-07",
        models="tallying,lda,take_the_best,coin_flip",
        ranks="paper",
        draws=0,
        jobs=1,
    )
    assert document_of(result).commands[:2] == ["movierev ingest", "movierev ingest imdb2011"]
    used = result.selection.complete
    assert len(used) > 950
    assert list(zip(used["imdb_score"], used["imdb_votes"], strict=True)) == [
        then[film] for film in used["imdb_id"]
    ]
    assert "Caché (Hidden)" in set(movierev.load_dataset("imdb2011")["title"])


def test_the_two_tables_add_films_cost_none_and_stay_out_of_snapshots(published, bundled, tmp_path):
    before = films().complete
    movierev.ingest("imdb2011")
    assert films().complete.equals(before)
    movierev.ingest("imdb5000")
    july = films(as_of="2011-07")
    assert july.cues == ["budget", "imdb_score", "imdb_votes"]
    assert len(july.films) == 1100 and len(july.complete) > 1020
    movierev.snapshot(tmp_path / "pinned")
    sources = set(pd.read_csv(tmp_path / "pinned" / "records.csv", usecols=["source"])["source"])
    assert "omdb" in sources and not sources & {"imdb2011", "imdb5000"}
