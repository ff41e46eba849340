import io
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import typer

from movierev.cli import app

ROOT = Path(__file__).parents[2]
QUICK = ("--draws", 3, "--replications", 2)


def test_evaluate_fits_a_terminal_and_names_its_stand_ins(cli, bundled):
    text = cli("evaluate", "--train-year", 2000, *QUICK).stdout
    assert max(map(len, text.splitlines())) <= 80
    words = " ".join(text.split())
    for expected in ("IMDb votes (in place of the paper's Facebook likes)", "912.4"):
        assert expected in words
    assert len(text.splitlines()) <= 52
    assert text.split("\n\n")[-1].startswith("Do more flexible models predict better? ")
    details = cli("repeat", 1, "--details").stdout
    assert max(map(len, details.splitlines())) <= 80
    assert "The paper's ranks" in details and "take_the_best" not in details


def test_csv_and_json_carry_the_same_accuracies(cli, small):
    command = ("evaluate", "--ranks", "paper", "--draws", 0, "--format")
    table = pd.read_csv(io.StringIO(cli(*command, "csv").stdout))
    models = json.loads(cli(*command, "json").stdout, parse_constant=pytest.fail)["models"]
    assert len(table) == 21
    assert table["accuracy"].tolist() == [model["accuracy"] for model in models]


def test_flexibility_prints_the_matrix_and_table_1(cli):
    text = cli("flexibility", "--replications", 2).stdout
    assert max(map(len, text.splitlines())) <= 80
    assert "89.2%" in text
    matrix = json.loads(cli("flexibility", "--replications", 2, "--format", "json").stdout)[
        "matrix"
    ]
    assert pd.DataFrame(matrix).shape == (21, 21)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("evaluate --train-year 1950", "known for 1998-2013"),
        ("evaluate --test-years 2001,2020", "No film of 2020"),
        ("evaluate --test-years 2000-2003", "cannot both train and test"),
        ("evaluate --train-year 2013", "--test-years"),
        ("evaluate --top 5", "--train-pairs"),
        ("evaluate --test-pairs 0", "--test-pairs must be"),
        ("evaluate --models logistic,random_forrest", "Did you mean random_forest"),
        ("evaluate --models logistic,lda,svm", "at least 4 models"),
        ("evaluate --cues budget,buzz", "Unknown cue 'buzz'"),
        ("evaluate --cues budget,facebook_likes", "has facebook_likes"),
        ("evaluate --cues gross_domestic", "is the criterion"),
        ("evaluate --jobs 0", "jobs must be"),
        ("flexibility --replications 1", "replications"),
        ("sql SELEC", "movierev ingest"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(cli, home, arguments, cause):
    result = cli(*arguments.split(), status=1)
    assert cause in result.stderr
    assert result.stdout == ""
    assert list(home.iterdir()) == []


def test_home_goes_before_or_after_the_command(cli, bundled_template):
    query = ("sql", "SELECT title FROM movies WHERE year = 2009 AND rank = 1", "--format", "csv")
    assert cli("--home", bundled_template, *query).stdout == "title\nAvatar\n"
    assert cli(*query, "--home", bundled_template).stdout == "title\nAvatar\n"


def test_help_and_sql_import_nothing_slow(small):
    script = (
        "import sys; from movierev.cli import app; app(['sql', 'FROM movies LIMIT 1'], "
        "standalone_mode=False); print({'pandas', 'numpy', 'numba', 'rich'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("set()\n")


def test_every_command_is_documented():
    manual = (ROOT / "docs" / "commands.md").read_text()
    for command in typer.main.get_command(app).commands:
        assert f"`movierev {command}" in manual


def test_agreement_with_table_1_needs_three_of_its_models(cli):
    quick = ("flexibility", "--replications", 2, "--models")
    assert "Table 1's at" not in cli(*quick, "lda,tallying,unit_weights").stdout
    text = cli(*quick, "coin_flip,unit_weights,take_the_best,lda").stdout
    assert "Table 1's at Spearman 1.00." in " ".join(text.split())


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no device that is always full")
@pytest.mark.parametrize("query", ["SELECT 1", "FROM records"])
def test_output_to_a_full_disk_names_the_cause(small, query):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "movierev", "sql", query, "--format", "csv"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1
    assert result.stderr.startswith("Error: The output is incomplete: No space left")
    assert len(result.stderr.splitlines()) == 1


def test_a_library_that_the_demo_left_out_is_named_with_the_cure(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "statsmodels.multivariate.factor", None)
    assert "make install" in cli("design", "--pilot", "ratings.csv", status=1).stderr
