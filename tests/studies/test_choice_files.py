"""Every layout gives the trials of the plain table."""

import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import rdata

import movierev
from movierev import MovierevError
from movierev.studies.people.readers.given_tables import each_table
from movierev.studies.people.readers.joining import answered_trials
from movierev.studies.people.settings import ChoiceColumns
from movierev.tabular.columns import read_user_table

CUES = ["taste", "price", "size"]
SHOWN = [f"{cue}_{side}" for side in "AB" for cue in CUES]
_rng = np.random.default_rng(0)
PLAIN = pd.DataFrame(_rng.integers(10, size=(36, 6)), columns=SHOWN).assign(
    participant=np.repeat(["p1", "p2", "p3"], 12),
    trial=np.tile(np.arange(12) + 1, 3),
    choice=_rng.choice(["A", "B"], 36),
)
DIFFERENCES = PLAIN[SHOWN[:3]].to_numpy() - PLAIN[SHOWN[3:]].to_numpy()


def read(*tables, **columns):
    return answered_trials([read_user_table(table) for table in tables], ChoiceColumns(**columns))


def assert_plain(trials, cues=CUES):
    frame = trials.frame.sort_values("participant", kind="stable")
    assert frame["participant"].tolist() == PLAIN["participant"].tolist()
    assert frame["chose_first"].tolist() == (PLAIN["choice"] == "A").tolist()
    assert list(trials.differences) == cues
    np.testing.assert_array_equal(trials.differences.loc[frame.index], DIFFERENCES)


def saved(table, path):
    table.to_csv(path, index=False)
    return path


def long():
    rows = pd.wide_to_long(PLAIN, CUES, ["participant", "trial"], "option", "_", "[AB]")
    rows = rows.reset_index()
    return rows.assign(choice=(rows["choice"] == rows["option"]).astype(int))


def test_a_condition_and_cues_on_which_lower_is_better():
    trials = read(PLAIN.assign(condition="none"), lower_is_better="Price")
    assert set(trials.frame["condition"]) == {"none"}
    np.testing.assert_array_equal(trials.differences, DIFFERENCES * [1, -1, 1])


