import json
import os
import shutil
import socket
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fsbench
from fsbench.basics.errors import InputError
from fsbench.running.runner import Task

pytest.importorskip("distributed")
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@pytest.fixture
def cluster(folder):
    """A scheduler on loopback, and a way to add workers. They run from a folder without the table or the plugin."""
    far = folder.path / "far"
    far.mkdir()
    flags = "--host 127.0.0.1 --dashboard-address 127.0.0.1:0 --no-dashboard"
    folder.start(
        f"{flags} --port 0 --scheduler-file scheduler.json", "distributed.cli.dask_scheduler", cwd=far, **QUIET
    )
    file = far / "scheduler.json"
    folder.wait_until(lambda: file.exists() and file.read_text().strip().endswith("}"))
    address = json.loads(file.read_text())["address"]

    def add_worker(cwd=far, threads=1):
        words = f"{address} {flags} --nthreads {threads} --no-nanny --local-directory {far}"
        return folder.start(words, "distributed.cli.dask_worker", cwd=cwd, **QUIET)

    return address, add_worker


def wait_for_workers(address, count):
    from distributed import Client

    with Client(address) as client:
        client.wait_for_workers(count, timeout=120)


def test_results_equal_local_ones_although_a_worker_is_killed(folder, cluster, cli):
    address, add_worker = cluster
    workers = [add_worker(), add_worker()]
    table = pd.DataFrame(np.random.default_rng(0).random((60, 5)), columns=list("abcde"))
    table.assign(label=np.arange(60) % 2).to_csv(folder.path / "table.csv", index=False)
    job = "data=table.csv plugin=steered.py optimizer.pause=0.1 repeats=20"
    wait_for_workers(address, 2)
    process = folder.start(f"{job} cluster={address}")
    folder.wait_until(lambda: len(list(folder.path.glob("far/busy-*"))) == 2 and folder.files())
    workers[0].kill()
    assert len(folder.files()) < 20
    _, err = process.communicate(timeout=240)
    assert process.returncode == 0, err
    assert not folder.busy()
    cli(job, "runs_dir=local")
    assert folder.results() == folder.results("local")


def test_a_worker_with_other_code_is_refused(folder, cluster):
    address, add_worker = cluster
    root, other = Path(fsbench.__file__).parent, folder.path / "other"
    shutil.copytree(root, other / "fsbench", ignore=shutil.ignore_patterns("__pycache__", "bundled"))
    with (other / "fsbench" / "seeds.py").open("a") as file:
        file.write(f"EDITED = True{os.linesep}")
    add_worker(cwd=other)
    wait_for_workers(address, 1)
    status, err = folder.run(f"dataset=wine cluster={address}")
    assert status == 2 and "runs other fsbench code" in err and not folder.files()


def test_a_silent_scheduler_gives_one_line(folder):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        status, err = folder.run(f"dataset=wine cluster=tcp://127.0.0.1:{silent.getsockname()[1]}")
    assert status == 2 and len(err.splitlines()) == 2 and "no Dask scheduler answers" in err


def test_one_worker_does_every_run_and_a_table_outlives_it(folder, cluster):
    address, add_worker = cluster
    first = add_worker()
    wait_for_workers(address, 1)
    process = folder.start(f"dataset=wine plugin=steered.py optimizer.pause=0.2 repeats=6 cluster={address}")
    folder.wait_until(lambda: folder.files() or process.poll() is not None)
    first.kill()
    first.wait()
    second = add_worker()
    _, err = process.communicate(timeout=240)
    assert process.returncode == 0, err
    assert len(folder.files()) == 6 and not folder.busy()
    assert {path.name for path in folder.path.glob("far/busy-*")} == {f"busy-{first.pid}", f"busy-{second.pid}"}


def test_a_run_that_kills_its_workers_fails_alone(folder, cluster):
    address, add_worker = cluster
    workers = [add_worker(threads=2)]
    job = "-m dataset=wine plugin=steered.py optimizer.crash=false,true optimizer.pause=0.5 repeats=1"
    process = folder.start(f"{job} cluster={address}")

    def ended():
        if workers[-1].poll() is not None:
            workers.append(add_worker(threads=2))
        return process.poll() is not None

    folder.wait_until(ended)
    out, err = process.communicate()
    assert process.returncode == 1 and "died repeatedly" in out + err, err
    assert len(folder.files()) == 1 and len(workers) == 3


def test_the_wait_ends_when_no_worker_is_left(folder, cluster, monkeypatch):
    from fsbench.running import cluster as pools

    address, add_worker = cluster
    add_worker()
    wait_for_workers(address, 1)
    monkeypatch.setattr(pools, "NO_WORKER_SECONDS", 0.1)

    class Fatal:
        def __reduce__(self):
            return os._exit, (1,)

    with pytest.raises(InputError, match=r"all workers .* have stopped"):
        list(pools.ClusterPool(address).outcomes([Task(Fatal(), 0, None)]))
