"""What `choices` says of each person."""

import io
import itertools

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from statsmodels.stats.contingency_tables import mcnemar

import movierev
from movierev.models import PAPER_MODELS
from movierev.stats.best_models import p_by_chance, tied_with_best
from movierev.studies.people.design import SCALES

FEW = ["coin_flip", "tallying", "take_the_best", "logistic"]
QUICK = {"ranks": "none", "jobs": 1}


@pytest.fixture(scope="module")
def simulated():
    return movierev.design(6, simulate="take_the_best,tallying")


def summary(result):
    return " ".join(repr(result).split())


@pytest.mark.parametrize("share_of_a", [0.5, 0.85])
def test_guessers_are_unclassified_whichever_side_they_like(share_of_a):
    rng = np.random.default_rng(0)
    table = movierev.design(40)
    table["choice"] = np.where(rng.random(len(table)) < share_of_a, "A", "B")
    people = movierev.choices(table, **QUICK).people
    assert (people["best_model"] != "unclassified").sum() <= 2


def test_labels_depend_on_neither_seed_nor_order_but_accuracies_are_sampled(simulated):
    one = movierev.choices(simulated, **QUICK)
    other = movierev.choices(simulated, seed=1, models=PAPER_MODELS[::-1], **QUICK)
    pd.testing.assert_frame_equal(one.people, other.people)
    pd.testing.assert_frame_equal(one.predictions, other.predictions, check_like=True)
    assert not one.by_person["coin_flip"].equals(other.by_person["coin_flip"])


def test_the_chance_of_a_label_is_that_of_all_orders_of_the_choices():
    rng = np.random.default_rng(0)
    chances, chosen = rng.random((3, 10)), np.arange(10) < 4
    closest = [
        np.corrcoef(np.isin(range(10), firsts), chances)[0, 1:].max()
        for firsts in itertools.combinations(range(10), 4)
    ]
    exact = np.mean(np.array(closest) >= closest[0])
    assert p_by_chance(chances, chosen) == pytest.approx(exact, abs=0.04)


@pytest.mark.parametrize(("wins", "losses"), [(2, 0), (3, 0), (9, 3), (9, 4), (20, 10), (20, 11)])
def test_two_models_are_told_apart_by_mcnemars_test(wins, losses):
    correct = np.repeat([[1.0, 0, 1], [0, 1, 1]], [wins, losses, 30], axis=1)
    p = mcnemar([[30, wins], [losses, 0]], exact=False, correction=False).pvalue / 2
    assert tied_with_best(correct).tolist() == [True, p >= 0.05]


def test_simulated_people_are_checked_against_their_model(simulated):
    result = movierev.choices(simulated, models=FEW[:3], **QUICK)
    assert result.recovered["among_best"].tolist() == [3, 3]
    assert "among the best for 6 of 6" in summary(result)
    assert "not naming their strategy: see `movierev strategies`" in summary(result)
    assert movierev.choices(
        simulated.drop(columns="simulated_by"), models=FEW, **QUICK
    ).recovered.empty


def test_parameters_and_predictions_are_those_of_the_persons_own_fit(simulated, cli, tmp_path):
    simulated.to_csv(file := tmp_path / "choices.csv", index=False)

    def printed(by):
        options = ["--models", ",".join(FEW), "--ranks", "none", "--format", "csv", "--by", by]
        table = pd.read_csv(io.StringIO(cli("choices", file, *options).stdout))
        return table[table["participant"] == 1]

    own = simulated[simulated["participant"] == 1]
    cues = np.array([own[f"{scale}_A"] - own[f"{scale}_B"] for scale in SCALES]).T
    design, chose_a = np.c_[cues, np.ones(150)], (own["choice"] == "A").to_numpy()
    reference = sm.Logit(chose_a[:50], design[:50]).fit(disp=False)
    learned = printed("parameter").query("model == 'logistic'")
    assert learned["cue"].tolist()[:4] == list(SCALES)
    assert learned["value"].to_numpy() == pytest.approx(reference.params, abs=1e-4)
    trials = printed("trial")
    assert trials["position"].tolist() == list(range(51, 151))
    assert trials["chose_first"].tolist() == chose_a[50:].tolist()
    assert (trials["logistic"] == (reference.predict(design[50:]) > 0.5)).all()
    assert (trials["tallying"] == 0.5 + np.sign(cues[50:].sum(axis=1).round(6)) / 2).all()


def test_the_cues_units_are_judged_once_for_everyone():
    # Alone, the second person's training trials would pass for cues in different units.
    table = pd.DataFrame(
        {
            "participant": [1, 1, 1, 2, 2, 2],
            "x": [4, -4, 1, 4, -4, 2],
            "y": [-4, 3, -1, 1, -1, -2],
            "choice": ["first", "second"] * 3,
        }
    )
    options = {"cues": "x,y", "train": 2, "models": "tallying", **QUICK}
    assert movierev.choices(table, **options).predictions["tallying"].tolist() == [0.5, 0.5]
    scaled = movierev.choices(table, cue_units="different", **options)
    assert scaled.predictions["tallying"].tolist() == [0, 0]
    with pytest.raises(movierev.MovierevError, match="--cue-units must be same or different"):
        movierev.choices(table, cue_units="one", **options)


def test_far_below_chance_names_the_flag(simulated):
    assert "BELOW CHANCE" not in summary(movierev.choices(simulated, models=FEW, **QUICK))
    swapped = simulated.replace({"A": "j", "B": "f"})
    said = summary(movierev.choices(swapped, first="f", models=FEW, **QUICK))
    assert "Tallying is FAR BELOW CHANCE" in said
    assert "Check --first: does f mean the first option?" in said
    costs = {name: 10 - simulated[name] for name in simulated.filter(regex="^(C|Des).*_[AB]$")}
    said = summary(movierev.choices(simulated.assign(**costs), models=FEW, **QUICK))
    assert "--lower-is-better Design,Calories,Crunchiness." in said


def test_too_few_trials_are_not_taken_for_guessing(simulated):
    result = movierev.choices(simulated.query("trial <= 58"), models=FEW, **QUICK)
    assert "6 unclassified (6 with too few test trials to tell)" in summary(result)
