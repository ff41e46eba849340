import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import t, truncnorm, ttest_1samp

import movierev
from movierev import MovierevError
from movierev.studies.people.design import SCALES

QUICK = {"models": "tallying,take_the_best", "ranks": "none"}


@pytest.fixture(scope="module")
def simulated():
    return movierev.design(20, simulate="take_the_best,tallying")


def as_differences(table):
    differences = {
        f"x{n}": table[f"{scale}_A"] - table[f"{scale}_B"] for n, scale in enumerate(SCALES)
    }
    return table[["participant", "day"]].assign(
        **differences, choice=(table["choice"] == "B").astype(int)
    )


def test_simulated_choosers_are_recovered(simulated):
    result = movierev.choices(simulated, ranks="paper")
    people = result.people
    found = [
        truth in best.split(" = ")
        for truth, best in zip(people["simulated_by"], people["best_model"], strict=True)
    ]
    assert np.mean(found) >= 0.8
    assert result.facts.simulated
    assert list(result.by_day.index) == [2, 3, 4, 5, 6]
    assert [name for name in result.tradeoff.statistics.index if "aic" in name][-1] == "aic_quartic"


def test_layout_coding_and_order_of_rows_do_not_matter(simulated):
    expected = movierev.choices(simulated, **QUICK).by_person
    shuffled = simulated.sample(frac=1, random_state=0).assign(
        day=lambda rows: "Day " + (5 * rows["day"]).astype(str)
    )
    pd.testing.assert_frame_equal(
        movierev.choices(shuffled, **QUICK).by_person, expected, check_like=True
    )
    coded = movierev.choices(as_differences(simulated), cues="x0,x1,x2,x3", first="0", **QUICK)
    pd.testing.assert_frame_equal(coded.by_person, expected)


def test_only_the_first_trials_are_fitted():
    table = pd.DataFrame(
        {
            "participant": 1,
            "x": [1, -1] * 10,
            "choice": ["first", "second"] * 2 + ["second", "first"] * 8,
        }
    )
    assert movierev.choices(table, cues="x", train=4, **QUICK).accuracy["accuracy"].tolist() == [
        0,
        0,
    ]


def test_short_and_one_sided_people_break_nothing(simulated):
    table = simulated[
        (simulated["participant"] <= 2)
        | (simulated["trial"] <= 7) & (simulated["participant"] == 3)
    ].copy()
    table.loc[table["participant"] == 2, "choice"] = "B"
    result = movierev.choices(table, ranks="none")
    assert result.too_few == {"3": 7}
    assert result.facts.one_sided == ["2"]
    assert result.by_person.loc["2", "logistic"] == 1


def test_an_effect_of_time_is_a_t_test_of_peoples_slopes(simulated):
    tiring = np.random.default_rng(0).random(len(simulated)) < 0.06 * (simulated["day"] - 1)
    reversed_choice = simulated["choice"].map({"A": "B", "B": "A"})
    result = movierev.choices(
        simulated.assign(choice=reversed_choice.where(tiring, simulated["choice"])), **QUICK
    )
    daily = result.scores.groupby(["participant", "day"])["correct"].mean().unstack() / 20
    slopes = np.polyfit(daily.columns, daily.T, 1)[0]
    overall = result.time_effect.iloc[0]
    assert (overall["slope"], overall["p"]) == pytest.approx(
        (slopes.mean(), ttest_1samp(slopes, 0).pvalue)
    )
    assert overall["high"] < 0


def test_intervals_come_from_resampling_people(simulated):
    result = movierev.choices(simulated, **QUICK)
    width = (result.accuracy["mean_high"] - result.accuracy["mean_low"]).to_numpy()
    assert width == pytest.approx(2 * t(19).ppf(0.975) * result.by_person.sem().to_numpy(), rel=0.1)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "--cues"),
        ({"cues": "x0,x1"}, "--first"),
        ({"cues": "x0", "first": "2"}, "--first must be one of the choices: 0, 1"),
        ({"cues": "x0,choice", "first": "0"}, "cannot be a cue"),
        ({"cues": "x0", "first": "0", "train": 150}, "lower --train"),
        ({"cues": "x0", "first": "0", "choice": "x3"}, "a pair has two options"),
    ],
)
def test_what_is_unclear_names_the_flag(simulated, home, settings, cause):
    with pytest.raises(MovierevError, match=cause):
        movierev.choices(as_differences(simulated), **settings)
    assert list(home.iterdir()) == []


