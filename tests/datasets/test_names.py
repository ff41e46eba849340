"""The catalogue and the download, on a made-up file, so that no samples are needed."""

import hashlib
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import movierev
from movierev import MovierevError
from movierev.datasets.catalog import DATASETS, HOST
from tests.mirror import serving

QUICK = {"models": "tallying,take_the_best", "ranks": "none", "jobs": 1}
CLOSED = "http://127.0.0.1:9"


@pytest.fixture
def served(home, tmp_path, monkeypatch):
    """The mirror's file for binz2022, in which two made-up people follow the sum of the cues."""
    cues = np.random.default_rng(0).choice([-1, 1], (120, 4)) * [1, 1, 1, 0]
    table = pd.DataFrame(cues, columns=["x0", "x1", "x2", "x3"]).assign(
        participant=np.repeat([0, 1], 60), task=0, choice=(cues.sum(axis=1) < 0).astype(int)
    )
    file = tmp_path / "mirror" / HOST / DATASETS["binz2022"].path
    file.parent.mkdir(parents=True)
    table.assign(target=table["choice"]).to_csv(file, index=False)
    checksum = hashlib.sha256(file.read_bytes()).hexdigest()
    monkeypatch.setitem(DATASETS, "binz2022", replace(DATASETS["binz2022"], sha256=checksum))
    with serving(tmp_path / "mirror") as address:
        monkeypatch.setenv("MOVIEREV_MIRROR", address)
        yield file


@pytest.mark.parametrize("first", ["import movierev.datasets.load", "movierev.datasets()"])
def test_the_package_and_the_function_leave_each_other_alone(first):
    code = f"""import movierev; {first}
import movierev.datasets.catalog as catalog
from movierev import datasets
assert list(datasets()["name"]) == list(movierev.datasets()["name"]) == list(catalog.DATASETS)"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_list_needs_no_pandas(cli):
    code = "import sys; sys.modules.update(pandas=None, numpy=None, requests=None); "
    code += "from movierev.cli import main; main()"
    shown = subprocess.check_output([sys.executable, "-c", code, "datasets"], text=True)
    assert "heck2017: 104 people" in shown and "Terms: GPL-3.0" in shown
    assert len(json.loads(cli("datasets", "--format", "json").stdout)) == 10


def test_a_file_is_downloaded_once_and_starts_no_warehouse(served, home, monkeypatch):
    first = movierev.load_dataset("binz2022")
    monkeypatch.setenv("MOVIEREV_MIRROR", CLOSED)
    assert movierev.load_dataset("binz2022").equals(first)
    assert list(home.iterdir()) == []


@pytest.mark.parametrize("fault", ["wrong SHA-256", "status 404", "ConnectionError"])
def test_a_failed_download_says_where_a_copy_will_do(served, tmp_path, monkeypatch, fault):
    content, place = served.read_bytes(), tmp_path / "cache" / "exp2.csv"
    if fault == "wrong SHA-256":
        served.write_bytes(content[:-20])
    elif fault == "status 404":
        served.unlink()
    else:
        monkeypatch.setenv("MOVIEREV_MIRROR", CLOSED)
    with pytest.raises(MovierevError, match=fault) as refusal:
        movierev.load_dataset("binz2022")
    assert f"put it at {place}" in str(refusal.value)
    assert list(place.parent.iterdir()) == []
    place.write_bytes(content)
    assert len(movierev.load_dataset("binz2022")) == 120


def test_a_damaged_copy_is_never_read(served, tmp_path, monkeypatch):
    whole, place = movierev.load_dataset("binz2022"), tmp_path / "cache" / "exp2.csv"
    place.write_text("x0\n1\n")
    assert movierev.load_dataset("binz2022").equals(whole)
    place.write_text("x0\n1\n")
    monkeypatch.setenv("MOVIEREV_MIRROR", CLOSED)
    with pytest.raises(MovierevError, match=r"exp2\.csv has the wrong SHA-256"):
        movierev.load_dataset("binz2022")


def test_a_real_file_wins_but_a_repeat_keeps_to_the_name(served, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = movierev.choices("binz2022", **QUICK)
    assert result.by_person["tallying"].tolist() == [1, 1]
    movierev.write_page(result, "page.html")
    page = Path("page.html").read_text()
    assert "movierev choices binz2022 " in page and "Binz, Gershman" in page

    movierev.load_dataset("binz2022").head(60).to_csv("binz2022", index=False)
    assert len(movierev.choices("binz2022", **QUICK).people) == 1
    assert movierev.repeat(result.run_id, jobs=1).by_person.equals(result.by_person)


@pytest.mark.parametrize(
    ("command", "name", "advice"),
    [
        ("ingest", "heck2017", "movierev choices heck2017"),
        ("choices", "imdb2011", "movierev ingest imdb2011"),
        ("choices", "heck", "Did you mean heck2017?"),
        ("ingest", "imdb_2011", "Did you mean imdb2011?"),
    ],
)
def test_a_wrong_name_gets_advice(cli, command, name, advice):
    assert advice in cli(command, name, status=1).stderr