@pytest.mark.parametrize(
    "change",
    [
        lambda t: t.sample(frac=1, random_state=0),
        lambda t: t.drop(columns="option"),
        lambda t: t.drop(columns="trial"),
        lambda t: t.assign(choice=PLAIN["choice"].repeat(2).to_numpy()),
        lambda t: t.assign(choice=t["choice"].replace(0, np.nan), rt=t["trial"] ** 2),
        lambda t: t.assign(block=(t["trial"] - 1) // 6, trial=(t["trial"] - 1) % 6)[::-1],
        lambda t: t.assign(choice=t["choice"] == 1).rename(
            columns={"participant": "id", "trial": "chid", "option": "alt"}
        )[::-1],
        lambda t: t.assign(trial=t.index // 2, option=t.index % 2 + 1).rename(
            columns={"participant": "respID", "trial": "obsID", "option": "altID"}
        ),
    ],
)
def test_a_row_for_each_option(change, tmp_path):
    assert_plain(read(saved(change(long()), tmp_path / "long.csv")))


def test_options_that_make_no_pair_are_refused():
    rows = long()
    third = rows[::2].assign(option="C", choice=0)
    with pytest.raises(MovierevError, match="line 2 has 3 row"):
        read(pd.concat([rows, third]))
    with pytest.raises(MovierevError, match="line 2 has both options chosen"):
        read(rows.assign(choice=[1, 1, *rows["choice"][2:]]))


def test_a_pair_shown_twice_and_a_payoff_make_no_row_for_each_option():
    twice = pd.concat([PLAIN.assign(side="left", choice=1), PLAIN.assign(side="right", choice=0)])
    assert read(twice.rename(columns={"trial": "pair"}), first="1").facts.trials == 72
    assert_plain(read(long().rename(columns={"choice": "outcome"})))
    with pytest.raises(MovierevError, match="--choice"):
        read(PLAIN.rename(columns={"choice": "key"}).assign(outcome=[0, 1] * 18))


def test_a_contradicted_first_is_refused():
    for table in (PLAIN, long()):
        assert_plain(read(table, first="A"))
        with pytest.raises(MovierevError, match="--first B contradicts"):
            read(table, first="B")


def test_lettered_options_with_numbered_cues():
    table = PLAIN.rename(
        columns=dict(zip(SHOWN, ["a1", "a2", "a3", "b1", "b2", "b3"], strict=True))
    )
    assert_plain(read(table.rename(columns={"participant": "vp"})), ["cue1", "cue2", "cue3"])


def test_hecks_own_file(samples):
    trials = read(next((samples / "published").rglob("heck2017_raw.RData")))
    assert trials.differences.shape == (104 * 160, 4)
    assert trials.differences.iloc[0].tolist() == [-2, 2, 2, 0]
    assert trials.frame["chose_first"][:2].tolist() == [True, False]


@pytest.mark.parametrize("name", [None, "{trial}_{column}", "{column}_{trial}"])
def test_qualtrics(name, tmp_path):
    table = PLAIN.rename(columns={"choice": "Q5"}).set_index("participant")
    if name:
        table = table.pivot(columns="trial")
        table.columns = [name.format(column=column, trial=trial) for column, trial in table.columns]
    table = table.reset_index(names="ResponseId").assign(Status="IP Address", Q1=30)
    preview = table[:1].assign(ResponseId="p0", Status="Survey Preview")
    heading = [[f"About {c}" for c in table], [json.dumps({"ImportId": c}) for c in table]]
    table = pd.concat([pd.DataFrame(heading, columns=table.columns), preview, table])
    assert_plain(read(saved(table, tmp_path / "survey.csv"), choice="Q5"))
    with pytest.raises(MovierevError, match="--choice"):
        read(table)


@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_jspsych(suffix, tmp_path):
    button = {"trial_type": "html-button-response", "stimulus": '<p class="a">One,\ntwo</p>'}
    for person, trials in PLAIN.groupby("participant"):
        rows = [{"trial_type": "survey-text", "response": {"Q0": "30"}}, button | {"response": 0}]
        rows.append(button | dict.fromkeys(SHOWN, 1) | {"response": 1, "task": "practice"})
        for trial in trials.to_dict("records"):
            rows.append({"trial_type": "html-keyboard-response", "stimulus": "+", "response": None})
            answer = {"response": "AB".index(trial["choice"]), "task": "choice"}
            rows.append(button | {column: trial[column] for column in SHOWN} | answer)
        rows = [row | {"trial_index": index} for index, row in enumerate(rows)]
        text = json.dumps(rows) if suffix == "json" else pd.DataFrame(rows, dtype=object).to_csv()
        (tmp_path / f"{person}.{suffix}").write_text(text)
    trials = read(*sorted(tmp_path.glob(f"*.{suffix}")))
    assert_plain(trials)
    assert trials.facts.other_rows == 3 * 15


def test_psychopy(tmp_path):
    files = []
    for person, trials in PLAIN.groupby("participant"):
        keys = {"key_resp.keys": trials["choice"].map({"A": "f", "B": "j"}), "go.keys": "space"}
        main = trials[SHOWN].assign(**keys, **{"trials.thisN": range(12)})
        practice = main[:2].rename(columns={"trials.thisN": "practice.thisN"})
        table = pd.concat([pd.DataFrame({"intro.keys": ["space"]}), practice, main])
        table = table.assign(participant=person, psychopyVersion="2024.2.4", **{"": None})
        files.append(saved(table, tmp_path / f"{person}_task.csv"))
    assert_plain(read(*files, first="f"))
    with pytest.raises(MovierevError, match="--first"):
        read(*files)
    with pytest.raises(MovierevError, match=r"p3_task.csv and again.csv are both of participant"):
        read(*files, saved(table[:-1], tmp_path / "again.csv"), first="f")


@pytest.mark.parametrize("compression", ["gzip", "bzip2", "xz"])
def test_r(compression, tmp_path):
    table = PLAIN.astype({"choice": "category", "participant": object})
    rdata.write_rds(tmp_path / "one.rds", table, compression=compression)
    rdata.write_rda(tmp_path / "two.RData", {"a": table, "b": table}, compression=compression)
    assert_plain(read(tmp_path / "one.rds"))
    with pytest.raises(MovierevError, match=r"several data frames \(a, b\)"):
        read(tmp_path / "two.RData")


def test_spss_labels_name_the_choices_and_leave_cues_numbers(tmp_path):
    words = {number: f"Level {number}" for number in range(10)} | {0: "None"}
    labels = {"choice": {1: "Option B", 2: "Option A"}, "taste_A": words, "size_B": {0: "tiny"}}
    table, path = PLAIN.assign(choice=PLAIN["choice"].map({"A": 2, "B": 1})), tmp_path / "a.sav"
    pyreadstat.write_sav(table, path, variable_value_labels=labels)
    assert_plain(read(path))
    assert_plain(read(path, first="2"))
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(MovierevError, match="damaged"):
        read(path)


@pytest.mark.parametrize("odd", ["", "n,x,note", "7, 8 ,é", "7", '7,8,"a\nb"', '7,8,"a', "7,8,9,1"])
def test_the_middle_of_a_long_file_is_read_as_a_short_one_is(odd, monkeypatch):
    from movierev.tabular import formats, grid

    lines = ["Title", "n,x,note", *(f'{n},{n % 7},"a, b"' for n in range(60)), "Total,1,"]
    content = "\r\n".join([*lines[:30], odd, *lines[30:]]).encode()
    short = grid.read_grid(content)
    monkeypatch.setattr(formats, "_CHARACTERS_AT_ONCE", 7)
    monkeypatch.setattr(grid, "_CELLS_AT_ONCE", 1)
    monkeypatch.setattr(grid, "_HEADER_ROWS", 15)
    long = grid.read_grid(content)
    pd.testing.assert_frame_equal(long.cells, short.cells)
    assert long.misshapen == short.misshapen


def page_file(folder, name, participant, day, seed=0, **newer):
    table = movierev.design(5, seed=seed).query("participant == @participant and day == @day")
    return saved(table.assign(choice="A", **newer), folder / name)


def test_old_and_new_files_of_one_study_are_joined(tmp_path):
    new = page_file(tmp_path, "new.csv", 1, 3, left="B", rt_ms=900, study="s1")
    trials = read(page_file(tmp_path, "old.csv", 1, 1), new)
    assert trials.frame["day"].value_counts().to_dict() == {1: 50, 3: 20}
    with pytest.raises(MovierevError, match=r"new.csv and other.csv are of different studies"):
        read(new, page_file(tmp_path, "other.csv", 2, 1, study="s2"))
    with pytest.raises(MovierevError, match=r"new.csv and new \(1\).csv"):
        read(new, page_file(tmp_path, "new (1).csv", 1, 3, rt_ms=800))


@pytest.mark.parametrize("day", [1, 2])
def test_unmarked_files_of_two_studies_are_refused(day, tmp_path):
    ours = [page_file(tmp_path, f"{n}.csv", n, 1) for n in range(1, 6)]
    with pytest.raises(MovierevError, match=r"csv and theirs.csv .*different studies"):
        read(*ours, page_file(tmp_path, "theirs.csv", 1, day, seed=1))


def test_someone_without_day_1_is_named_and_left_out():
    table = movierev.design(3, simulate="tallying").query("day != 3")
    table = table.query("participant != 2 or day != 1")
    result = movierev.choices(table, models="tallying,coin_flip", ranks="none", jobs=1)
    assert result.facts.no_first_day == ["2"]
    assert result.people["participant"].tolist() == ["1", "3"]
    assert list(result.by_day.index) == [2, 4, 5, 6]
    assert "No day 1" in repr(result)


def test_a_folder_with_a_file_for_each_person(tmp_path):
    for name, trials in PLAIN.groupby("participant"):
        saved(trials.drop(columns="participant"), tmp_path / f"{name}.csv")
    assert_plain(read(*each_table([tmp_path])))


def test_a_list_of_frames_whose_index_names_the_trials():
    frames = [its.set_index(["participant", "trial"]) for _, its in PLAIN.groupby("participant")]
    assert_plain(read(*each_table([frames])))


@pytest.mark.parametrize(
    "table",
    [
        PLAIN.drop(columns="participant"),
        PLAIN.rename(columns={"participant": "Proband"}).drop(columns="trial"),
        PLAIN.rename(columns={"participant": "Proband"}).assign(trial=range(36)),
        PLAIN.rename(columns={"participant": "Proband"}).sort_values("trial"),
    ],
)
def test_several_people_are_not_taken_for_one(table):
    with pytest.raises(MovierevError, match="--participant"):
        read(table)


def test_numbered_cues_go_by_their_numbers_unless_they_are_named():
    numbers = dict(zip(CUES, ["cue2", "cue9", "cue10"], strict=True))
    table = PLAIN.rename(columns={it: numbers[it[:-2]] + it[-2:] for it in SHOWN})
    assert_plain(read(table.sort_index(axis=1)), ["cue2", "cue9", "cue10"])
    assert list(read(table, cues="cue9,cue2").differences) == ["cue9", "cue2"]


def test_the_place_where_an_option_was_shown_is_no_cue():
    assert_plain(read(long().assign(position=[1, 2, 2, 1] * 18)))


def test_cues_of_text_are_named():
    words = PLAIN.assign(**{it: np.where(PLAIN[it] > 4, "high", "low") for it in SHOWN})
    with pytest.raises(MovierevError, match=r"taste_A and taste_B hold text \(high, low\)"):
        read(words)
