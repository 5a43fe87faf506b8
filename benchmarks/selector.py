"""`WrapperSelector` on one core: against other libraries (peers), and on each kind of input (inputs).

The peers are installed into an environment of their own, on first use.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from unittest.mock import Mock, patch

import numpy as np
import pandas as pd
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import minmax_scale
from threadpoolctl import threadpool_limits

from benchmarks.options import parse
from benchmarks.timing import best_seconds, describe_machine, use_best_blas
from fsbench import WrapperSelector
from fsbench.basics.arrays import Bools, Floats
from fsbench.data.named.records import load_named
from fsbench.evaluation.problems.subsets import ErrorSource, SubsetProblem

PEERS = (
    "mafese==1.0.0",
    "plotly<6",
    "kaleido==0.2.1",
    "niapy==2.7.1",
    "sklearn-genetic-opt==0.12.0",
    "mlxtend==0.25.0",
)
SEARCHES = Path(__file__).with_name("peer_searches.py")
# Subsets for each peer and for fsbench.
BUDGETS = {"sonar": (300, 2400), "waveform": (40, 400)}


class Timing(NamedTuple):
    """`scored` leaves out the subsets that a cache answered, and `columns` is the mean size of the others."""

    name: str
    seconds: float
    scored: int
    columns: float

    @property
    def each(self) -> float:
        return self.seconds / self.scored

    def __str__(self) -> str:
        return f"{self.name:<36}{self.seconds:>9.3f}{self.scored:>8,}{self.columns:>9.1f}{self.each * 1e6:>12,.1f}"


HEAD = f"{'seconds':>9}{'scored':>8}{'columns':>9}{'µs each':>12}"


def time_fit(name: str, X: Any, y: Any, **settings: Any) -> Timing:
    """A whole `fit`. An earlier one with the same seed, off the clock, counts the subsets that were really scored."""
    selector = WrapperSelector(**{"estimator": "knn", "scoring": "accuracy", "scale": True} | settings, random_state=0)
    sizes: list[int] = []
    start = SubsetProblem.__init__

    def counting(problem: SubsetProblem, evaluator: ErrorSource, *arguments: Any, **options: Any) -> None:
        def errors(masks: Bools) -> Floats:
            sizes.extend(masks.sum(axis=1))
            return evaluator.errors(masks)

        start(problem, Mock(errors=errors), *arguments, **options)

    with patch.object(SubsetProblem, "__init__", counting):
        selector.fit(X, y)
    return Timing(name, best_seconds(lambda: selector.fit(X, y)), len(sizes), float(np.mean(sizes)))


def peer_python(folder: Path) -> Path:
    python, done = folder / "bin" / "python", folder / "peers.txt"
    if not done.exists() or done.read_text() != " ".join(PEERS):
        print(f"Installing {', '.join(PEERS)} into {folder}", flush=True)
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *PEERS], check=True)
        done.write_text(" ".join(PEERS))
    return python


def against_peers(python: Path, quick: bool) -> None:
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    for name, budgets in BUDGETS.items():
        table = load_named(name)
        X, y = minmax_scale(table.X), table.y
        fold = np.random.default_rng(0).permutation(len(y)) % 5
        theirs, ours = (budget // 5 if quick else budget for budget in budgets)
        with TemporaryDirectory() as folder:
            np.savez(path := Path(folder, "table.npz"), X=X, y=y, fold=fold)
            # -P keeps this folder off the path, where its files would hide modules of the same name.
            command = [python, "-P", SEARCHES, path, theirs, 1 if quick else 10]
            lines = subprocess.check_output(list(map(str, command)), env=one_thread, cwd=folder).splitlines()
        peers = [Timing(*result) for result in json.loads(lines[-1])]
        print(f"\n{name + ', 5 folds, k = 5':<36}{HEAD}  times the fastest peer", *peers, sep="\n")
        for optimizer in ("auto", "cbda"):
            own = time_fit(f"fsbench {optimizer}", X, y, optimizer=optimizer, budget=ours, cv=PredefinedSplit(fold))
            print(f"{own}{min(peer.each for peer in peers) / own.each:>8.1f}", flush=True)


def on_each_input(quick: bool) -> None:
    sonar, budget = load_named("sonar"), 240 if quick else 2400
    X, y, frame = sonar.X, sonar.y, pd.DataFrame(sonar.X, columns=sonar.columns)
    mixed = frame.assign(**{name: pd.qcut(frame[name], 4).astype(str) for name in sonar.columns[::3]})
    wide = np.random.default_rng(0).random((len(y), 2000 if quick else 20_000))
    print(f"\n{'sonar':<36}{HEAD}")
    for name, table, settings in (
        ("array", X, {}),
        ("data frame", frame, {}),
        ("data frame, a third text", mixed, {}),
        ("array, cbda", X, {"optimizer": "cbda"}),
        ("array, cbda, max_features=5", X, {"optimizer": "cbda", "max_features": 5}),
        (f"array of {wide.shape[1]:,} noise columns", wide, {"budget": 100}),
        ("the same as a data frame", pd.DataFrame(wide), {"budget": 100}),
        ("array, GaussianNB", X, {"estimator": GaussianNB(), "budget": budget // 24}),
        ("data frame, GaussianNB", frame, {"estimator": GaussianNB(), "budget": budget // 24}),
    ):
        print(time_fit(name, table, y, **{"budget": budget} | settings), flush=True)
    print(
        Timing("cross_val_score, GaussianNB", best_seconds(lambda: cross_val_score(GaussianNB(), X[:, ::3], y)), 1, 20)
    )


def main() -> None:
    options = parse(__doc__, ("peers", "inputs"), peers="the peers' environment (default: build/peers)")
    use_best_blas()
    print(describe_machine())
    with threadpool_limits(1):
        if "peers" in options.parts:
            against_peers(peer_python(Path(options.peers or "build/peers").absolute()), options.quick)
        if "inputs" in options.parts:
            on_each_input(options.quick)


if __name__ == "__main__":
    main()
