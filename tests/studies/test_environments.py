import io
import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier

import movierev
from movierev import MovierevError
from movierev.models import MODELS, Model
from movierev.models.heuristics import fit_linear_regression
from movierev.pairing import draw_pairs
from movierev.stats.over_environments import (
    gain_per_doubling,
    rank_correlations,
    resample_environments,
)
from movierev.studies.items.cue_coding import split_at_medians

CLASSIC = "take_the_best,unit_weights,linear_regression,minimalist"
QUICK = {"models": CLASSIC, "ranks": "none", "repeats": 2, "jobs": 1}


def items(count, seed=0, criterion="size"):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(count, 3)), columns=["a", "b", "c"])
    return table.assign(**{criterion: table["a"] - table["b"] / 2 + rng.normal(size=count)})


def test_the_classic_environments_give_the_first_authors_results(published, cli):
    theirs = pd.read_csv(published / "czerlinski1999_results.tsv", sep="\t")
    theirs = theirs[theirs["environment"].str.endswith("_bin")]
    halves = movierev.compare("czerlinski1999", **QUICK | {"repeats": 50})
    means = theirs[theirs["test"] == "halves"].groupby("model")["accuracy"].mean()
    assert halves.mean_accuracy.to_dict() == pytest.approx(means.to_dict(), abs=0.01)

    fitted = movierev.compare("czerlinski1999", in_sample=True, **QUICK)
    ours = fitted.by_environment.assign(environment=lambda rows: rows["environment"] + "_bin")
    both = ours.merge(theirs[theirs["test"] == "in_sample"], on=["environment", "model"])
    # She drew a sample of the pairs of the 395 char.
    both = both[
        both["model"].isin(CLASSIC.split(",")[:2]) & (both["environment"] != "charregg_bin")
    ]
    assert len(both) == 38
    assert both["accuracy_x"].tolist() == pytest.approx(both["accuracy_y"].tolist(), abs=1e-5)
    assert fitted.accuracy["cues_looked_up"].round(1).tolist()[:3] == [2.4, 7.6, 7.6]
    assert "The numbers are those of run 2." in cli("repeat", 2).stderr


def test_each_environment_counts_once_and_is_as_it_would_be_alone():
    tables = {"small": items(10), "middle": items(20, 1, "price"), "large": items(50, 2)}
    pooled = movierev.compare(tables, ["size", "price"], **QUICK)
    alone = {name: movierev.compare(it, it.columns[-1], **QUICK) for name, it in tables.items()}
    accuracy = pooled.by_environment.set_index(["environment", "model"])["accuracy"]
    for name, result in alone.items():
        assert accuracy[name].tolist() == pytest.approx(result.mean_accuracy.tolist(), abs=1e-12)
    assert pooled.mean_accuracy.to_dict() == pytest.approx(
        accuracy.groupby("model").mean().to_dict()
    )
    assert pooled.curve_environments == ["middle", "large"]
    both = (alone["middle"].learning_curves + alone["large"].learning_curves).dropna() / 2
    assert pooled.learning_curves.equals(both)
    backwards = dict(reversed(tables.items()))
    criteria = {"small": "size", "middle": "price", "large": "size"}
    assert movierev.compare(backwards, criteria, **QUICK).accuracy.equals(pooled.accuracy)


def test_a_bad_table_costs_only_itself_and_the_run_is_repeated(tmp_path, cli):
    folder = tmp_path / "tables"
    folder.mkdir()
    for name, table in {"one": items(12), "two": items(14, 1), "few": items(3)}.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    items(12, 2, "weight").to_csv(folder / "other.csv", index=False)
    for name in ("empty.csv", "README.txt", "~$lock.xlsx"):
        (folder / name).touch()
    options = ["--criterion", "size", "--ranks", "none", "--models", CLASSIC, "--repeats", 2]
    run = cli("compare", folder, *options, "--by", "environment", "--format", "csv")
    table = pd.read_csv(io.StringIO(run.stdout))
    assert list(table) == ["environment", "model", "accuracy"]
    assert table["environment"].tolist() == ["one"] * 4 + ["two"] * 4
    for cause in ("empty is left out: It is empty", "few is left out: 3 items", "column 'size'"):
        assert cause in run.stderr
    assert "The numbers are those of run 1." in cli("repeat", 1).stderr
    found = json.loads(
        cli("compare", *sorted(folder.glob("*.csv")), *options, "--format", "json").stdout
    )
    assert set(found["left_out"]) == {"empty", "few", "other"}
    with pytest.raises(MovierevError, match=r"(?s)None of the 2 .*It is empty.*too few"):
        movierev.compare([folder / "empty.csv", folder / "few.csv"], "size")


