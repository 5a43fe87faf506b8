"""Held-out scores on tables whose rows are related: `python -m benchmarks.leaks [KIND ...]`.

Each table has a target that no feature predicts, so an honest score is 0.5 (or an R² of at most 0). It is searched
with and without inferred splits, and once more with a signal planted in `f0`. The search adds the best column for
5-NN, up to four times. With `--verdicts`, the default selection runs in its place, and its signals are counted.
"""

import argparse
from collections.abc import Callable

import numpy as np
import pandas as pd

from fsbench import select
from fsbench.data.table import Table
from fsbench.data.user import load_table
from fsbench.evaluation.knn import KnnEvaluator
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.evaluator import Rows
from fsbench.evaluation.splitting.protocols import Protocol

Rng = np.random.Generator
WIDTH = 12


def frame(X: np.ndarray, y: np.ndarray, **more: object) -> pd.DataFrame:
    return pd.DataFrame(X.round(3)).add_prefix("f").assign(y=y, **more)


def repeated(rng: Rng) -> pd.DataFrame:
    rows = rng.permutation(450) % 150
    return frame(rng.normal(size=(150, WIDTH))[rows], rng.integers(2, size=150)[rows])


def oversampled(rng: Rng) -> pd.DataFrame:
    rows = rng.permutation(np.concatenate([np.arange(300), rng.integers(30, size=240)]))
    return frame(rng.normal(size=(300, WIDTH))[rows], (rows < 30).astype(int))


def visits(rng: Rng, name: str = "patient_id", text: bool = False, equal: bool = True) -> pd.DataFrame:
    who = rng.permutation(np.repeat(np.arange(150), 4 if equal else rng.geometric(0.25, 150)))
    X = rng.normal(size=(150, WIDTH))[who] + 0.3 * rng.normal(size=(len(who), WIDTH))
    codes = rng.choice(900_000, 150, replace=False)[who] + 100_000
    return frame(X, rng.integers(2, size=150)[who], **{name: [f"A{code}" for code in codes] if text else codes})


def subjects(rng: Rng, name: str = "patient", text: bool = True) -> pd.DataFrame:
    who = np.repeat(np.arange(100), 6)
    codes = [f"P{code:03}" for code in who] if text else who
    return frame(rng.normal(size=(600, WIDTH)), rng.integers(2, size=100)[who], **{name: codes})


def drift(rng: Rng, days: int) -> np.ndarray:
    """A moving average of noise, which stays correlated for 40 days."""
    return np.convolve(rng.normal(size=days + 39), np.ones(40), "valid")


def daily(rng: Rng, days: int = 600, each: int = 1, continuous: bool = False) -> pd.DataFrame:
    day, slow = np.repeat(np.arange(days), each), drift(rng, days)
    X = rng.normal(size=(days, WIDTH)).cumsum(axis=0)[day] + (each > 1) * rng.normal(size=(len(day), WIDTH))
    y = slow.round(3) if continuous else (slow > np.median(slow)).astype(int)
    return frame(X, y[day], date=pd.Timestamp("2022-01-01") + pd.to_timedelta(day, "D"))


def panel(rng: Rng, shops: int, days: int) -> pd.DataFrame:
    return pd.concat([daily(rng, days).assign(shop=f"S{shop}") for shop in range(shops)], ignore_index=True)


def shared_shocks(rng: Rng) -> pd.DataFrame:
    """Customers who come back over two years, while the target and the features drift for all of them."""
    return daily(rng, 300, 2).assign(customer=rng.integers(150, size=600))


def walks(rng: Rng, rows: int = 300) -> pd.DataFrame:
    """Unrelated random walks, with nothing to say that they are a series."""
    X = rng.normal(size=(rows, WIDTH + 1)).cumsum(axis=0)
    return frame(X[:, 1:], X[:, 0].round(3))


def replicates(rng: Rng, samples: int = 40, each: int = 5, width: int = WIDTH) -> pd.DataFrame:
    which = rng.permutation(samples * each) % samples
    return frame(rng.normal(size=(samples, width))[which] + 0.25 * rng.normal(size=(len(which), width)), which % 2)


