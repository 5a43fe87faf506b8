"""The command line: new and stored commands (waits), two cores against one (cores), and where time goes (shares)."""

import io
import json
import sys
from collections.abc import Callable
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from pathlib import Path
from time import perf_counter
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.processes import fsbench, keeping_to, quickest, run_parts, stored_total, usage_of
from fsbench.cli.main import run_command
from fsbench.configs import catalog


def study(folder: Path, datasets: list[str], repeats: int) -> str:
    """The word that names a new study of three methods under the default protocol."""
    path = folder / "timed.yaml"
    experiment = {"dataset": datasets, "optimizer": ["cbda", "bpso", "random"]}
    path.write_text(json.dumps({"settings": {"repeats": repeats, "budget": 2400}, "experiments": {"all": experiment}}))
    return f"study={path}"


def own_table(folder: Path) -> str:
    """The word that names a new CSV file of 500 rows, in which 2 of 20 columns decide the class."""
    X = np.random.default_rng(0).random((500, 20))
    header = ",".join([*(f"x{column}" for column in range(20)), "class"])
    np.savetxt(folder / "own.csv", np.c_[X, X[:, 0] + X[:, 1] > 1], "%.4g", ",", header=header, comments="")
    return f"data={folder / 'own.csv'}"


def waits(folder: Path, quick: bool) -> None:
    tries, repeats = (1, 3) if quick else (3, 30)
    imports = quickest([sys.executable, "-c", "import pandas, hydra"], tries).seconds
    print(f"\n{'command':<26}{'runs':>6}{'new s':>8}{'stored s':>10}{'times the imports':>19}")
    print(f"{'import pandas, hydra':<40}{imports:>10.2f}")
    seconds = quickest(fsbench(folder, "--help"), tries).seconds
    print(f"{'--help':<40}{seconds:>10.2f}{seconds / imports:>19.2f}")
    for name, words in {
        "one run of cbda": ["optimizer=cbda", "repeats=1"],
        "cbda on sonar": ["optimizer=cbda", f"repeats={repeats}"],
        "sweep of 4": ["-m", "optimizer=cbda", "dataset=sonar,wine", "optimizer.psi=0.6,0.8", f"repeats={repeats}"],
        "own table, with report": [own_table(folder), f"repeats={repeats}"],
        "study of 6, with report": [study(folder, ["sonar", "wine"], repeats)],
    }.items():
        command = fsbench(folder / name, *words)
        new, stored = usage_of(command).seconds, quickest(command, tries).seconds
        runs = len(list((folder / name / "runs").rglob("*.parquet")))
        print(f"{name:<26}{runs:>6}{new:>8.2f}{stored:>10.2f}{stored / imports:>19.2f}", flush=True)


def cores(folder: Path, quick: bool) -> None:
    """A short study shows the fixed costs, and a longer one the rate."""
    datasets = ["sonar", "wdbc", "vowel", "exactly"]
    for repeats in [1] if quick else [30, 120]:
        word, seconds = study(folder, datasets, repeats), []
        print(f"\n{f'{12 * repeats} runs, with report':<26}{'seconds':>8}{'searching':>11}{'cores busy':>12}")
        for count in (1, 2):
            own = folder / f"{repeats}-{count}"
            usage, searching = usage_of(fsbench(own, word, f"n_jobs={count}")), stored_total(own, "seconds")
            print(f"{f'n_jobs={count}':<26}{usage.seconds:>8.2f}{searching:>11.2f}{usage.busy:>12.2f}", flush=True)
            seconds.append(usage.seconds)
        print(f"{'ratio':<26}{seconds[0] / seconds[1]:>8.2f}")


class Stopwatch:
    """Adds up the time spent in the functions that it wraps."""

    seconds = 0.0

    def around(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def timed(*arguments: Any) -> Any:
            start = perf_counter()
            result = function(*arguments)
            self.seconds += perf_counter() - start
            return result

        return timed


def time_in_kernel(folder: Path, words: list[str]) -> tuple[float, float]:
    """The seconds of a command, run in this process, and those in a compiled backend or in a classifier's own code."""
    from fsbench.evaluation.knn import KnnEvaluator
    from fsbench.evaluation.models.backends import BACKENDS
    from fsbench.evaluation.models.refit import _Fit

    watch = Stopwatch()
    methods = [
        (backend.load(), "errors") for backend in BACKENDS.values() if backend.compiled and not backend.neighbours
    ]
    methods += [(KnnEvaluator, "errors"), (KnnEvaluator, "predict_holdouts"), (_Fit, "run")]
    with ExitStack() as patches, redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as errors:
        for kind, name in methods:
            patches.enter_context(patch.object(kind, name, watch.around(getattr(kind, name))))
        start = perf_counter()
        if run_command([*keeping_to(folder), "optimizer=cbda", "n_jobs=1", *words]):
            raise RuntimeError(errors.getvalue())
        return perf_counter() - start, watch.seconds


def shares(folder: Path, quick: bool) -> None:
    """Every protocol on a small table and a large one, and every classifier. Python's start-up is left out."""
    small, large = (["repeats=1", "budget=48"], "budget=4") if quick else (["repeats=10"], "budget=240")
    cases = [
        (f"protocol={protocol}", *size)
        for protocol in catalog.options("protocol")
        for size in (["dataset=sonar", *small], ["dataset=krvskp", "repeats=1", large])
    ]
    for name in catalog.options("classifier"):
        budget = {"knn": 2400, "forest": 10}.get(name, 100) // (10 if quick else 1)
        cases.append((f"classifier={name}", "dataset=sonar", "repeats=1", f"budget={budget}"))
    print(f"\n{'cbda, one core':<42}{'seconds':>8}{'µs an evaluation':>18}{'outside the kernel':>20}")
    for number, case in enumerate(cases):
        time_in_kernel(folder / f"imports{number}", [*case[:2], "repeats=1", "budget=1"])
        seconds, kernel = time_in_kernel(folder / str(number), list(case))
        each = seconds / stored_total(folder / str(number), "evaluations")
        print(f"{' '.join(case[:2]):<42}{seconds:>8.2f}{each * 1e6:>18,.1f}{1 - kernel / seconds:>20.0%}", flush=True)


if __name__ == "__main__":
    run_parts(__doc__, {"waits": waits, "cores": cores, "shares": shares})
