"""Lets a model that takes no missing values use the fact that one is missing, by an indicator beside its column."""

from collections.abc import Callable

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Ints
from fsbench.evaluation.models.evaluator import Evaluator, Rows

_FEWEST_GAPS = 5  # With fewer, an indicator could only memorise its rows.


def gappy_columns(gaps: Bools | None) -> Ints:
    """The columns that get an indicator, given the gaps in the rows that a model is trained on."""
    return np.empty(0, np.intp) if gaps is None else np.flatnonzero(gaps.sum(axis=0) >= _FEWEST_GAPS)


def with_gap_terms(rows: Rows, gappy: Ints) -> Rows:
    """The rows with those indicators as further numeric columns, after all the others."""
    if rows.gaps is None:
        return rows
    X, categorical = np.hstack([rows.X, rows.gaps[:, gappy]]), np.append(rows.categorical, np.zeros(len(gappy), bool))
    return rows._replace(X=X, categorical=categorical, gaps=None)


class GapTerms(Evaluator):
    """An evaluator on `with_gap_terms(rows, gappy)`, in which each indicator comes and goes with its column."""

    def __init__(self, rows: Rows, gappy: Ints, evaluator_on: Callable[[Rows], Evaluator]) -> None:
        self._gappy, self._inner = gappy, evaluator_on(with_gap_terms(rows, gappy))
        super().__init__(rows, self._inner.splits, self._inner.scorer)
        self.logits = self._inner.logits

    @property
    def worker_seconds(self) -> float:
        return getattr(self._inner, "worker_seconds", 0.0)

    def outputs(self, masks: Bools) -> Floats:
        return self._inner.outputs(self._widened(masks))

    def scores(self, masks: Bools) -> Floats:
        return self._inner.scores(self._widened(masks))

    def errors(self, masks: Bools) -> Floats:
        return self._inner.errors(self._widened(masks))

    def _widened(self, masks: Bools) -> Bools:
        return np.ascontiguousarray(np.concatenate([masks, masks[..., self._gappy]], axis=-1))
