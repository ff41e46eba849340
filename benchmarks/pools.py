"""movierev's worker pool against joblib's, on whole commands.

Run as a script, this file is `movierev` with joblib's pool in place of its own.
"""

import shutil
import statistics
import sys
from pathlib import Path

from timing import MOVIEREV, timed

ROUNDS = 5
POOLS = {"ours": MOVIEREV, "joblib": (sys.executable, __file__)}


def against_joblib(folder: Path) -> None:
    """The two take turns, so that other work on the machine slows both alike."""
    stored, home = folder / "stored", folder / "home"
    timed(*MOVIEREV, "evaluate", "--home", stored)
    for command in ("evaluate --resamples 0", "evaluate", "flexibility"):
        seconds: dict[str, list[float]] = {pool: [] for pool in POOLS}
        for turn in range(ROUNDS):
            for pool in sorted(POOLS, reverse=turn % 2 == 1):
                if command != "flexibility":
                    shutil.copytree(stored, home)
                seconds[pool].append(timed(*POOLS[pool], *command.split(), "--home", home).seconds)
                shutil.rmtree(home, ignore_errors=True)
        for pool, times in seconds.items():
            each = " ".join(f"{time:.1f}" for time in times)
            print(f"{command:22} {pool:7} median {statistics.median(times):5.1f} s  ({each})")
        ratios = [theirs / ours for ours, theirs in zip(*seconds.values(), strict=True)]
        print(
            f"{command:22} joblib takes {statistics.median(ratios):.2f} times as long "
            f"({min(ratios):.2f} to {max(ratios):.2f})",
            flush=True,
        )


def _on_joblib(function, tasks, spare):
    from joblib import Parallel, delayed, parallel_config

    with parallel_config("loky", inner_max_num_threads=1):
        pool = Parallel(min(spare + 1, len(tasks)), return_as="generator")
        yield from enumerate(pool(delayed(function)(task) for task in tasks))


if __name__ == "__main__":
    from movierev.cli import main
    from movierev.parallel import runner

    runner._on_this_machine = _on_joblib
    runner.start_early = lambda *_: False
    main()
