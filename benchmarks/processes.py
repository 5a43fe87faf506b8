"""Timing whole commands as a user starts them. It needs a POSIX system."""

import os
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from time import perf_counter
from typing import NamedTuple

import pyarrow.parquet as pq

from benchmarks.options import parse
from benchmarks.timing import describe_machine


class Usage(NamedTuple):
    """`busy` is the mean number of cores at work, and `megabytes` the peak of the largest process, workers included."""

    seconds: float
    busy: float
    megabytes: float

    @property
    def cpu(self) -> float:
        return self.seconds * self.busy


def usage_of(command: list[str]) -> Usage:
    with TemporaryFile() as log:
        start = perf_counter()
        process = subprocess.Popen(command, stdout=log, stderr=log)
        _, status, spent = os.wait4(process.pid, 0)
        seconds = perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            raise RuntimeError(f"{' '.join(command)} failed:\n{log.read().decode()}")
    peak_bytes = spent.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Usage(seconds, (spent.ru_utime + spent.ru_stime) / seconds, peak_bytes / 1e6)


def quickest(command: list[str], tries: int) -> Usage:
    return min(usage_of(command) for _ in range(tries))


def fsbench(folder: Path, *words: str) -> list[str]:
    return [sys.executable, "-m", "fsbench", *keeping_to(folder), *words]


def keeping_to(folder: Path) -> list[str]:
    return [f"runs_dir={folder / 'runs'}", f"reports_dir={folder / 'reports'}"]


def stored_total(folder: Path, column: str) -> float:
    return sum(pq.read_table(folder / "runs", columns=[column])[column].to_pylist())


def run_parts(description: str | None, parts: Mapping[str, Callable[[Path, bool], None]]) -> None:
    """Call each part that the arguments name, with an empty folder and whether to be quick."""
    options = parse(description, parts)
    print(describe_machine())
    for name in options.parts:
        with TemporaryDirectory() as folder:
            usage_of(fsbench(Path(folder, "first"), "repeats=1", "budget=1"))  # Keeps compiling out of the timings.
            parts[name](Path(folder), options.quick)
