"""Whether the answer's intervals hold: `python -m benchmarks.intervals [coverage] [forced]`.

`coverage` draws tables of 60 to 1,000 rows, and counts how often the interval holds the recommended model's score on
20,000 fresh rows. A table without a signal has no model, and is replaced. `forced` draws tables in which only the two
forced columns matter, and counts how often the others are said to add to them.
"""

import argparse
from collections.abc import Callable, Iterator
from itertools import count, islice
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import r2_score, roc_auc_score

import fsbench
from benchmarks.leaks import Rng, frame

FRESH = 20_000
FORMS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "one": lambda X: X[:, 0],
    "sum": lambda X: X[:, :5] @ [1, -0.8, 0.6, 0.4, -0.2],
    "curved": lambda X: X[:, 0] + np.abs(X[:, 1]) + X[:, 2] * X[:, 3] / 2,
}


def draw(rng: Rng, form: Callable[[np.ndarray], np.ndarray], labels: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A table and fresh rows. Its size, its 6 to 40 columns, their correlation and the signal's strength are random."""
    rows, width = (round(np.exp(rng.uniform(*np.log(ends)))) for ends in ((60, 1000), (6, 40)))
    X = rng.normal(size=(rows + FRESH, width)) + rng.uniform(0, 0.7) * rng.normal(size=(rows + FRESH, 1))
    y = rng.uniform(0.6, 2.5) * (signal := form(X)) / signal.std() + rng.normal(size=len(X))
    table = frame(X, (y > np.quantile(y, rng.uniform(0.5, 0.8))).astype(int) if labels else y.round(3))
    return table[:rows], table[rows:]


def coverage(seed: int) -> Iterator[dict[str, Any]]:
    for number in count():
        form, labels = [*FORMS][number % 3], bool(number % 2)
        table, fresh = draw(np.random.default_rng([seed, number]), FORMS[form], labels)
        if (result := fsbench.select(table, "y", n_jobs=1, verbose=False)).columns:
            predicted = result.predict_proba(fresh)[:, 1] if labels else result.predict(fresh)
            score, (low, high) = (roc_auc_score if labels else r2_score)(fresh.y, predicted), result.interval
            found = {"covered": low <= score <= high, "too high": score < low, "width": high - low}
            yield {"metric": result.metric, "rows": len(table), **found}


def forced(seed: int) -> Iterator[dict[str, Any]]:
    forms = [lambda X: X[:, 0] - X[:, 1] / 2, lambda X: X[:, 0] + np.abs(X[:, 1]), lambda X: X[:, 0] * X[:, 1]]
    for number in count():
        rng = np.random.default_rng([seed, number, 1])
        table = draw(rng, forms[number % 3], bool(number % 2))[0]
        result = fsbench.select(table, "y", force=["f0", "f1"], n_jobs=1, verbose=False)
        yield {"metric": result.metric, "rows": len(table), "adds_to_forced": result.adds_to_forced}


PARTS = {"coverage": coverage, "forced": forced}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    parser.add_argument("--tables", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for part in options.parts or PARTS:
        found = pd.DataFrame(islice(PARTS[part](options.seed), options.tables))
        found["rows"] = np.where(found.rows < 250, "60 to 249", "250 to 1,000")
        means = found.groupby(["metric", "rows"]).mean()
        means.loc[("all", f"{len(found)} tables"), :] = found.mean(numeric_only=True)
        print(means.round(3), flush=True)


if __name__ == "__main__":
    main()
