"""The linear backends' rivals in NumPy. Whatever does not depend on the subset is computed once, as in the backends."""

import numpy as np
from scipy.special import expit, softmax


def roc_auc(truth, values):
    """Of one class against the rest, with ties."""
    others, members = np.sort(values[~truth]), np.sort(values[truth])
    below = others.searchsorted(members, "left").sum() + others.searchsorted(members, "right").sum()
    return below / (2 * len(members) * len(others))


class Rival:
    """Scores subsets, given as (subsets, size) column numbers, by the mean over the folds."""

    def __init__(self, X, y, splits, metric):
        self.metric = metric
        self.folds = [(X[train].T.copy(), y[train], X[test].T.copy(), y[test]) for train, test in splits]

    def score(self, logits, y):
        """`logits` is (rows,) for two classes, or else (classes, rows)."""
        if self.metric == "roc_auc":
            if logits.ndim == 1:
                return roc_auc(y == 1, logits)
            return np.mean([roc_auc(y == label, line) for label, line in enumerate(softmax(logits, axis=0))])
        shares = expit(logits * (2 * y - 1)) if logits.ndim == 1 else softmax(logits, axis=0)[y, np.arange(len(y))]
        return np.log(shares.clip(2.0**-52)).mean()


class NumpyRidge(Rival):
    """Each fold's Gram matrices are made once, and one call solves all the folds of all the subsets."""

    def __init__(self, X, y, splits, metric):
        table = np.column_stack([X, y])
        parts = [[table[rows] - table[train].mean(axis=0) for rows in (train, test)] for train, test in splits]
        self.train, self.test = (np.array([part.T @ part for part in side]) for side in zip(*parts, strict=True))
        self.train += np.eye(table.shape[1])
        self.spreads = np.array([[y[test].var() * len(test)] for _, test in splits])

    def scores(self, subsets):
        square = slice(None), subsets[:, :, None], subsets[:, None]
        weights = np.linalg.solve(self.train[square], self.train[:, -1, subsets, None])
        halves = self.test[square] @ weights - 2 * self.test[:, -1, subsets, None]
        errors = self.test[:, -1, -1:] + (weights * halves).sum(axis=(2, 3))
        return 1 - (errors / self.spreads).mean(axis=0)


class NumpyLogistic(Rival):
    """Newton's method, in which each fold starts from the weights of the fold before."""

    def __init__(self, X, y, splits, metric):
        super().__init__(np.column_stack([X, np.ones(len(X))]), y, splits, metric)
        self.n_classes = y.max() + 1

    def scores(self, subsets):
        return np.array([self._score(np.append(columns, -1)) for columns in subsets])

    def _score(self, columns):
        penalties, total = (columns >= 0).astype(float), 0.0
        weights = np.zeros(len(columns) if self.n_classes == 2 else (self.n_classes, len(columns)))
        step_of = _binary_step if self.n_classes == 2 else _multinomial_step
        for train, y, test, truth in self.folds:
            rows = train[columns]
            for _ in range(50):
                weights -= (step := step_of(rows, y, weights, penalties))
                if np.abs(step).max() < 1e-3:  # The error that is left is about the square of this.
                    break
            total += self.score(weights @ test[columns], truth)
        return total / len(self.folds)


def _binary_step(rows, y, weights, penalties):
    shares = expit(weights @ rows)
    hessian = (rows * (shares * (1 - shares))) @ rows.T + np.diag(penalties)
    return np.linalg.solve(hessian, rows @ (shares - y) + penalties * weights)


def _multinomial_step(rows, y, weights, penalties):
    n_classes, width = weights.shape
    shares = softmax(weights @ rows, axis=0)
    weighted = shares[:, None] * rows
    flat = weighted.reshape(n_classes * width, -1)
    hessian = -(flat @ flat.T).reshape(n_classes, width, n_classes, width)
    hessian[range(n_classes), :, range(n_classes)] += weighted @ rows.T + np.diag(penalties)
    hessian[:, -1, :, -1] += 1  # The intercepts' sum is otherwise free.
    gradient = (shares - (y == np.arange(n_classes)[:, None])) @ rows.T + penalties * weights
    step = np.linalg.solve(hessian.reshape(weights.size, -1), gradient.ravel()).reshape(weights.shape)
    return step / max(1, np.abs(step @ rows).max() / 10)


class _ByClass(Rival):
    def __init__(self, X, y, splits, metric):
        super().__init__(X, y, splits, metric)
        self.members = [[X[train][y[train] == label] for label in range(y.max() + 1)] for train, _ in splits]
        self.means = np.array([[rows.mean(axis=0) for rows in fold] for fold in self.members])
        self.priors = np.array([np.bincount(y[train]) / len(train) for train, _ in splits])


class NumpyLda(_ByClass):
    """Each fold's pooled covariance is made once, and one call solves all the folds of all the subsets."""

    def __init__(self, X, y, splits, metric, shrinkage):
        super().__init__(X, y, splits, metric)
        pooled = [np.vstack([rows - rows.mean(axis=0) for rows in fold]) for fold in self.members]
        self.covariances, self.shrinkage = np.array([rows.T @ rows / len(rows) for rows in pooled]), shrinkage

    def scores(self, subsets):
        covariances, size = self.covariances[:, subsets[:, :, None], subsets[:, None]], subsets.shape[1]
        level = np.einsum("fsii->fs", covariances)[..., None, None] * (self.shrinkage / size)
        means = self.means.transpose(0, 2, 1)[:, subsets]
        weights = np.linalg.solve((1 - self.shrinkage) * covariances + level * np.eye(size), means)
        intercepts = np.log(self.priors)[:, None] - (weights * means).sum(axis=2) / 2
        if self.priors.shape[1] == 2:
            weights, intercepts = weights[..., 1] - weights[..., 0], intercepts[..., 1] - intercepts[..., 0]
        totals = np.zeros(len(subsets))
        for (_, _, test, truth), lines, levels in zip(self.folds, weights, intercepts[..., None], strict=True):
            for i, columns in enumerate(subsets):
                totals[i] += self.score(lines[i].T @ test[columns] + levels[i], truth)
        return totals / len(self.folds)


class NumpyNaiveBayes(_ByClass):
    """Each class's means and variances are made once, and a fold's logits are two matrix products."""

    def __init__(self, X, y, splits, metric):
        super().__init__(X, y, splits, metric)
        self.variances = np.array([[rows.var(axis=0) for rows in fold] for fold in self.members])
        self.overall = np.array([X[train].var(axis=0) for train, _ in splits])

    def scores(self, subsets):
        return np.array([self._score(columns) for columns in subsets])

    def _score(self, columns):
        means = self.means[:, :, columns]
        variances = self.variances[:, :, columns] + 1e-9 * self.overall[:, columns].max(axis=1)[:, None, None]
        constants = np.log(self.priors) - (np.log(variances) + means**2 / variances).sum(axis=2) / 2
        terms = [-0.5 / variances, means / variances, constants[:, :, None]]
        if self.priors.shape[1] == 2:
            terms = [term[:, 1] - term[:, 0] for term in terms]
        total = 0.0
        for (_, _, test, truth), square, linear, constant in zip(self.folds, *terms, strict=True):
            rows = test[columns]
            total += self.score(square @ (rows * rows) + linear @ rows + constant, truth)
        return total / len(self.folds)
