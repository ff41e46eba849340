"""Time whole processes, with their peak memory."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

SHARED = Path(__file__).parents[2] / "shared"
MOVIEREV = (sys.executable, "-m", "movierev")


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float


def timed(*command: object, repeats: int = 1, environment: dict[str, str] | None = None) -> Timing:
    """The quickest of `repeats` runs. The memory is that of the largest process."""
    timings = []
    for _ in range(repeats):
        with tempfile.TemporaryFile("w+") as errors:
            start = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, command)),
                stdout=subprocess.DEVNULL,
                stderr=errors,
                env=os.environ | (environment or {}),
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            if status:
                errors.seek(0)
                raise SystemExit(f"{command} failed:\n{errors.read()}")
        timings.append(
            Timing(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
        )
    return min(timings, key=lambda timing: timing.seconds)


def python(code: str) -> tuple[str, ...]:
    return (sys.executable, "-c", code)


def show(work: str, timing: Timing, comparison: str = "") -> None:
    print(f"{work:58} {timing.seconds:7.2f} s {timing.megabytes:6.0f} MB  {comparison}", flush=True)