def numbered_by_arm(rng: Rng) -> pd.DataFrame:
    tree, week = np.divmod(np.arange(360), 6)
    return frame(rng.normal(size=(360, WIDTH)), tree // 30, tree=tree + 1, week=week)


def batches(rng: Rng, count: int = 12) -> pd.DataFrame:
    """Each batch shifts every feature, and holds mostly one class."""
    batch = np.repeat(np.arange(count), 25)
    X = 0.7 * rng.normal(size=(count, 50))[batch] + rng.normal(size=(len(batch), 50))
    return frame(X, (batch + (rng.random(len(batch)) < 0.1)) % 2, run=[f"R{code}" for code in batch])


def smote(rng: Rng, rare: int = 40, common: int = 400, width: int = WIDTH, signal: float = 0) -> pd.DataFrame:
    """The rare class filled up with points between a row and one of its five nearest (Chawla et al., 2002)."""
    X = rng.normal(size=(rare + common, width))
    X[:rare, 0] += signal
    nearest = ((X[:rare, None] - X[:rare]) ** 2).sum(axis=2).argsort(axis=1)
    first = rng.integers(rare, size=common - rare)
    second = nearest[first, rng.integers(1, 6, len(first))]
    made = X[first] + rng.random((len(first), 1)) * (X[second] - X[first])
    return frame(np.vstack([X, made]), np.repeat([1, 0, 1], [rare, common, len(made)]))


def continuous(table: pd.DataFrame, rng: Rng, unit: str) -> pd.DataFrame:
    codes = pd.factorize(table[unit])[0]
    return table.assign(y=(rng.normal(size=codes.max() + 1)[codes] + 0.3 * rng.normal(size=len(codes))).round(3))


KINDS: dict[str, Callable[[Rng], pd.DataFrame]] = {
    "repeated": repeated,
    "oversampled": oversampled,
    "visits": visits,
    "subjects": subjects,
    "daily": daily,
    "repeated_with_id": lambda rng: repeated(rng).assign(ref=rng.choice(10**6, 450, replace=False)),
    "unequal_visits_unnamed": lambda rng: visits(rng, "kod", equal=False),
    "visits_text_unnamed": lambda rng: visits(rng, "kod", text=True),
    "subjects_numeric_unnamed": lambda rng: subjects(rng, "kod", text=False),
    "daily_shuffled": lambda rng: daily(rng).sample(frac=1, random_state=rng),
    "several_a_day": lambda rng: daily(rng, 200, 4),
    "panel_of_5": lambda rng: panel(rng, 5, 200),
    "panel_of_40": lambda rng: panel(rng, 40, 30),
    "customers_in_time": shared_shocks,
    "visits_continuous": lambda rng: continuous(visits(rng, "kod"), rng, "kod"),
    "daily_continuous": lambda rng: daily(rng, continuous=True),
    "walks": walks,
    "walks_by_quarter": lambda rng: walks(rng).assign(quarter=[f"{1950 + i // 4}Q{1 + i % 4}" for i in range(300)]),
    "replicates": replicates,
    "numbered_by_arm": numbered_by_arm,
    "batches": batches,
    "smote": smote,
}


def planted(table: pd.DataFrame, rng: Rng) -> pd.DataFrame:
    """The table with `f0` made of the target and noise. Equal values of `f0` get equal noise, so copies stay copies."""
    level = pd.factorize(table.f0)[0]
    return table.assign(f0=(table.y / table.y.std() + 0.7 * rng.normal(size=level.max() + 1)[level]).round(3))


def search(table: Table, rng: Rng) -> tuple[float, list[str]]:
    """The held-out balanced accuracy, or R², of a forward selection, and its columns."""
    layout = Protocol(scale="robust").lay_out(table, rng)
    assert layout.final is not None
    metric, rows = "balanced_accuracy" if table.classes else "r2", layout.search_rows
    inner = KnnEvaluator.of(rows, layout.splits, Scorer(metric, rows.y, layout.splits, n_classes=len(table.classes)))
    mask, best = np.zeros(len(table.columns), dtype=bool), -np.inf
    for _ in range(4):
        masks = mask | np.eye(len(mask), dtype=bool)
        if (scores := inner.scores(masks)).max() > best:
            mask, best = masks[scores.argmax()], scores.max()
    scorer = inner.scorer.on(layout.y, [layout.final])
    outer = KnnEvaluator.of(Rows(layout.X, layout.y, layout.categorical), [layout.final], scorer)
    return float(outer.scores(mask[None])[0]), [table.columns[j] for j in np.flatnonzero(mask)]


def naive(rows: pd.DataFrame) -> Table:
    """The table with random splits, and every column but a date as a feature."""
    return load_table(rows, infer=False, keep=list(rows.columns.drop(["y", "date"], errors="ignore")))


def with_signal(kind: str, rows: pd.DataFrame, rng: Rng) -> pd.DataFrame:
    return smote(rng, signal=1.4) if kind == "smote" else planted(rows, rng)


def scores(kind: str, rng: Rng) -> tuple[float, ...]:
    rows = KINDS[kind](rng)
    score, chosen = search(load_table(with_signal(kind, rows, rng)), rng)
    return search(naive(rows), rng)[0], search(load_table(rows), rng)[0], score, "f0" in chosen


def verdicts(kind: str, rng: Rng) -> tuple[float, ...]:
    rows = KINDS[kind](rng)
    empty, real = (select(table, repeats=3, n_jobs=1, verbose=False) for table in (rows, with_signal(kind, rows, rng)))
    return bool(empty.signal), bool(real.signal) and "f0" in real.columns


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", help=", ".join(KINDS))
    parser.add_argument("--tables", type=int, default=20)
    parser.add_argument("--verdicts", action="store_true")
    options = parser.parse_args()
    heads = ["false signals", "f0 found"] if options.verdicts else ["random splits", "inferred", "planted", "f0 chosen"]
    print(f"{'kind':<26}" + "".join(f"{head:>15}" for head in heads))
    for kind in options.kinds or KINDS:
        seeds = (np.random.default_rng([seed, *kind.encode()]) for seed in range(options.tables))
        means = np.mean([(verdicts if options.verdicts else scores)(kind, rng) for rng in seeds], axis=0)
        print(f"{kind:<26}" + "".join(f"{mean:>15.2f}" for mean in means), flush=True)


if __name__ == "__main__":
    main()
