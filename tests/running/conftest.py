import os
import subprocess
import sys
import time
from contextlib import suppress

import pandas as pd
import psutil
import pytest

# A search that a test can watch and steer through files in the folder it runs from.
STEERED = """
import os, time
from pathlib import Path
from fsbench import Optimizer

class Steered(Optimizer):
    pause: float = 0.0
    crash: bool = False

    def search(self, problem, rng):
        Path(f"busy-{os.getpid()}").touch()
        if self.crash:
            os._exit(1)
        time.sleep(self.pause)
        problem.evaluate(rng.random((20, problem.dim)))
"""


class Folder:
    """Runs the real command, in processes of its own."""

    def __init__(self, path):
        self.path, self.started = path, []
        (path / "steered.py").write_text(STEERED)

    def start(self, words, module="fsbench", **options):
        options = {"cwd": self.path, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        process = subprocess.Popen([sys.executable, "-m", module, *words.split()], start_new_session=True, **options)
        self.started.append(process)
        return process

    def run(self, words, **options):
        process = self.start(words, **options)
        _, err = process.communicate(timeout=120)
        return process.returncode, err

    def files(self, runs_dir="runs"):
        return sorted((self.path / runs_dir).glob("*/*/*.parquet"))

    def results(self, runs_dir="runs"):
        runs = pd.read_parquet(self.path / runs_dir).drop(columns=["seconds", "finished_at", "versions"])
        return runs.sort_values(["key", "repeat"], ignore_index=True).to_json(double_precision=15)

    def busy(self):
        return [int(path.name.removeprefix("busy-")) for path in self.path.glob("busy-*")]

    @staticmethod
    def survivors(process):
        """The live processes that `process` started, itself included."""
        found = []
        for other in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if os.getsid(other.pid) == process.pid and other.status() != psutil.STATUS_ZOMBIE:
                    found.append(other)
        return found

    @staticmethod
    def wait_until(condition, seconds=240):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "it did not happen in time"
            time.sleep(0.02)


@pytest.fixture
def folder(tmp_path):
    if os.name != "posix":
        pytest.skip("these tests send POSIX signals")
    made = Folder(tmp_path)
    yield made
    for process in made.started:
        for left in made.survivors(process):
            with suppress(psutil.Error):
                left.kill()
        process.communicate()
