"""Every command, and its Python function, on the bundled films."""

import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

from timing import MOVIEREV, Timing, python, show, timed


def simulations(folder: Path) -> None:
    """Against the recovery on stock scikit-learn, which takes some five minutes."""
    baseline = timed(sys.executable, Path(__file__).with_name("baseline.py"))
    show("baseline.py", baseline)

    def report(work: str, timing: Timing, more: str = "") -> None:
        show(work, timing, f"baseline takes {baseline.seconds / timing.seconds:.0f} x  {more}")

    # An empty cache of kernels is what a new installation has.
    cache, home = {"NUMBA_CACHE_DIR": str(folder / "kernels")}, folder / "home"
    first = timed(*MOVIEREV, "evaluate", "--home", home, environment=cache)
    report(
        "evaluate, first after installing", first, f"progress after {_first_progress(folder):.1f} s"
    )

    def both(command: str, call: str, fresh: bool = False) -> Timing:
        """Time a command and its function, and return the command's timing."""
        timings = []
        for work, words in (
            (command, (*MOVIEREV, *command.split())),
            (call, python(f"import movierev; movierev.{call}")),
        ):
            copy = folder / "copy"
            if not fresh:
                shutil.copytree(home, copy)
            timing = timed(*words, environment=cache | {"MOVIEREV_HOME": str(copy)})
            report(f"  {work}" if work == call else work.split(" --out")[0], timing)
            shutil.rmtree(copy)
            timings.append(timing)
        return timings[0]

    two = both("flexibility", "measure_flexibility()", fresh=True)
    one = timed(*MOVIEREV, "flexibility", "--jobs", 1, "--home", folder / "one", environment=cache)
    report("flexibility --jobs 1", one, f"all cores give {one.seconds / two.seconds:.2f} x")
    both("evaluate", "evaluate()")
    both("evaluate --resamples 0", "evaluate(resamples=0)")
    both(
        "evaluate --train-year 2003 --train-pairs 1000 --draws 50",
        "evaluate(2003, train_pairs=1000, draws=50)",
    )
    both(f"report --out {folder}/report.html", "write_report()")
    both("robustness", "robustness()")
    both("repeat 1", "repeat(1)")


def cores(folder: Path) -> None:
    """The gain from all cores on a sweep long enough to dwarf the start-up."""
    command = (*MOVIEREV, "flexibility", "--replications", 400)
    one = timed(*command, "--jobs", 1, "--home", folder / "one")
    every = timed(*command, "--home", folder / "all")
    show("flexibility --replications 400 --jobs 1", one)
    show("flexibility --replications 400", every, f"{one.seconds / every.seconds:.2f} x")


def _first_progress(folder: Path) -> float:
    start = time.perf_counter()
    command = [*MOVIEREV, "evaluate", "--home", str(folder / "progress")]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        assert process.stderr is not None
        process.stderr.readline()
        process.kill()
    return time.perf_counter() - start


def quick_commands(folder: Path) -> None:
    """Against the start-up of the two libraries that every command needs."""
    start_up = timed(*python("import duckdb, typer"), repeats=9)
    show("start-up: import duckdb, typer", start_up)
    work = [
        ("ingest", "ingest()"),
        ("--help", None),
        ("sql 'FROM movies LIMIT 10'", "sql('FROM movies LIMIT 10')"),
        ("status", "status()"),
        ("status Gladiator", "status('Gladiator')"),
        ("datasets", None),
        ("runs", "runs()"),
        ("sources", "sources()"),
        ("pairs", "pairs()"),
        (f"snapshot {folder}/pinned", f"snapshot('{folder}/pinned')"),
        ("correct Gladiator budget 5000", "correct('Gladiator', 'budget', 6000)"),
        ("match Gwoemul tt0468492", "match('Gwoemul', 'tt0468492')"),
        ("withdraw bundled-vega", "withdraw('bundled-vega')"),
        ("purge vega --yes", "purge('vega')"),
        ("design", "design()"),
        (None, "load_movies()"),
    ]
    timed(*MOVIEREV, "ingest", "--home", folder / "template")
    for command, call in work:
        words = command and (*MOVIEREV, *shlex.split(command))
        for name, process in (
            (command, words),
            (call and f"  {call}", python(f"import movierev; movierev.{call}")),
        ):
            if name and process:
                timings = []
                for _ in range(3):
                    shutil.rmtree(folder / "home", ignore_errors=True)
                    if "ingest" not in name:
                        shutil.copytree(folder / "template", folder / "home")
                    timings.append(
                        timed(*process, environment={"MOVIEREV_HOME": str(folder / "home")})
                    )
                best = min(timings, key=lambda timing: timing.seconds)
                show(
                    name.replace(f"{folder}/", ""),
                    best,
                    f"{best.seconds / start_up.seconds:.1f} x start-up",
                )