def test_real_choices(samples, cli):
    quick = [
        "--models",
        "tallying,take_the_best,logistic,coin_flip",
        "--ranks",
        "paper",
        "--format",
        "json",
    ]
    paired = [
        "--participant",
        "participant",
        "--choice",
        "choice",
        "--first",
        "0",
        "--cues",
        "x0,x1,x2,x3",
    ]
    found = json.loads(
        cli("choices", samples / "tables" / "paired_choices.csv", *paired, *quick).stdout
    )
    assert [person["trials"] for person in found["people"]] == [250] * 28
    found = json.loads(
        cli("choices", samples / "tables" / "train_choices.csv", "--train", 8, *quick).stdout
    )
    assert len(found["people"]) + len(found["too_few"]) == 235
    assert found["settings"]["cues"] == ["price", "time", "change", "comfort"]
    # Travellers avoid high prices and long trips, and tallying learns no directions.
    assert found["models"][0]["accuracy"] < 0.5 < 0.6 < found["models"][1]["accuracy"]


def test_stimuli_follow_the_papers_design():
    table = movierev.design(100)
    assert table[table["participant"] == 7].groupby("day").size().tolist() == [
        50,
        20,
        20,
        20,
        20,
        20,
    ]
    values = table.filter(regex="_[AB]$").to_numpy()
    assert (values.min(), values.max()) == (0, 10)
    assert (values.mean(), values.std()) == pytest.approx(
        (5, truncnorm(-2, 2, 5, 2.5).std()), abs=0.03
    )
    assert table["correlation"].value_counts().tolist() == [3000] * 5
    for correlation, rows in table.groupby("correlation"):
        assert rows["Design_A"].corr(rows["Calories_A"]) == pytest.approx(correlation, abs=0.05)
    with pytest.raises(MovierevError, match="no choices are filled in"):
        movierev.choices(table[:300])


def test_a_filled_in_table_is_never_replaced(cli, tmp_path):
    (tmp_path / "study.csv").write_text("mine")
    assert "may hold choices" in cli("design", "--out", tmp_path / "study.csv", status=1).stderr
    assert (tmp_path / "study.csv").read_text() == "mine"


