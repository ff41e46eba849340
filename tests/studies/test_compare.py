import json
import warnings
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier

import movierev
from movierev import MovierevError
from movierev.models import resolve_models
from movierev.recording.context import RunContext
from movierev.studies.items import cross_validation
from movierev.studies.items.environments import prepare_environments
from movierev.studies.items.pooling import pooled_scores
from movierev.studies.items.settings import ComparisonSettings
from movierev.studies.items.tables import read_tables

# B beats C although only C has the second cue; D and E tie.
WORKED = "name,size,first,second\nA,9,1,1\nB,7,1,0\nC,5,0,1\nD,2,0,0\nE,2,0,\nF,,1,1\n"


def items(count, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(count, 3)), columns=["a", "b", "c"])
    return table.assign(size=table["a"] - table["b"] / 2 + rng.normal(size=count))


def test_the_german_cities_give_heuristicas_figures(samples, cli):
    options = "--criterion Population --in-sample --replications 2 --format json --models"
    expected = {
        "take_the_best": 74.1552,
        "unit_weights": 74.0964,
        "validity_weights": 74.4490,
        "linear_regression": 74.3315,
        "minimalist": 69.9868,
    }
    found = json.loads(
        cli(
            "compare",
            samples / "tables" / "german_cities.csv",
            *options.split(),
            ",".join(expected),
        ).stdout
    )
    assert {row["model"]: round(100 * row["accuracy"], 4) for row in found["models"]} == expected
    validities = [1, 0.9099, 0.8745, 0.7780, 0.7657, 0.7538, 0.7140, 0.5637, 0.5143]
    assert [round(cue["validity"], 4) for cue in found["cues"]] == validities


def test_a_case_worked_on_paper(tmp_path):
    (tmp_path / "items.csv").write_text(WORKED)
    result = movierev.compare(
        tmp_path / "items.csv",
        "SIZE",
        in_sample=True,
        models="take_the_best,unit_weights",
        ranks="none",
    )
    assert asdict(result.counts) == {
        "items": 5,
        "items_without_criterion": 1,
        "repeated_rows": 0,
        "pairs": 9,
        "tied_pairs": 1,
        "pairs_sampled": 9,
        "missing_values": 1,
    }
    assert result.cues[["validity", "discrimination"]].to_numpy() == pytest.approx(
        np.array([[1, 6 / 9], [3 / 4, 4 / 9]])
    )
    # Both guess on C and E; unit weights also on B and C.
    assert result.accuracy["accuracy"].tolist() == pytest.approx([8.5 / 9, 8 / 9])
    assert result.confusion.filter(like="guess").sum(axis=1).tolist() == [1, 2]
    assert result.learned["take_the_best"]["order"].to_dict() == {"first": 1, "second": 2}


def test_ids_text_and_the_criterion_in_other_units_are_not_cues():
    table = (
        items(30)
        .sort_values("size")
        .assign(
            name="x",
            Running_Number=range(30, 0, -1),
            serial=range(100, 3100, 100),
            schoolID=np.arange(30) ** 2,
            rounded=lambda rows: -rows["size"].round(1).mask(rows["a"] > 1),
            coastal=["yes", "no"] * 15,
            rent=[f"${n % 7},500" for n in range(1, 31)],
        )
        .replace("$0,500", "$500")
    )
    result = movierev.compare(table, "size", in_sample=True, models="response_bias", ranks="none")
    assert result.settings.cues == ["a", "b", "c", "coastal", "rent"]
    assert result.accuracy["accuracy"].item() < 0.56


def test_no_item_is_on_both_sides(monkeypatch):
    overlaps, confusion = [], cross_validation._score_pairs

    def spy(models, train, test, *rest):
        overlaps.append(set(train.items.criterion) & set(test.items.criterion))
        return confusion(models, train, test, *rest)

    monkeypatch.setattr(cross_validation, "_score_pairs", spy)
    noise = items(60).assign(size=np.random.default_rng(1).normal(size=60))
    result = movierev.compare(noise, "size", models="nearest_neighbour", ranks="none", jobs=1)
    assert overlaps and not any(overlaps)
    assert result.accuracy["mean_low"].item() < 0.5 < result.accuracy["mean_high"].item()


@pytest.mark.parametrize("train_items", [None, 6])
def test_intervals_cover_the_true_accuracy(train_items):
    # With a single cue that correlates rho with the criterion, accuracy is 1/2 + arcsin(rho) / pi.
    # So strong a cue is all but never turned the wrong way.
    truth, covered, widths = 0.5 + np.arcsin(0.95) / np.pi, [], []
    models = resolve_models("tallying")
    for seed in range(40):
        both = np.random.default_rng(seed).multivariate_normal([0, 0], [[1, 0.95], [0.95, 1]], 40)
        settings = ComparisonSettings(criterion="size", seed=seed, train_items=train_items)
        given = read_tables(pd.DataFrame(both, columns=["a", "size"]), None)
        environments = prepare_environments(settings, given).environments
        scored, _ = cross_validation.score_environments(
            environments, settings, RunContext(models, 1)
        )
        low, high = np.quantile(pooled_scores(scored, models, settings).replicates, [0.025, 0.975])
        covered.append(low < truth < high)
        widths.append(high - low)
    assert np.mean(covered) >= 0.88
    assert np.median(widths) < 0.15


