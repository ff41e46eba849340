"""What a wheel and a source archive hold, and what the demo can do without."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder

from scripts.demo_requirements import LEFT_OUT

PROJECT = Path(__file__).parents[1]


def shipped(builder, folder):
    return {Path(file.distribution_path) for file in builder(str(folder)).recurse_included_files()}


def test_the_wheel_holds_the_whole_package_and_its_data():
    wanted = {
        path.relative_to(PROJECT)
        for path in (PROJECT / "movierev").rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }
    wanted |= {
        Path("movierev", name)
        for name in (
            "_schemas/variables.toml",
            "_snapshots/films/records.csv",
            "_snapshots/small/records.csv",
            "_warehouse/derived/0_price_index.sql",
            "_warehouse/migrations/001_initial.sql",
        )
    }
    assert wanted - shipped(WheelBuilder, PROJECT) == set()


@pytest.mark.parametrize("builder", [WheelBuilder, SdistBuilder])
def test_a_users_files_in_the_checkout_are_never_shipped(builder, tmp_path):
    shutil.copy(PROJECT / "pyproject.toml", tmp_path)
    for name in (
        "README.md",
        "LICENSE",
        "LICENSE-DATA.md",
        "movierev/new/module.py",
        "movierev/warehouse/private.duckdb",
        "warehouse/private.duckdb",
        "warehouse/private.sql",
        "raw/archive/private.json",
        "raw/snapshots/private/records.csv",
        "private.csv",
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    files = shipped(builder, tmp_path)
    assert Path("movierev/new/module.py") in files
    assert [file for file in files if "private" in str(file)] == []


def test_the_demo_runs_without_the_libraries_that_it_leaves_out():
    code = f"""
import sys
from importlib.metadata import Distribution

left_out, discover = {LEFT_OUT}, Distribution.discover
sys.modules.update(dict.fromkeys(left_out.values()))
Distribution.discover = lambda **by: iter(()) if by.get("name") in left_out else discover(**by)

from movierev.cli import main

main()
"""
    quickly = ["--draws=3", "--replications=2", "--resamples=0"]
    command = [sys.executable, "-c", code, "evaluate", "--train-year=2000", *quickly]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "70.5%" in done.stdout  # tallying, on the reported draw
