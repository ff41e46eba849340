"""Time movierev as users meet it: all with `make bench`, one part with `make bench ONLY=models`."""

import compileall
import os
import pkgutil
import platform
import sys
import tempfile
from pathlib import Path

# Imported when run: a child process starts with its parent's peak memory.
PARTS = {
    "simulations": "commands:simulations",
    "cores": "commands:cores",
    "pools": "pools:against_joblib",
    "commands": "commands:quick_commands",
    "pages": "ingestion:pages",
    "imdb": "ingestion:imdb_files",
    "tables": "ingestion:tables",
    "long-table": "ingestion:long_table",
    "million": "ingestion:million",
    "snapshots": "ingestion:snapshots",
    "largest-files": "ingestion:largest_files",
    "onto-bundled": "ingestion:onto_bundled",
    "own-data": "own_data:growth",
    "models": "models:against_scikit_learn",
}


def main() -> None:
    if unknown := set(sys.argv[1:]) - set(PARTS):
        raise SystemExit(f"Unknown part {unknown.pop()}. Choose from: {', '.join(PARTS)}.")
    # An installed package has its bytecode, but a checkout may not.
    compileall.compile_dir(Path(__file__).parents[1] / "movierev", quiet=1)
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in sys.argv[1:] or PARTS:
        print(f"\n{name}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            pkgutil.resolve_name(PARTS[name])(Path(folder))


if __name__ == "__main__":
    main()
