import inspect
import logging
import shutil
import subprocess
import sys
from dataclasses import MISSING, fields
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import movierev
from movierev import MovierevError, checksum
from movierev.flexibility.settings import RecoverySettings
from movierev.studies.items.settings import ComparisonSettings
from movierev.studies.movies.settings import EvaluationSettings, FilmSettings, RobustnessSettings
from movierev.studies.people.settings import ChoiceSettings

PACKAGE = Path(movierev.__file__).parent
ITEMS = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 3)), columns=["a", "b", "size"])
FOUR = "coin_flip,tallying,take_the_best,lda"


def test_a_run_on_a_dataframe_starts_no_warehouse_and_measures_flexibility_once(home, caplog):
    first = movierev.compare(ITEMS, "size", models=FOUR, replications=2)
    with caplog.at_level(logging.INFO, "movierev"):
        movierev.compare(ITEMS, "a", models=FOUR, replications=2)
    assert "Using the stored flexibility." in caplog.messages
    assert first.run_id is None
    assert list(home.iterdir()) == []


def test_a_warehouse_that_exists_records_it(small):
    assert movierev.compare(ITEMS, "size", models="tallying", ranks="none").run_id == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"ranks": "none"}, "left flexibility out"), ({"ranks": "paper"}, "four or more models")],
)
def test_a_missing_tradeoff_says_why(options, cause):
    result = movierev.compare(ITEMS, "size", models="tallying,lda", **options)
    with pytest.raises(MovierevError, match=cause):
        _ = result.tradeoff


def test_a_result_shows_as_its_summary():
    result = movierev.compare(ITEMS, "size", models="tallying,lda", ranks="none")
    best = f"{result.accuracy['accuracy'].max():.1%}"
    assert best in repr(result) and best in result._repr_html_()
    assert "Comparison(" not in repr(result)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("evaluate", EvaluationSettings),
        ("pairs", FilmSettings),
        ("robustness", RobustnessSettings),
        ("measure_flexibility", RecoverySettings),
        ("compare", ComparisonSettings),
        ("choices", ChoiceSettings),
    ],
)
def test_a_function_shows_every_setting_with_its_default(name, settings):
    parameters = inspect.signature(getattr(movierev, name)).parameters
    assert not any(one.kind is one.VAR_KEYWORD for one in parameters.values())
    for field in fields(settings):
        default = inspect.Parameter.empty if field.default is MISSING else field.default
        assert parameters[field.name].default == default


def test_a_count_must_be_whole():
    assert FilmSettings(top=np.float64(50)).top == 50
    with pytest.raises(MovierevError, match="--train-pairs must be a whole number"):
        movierev.pairs(train_pairs=2.5)


@pytest.fixture
def package_copy(tmp_path):
    return shutil.copytree(PACKAGE, tmp_path / "movierev")


def test_an_edit_to_any_file_changes_the_code_checksum(package_copy, monkeypatch):
    sums = {checksum.code_checksum()}
    monkeypatch.setattr(checksum, "__file__", str(package_copy / "checksum.py"))
    assert checksum.code_checksum.__wrapped__() in sums
    for name in ("pairing.py", "models/trees.py", "studies/movies/draws.py"):
        (package_copy / name).write_text("edited")
        sums.add(checksum.code_checksum.__wrapped__())
    assert len(sums) == 4


STUDY = """
from dataclasses import dataclass

import numpy as np

from movierev.flexibility.settings import RankSettings
from movierev.progress import silent
from movierev.recording.study import run_study
from movierev.stats.scores import Scores
from movierev.studies.accuracy import OwnTablesResult, model_table
from movierev.studies.own_tables import study_of_tables

@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Rows(OwnTablesResult):
    study = "rows"

def count(data, context, flexibility):
    settings, tables = data
    correct = np.full((1, 1, 1), len(tables[0].grid.cells))
    scores = Scores(context.models, correct, np.array([25]), np.empty((0, 1)))
    table = model_table(scores, flexibility)
    return Rows(settings=settings, sources=tables, accuracy=table, tradeoffs={}, recovery=None)

STUDY = study_of_tables(RankSettings, lambda settings, inputs: (settings, inputs.tables), count)

def rows(file):
    return run_study(STUDY, RankSettings(ranks="none"), [file], "lda", None, 1, None, silent)
"""
COMMAND = """
"Count a table's rows."
from movierev.cli.options import Format
from movierev.cli.results import print_result
from movierev.studies import rows as study

def rows(file: str) -> None:
    print_result(study.rows(file), Format.table)
"""


def test_two_files_make_a_study_with_a_command_a_summary_and_a_record(package_copy, tmp_path):
    (package_copy / "studies" / "rows.py").write_text(STUDY)
    (package_copy / "cli" / "studies" / "rows.py").write_text(COMMAND)
    if not (package_copy / "_schemas").exists():
        for folder in ("schemas", "warehouse/migrations", "warehouse/derived"):
            shutil.copytree(PACKAGE.parent / folder, tmp_path / folder)
    ITEMS.to_csv(tmp_path / "items.csv", index=False)

    def run(*arguments):
        command = [sys.executable, "-m", "movierev", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)

    assert "Count a table's rows." in run("--help").stdout
    assert "80.0%" in run("rows", "items.csv").stdout
    assert "The numbers are those of run 1." in run("repeat", "1").stderr
