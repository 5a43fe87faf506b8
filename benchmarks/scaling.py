"""Large jobs on the command line: a tall and a wide CSV file (large), and ten times the size (growth)."""

import re
import subprocess
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from time import perf_counter

import numpy as np
import pyarrow as pa
from joblib import cpu_count
from pyarrow import csv

from benchmarks.processes import Usage, fsbench, quickest, run_parts, stored_total, usage_of

CBDA = "optimizer=cbda", "classifier=knn", "fitness.metric=accuracy"
# Under any other protocol, a user's table gets a second run, on all rows.
ONE_RUN = ("repeats=1", "protocol=all_rows")
UNITS = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86400}


def write_table(path: Path, rows: int, columns: int) -> None:
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=rows)
    values = {f"f{j}": (rng.normal(size=rows) + y * (j < 5)).round(6) for j in range(columns)}
    csv.write_csv(pa.table(values | {"class": y}), path)


def table(folder: Path, rows: int, columns: int) -> str:
    """The word that names a new table. Another process makes it, since commands inherit this one's peak memory."""
    path = folder / f"{rows}x{columns}.csv"
    with ProcessPoolExecutor(1) as pool:
        pool.submit(write_table, path, rows, columns).result()
    return f"data={path}"


def head(title: str) -> str:
    return f"\n{title:<46}{'seconds':>8}{'searching':>11}{'cores busy':>12}{'peak MB':>9}"


def show(name: str, usage: Usage, searching: float) -> None:
    print(f"{name:<46}{usage.seconds:>8.2f}{searching:>11.2f}{usage.busy:>12.2f}{usage.megabytes:>9.0f}", flush=True)


def measure(name: str, folder: Path, *words: str) -> float:
    """Show a command's usage, and return its CPU seconds per evaluation."""
    show(name, usage_of(fsbench(folder / name, *CBDA, *words)), searching := stored_total(folder / name, "seconds"))
    return searching / stored_total(folder / name, "evaluations")


def first_estimate(command: list[str]) -> tuple[float, float]:
    """How long the command takes to say how long it will take, and what it says. It is then stopped."""
    start = perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            for line in process.stderr or ():
                if said := re.search(r"may take about ([\d,]+) (\w+)", line):
                    return perf_counter() - start, int(said[1].replace(",", "")) * UNITS[said[2]]
        finally:
            process.kill()
    raise RuntimeError(f"{' '.join(command)} gave no estimate")


def large(folder: Path, quick: bool) -> None:
    rows, columns = (20_000, 2000) if quick else (100_000, 20_000)
    tall, wide = table(folder, rows, 100), table(folder, 200, columns)
    print(head("cbda, all cores"))
    each = measure(f"{rows:,} × 100, one run, budget 4", folder, tall, *ONE_RUN, "budget=4")
    measure(f"{rows:,} × 100, two runs, budget 1", folder, tall, "repeats=1", "budget=1")
    measure(f"200 × {columns:,}, one run, budget 960", folder, wide, *ONE_RUN, "budget=960")
    measure(f"200 × {columns:,}, two runs, budget 240", folder, wide, "repeats=1", "budget=240")
    budget = 240_000 if quick else 2400
    wait, said = first_estimate(fsbench(folder, *CBDA, tall, *ONE_RUN, f"budget={budget}"))
    print(
        f"The estimate for {budget:,} evaluations on the tall table came after {wait:.1f} s: {said / 60:.0f} minutes, "
        f"against {each * budget / cpu_count() / 60:.0f} at the pace of the first run above"
    )


def growth(folder: Path, quick: bool) -> None:
    scale = 10 if quick else 1
    print(head("cbda, one core"))
    for rows, columns, budget in ((2000, 40, 24), (20_000, 40, 24), (200, 2000, 240), (200, 20_000, 240)):
        shape = (rows // scale, columns) if rows > columns else (rows, columns // scale)
        name = f"{shape[0]:,} × {shape[1]:,}, budget {budget}"
        measure(name, folder, table(folder, *shape), *ONE_RUN, "n_jobs=1", f"budget={budget}")
    for repeats in (300 // scale, 3000 // scale):
        usage_of(command := fsbench(folder, *CBDA, "dataset=wine", "budget=1", f"repeats={repeats}"))
        show(f"{repeats:,} runs, all stored", quickest(command, 2), 0)


if __name__ == "__main__":
    run_parts(__doc__, {"large": large, "growth": growth})