def test_a_pilot_gives_one_scale_of_each_factor():
    rng = np.random.default_rng(0)
    factors = rng.normal(size=(600, 4)) + 0.25 * rng.normal(size=(600, 1))
    ratings = pd.DataFrame(
        {
            f"{name} {copy}": factors[:, factor] + 0.5 * rng.normal(size=600)
            for factor, (name, copies) in enumerate(
                {"look": 12, "crunch": 8, "rich": 5, "sweet": 3}.items()
            )
            for copy in "abcdefghijkl"[:copies]
        }
    ).assign(participant=np.arange(600) // 12, bar=np.arange(600) % 12)
    picked = movierev.pick_scales(ratings)
    assert [scale.split()[0] for scale in picked["scale"]] == ["look", "crunch", "rich", "sweet"]
    assert picked["variance"].sum() == pytest.approx(1.0625 / 1.3125, abs=0.03)
    assert f"{picked['scale'][1]}_A" in movierev.design(1, pilot=ratings)


@pytest.mark.parametrize(
    "label", [lambda p, day: f"day-{day}", lambda p, day: f"2027-0{day}-{p:02}"]
)
def test_days_are_read_in_their_order_however_they_are_named(simulated, label):
    named = simulated.assign(day=list(map(label, simulated["participant"], simulated["day"])))
    assert movierev.choices(named, **QUICK).scores.equals(
        movierev.choices(simulated, **QUICK).scores
    )


def test_days_of_unknown_order_are_refused(simulated):
    days = simulated["day"].map(lambda day: f"Jan {28 + day}" if day < 4 else f"Feb {day - 3}")
    with pytest.raises(MovierevError, match="in order"):
        movierev.choices(simulated.assign(day=days), **QUICK)


def test_a_trial_in_two_files_is_refused(simulated):
    days = [rows for _, rows in simulated.groupby("day")]
    assert movierev.choices(*days[::-1], **QUICK).facts.trials == len(simulated)
    with pytest.raises(MovierevError, match="repeats a trial"):
        movierev.choices(days[0], simulated, **QUICK)


def test_ids_and_outcomes_are_not_cues_and_case_splits_no_pair(simulated):
    chose_a = (simulated["choice"] == "A").astype(int)
    table = simulated.assign(id_A=1, id_B=2, chosen_A=chose_a, chosen_B=1 - chose_a)
    result = movierev.choices(table.rename(columns={"Design_B": "design_B"}), **QUICK)
    assert result.settings.cues == list(SCALES)
    assert "chosen_A" in result.facts.unused_columns


def test_named_columns_are_differences_or_else_refused(simulated):
    table = as_differences(simulated).rename(
        columns={"x0": "p1", "x1": "p2", "x2": "q1", "x3": "q2"}
    )
    assert len(movierev.choices(table, cues="p1,p2,q1,q2", first="0", **QUICK).settings.cues) == 4
    with pytest.raises(MovierevError, match="Write Design in --cues"):
        movierev.choices(simulated, cues="Design_A,Design_B", **QUICK)


def renamed(table, pattern, marks):
    return table.rename(
        columns={
            f"{scale}_{side}": pattern.format(scale=scale.split()[0], mark=mark)
            for scale in SCALES
            for side, mark in zip("AB", marks, strict=True)
        }
    )


@pytest.mark.parametrize(
    ("pattern", "marks"),
    [
        ("{scale}_{mark}", "LR"),
        ("{scale}_{mark}", "01"),
        ("{scale}{mark}", "ab"),
        ("{scale}{mark}", ("Left", "Right")),
        ("{mark}{scale}", ("left", "right")),
        ("opt{mark}_{scale}", "12"),
        ("option{mark}_{scale}", "AB"),
        ("{scale} ({mark})", "AB"),
    ],
)
def test_the_options_columns_are_paired_however_they_are_marked(simulated, pattern, marks):
    few = simulated[:300]
    result = movierev.choices(renamed(few, pattern, marks), first="A", **QUICK)
    assert result.settings.cues == [scale.split()[0] for scale in SCALES]
    assert result.scores.equals(movierev.choices(few, **QUICK).scores)


def test_any_two_columns_can_be_named_as_a_pair(simulated, caplog):
    table = renamed(simulated[:300], "{scale}_{mark}", ("now", "later"))
    with pytest.raises(MovierevError, match="FIRST:SECOND"):
        movierev.choices(table, **QUICK)
    named = movierev.choices(table, cues="Design_now:Design_later", first="A", **QUICK)
    assert named.scores.equals(movierev.choices(simulated[:300], cues="Design", **QUICK).scores)
    movierev.choices(table, cues="Design_now,Design_later", first="A", **QUICK)
    assert "never negative" in caplog.text


def test_numbered_attributes_of_lettered_options_are_paired_by_the_choices():
    table = movierev.design(2, scales="p1,p2", simulate="tallying")
    assert movierev.choices(table, **QUICK).settings.cues == ["p1", "p2"]
    keyed = table.replace({"A": "f", "B": "j"})
    assert movierev.choices(keyed, first="f", **QUICK).settings.cues == ["p1", "p2"]
    prefixed = {f"p{n}_{side}": f"{side}_p{n}" for n in "12" for side in "AB"}
    assert movierev.choices(table.rename(columns=prefixed), **QUICK).settings.cues == [
        "p1",
        "p2",
    ]
    with pytest.raises(MovierevError, match="could be A_p1 and B_p1, or A_p1 and A_p2"):
        movierev.choices(keyed.rename(columns=prefixed), first="f", **QUICK)


def test_other_pairs_of_columns_are_no_attributes(simulated):
    others = "gaze_L gaze_R mood_t0 mood_t1 key.rt_A key.rt_B chosen_value_A chosen_value_B"
    rng, table = np.random.default_rng(0), simulated[:300]
    table = table.assign(**{name: rng.random(300) for name in others.split()})
    table = table.assign(stim_index_A=rng.integers(9, size=300), stim_index_B=3)
    assert movierev.choices(table, **QUICK).settings.cues == list(SCALES)
    assert movierev.choices(table, cues="gaze", first="A", **QUICK).settings.cues == ["gaze"]


def test_every_scale_that_design_writes_is_a_cue():
    scales = ["Glycemic index", "Sales rank", "Choice of flavours", "Vitamin A"]
    table = movierev.design(2, scales=scales, simulate="tallying")
    assert movierev.choices(table, **QUICK).settings.cues == scales


def test_a_trial_twice_in_one_file_is_refused_and_an_instruction_row_is_not(simulated):
    with pytest.raises(MovierevError, match="Line 302 repeats"):
        movierev.choices(pd.concat([simulated[:300]] * 2), **QUICK)
    instructed = pd.concat([pd.DataFrame({"participant": [1, 1]}), simulated[:300]])
    assert movierev.choices(instructed.assign(screen="text"), **QUICK).facts.trials == 300


def test_days_with_a_dot_are_not_sorted_as_decimals(simulated):
    days = dict(enumerate(["29.01", "30.01", "31.01", "01.02", "02.02", "03.02"], start=1))
    with pytest.raises(MovierevError, match="in order"):
        movierev.choices(simulated.assign(day=simulated["day"].map(days)), **QUICK)


def test_a_pilot_analyses_ratings_only(caplog):
    rng = np.random.default_rng(0)
    ratings = pd.DataFrame(rng.normal(size=(240, 4)).repeat(2, 1) + rng.normal(size=(240, 8)) / 2)
    ratings = ratings.set_axis(list("abcdefgh"), axis=1)
    who, what = np.divmod(np.arange(240), 12)
    described = ratings.assign(judge=who, chocolate=what, age=rng.integers(18, 60, 20)[who])
    expected = movierev.pick_scales(ratings)
    assert movierev.pick_scales(described).equals(expected)
    assert movierev.pick_scales(ratings.assign(rt=rng.random(240)), list(ratings)).equals(expected)
