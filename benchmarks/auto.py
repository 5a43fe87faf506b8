"""`auto` as the default for a user's table, through `WrapperSelector`, on one core.

planted:   true columns found / other columns kept, on seven families of planted tables
nonlinear: the share of the true columns found on Passemiers et al.'s benchmark, over all its widths
speed:     a default fit against RFECV, forward selection and Boruta's fewest forests, in CPU time
forest:    with a random forest as the model, `auto` against its annealing search, in CPU time and held out

The last two use scikit-learn's own tables, or with --tables each CSV file in a folder; the target is its last column.
"""

import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.feature_selection import RFECV, SequentialFeatureSelector
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import get_scorer
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

from benchmarks.options import parse
from benchmarks.planted import FAMILIES, NONLINEAR, nonlinear, planted, widths
from benchmarks.timing import describe_machine, geometric_mean
from fsbench import WrapperSelector
from fsbench.optimizers.anneal.optimizer import Anneal
from fsbench.optimizers.auto import Auto

_BORUTA_ROUNDS = 8  # It can neither confirm nor reject a column in fewer rounds, at its 5% level.


def planted_families(options: Any) -> Iterator[str]:
    for family in FAMILIES:
        tables = (planted(family, seed) for seed in range(1000, 1002 if options.quick else 1020))
        found = [table.found(WrapperSelector(random_state=0).fit(table.X, table.y).support_) for table in tables]
        yield "{:<10}{:.2f} / {:.2f}".format(family, *np.mean(found, axis=0))


def nonlinear_benchmark(options: Any) -> Iterator[str]:
    for name, true in NONLINEAR.items():
        selector, shares = WrapperSelector(max_features=true, random_state=0), []
        for width in widths(name)[: 2 if options.quick else None]:
            tables = (nonlinear(name, width, seed) for seed in range(1000, 1001 if options.quick else 1003))
            shares.append(np.mean([table.found(selector.fit(table.X, table.y).support_)[0] for table in tables]) / true)
        yield f"{name:<14}{100 * np.mean(shares):5.1f}   by width: {' '.join(f'{100 * own:.0f}' for own in shares)}"


def speed(options: Any) -> Iterator[str]:
    yield f"{'':<24}{'ours, ms':>9}{'fastest rival':>15}{'ratio':>8}"
    ratios = []
    for name, frame, y in tables_of(options):
        selector = WrapperSelector(random_state=0).fit(frame, y)  # Loads the kernels.
        ours = cpu_seconds(selector.fit, frame, y)
        rival, theirs = min(rival_seconds(as_numbers(frame), y).items(), key=lambda pair: pair[1])
        ratios.append(theirs / ours)
        yield f"{name:<24}{ours * 1e3:>9.0f}{theirs * 1e3:>15.0f}{ratios[-1]:>8.1f}  {rival}"
    yield f"geometric mean: {geometric_mean(ratios):.1f} times as fast"


def rival_seconds(X: Any, y: Any) -> dict[str, float]:
    """Each rival gets numbers that are ready to use, and a quick form: RFECV drops a 30th of the columns at a time."""
    model = Ridge() if is_continuous(y) else LogisticRegression()
    seconds = {"RFECV": cpu_seconds(RFECV(model, step=max(1, X.shape[1] // 30)).fit, X, y)}
    # A lower bound for each of the others, and the whole run only if that does not already lose.
    shadowed = np.hstack([X, np.random.default_rng(0).permuted(X, axis=0)])
    trees = forest_for(y, 10).set_params(max_depth=5, max_features="sqrt")
    seconds["Boruta, at least"] = 10 * _BORUTA_ROUNDS * cpu_seconds(trees.fit, shadowed, y)
    if 2 * 5 * X.shape[1] * cpu_seconds(model.fit, X[:, :1], y) < seconds["RFECV"]:
        seconds["forward"] = cpu_seconds(SequentialFeatureSelector(model, tol=1e-3).fit, X, y)
    return seconds


def forest(options: Any) -> Iterator[str]:
    budget = int(options.budget or (30 if options.quick else 2400))
    yield f"{'':<24}{'auto: s':>8}{'score':>7}{'kept':>5}{f'{budget} subsets: s':>17}{'score':>7}{'kept':>5}"
    for name, frame, y in tables_of(options):
        model, X = forest_for(y, 20), as_numbers(frame)
        score = get_scorer("r2" if is_continuous(y) else "roc_auc_ovr")
        X, X_test, y, y_test = train_test_split(X, y, test_size=0.4, random_state=0)
        line = f"{name:<24}"
        for optimizer, room in (Auto(), 8), (Anneal(), 17):
            selector = WrapperSelector(optimizer, model, budget=budget, random_state=0)
            seconds, kept = cpu_seconds(selector.fit, X, y), selector.support_
            final = clone(model).set_params(n_estimators=200).fit(X[:, kept], y)
            line += f"{seconds:>{room}.1f}{score(final, X_test[:, kept], y_test):>7.3f}{kept.sum():>5}"
        yield line


def tables_of(options: Any) -> Iterator[tuple[str, pd.DataFrame, Any]]:
    if options.tables:
        for path in sorted(Path(options.tables).glob("*.csv")):
            frame = pd.read_csv(path)
            yield path.stem, frame.iloc[:, :-1], frame.iloc[:, -1].to_numpy()
    else:
        for name in ("diabetes", "wine", "breast_cancer")[: 1 if options.quick else None]:
            frame, y = getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True)
            yield name, frame, y.to_numpy()


def is_continuous(y: Any) -> bool:
    return y.dtype.kind in "fi" and len(np.unique(y)) > 20


def as_numbers(frame: pd.DataFrame) -> Any:
    numbers = pd.get_dummies(frame, dtype=float)
    return scale(numbers.fillna(numbers.median()))


def forest_for(y: Any, trees: int) -> Any:
    return (RandomForestRegressor if is_continuous(y) else RandomForestClassifier)(trees, random_state=0)


def cpu_seconds(call: Callable[..., object], *arguments: Any) -> float:
    start = process_time()
    call(*arguments)
    return process_time() - start


PARTS = {"planted": planted_families, "nonlinear": nonlinear_benchmark, "speed": speed, "forest": forest}


def main() -> None:
    options = parse(__doc__, PARTS, tables="a folder of CSV files", budget="subsets for the annealing search (2400)")
    print(describe_machine())
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for part in options.parts:
            print(f"\n{part}")
            for line in PARTS[part](options):
                print(line, flush=True)


if __name__ == "__main__":
    main()
