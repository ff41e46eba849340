"""What a page gives under "To repeat this" writes the same page in someone else's folder."""

import shlex
import shutil

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from sklearn.linear_model import RidgeClassifier

import movierev
from movierev.report.views import document_of
from movierev.report.views.sections import recipes

PAGE = "my page.html"
MODELS = ("--models", "coin_flip,tallying,take_the_best,lda")
ITEMS = pd.DataFrame(np.random.default_rng(0).random((12, 3)), columns=["it's $big", "a b", "c"])


def read(folder):
    page = BeautifulSoup((folder / PAGE).read_bytes(), "lxml")
    assert str(folder) not in page.text
    return page.pre.text, page.text


@pytest.fixture
def move_to(tmp_path, monkeypatch):
    def move(name):
        (folder := tmp_path / name).mkdir()
        monkeypatch.chdir(folder)
        monkeypatch.setenv("MOVIEREV_HOME", str(folder))
        return folder

    return move


def repeated(sender, move_to, cli, *files):
    commands, text = read(sender)
    recipient = move_to("recipient")
    for file in files:
        shutil.move(file, recipient)
    for line in commands.splitlines():
        cli(*shlex.split(line)[1:])
    assert read(recipient)[1] == text
    return commands


def test_the_bundled_films_need_only_the_options_that_were_changed(bundled, monkeypatch):
    monkeypatch.setattr(recipes, "film_data", pytest.fail)  # a second warehouse takes seconds
    result = movierev.evaluate(ranks="paper", draws=0, replications=5, top=100, models=MODELS[1])
    assert document_of(result).commands == [
        f"movierev report --ranks paper --draws 0 --models {MODELS[1]} --out report.html"
    ]


def test_other_films_need_the_senders_snapshot(small, move_to, cli):
    sender = move_to("sender")
    options = ["--ranks", "paper", "--draws", 0, "--top", 16, "--train-pairs", 20, "--log"]
    options += ["--test-pairs", 5, "--test-years", 2001]
    cli("report", *options, *MODELS, "--out", PAGE, "--home", small)
    cli("snapshot", "films", "--home", small)
    assert repeated(sender, move_to, cli, sender / "films").startswith("movierev ingest films\n")


def test_a_table_of_items_is_named_without_its_folder(move_to, cli):
    sender = move_to("sender")
    ITEMS.to_csv(file := sender / "-my items.csv", index=False)
    options = ["--criterion", "it's $big", "--ranks", "none", "--repeats", 2]
    cli("compare", file, *options, *MODELS, "--out", sender / PAGE)
    assert "--pairs" not in repeated(sender, move_to, cli, file)


def test_choices_keep_the_pairs_of_columns_that_were_named(move_to, cli):
    sender = move_to("sender")
    trials = pd.DataFrame(np.random.default_rng(0).random((24, 2)), columns=["now", "later"])
    trials.assign(who=[1, 2] * 12, choice=list("xxy") * 8).to_csv("trials.csv", index=False)
    options = ["--participant", "who", "--cues", "now:later", "--first", "x", "--train", 6]
    cli("choices", "trials.csv", *options, "--ranks", "none", "--models", "lda", "--out", PAGE)
    repeated(sender, move_to, cli, sender / "trials.csv")


def test_a_dataframe_and_a_model_object_get_python(move_to):
    sender = move_to("sender")
    models = ["tallying", {"mine": RidgeClassifier()}]
    movierev.write_page(movierev.compare(ITEMS, "c", models=models, ranks="none", repeats=2), PAGE)
    code, text = read(sender)
    recipient = move_to("recipient")
    exec(code, {"table": ITEMS, "model_1": RidgeClassifier()})
    assert read(recipient)[1] == text