def test_a_model_that_fails_costs_only_that_environment():
    tables = {"small": items(10), "large": items(30)}
    result = movierev.compare(tables, "size", **QUICK | {"models": KNeighborsClassifier(15)})
    assert "KNeighborsClassifier failed" in result.left_out["small"]
    assert result.environments["environment"].tolist() == ["large"]


def test_tables_of_one_name_are_told_apart_and_two_criteria_are_not_guessed(tmp_path):
    files = [tmp_path / folder / "items.csv" for folder in "xy"]
    for seed, file in enumerate(files):
        file.parent.mkdir()
        items(12, seed).to_csv(file, index=False)
    result = movierev.compare([*files, files[0]], "size", **QUICK)
    assert result.environments["environment"].tolist() == ["x/items.csv", "y/items.csv"]
    with pytest.raises(MovierevError, match="more than one of the criteria: a, size"):
        movierev.compare(files[0], "size,a", **QUICK)


@pytest.mark.parametrize("options", [{}, {"median_split": True}, {"train_items": 3}])
def test_a_cues_sign_moves_no_models_accuracy(options):
    # Coarse and rare values give even votes, ties at the median and cues constant in training.
    rng = np.random.default_rng(0)
    table = items(14).round().assign(rare=np.arange(14) == 3, fine=rng.normal(size=14))
    table = table.astype(float).assign(b=lambda rows: rows["b"].mask(rng.random(14) < 0.2))
    flipped = table * [-1, -1, 1, 1, -1, -1]
    models = [name for name in MODELS if name != "gradient_boosting" or not options]
    one, other = (
        movierev.compare(it, "size", **QUICK | {"models": models} | options)
        for it in (table, flipped)
    )
    assert one.accuracy.equals(other.accuracy)
    assert one.learning_curves.equals(other.learning_curves)


def test_the_median_is_that_of_the_training_items_and_a_binary_cue_stays():
    def pairs(cues):
        return draw_pairs(np.array(cues).T, np.arange(4.0), 6, np.random.default_rng(0))

    train = pairs([[1.0, 2, 3, 4], [0, 1, 1, 1], [0, 0, np.nan, 1]])
    test = pairs([[2.4, 2.6, 50, 60], [0, 0, 0, 1], [1, 1, 1, 0]])
    train, test = split_at_medians(train, test)
    np.testing.assert_equal(train.cues.T, [[0, 0, 1, 1], [0, 1, 1, 1], [0, 0, np.nan, 1]])
    np.testing.assert_equal(test.cues.T, [[0, 1, 1, 1], [0, 0, 0, 1], [1, 1, 1, 0]])


def test_every_model_learns_from_the_same_items_at_each_size():
    seen = set()

    def fit(differences, first_wins, rng, items):
        if items is not None:
            seen.add((len(items.criterion), len(differences)))
        return fit_linear_regression(differences, first_wins, rng, items)

    spy = {"models": [Model("spy", fit, uses_items=True)]}
    result = movierev.compare(items(30), "size", train_items=12, **QUICK | spy)
    assert result.learning_curves.index.tolist() == [4, 8, 12]
    assert seen == {(4, 6), (8, 28), (12, 66)}
    with pytest.raises(MovierevError, match="30 items, too few to train on 29"):
        movierev.compare(items(30), "size", train_items=29)


