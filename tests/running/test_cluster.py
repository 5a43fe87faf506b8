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

    def add_worker(cwd=far):
        words = f"{address} {flags} --nthreads 1 --no-nanny --local-directory {far}"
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
