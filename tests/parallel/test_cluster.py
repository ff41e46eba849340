import os
import signal

import numpy as np
import pytest
from distributed import Client, LocalCluster

import movierev
from movierev import MovierevError
from movierev.parallel import cluster
from movierev.parallel.runner import run_tasks


def test_a_cluster_gives_the_local_numbers_even_if_a_worker_is_killed(tmp_path, monkeypatch):
    settings = {"models": "minimalist,logistic,random_forest,cascade_network", "replications": 10}
    local = movierev.measure_flexibility(home=tmp_path / "local", **settings)
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as workers,
        Client(workers, set_as_default=False) as client,
    ):
        alive, address = list(client.run(os.getpid).values()), workers.scheduler_address

        def kill_one(activity, done, total):
            if activity == "Measuring flexibility" and done == 5:
                os.kill(alive.pop(), signal.SIGTERM if os.name == "nt" else signal.SIGKILL)

        remote = movierev.measure_flexibility(scheduler=address, progress=kill_one, **settings)
        assert len(alive) == 1
        assert np.array_equal(remote.correct, local.correct)

        people, quick = (
            movierev.design(5, simulate="tallying"),
            {"models": "lda,svm", "ranks": "none"},
        )
        assert movierev.choices(people, scheduler=address, **quick).scores.equals(
            movierev.choices(people, **quick).scores
        )

        monkeypatch.setattr(cluster, "code_checksum", lambda: "other code")
        with pytest.raises(MovierevError, match="another version"):
            run_tasks(abs, [1], jobs=address, activity="")


def test_an_absent_scheduler_is_named_and_nothing_changes(cli, home, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    assert (
        "No Dask scheduler answers"
        in cli("evaluate", "--scheduler", "tcp://127.0.0.1:9", status=1).stderr
    )
    assert list(home.iterdir()) == []