def test_cues_looked_up_in_a_case_worked_on_paper():
    # The first cue decides four of the six pairs, and the second the other two.
    table = pd.DataFrame({"size": [4, 3, 2, 1], "first": [1, 1, 0, 0], "second": [1, 0, 1, 0]})
    expected = {
        "take_the_best": 8 / 6,
        "minimalist": (4 * 1.5 + 2) / 6,
        "single_cue": 1,
        "random_cue": 1,
        "coin_flip": 0,
        "logistic": 2,
    }
    result = movierev.compare(table, "size", in_sample=True, **QUICK | {"models": list(expected)})
    assert result.accuracy["cues_looked_up"].tolist() == pytest.approx(list(expected.values()))


def test_environments_are_described_and_the_page_says_where_flexibility_pays(tmp_path):
    tables = {f"<t{seed}>": items(10 + 3 * seed, seed) for seed in range(6)}
    result = movierev.compare(tables, "size", **QUICK)
    first, table = result.environments.iloc[0], tables["<t0>"]
    cues = table[["a", "b", "c"]]
    fit = LinearRegression().fit(cues, table["size"]).score(cues, table["size"])
    taus = [abs(stats.kendalltau(cues[cue], table["size"]).statistic) for cue in cues]
    assert first["linear_predictability"] == pytest.approx(1 - (1 - fit) * 9 / 6)
    assert first["redundancy"] == pytest.approx((cues.corr().abs().sum().sum() - 3) / 6)
    assert first["validity_spread"] == pytest.approx(np.std(taus, ddof=1) / 2)
    accuracy = result.by_environment["accuracy"][:4]
    assert first["advantage"] == pytest.approx(accuracy[2] - accuracy[[0, 1, 3]].mean())
    page = movierev.write_page(result, tmp_path / "page.html")
    assert {"advantage", "advantage_by_size"} <= set(page.figures)
    assert "<t0>" in set(page.tables["environments"]["Environment"])
    assert "<t0>" not in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize("count", [2, 4, 6, 20])
def test_pooled_intervals_cover_the_true_mean_with_few_environments_too(count):
    rng, covered = np.random.default_rng(count), []
    for seed in range(200):
        replicates = resample_environments(
            rng.normal(0.6, 0.01, (count, 1)), np.zeros((1, 1)), seed
        )
        low, high = np.quantile(replicates, [0.025, 0.975])
        covered.append(low < 0.6 < high)
    assert 0.9 <= np.mean(covered) <= 0.99


def test_environments_that_agree_are_no_surer_than_their_items():
    replicates = resample_environments(np.full((3, 1), 0.7), np.array([[0.02**2]]), 0)
    assert replicates.std() == pytest.approx(0.02, rel=0.1)


def test_two_tables_of_noise_show_no_advantage():
    tables = {name: items(9).assign(size=np.arange(9) * 4 % 9) for name in ("one", "copy")}
    overall = movierev.compare(tables, "size", **QUICK).advantage.overall
    assert overall["low"] < 0 < overall["high"]


def test_trends_are_seldom_found_in_noise_and_size_is_judged_within_environments():
    rng = np.random.default_rng(0)
    tables = [
        rank_correlations(pd.Series(rng.random(12)), pd.DataFrame(rng.random((12, 5))))
        for _ in range(100)
    ]
    assert np.mean([(it["low"] * it["high"] > 0).any() for it in tables]) <= 0.08
    flat = pd.DataFrame({"small": [0.0, 0, np.nan], "large": [0.3, 0.3, 0.3]}, [4, 8, 16])
    assert gain_per_doubling(flat)["estimate"] == pytest.approx(0)


def test_the_groups_of_a_dataframe_are_environments():
    stacked = pd.concat([items(12).assign(land="north"), items(14, 1).assign(land="south")])
    result = movierev.compare(stacked.groupby("land"), "size", **QUICK)
    assert result.environments[["environment", "items"]].to_numpy().tolist() == [
        ["north", 12],
        ["south", 14],
    ]
