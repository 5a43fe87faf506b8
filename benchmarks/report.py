"""Time and peak memory of a report over 30,000 stored runs, figures aside.

    python -m benchmarks.report [FOLDER]

The made-up runs are written first, untimed. In a given folder they stay for next time; `--fill` only writes them.
"""

import argparse
import json
import resource
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

import numpy as np

from fsbench.configs import catalog
from fsbench.report.build import report_runs
from fsbench.store.cells import EVALUATION_VERSION, Cell
from fsbench.store.identity import code_of
from fsbench.store.runs import Store

DATASETS, REPEATS, FEATURES, IMPROVEMENTS = 50, 30, 100, 30
OPTIMIZERS = ("cbda", "cbda_v1", "cbda_v2", "bda", "ibda")
POPULATIONS = (10, 20, 30, 40)


def fill(store: Store) -> None:
    rng = np.random.default_rng(0)
    for number, optimizer, population in product(range(DATASETS), OPTIMIZERS, POPULATIONS):
        method = catalog.load("optimizer", optimizer)["method"]
        settings = {"optimizer": {"method": method, "population": population}, "protocol": {"validation": "kfold"}}
        code = code_of(settings)
        names = {"dataset": f"table{number}", "optimizer": optimizer, "data_checksum": "0", "code": code}
        cell = Cell(**names, settings=settings, repeats=REPEATS, plugin=None)
        shared = names | {"key": cell.key, "settings": json.dumps(settings), "evaluation_version": EVALUATION_VERSION}
        shared |= {"n_features": FEATURES, "n_train_rows": 400, "n_test_rows": 100, "evaluations": 2400}
        for repeat in range(REPEATS):
            chosen = np.flatnonzero(rng.random(FEATURES) < 0.5)
            times = np.sort(rng.choice(2400, IMPROVEMENTS, replace=False)) + 1
            scores = ("fitness", "search_score", "test_score", "all_features_test_score", "seconds")
            row = dict(zip(scores, rng.random(len(scores)), strict=True))
            row |= {"selected": [f"column{j}" for j in chosen], "selected_index": chosen, "n_selected": len(chosen)}
            row |= {"curve_evaluation": times, "curve_iteration": times // 24, "curve_fitness": 1 / times}
            store.write(cell, shared | row | {"repeat": repeat, "machine": "one"})
    store.create()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--fill", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        store = Store(arguments.folder or Path(scratch, "runs"))
        if not store.root.exists():
            fill(store)
        if arguments.fill:
            return
        start = time.perf_counter()
        report_runs(store, Path(scratch, "report"), figures=False)
        seconds = time.perf_counter() - start
        runs = sum(1 for _ in store.root.glob("**/*.parquet"))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"{runs:,} runs: {seconds:.1f} s, peak memory {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
