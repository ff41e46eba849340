import subprocess
import sys

import pytest

from movierev.working_folders import remove_abandoned, working_folder

# Dies as under kill -9, just before finished work would be moved into place.
KILLED = """
import os, pathlib, movierev
os.link = pathlib.Path.replace = lambda *paths: os._exit(9)
movierev.{call}
"""


def leftovers(folder):
    return list(folder.rglob(".movierev-work-*"))


@pytest.mark.parametrize(
    "call",
    [
        "purge('vega')",
        "snapshot(os.environ['MOVIEREV_HOME'] + '/pinned')",
        "store.warehouse.Warehouse(os.environ['MOVIEREV_HOME'] + '/new').writing().__enter__()",
    ],
)
def test_the_next_run_removes_what_a_killed_one_left(small, call):
    script = "import movierev.store.warehouse" + KILLED.format(call=call)
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert any(path.is_dir() and list(path.iterdir()) for path in leftovers(small))
    exec(f"import os; import movierev.store.warehouse; movierev.{call}", {})
    assert not leftovers(small)


def test_live_work_and_a_users_files_are_left_alone(tmp_path):
    mine = [tmp_path / ".movierev-work-notes", tmp_path / "movierev.duckdb.backup01"]
    for folder in mine:
        folder.mkdir()
        (folder / "movierev.duckdb").touch()
    if sys.platform != "win32":
        (tmp_path / f".movierev-work-{'0' * 32}").symlink_to(mine[0])
    with working_folder(tmp_path) as live:
        remove_abandoned(tmp_path)
        assert live.is_dir()
    assert not live.exists()
    assert all((folder / "movierev.duckdb").exists() for folder in mine)
