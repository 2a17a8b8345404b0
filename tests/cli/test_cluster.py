import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from product import EXAMPLE

vl = pytest.importorskip("verselens", reason="this build has no Python module")
distributed = pytest.importorskip("distributed")


@pytest.fixture
def cluster():
    with (
        distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as scheduler,
        distributed.Client(scheduler) as client,
    ):
        command = [
            sys.executable,
            "-m",
            "distributed.cli.dask_worker",
            scheduler.scheduler_address,
            "--nthreads=1",
            "--no-nanny",
            "--no-dashboard",
            "--host=127.0.0.1",
        ]
        environment = os.environ | {"PYTHONPATH": str(Path(vl.__file__).parents[1])}
        workers = [subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            client.wait_for_workers(2, timeout=120)
            yield client, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_cluster_that_loses_a_worker_gives_the_same_results(cluster, analysed, tiny, tmp_path):
    client, workers = cluster
    study = vl.Study(tmp_path / "s", model=tiny.folder)
    study.add(EXAMPLE)
    assert study.screen(client=client) == study.screen()

    def kill_one_at_work():
        while sum(map(bool, client.processing().values())) < 2:
            time.sleep(0.005)
        workers[0].kill()

    # The doomed worker is frozen before it can finish a task.
    workers[0].send_signal(signal.SIGSTOP)
    threading.Thread(target=kill_one_at_work, daemon=True).start()
    assert "embedded 0" not in study.embed(client=client, only="topics")
    assert workers[0].poll() is not None
    assert "embedded 0 new texts" in study.embed(only="topics")
    assert study.topics()["songs"] == vl.Study(analysed).table("topics.songs")
