from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import movierev
from movierev.models import resolve_models
from movierev.recording import stored_flexibility, stored_results
from movierev.store.warehouse import Warehouse
from movierev.studies.movies import sampler as sampler_module
from movierev.studies.movies.films import find_films
from movierev.studies.movies.pairs import sampler_of
from movierev.studies.movies.settings import FilmSettings

QUICK = {"ranks": "paper", "draws": 2}
FEW = "coin_flip,minimalist,logistic,random_forest,pattern_network"


@pytest.fixture(scope="module")
def study(bundled_template):
    return sampler_of(find_films(FilmSettings(), Warehouse(bundled_template))[0])


def test_an_empty_home_gets_the_films_and_a_full_record(rows):
    result = movierev.evaluate(draws=2, replications=2)
    assert list(result.tradeoffs) == ["measured", "paper"]
    assert rows("SELECT role, count(*) FROM pairs GROUP BY 1 ORDER BY 1") == [
        ("test", 200),
        ("train", 80),
    ]
    assert rows("SELECT count(*) FROM flexibility JOIN runs USING (run_id)") == [(21,)]
    recounted = rows(
        "SELECT model, year, count(*) FILTER (chose_first = first_wins), count(*) "
        "FROM predictions JOIN pairs USING (run_id, year, pair) GROUP BY ALL ORDER BY ALL"
    )
    assert recounted == rows("SELECT model, year, correct, trials FROM scores ORDER BY ALL")
    assert rows(
        "SELECT bool_and(first_wins = (a.gross_domestic_usd > b.gross_domestic_usd) "
        "AND a.year = pairs.year AND b.year = pairs.year AND greatest(a.rank, b.rank) <= 100) "
        "FROM pairs JOIN movies a ON a.imdb_id = first_id JOIN movies b ON b.imdb_id = second_id"
    ) == [(True,)]


def test_accuracy_equals_scikit_learns_on_the_listed_pairs(bundled):
    result = movierev.evaluate(models=FEW, seed=3, log=True, **QUICK)
    pairs, cues = movierev.pairs(seed=3, log=True), result.selection.cues
    train, test = pairs[pairs["role"] == "train"], pairs[pairs["role"] == "test"]
    reference = make_pipeline(StandardScaler(), LogisticRegression(C=np.inf, tol=1e-10))
    expected = reference.fit(train[cues], train["first_wins"]).score(test[cues], test["first_wins"])
    assert result.accuracy.set_index("model").loc["logistic", "accuracy"] == expected


def test_accuracy_depends_on_the_seed_but_not_on_jobs_or_other_models(small, workers):
    def accuracy(**settings):
        table = movierev.evaluate(**QUICK, **settings).accuracy.set_index("model")
        return table.loc[FEW.split(","), ["accuracy", "mean"]]

    everything = accuracy(jobs=2)
    pd.testing.assert_frame_equal(everything, accuracy(jobs=1, models=FEW.split(",")[::-1]))
    assert not everything.equals(accuracy(jobs=1, models=FEW, seed=1))


def test_no_test_pair_reaches_training(study, monkeypatch):
    seen = []

    def spy(model, differences, first_wins, asked, rng, items):
        assert np.isfinite(items.cues).all()
        seen.append(differences)
        return np.zeros(len(asked))

    monkeypatch.setattr(sampler_module, "predict_choices", spy)
    poisoned = tuple(replace(group, cues=group.cues * np.nan) for group in study.tests)
    replace(study, tests=poisoned).choices(resolve_models(["logistic"]), 0)
    assert np.array_equal(seen, [study.pairs(0)[0].differences])
    assert np.isfinite(seen).all()


def test_no_test_pair_reaches_scaling(study):
    models = resolve_models(None)
    last = study.tests[-1]
    wild = replace(last, cues=last.cues * [1e6, 1, 1e-6, 1e3], criterion=-last.criterion)
    before, _ = study.choices(models, 0)
    after, _ = replace(study, tests=(*study.tests[:-1], wild)).choices(models, 0)
    assert np.array_equal(before[:, :-20], after[:, :-20])
    assert not np.array_equal(before[:, -20:], after[:, -20:])


@pytest.mark.parametrize(("share", "cue"), [(0.95, "facebook_likes"), (0.8, "imdb_votes")])
def test_the_papers_cue_replaces_its_stand_in_only_where_it_covers_every_year(
    bundled, say, rows, share, cue
):
    covered = rows(
        "SELECT imdb_id, title, year, 'facebook_likes', 1000 + rank FROM movies "
        f"WHERE rank <= CASE year WHEN 2005 THEN {100 * share} ELSE 100 END"
    )
    say("omdb", covered, "likes")
    selection, _ = find_films(FilmSettings(), Warehouse())
    assert selection.cues == ["budget", "critic_reviews", "imdb_score", cue]
    hint = "--cues budget,critic_reviews,imdb_score,facebook_likes"
    assert any(hint in note for note in selection.provenance.notes) == (share < 0.9)


def test_default_test_years_are_those_with_data(bundled):
    selection, _ = find_films(FilmSettings(train_year=2010), Warehouse())
    assert selection.test_years == [2011, 2012, 2013]
    assert selection.provenance.notes[0] == "Too few films to test on in 2014-2020."


def test_flexibility_is_reused_only_while_settings_and_code_are_the_same(monkeypatch):
    simulated, recover = [], stored_flexibility.recover

    def counting(learners, *arguments, **keywords):
        simulated.append([learner.name for learner in learners])
        return recover(learners, *arguments, **keywords)

    monkeypatch.setattr(stored_flexibility, "recover", counting)
    first = movierev.measure_flexibility("lda", replications=2)
    second = movierev.measure_flexibility("tallying,lda", replications=2)
    movierev.measure_flexibility("lda", replications=2, seed=1)
    monkeypatch.setattr(stored_results, "current_versions", lambda: {"model_code": "edited"})
    movierev.measure_flexibility("lda", replications=2)
    assert simulated == [["lda"], ["tallying"], ["lda"], ["lda"]]
    assert np.array_equal(first.correct[0], second.correct[1])


def test_imports_leave_a_run_its_films_and_cues(bundled, say, rows):
    runs = [FilmSettings(), FilmSettings(train_year=2010)]
    before = [find_films(settings, Warehouse())[0] for settings in runs]
    newer = [
        (f"tt9{year}{place:03}", f"Film {place}", year, variable, value + place)
        for year in range(2015, 2025)
        for place in range(100)
        for variable, value in (("gross_domestic", 1e7), ("budget", 1e6), ("imdb_votes", 1000))
    ]
    say("table", newer, "newer")
    patchy = (
        "FROM movies WHERE rank <= 100 AND year BETWEEN 2000 AND 2010 AND (year > 2000 OR rank > "
        "30)"
    )
    say("table", rows(f"SELECT imdb_id, title, year, 'imdb_votes', rank {patchy}"), "patchy")
    # This one is fuller in its worst year, but lacks films that have every other cue.
    even = "FROM movies WHERE rank BETWEEN 5 AND 100 AND year BETWEEN 2000 AND 2013"
    say("table", rows(f"SELECT imdb_id, title, year, 'imdb_votes', rank {even}"), "even")
    for settings, earlier in zip(runs, before, strict=True):
        pd.testing.assert_frame_equal(find_films(settings, Warehouse())[0].films, earlier.films)
