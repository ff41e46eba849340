import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from movierev.errors import MovierevError
from movierev.parallel import runner
from movierev.parallel.runner import run_tasks
from movierev.parallel.workers import kept_workers


@pytest.fixture
def with_worker(monkeypatch, tmp_path):
    """Run two tasks so that one falls to the caller and the other, `action`, to a worker."""
    monkeypatch.setattr(runner, "WORKER_START_SECONDS", 0)
    caller, started = os.getpid(), tmp_path / "started"

    def run(action, in_caller=lambda: None):
        def task(_):
            if os.getpid() != caller:
                started.touch()
                return action()
            deadline = time.monotonic() + 60
            while not started.exists() and time.monotonic() < deadline:
                time.sleep(0.01)
            return in_caller()

        return run_tasks(task, [0, 1], jobs=2, activity="Testing")

    return run


@pytest.mark.parametrize("jobs", [None, -1, 1, 3])
def test_results_come_in_order_and_progress_counts_them(jobs, monkeypatch):
    monkeypatch.delenv("LOKY_MAX_CPU_COUNT")
    monkeypatch.setattr(runner, "WORKER_START_SECONDS", 0)
    seen = []

    def progress(*report):
        seen.append((*report, threading.get_ident()))

    results = run_tasks(abs, range(0, -30, -1), jobs=jobs, activity="Counting", progress=progress)
    assert results == list(range(30))
    assert seen == [("Counting", done, 30, threading.get_ident()) for done in range(31)]


def test_no_tasks():
    assert run_tasks(abs, [], activity="Nothing") == []


@pytest.mark.parametrize("jobs", [0, -2, 1.5])
def test_bad_jobs(jobs):
    with pytest.raises(MovierevError, match="jobs must be 1 or more"):
        run_tasks(abs, [1], jobs=jobs, activity="Testing")


def test_a_short_job_starts_no_worker():
    pids = run_tasks(lambda _: os.getpid(), range(20), jobs=4, activity="Testing")
    assert set(pids) == {os.getpid()}


def test_blas_has_one_thread_in_the_caller_and_in_workers(with_worker):
    def threads():
        np.eye(2) @ np.eye(2)
        return os.getpid(), max((pool["num_threads"] for pool in threadpool_info()), default=1)

    (first, first_threads), (second, second_threads) = with_worker(threads, threads)
    assert first != second
    assert first_threads == second_threads == 1


def test_a_workers_error_reaches_the_caller(with_worker):
    def fail():
        raise MovierevError("The model broke.")

    with pytest.raises(MovierevError, match="The model broke"):
        with_worker(fail)


def test_a_dead_worker_is_reported(with_worker):
    with pytest.raises(MovierevError, match="worker process died"):
        with_worker(lambda: os._exit(1))


def stopped(folder, stop):
    """The output and errors of a script that is stopped while it and its worker are busy."""
    script = folder / "script.py"
    script.write_text(
        "import os, signal, time\n"
        "from movierev.parallel import runner\n"
        "runner.WORKER_START_SECONDS = 0\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "def task(_):\n"
        "    os.write(1, b'%d\\n' % os.getpid())\n"
        "    time.sleep(600)\n"
        "try:\n"
        "    runner.run_tasks(task, range(50), jobs=2, activity='Waiting')\n"
        "except KeyboardInterrupt:\n"
        "    print('stopped')\n"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, script], start_new_session=True, **pipes) as process:
        try:
            assert len({int(process.stdout.readline()) for _ in range(2)}) == 2
            stop(process)
            # The pipes close only once the worker and the resource trackers have gone too.
            return process.communicate(timeout=120)
        except BaseException:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            raise


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_ctrl_c_stops_an_unguarded_script_and_its_worker(tmp_path):
    output, errors = stopped(tmp_path, lambda process: os.killpg(process.pid, signal.SIGINT))
    assert output == "stopped\n"
    assert "Traceback" not in errors


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
@pytest.mark.parametrize("stop", [subprocess.Popen.terminate, subprocess.Popen.kill])
def test_workers_and_trackers_end_with_their_parent(stop, tmp_path):
    _, errors = stopped(tmp_path, stop)
    assert "Traceback" not in errors


def test_jobs_share_a_worker_that_was_started_early(with_worker, monkeypatch, tmp_path):
    # Only a worker that is already there joins jobs as short as these.
    monkeypatch.setattr(runner, "WORKER_START_SECONDS", float("inf"))
    with kept_workers():
        runner.start_early(lambda: (tmp_path / "early").write_text(str(os.getpid())), jobs=2)
        pids = set(with_worker(os.getpid))
        (tmp_path / "started").unlink()
        pids |= set(with_worker(os.getpid))
    assert pids == {None, int((tmp_path / "early").read_text())}


@pytest.mark.skipif(sys.platform == "win32", reason="needs signal 0")
def test_a_worker_that_is_still_preparing_holds_nothing_up_and_is_ended(tmp_path):
    def prepare():
        (tmp_path / str(os.getpid())).touch()
        time.sleep(600)

    with kept_workers():
        runner.start_early(prepare, jobs=2)
        while not (started := list(tmp_path.glob("[0-9]*"))):
            time.sleep(0.01)
        assert run_tasks(abs, [-1, -2], jobs=2, activity="Testing") == [1, 2]
    with pytest.raises(ProcessLookupError):
        os.kill(int(started[0].name), 0)
