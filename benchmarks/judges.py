"""A folder of real tables, split as the benchmarks of the default selection need them, and two outside judges."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.model_selection import train_test_split

from fsbench.basics.arrays import Array

_MOST_CHOSEN_FROM, _MOST_JUDGED = 2000, 3000


class Case(NamedTuple):
    """One split of one table. The columns are chosen on the train rows, and judged on the test rows."""

    name: str
    split: int
    train: pd.DataFrame
    test: pd.DataFrame
    y_train: pd.Series
    y_test: pd.Series

    @property
    def has_labels(self) -> bool:
        return self.y_train.dtype.kind not in "iuf"


def paths_of(folder: Path, part: str = "all") -> list[Path]:
    """Every third table by name is `aside`, and had no part in choosing any constant. The others are `tuning`."""
    paths = sorted(folder.glob("*.parquet"))
    return [path for place, path in enumerate(paths) if part in ("all", "aside" if place % 3 == 2 else "tuning")]


def cases_of(path: Path, splits: int = 2) -> Iterator[Case]:
    """The target is the last column, and holds text if it is class labels."""
    frame = pd.read_parquet(path)
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    for split in range(splits):
        strata = y if y.dtype.kind not in "iuf" and y.value_counts().min() > 1 else None
        train, test = train_test_split(np.arange(len(y)), train_size=0.7, stratify=strata, random_state=split)
        train, test = train[:_MOST_CHOSEN_FROM], test[:_MOST_JUDGED]
        parts = X.iloc[train], X.iloc[test], y.iloc[train], y.iloc[test]
        yield Case(path.stem, split, *(part.reset_index(drop=True) for part in parts))


def boosted(case: Case, columns: list[str]) -> float:
    X = pd.concat([case.train[columns], case.test[columns]]).set_axis(range(len(columns)), axis=1)
    X = X.astype({j: "category" for j, dtype in X.dtypes.items() if dtype.kind not in "iufb"})
    model = (LGBMClassifier if case.has_labels else LGBMRegressor)(
        n_estimators=100,
        num_leaves=12,
        learning_rate=0.07,
        max_bin=63,
        reg_lambda=1,
        min_child_samples=int(np.clip(len(case.train) // 15, 3, 20)),
        n_jobs=1,
        verbose=-1,
    )
    return _score(model, X, case)


def linear(case: Case, columns: list[str]) -> float:
    X, n = pd.get_dummies(pd.concat([case.train[columns], case.test[columns]]), dtype=float), len(case.train)
    X = X.astype(float).fillna(X[:n].median()).fillna(0).to_numpy()
    spread = X[:n].std(axis=0)
    X = ((X - X[:n].mean(axis=0)) / np.where(spread > 0, spread, 1)).clip(-6, 6)
    return _score(LogisticRegression(max_iter=300) if case.has_labels else Ridge(), X, case)


def _score(model: LGBMClassifier, X: pd.DataFrame | Array, case: Case) -> float:
    """ROC AUC, as the mean over the classes, or R². Neither counts below 0."""
    n, truth = len(case.train), case.y_test.to_numpy()
    model.fit(X[:n], case.y_train.to_numpy())
    if not case.has_labels:
        return max(float(r2_score(truth, model.predict(X[n:]))), 0.0)
    shares = zip(model.classes_, model.predict_proba(X[n:]).T, strict=True)
    return float(np.mean([roc_auc_score(truth == label, own) for label, own in shares if (truth == label).any()]))
