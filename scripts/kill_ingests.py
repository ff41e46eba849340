"""Kill ingests at random moments, and check that each leaves the state before or the state after.

python scripts/kill_ingests.py --kills 50
"""

import argparse
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import movierev
from movierev.store.query import sql_rows
from movierev.store.warehouse import Warehouse

_TABLES = ("records", "origins", "decisions", "observations", "movies")
_FINGERPRINT = " UNION ALL ".join(
    f"SELECT '{table}', count(*), bit_xor(hash(t)) FROM {table} AS t" for table in _TABLES
)


def state(home: Path) -> object:
    """An empty warehouse and none at all are the same state."""
    rows = sorted(sql_rows(_FINGERPRINT, home=home)[1]) if Warehouse(home).exists() else []
    return [row for row in rows if row[1]]


def start_ingest(home: Path) -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-m", "movierev", "ingest", "--home", str(home)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def kill_ingests(kills: int, seed: int) -> Counter[str]:
    """Half start from a small warehouse, half from none. A third are Ctrl-C, the rest kill -9."""
    chance, outcomes = random.Random(seed), Counter[str]()
    with tempfile.TemporaryDirectory() as folder, movierev.temporary_warehouse("small") as small:
        whole = Path(folder) / "whole"
        began = time.monotonic()
        start_ingest(whole).wait()
        duration, after = time.monotonic() - began, state(whole)
        while sum(outcomes.values()) < kills:
            attempt, home = sum(outcomes.values()), Path(folder) / "home"
            if attempt % 2:
                shutil.copytree(small, home)
            before, process = state(home), start_ingest(home)
            # The writing comes last, so later moments are likelier.
            time.sleep(duration * chance.random() ** 0.5)
            running = process.poll() is None
            process.send_signal(signal.SIGINT if attempt % 3 == 2 else signal.SIGKILL)
            process.wait()
            found = state(home)
            movierev.ingest(home=home)
            if found not in (before, after) or state(home) != after:
                outcomes["damaged"] += 1
            elif running:
                outcomes["before" if found == before else "after"] += 1
            shutil.rmtree(home)
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    outcomes = kill_ingests(arguments.kills, arguments.seed)
    print(", ".join(f"{outcomes[name]} {name}" for name in ("before", "after", "damaged")))
    sys.exit(bool(outcomes["damaged"]))


if __name__ == "__main__":
    main()
