"""Timing that every benchmark shares: one core, both sides in one run, and BLAS at its best."""

import math
import os
import platform
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from time import perf_counter

import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits


def best_seconds(call: Callable[[], object], budget: float = 0.2) -> float:
    """The fastest call among as many as fit in `budget` seconds, and at least one. Other load only ever adds time."""
    best, deadline = math.inf, perf_counter() + budget
    while True:
        start = perf_counter()
        call()
        end = perf_counter()
        best = min(best, end - start)
        if end > deadline:
            return best


def geometric_mean(ratios: Iterable[float]) -> float:
    return float(np.exp(np.mean(np.log(list(ratios)))))


def sgemm_rate() -> float:
    """Multiply-adds a second in a float32 matrix product on one thread."""
    a, b, out = np.ones((3, 1024, 1024), np.float32)
    with threadpool_limits(1):
        return len(a) ** 3 / best_seconds(lambda: np.matmul(a, b, out=out), 0.1)


def describe_machine() -> str:
    info = Path("/proc/cpuinfo")
    names = [line for line in info.read_text().splitlines() if line.startswith("model name")] if info.exists() else []
    cpu = names[0].partition(": ")[2] if names else platform.processor()
    kernels = {
        pool.get("architecture") or pool["internal_api"] for pool in threadpool_info() if pool["user_api"] == "blas"
    }
    return f"{cpu}, NumPy {np.__version__}, BLAS kernel {', '.join(sorted(kernels))}"


def use_best_blas() -> None:
    """Restart this program with OpenBLAS's own choice of kernel, if the environment forces a slower one.

    OpenBLAS reads its settings once, as it loads.
    """
    if "OPENBLAS_CORETYPE" not in os.environ:
        return
    free = {name: value for name, value in os.environ.items() if name not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")}
    probe = subprocess.run([sys.executable, __file__], env=free, capture_output=True, check=False)
    if probe.returncode == 0 and float(probe.stdout) > sgemm_rate():
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], free)


if __name__ == "__main__":
    print(sgemm_rate())
