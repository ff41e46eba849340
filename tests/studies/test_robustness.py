import shutil

import pandas as pd
import pytest

import movierev
from movierev.report.views import document_of

pytestmark = pytest.mark.usefixtures("few_variations")

QUICK = {
    "draws": 3,
    "replications": 2,
    "models": "coin_flip,tallying,take_the_best,lda,naive_bayes",
}


def test_each_variation_is_the_experiment_with_one_choice_changed(small, say):
    result = movierev.robustness(**QUICK)
    table = result.table
    assert set(table["varied"]) == {"nothing", "train_year", "train_pairs", "cues", "ranking"}
    assert set(table["scale"]) == {"measured", "paper", "raw", "noise"}
    assert not table.duplicated(["variation", "scale", "cue_users_only"]).any()

    summary = repr(result)
    assert len(summary.splitlines()) <= 45 and "Training year:" not in summary
    as_given = table.query("varied == 'nothing'")
    assert document_of(result).tables["specifications"].iloc[0].tolist()[:5] == [
        "As given",
        *(f"{(as_given[key] == 'yes').sum()} of {len(as_given)}" for key in result.answers),
        f"{as_given.query('cue_users_only')['r'].median():z.2f}",
    ]

    [early] = set(table.query("choice == 'known before release'")["cues"])
    assert early.startswith("budget,runtime,genres:")
    alone = movierev.evaluate(cues=early, log=True, **QUICK | {"draws": 2})
    rows = result.by_model.query("choice == 'known before release' and log")
    assert rows["accuracy"].tolist() == pytest.approx(alone.accuracy["mean"].tolist())
    found = table.query("choice == 'known before release' and log and scale == 'paper'")
    assert found["r"].tolist() == pytest.approx(
        alone.tradeoffs["paper"].estimates[["r", "r_cue_users"]].tolist()
    )

    say("imdb_page", [("tt9000001", "Later", 2000, "gross_domestic", 9e8)])
    pd.testing.assert_frame_equal(movierev.repeat(1).table, table)


def test_an_interrupted_run_resumes_to_the_same_numbers(small, small_template, tmp_path, workers):
    totals = []

    def interrupt(activity, done, total):
        if activity == "Scoring variations":
            totals.append(total)
            if len(totals) == 6:
                raise KeyboardInterrupt

    settings = QUICK | {"ranks": "paper", "jobs": 1}
    with pytest.raises(KeyboardInterrupt):
        movierev.robustness(progress=interrupt, **settings)
    resumed = movierev.robustness(progress=interrupt, **settings)
    assert totals[-1] == totals[0] - 5
    other = shutil.copytree(small_template, tmp_path / "other")
    whole = movierev.robustness(home=other, **settings | {"jobs": 2})
    pd.testing.assert_frame_equal(resumed.table, whole.table)