def test_a_users_classifier_is_ranked_and_in_every_table(tmp_path):
    models = ["take_the_best", "tallying", "coin_flip", {"<mine> $5 to $6": RidgeClassifier()}]
    result = movierev.compare(items(20), "size", models=models, replications=2, repeats=2)
    assert result.accuracy["rank_score"].tolist()[-1] == 1
    page = movierev.write_page(result, tmp_path / "page.html")
    for table in ("accuracy", "flexibility", "confusion"):
        assert "<mine> $5 to $6" in set(page.tables[table].iloc[:, 0])
    assert "<mine>" not in (tmp_path / "page.html").read_text()
    assert set(page.figures) == {"accuracy", "tradeoff", "recovery", "learning_curves"}


def test_a_run_is_repeated_only_on_the_same_file(tmp_path, cli):
    items(12).to_csv(tmp_path / "items.csv")
    cli(
        "compare",
        tmp_path / "items.csv",
        "--criterion",
        "size",
        "--ranks",
        "none",
        "--models",
        "sklearn.svm:SVC",
        "--repeats",
        2,
    )
    assert "The numbers are those of run 1." in cli("repeat", 1, "--run-code").stderr
    items(13).to_csv(tmp_path / "items.csv")
    assert "has changed" in cli("repeat", 1, "--run-code", status=1).stderr


@pytest.mark.parametrize(
    ("text", "settings", "cause"),
    [
        (WORKED, {"criterion": "sise"}, "Did you mean size"),
        (WORKED, {"criterion": "name"}, "Line 2 has 'A'"),
        (WORKED, {"cues": "size"}, "is the criterion"),
        (WORKED, {"folds": 5}, "too few to cross-validate"),
        (WORKED.replace("B,7,1", "B,7,l"), {}, "Line 3 has 'l' in column first"),
        (WORKED.replace("B,", "B, town,"), {}, "Line 3 has more cells"),
        ("size,cue\n1,2\n1,3\n", {}, "No two items differ"),
        ("size,name\n1,a\n2,b\n", {}, "0 cues"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(tmp_path, home, text, settings, cause):
    (tmp_path / "items.csv").write_text(text)
    with pytest.raises(MovierevError, match=cause):
        movierev.compare(tmp_path / "items.csv", **{"criterion": "size"} | settings)
    assert list(home.iterdir()) == []


def cues_of(table):
    result = movierev.compare(table, "size", in_sample=True, models="tallying", ranks="none")
    return result.settings.cues


def test_indices_and_initials_are_cues():
    table = items(12).rename(columns={"a": "Sales rank"})
    table["Gini index"] = (40 + 9 * table.pop("b")).round()
    table = table.assign(port=list("YNn") * 4, old=list("TF") * 6, sex=list("FFM") * 4)
    table = table.assign(old_index=np.arange(12) ** 2, ICD_code=table["c"], rank=table["c"].rank())
    assert cues_of(table) == ["Sales rank", "c", "Gini index", "port", "old"]


def test_row_names_as_r_writes_them(tmp_path):
    table = items(12).set_axis(list("abcdefghijkl"))
    table.to_csv(tmp_path / "r.tsv", sep="\t", index_label=False)
    assert cues_of(tmp_path / "r.tsv") == ["a", "b", "c"]


def test_a_repeated_item_counts_once_but_equal_profiles_are_kept():
    def run(table):
        return movierev.compare(table, "size", models="nearest_neighbour", ranks="none", repeats=2)

    once, thrice = run(items(30)), run(pd.concat([items(30)] * 3))
    assert thrice.accuracy.equals(once.accuracy)
    assert thrice.counts.repeated_rows == 60
    assert run((items(90) > 0).astype(int)).counts.items == 90


def test_our_own_classifier_is_scored_as_its_model():
    models = ["minimalist", {"mine": movierev.get_model("minimalist")}]
    result = movierev.compare(
        items(15).round(), "size", in_sample=True, models=models, ranks="none"
    )
    assert result.accuracy["accuracy"].nunique() == 1
    assert result.learned["mine"].equals(result.learned["minimalist"])


def test_a_model_that_needs_more_pairs_leaves_a_gap_in_its_curve_only(caplog, tmp_path):
    model = KNeighborsClassifier(15)
    result = movierev.compare(items(30), "size", models=model, ranks="none", repeats=2)
    assert result.learning_curves.iloc[:, 0].isna().tolist() == [True, False, False]
    assert "With 4 training items: The model KNeighborsClassifier failed" in caplog.text
    assert "learning_curves" in movierev.write_page(result, tmp_path / "page.html").figures
    with pytest.raises(MovierevError, match="KNeighborsClassifier failed"):
        movierev.compare(items(10), "size", models=model, ranks="none")


def test_a_classifiers_warning_is_shown_once(caplog):
    class Noisy(RidgeClassifier):
        def fit(self, X, y):
            warnings.warn("mind the gap", stacklevel=1)
            return super().fit(X, y)

    movierev.compare(items(12), "size", models=Noisy(), ranks="none", repeats=2, jobs=1)
    assert caplog.text.count("mind the gap") == 1


def test_tables_from_python():
    numbered = pd.DataFrame(items(12).to_numpy())
    assert movierev.compare(numbered, 3, models="tallying", ranks="none").counts.items == 12
    with pytest.raises(MovierevError, match="DataFrame, not ndarray"):
        movierev.compare(numbered.to_numpy(), 3)
