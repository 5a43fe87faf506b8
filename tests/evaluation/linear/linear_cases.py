"""Seeded tables with everything that makes a linear fit hard, and scikit-learn's fits of them."""

import warnings
from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax
from sklearn.base import clone
from sklearn.model_selection import KFold, ShuffleSplit, TimeSeriesSplit

from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.evaluator import Rows


class Case(NamedTuple):
    rows: Rows
    splits: list
    scorer: Scorer
    scales: np.ndarray | None
    masks: np.ndarray

    def evaluator(self, kind, **settings):
        return kind(self.rows, self.splits, self.scorer, scales=self.scales, **settings)


def scorer_for(y, splits, metric=None):
    n_classes = int(y.max()) + 1 if y.dtype.kind == "i" else 0
    return Scorer(metric or ("neg_log_loss" if n_classes else "r2"), y, splits, n_classes=n_classes)


def plain_case(X, y, *, categorical=(), splits=None, metric=None):
    splits = splits or list(KFold(3, shuffle=True, random_state=0).split(X))
    rows = Rows(X, y, np.isin(np.arange(X.shape[1]), categorical))
    return Case(rows, splits, scorer_for(y, splits, metric), None, np.ones((1, X.shape[1]), dtype=bool))


def hard_case(seed, n_classes):
    """Columns 0 to 2 are a constant, a copy and a sum; 3 and 4 are categorical; 5 is 0 in all rows but one."""
    rng = np.random.default_rng(seed)
    n, width = int(rng.integers(60, 200)), int(rng.integers(10, 24))
    X = rng.normal(size=(n, width)) + rng.normal(size=(n, 1))
    X[:, 3], X[:, 4] = rng.integers(3, size=n), np.minimum(rng.geometric(0.4, size=n), 9) * 2
    signal = X[:, [3, 6, 7, 8]] @ rng.normal(size=(4, max(n_classes, 1))) + rng.gumbel(size=(n, max(n_classes, 1)))
    y = (signal - signal.mean(axis=0)).argmax(axis=1) if n_classes else signal[:, 0] + 100
    if n_classes > 3:  # The last class has one row, so some splits do not train on it.
        y[y == n_classes - 1], y[-1] = 0, n_classes - 1
    X[:, 9] = np.exp(X[:, 9])
    X[:, 6:] = (X[:, 6:] + rng.normal(size=width - 6) * 10) * 10 ** rng.uniform(-1.5, 1.5, width - 6)
    X[:, 0], X[:, 1], X[:, 2], X[:, 5] = 0.5, X[:, 6], X[:, 7] + X[:, 8], np.arange(n) == 7
    splits = [
        list(KFold(5, shuffle=True, random_state=seed).split(X)),
        list(ShuffleSplit(1, test_size=0.3, random_state=seed).split(X)),
        list(ShuffleSplit(9, test_size=0.2, train_size=0.7, random_state=seed).split(X)),
        list(TimeSeriesSplit(2, test_size=n // 8).split(X)),
        [(rng.integers(n - 10, size=n), np.arange(n - 10, n)[::-1]) for _ in range(2)],
    ][seed % 5]
    masks = rng.random((4, width)) < np.array([[0], [0.2], [0.6], [1]])
    masks[np.arange(4), rng.integers(6, width, size=4)] = True
    # Powers of two keep the constant's mean exact. scikit-learn's LDA would take its rounding error for a variance.
    scales = 2.0 ** rng.integers(-3, 4, (len(splits), width)) if seed % 2 else None
    return plain_case(X, y, categorical=[3, 4], splits=splits)._replace(scales=scales, masks=masks)


def comparable(logits):
    """Logits of several classes matter only up to a constant for each row."""
    return logits if len(logits) == 1 else log_softmax(logits, axis=0)


def refitted(case, estimator, mask):
    """An estimator's predictions, decision values or joint log-likelihoods, shaped like a backend's outputs."""
    X, y, categorical = case.rows[:3]
    outputs = []
    for split, (train, test) in enumerate(case.splits):
        scaled = X if case.scales is None else X * case.scales[split]
        columns = [X[:, [j]] == np.unique(X[:, j]) if categorical[j] else scaled[:, [j]] for j in np.flatnonzero(mask)]
        design = np.hstack(columns, dtype=float)
        given = {}
        if (weights := case.rows.weights) is not None:
            train = train[weights[train] > 0]
            given["sample_weight"] = weights[train]
        with warnings.catch_warnings(action="ignore"):
            model = clone(estimator).fit(design[train], y[train], **given)
        if not case.scorer.n_classes:
            outputs.append(model.predict(design[test])[None])
            continue
        decide = getattr(model, "decision_function", None) or model.predict_joint_log_proba
        values = decide(design[test]).T
        logits = np.full((case.scorer.n_classes, len(test)), -np.inf)
        logits[model.classes_] = values if values.ndim == 2 else [-values / 2, values / 2]
        outputs.append(logits if len(logits) > 2 else logits[1:] - logits[:1])
    return np.hstack(outputs)
