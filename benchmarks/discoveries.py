"""`fdr=0.1`: the share of the true columns found, and the share of false ones among those returned.

made:  500 correlated columns of which 5 to 15 matter, as in Melikechi and Miller's paper on IPSS, in several shapes
real:  the same targets, planted on the numeric columns of each parquet file named with --tables (comma-separated)
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.options import parse
from fsbench.basics.arrays import Array, Floats, Ints

SHAPES: dict[str, Callable[[Floats], Floats]] = {
    "bump": lambda x: np.exp(-np.square(x)),
    "line": lambda x: x,
    "step": lambda x: x > 0.5,
    "sine": lambda x: np.sin(2 * x),
    "square": np.square,
    "product": lambda x: x * np.roll(x, 1, axis=1),
}
# Shape, labels, rows and the correlation of neighbours.
DESIGNS = [
    ("bump", False, 500, 0.5),
    ("bump", True, 500, 0.5),
    ("bump", True, 250, 0.5),
    ("line", False, 500, 0.9),
    *((shape, labels, 500, 0.5) for shape in list(SHAPES)[1:] for labels in (False, True)),
    ("bump", False, 500, 0.9),
]


def correlated(rows: int, columns: int, correlation: float, rng: np.random.Generator) -> Floats:
    X = rng.normal(size=(rows, columns))
    for j in range(1, columns):
        X[:, j] = correlation * X[:, j - 1] + np.sqrt(1 - correlation**2) * X[:, j]
    return X


def plant(X: Floats, shape: str, labels: bool, rng: np.random.Generator) -> tuple[Array, Ints]:
    """A target, and the columns that it depends on."""
    true = rng.choice(X.shape[1], min(rng.integers(5, 16), X.shape[1] // 3), replace=False)
    signal = SHAPES[shape]((X[:, true] - X[:, true].mean(axis=0)) / X[:, true].std(axis=0)).sum(axis=1)
    signal = signal - signal.mean()
    if labels:
        return (rng.logistic(size=len(X)) < rng.uniform(1, 3) * signal).astype(np.intp), true
    return signal + rng.normal(size=len(X)) * signal.std() / np.sqrt(rng.uniform(0.5, 2)), true


def passed(X: Floats, y: Array) -> list[int]:
    from fsbench import WrapperSelector

    return WrapperSelector(fdr=0.1, random_state=0).fit(X, y).discoveries_


def rates(tables: Callable[[np.random.Generator], Floats], shape: str, labels: bool, options: Any) -> str:
    found = []
    for seed in range(1000, 1000 + int(options.seeds or (2 if options.quick else 50))):
        X = tables(rng := np.random.default_rng(seed))
        y, true = plant(X, shape, labels, rng)
        right = np.isin(passed(X, y), true)
        found.append((right.sum() / len(true), (~right).sum() / max(len(right), 1)))
    return "{:<8}{:<8}{:.2f} / {:.3f}".format(shape, "label" if labels else "number", *np.mean(found, axis=0))


def made(options: Any) -> Iterator[str]:
    for shape, labels, n, r in DESIGNS[: 2 if options.quick else None]:
        yield f"{n} rows, correlation {r}  " + rates(
            lambda rng, n=n, r=r: correlated(n, 500, r, rng), shape, labels, options
        )


def real(options: Any) -> Iterator[str]:
    for path in map(Path, options.tables.split(",") if options.tables else ()):
        frame = pd.read_parquet(path).iloc[:1000, :-1].select_dtypes("number")
        X = frame.fillna(frame.median()).loc[:, frame.nunique() > 1].to_numpy(float)
        for shape, labels in (("line", False), ("bump", False), ("line", True)):
            yield f"{path.stem:<24}" + rates(lambda _, X=X: X, shape, labels, options)


def main() -> None:
    parts = {"made": made, "real": real}
    options = parse(__doc__, parts, tables="parquet files, whose last column is left out", seeds="for each line (50)")
    for part in options.parts:
        for line in parts[part](options):
            print(line, flush=True)


if __name__ == "__main__":
    main()
