import json
import os
import random
import shutil
import signal
import time

import pandas as pd
import pytest

JOB = "optimizer=cbda dataset=wine budget=240 n_jobs=2"
STEERED = "plugin=steered.py dataset=wine"


def test_twenty_kills_lose_and_redo_nothing(folder, cli):
    job, moments, finished = "plugin=steered.py dataset=wine optimizer.pause=0.03 repeats=120", random.Random(0), {}
    for kill in range(20):
        process = folder.start(f"{job} n_jobs={1 if kill % 4 else 2}")
        if kill % 5:  # Most kills fall among the runs; the others during the start.
            folder.wait_until(lambda p=process, old=finished: len(folder.files()) > len(old) or p.poll() is not None)
        time.sleep(moments.uniform(0, 0.08 if kill % 5 else 0.8))
        process.kill()
        process.communicate()  # This returns only when the orphaned workers have closed their pipes.
        finished = {path: path.read_bytes() for path in folder.files()} | finished
    assert len(finished) >= 16
    assert folder.run(f"{job} n_jobs=2")[0] == 0
    assert {path: path.read_bytes() for path in finished} == finished
    cli(job, "runs_dir=unbroken")
    assert folder.results() == folder.results("unbroken")


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_ctrl_c_stops_everything_and_says_how_to_go_on(folder, n_jobs):
    process = folder.start(f"{STEERED} optimizer.pause=600 repeats=4 n_jobs={n_jobs}")
    folder.wait_until(lambda: len(folder.busy()) == n_jobs)
    os.killpg(process.pid, signal.SIGINT)
    process.wait(timeout=2)
    _, err = process.communicate(timeout=10)
    assert process.returncode == 130
    assert err.splitlines()[1:] == ["Stopped. Finished runs are stored; run the same command again to go on."]
    folder.wait_until(lambda: not folder.survivors(process), seconds=5)


def test_the_pool_restarts_after_a_worker_dies(folder, cli):
    job = f"{STEERED} optimizer.pause=0.1 repeats=16"
    process = folder.start(f"{job} n_jobs=2")
    folder.wait_until(lambda: len(folder.files()) >= 2)
    finished = {path: path.read_bytes() for path in folder.files()}
    os.kill(folder.busy()[0], signal.SIGKILL)
    _, err = process.communicate(timeout=240)
    assert process.returncode == 0, err
    assert len(folder.busy()) > 2
    assert {path: path.read_bytes() for path in finished} == finished
    cli(job, "runs_dir=unbroken")
    assert folder.results() == folder.results("unbroken")


def test_a_run_that_always_kills_its_worker_fails_alone(folder):
    status, err = folder.run(f"-m {STEERED} optimizer.crash=true,false repeats=1 n_jobs=2")
    assert status == 1 and "its worker died repeatedly" in err and "1 run failed" in err
    assert len(folder.files()) == 1


def test_two_commands_share_a_store(folder, cli):
    processes = [folder.start(f"{JOB} repeats=40") for _ in range(2)]
    assert [(process.communicate(timeout=240), process.returncode)[1] for process in processes] == [0, 0]
    cli(JOB.replace("n_jobs=2", "repeats=40 runs_dir=alone"))
    assert folder.results() == folder.results("alone")


def test_damaged_files_are_named_and_their_runs_redone(folder, cli):
    job = "optimizer=cbda dataset=wine budget=30 repeats=5"
    cli(job)
    before, files = folder.results(), folder.files()
    files[0].write_bytes(files[0].read_bytes()[:500])
    files[1].write_bytes(b"")
    pd.DataFrame({"key": [1], "other": ["x"]}).to_parquet(files[2])
    shutil.copy(files[4], files[3])
    finished = cli(job)
    assert [path.name in finished.err for path in files] == [True, True, True, True, False]
    assert "4 runs to do" in finished.err and folder.results() == before


@pytest.mark.parametrize("newer", ["marker", "run"])
def test_a_newer_store_is_refused_untouched(folder, cli, newer):
    cli("dataset=wine budget=30 repeats=1")
    if newer == "marker":
        (folder.path / "runs" / "_format.json").write_text(json.dumps({"format_version": 99}))
    else:
        pd.read_parquet(folder.files()[0]).assign(format_version=99).to_parquet(folder.files()[0])

    def contents():
        return {path: path.read_bytes() for path in (folder.path / "runs").rglob("*") if path.is_file()}

    before = contents()
    finished = cli("dataset=wine budget=30 repeats=2")
    assert finished.status == 2 and "format 99" in finished.err and contents() == before


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_full_disk_gives_one_line_and_harms_nothing(folder, cli, n_jobs):
    import resource

    cli("dataset=wine budget=30 repeats=2")
    before = folder.results()

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    status, err = folder.run(f"dataset=wine budget=30 repeats=9 n_jobs={n_jobs}", preexec_fn=fill_disk, env=environment)
    (line,) = err.splitlines()[1:]
    assert status == 1 and line.startswith("error: runs/") and "File too large" in line
    assert folder.results() == before and not list(folder.path.rglob("*.tmp"))


def test_a_folder_that_cannot_be_written_is_named_before_any_run(folder, cli):
    (folder.path / "file").touch()
    finished = cli(STEERED, "runs_dir=file/runs")
    assert finished.status == 1 and finished.err.splitlines()[-1].startswith(
        "error: file/runs/_format.json: Not a directory"
    )
    assert not folder.busy()
