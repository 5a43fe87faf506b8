"""Scoring each subset on a hold-out of its own, as the CDMO paper does."""

from collections.abc import Callable, Iterator
from itertools import groupby, islice

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Ints, Split
from fsbench.evaluation.metrics import ACCURACIES
from fsbench.evaluation.metrics.confusion import label_error
from fsbench.evaluation.models.evaluator import Evaluator
from fsbench.evaluation.problems.subsets import key_of, mask_of
from fsbench.evaluation.splitting.splits import split_of


class FreshHoldouts:
    """Scores each subset on the next of `tests`, and remembers which of them was each subset's luckiest.

    `evaluator_on` makes an evaluator for given splits. `first` is one more hold-out, on which no subset is scored.
    """

    def __init__(self, evaluator_on: Callable[[list[Split]], Evaluator], first: Split, tests: Iterator[Ints]) -> None:
        self._evaluator_on, self._tests, self._first = evaluator_on, tests, evaluator_on([first])
        self.splits, self.scorer, self._y = [first], self._first.scorer, self._first.rows.y
        self._luckiest: dict[bytes, tuple[float, bytes]] = {}

    def errors(self, masks: Bools) -> Floats:
        errors: list[float] = []
        # Hold-outs of one size share a call. Only whole groups make sizes differ.
        for _, alike in groupby(islice(self._tests, len(masks)), key=len):
            tests = np.array(list(alike))
            some = masks[len(errors) : len(errors) + len(tests)]
            for mask, test, error in zip(some, tests, self._errors(some, tests), strict=True):
                errors.append(error)
                if (key := key_of(mask)) not in self._luckiest or error < self._luckiest[key][0]:
                    self._luckiest[key] = error, key_of(self._tested(test))
        return np.array(errors)

    def luckiest(self, mask: Bools) -> Split:
        return split_of(mask_of(self._luckiest[key_of(mask)][1], len(self._y)))

    def _errors(self, masks: Bools, tests: Ints) -> list[float]:
        metric = self.scorer.metric.name
        if metric in ACCURACIES and (at_once := getattr(self._first, "predict_holdouts", None)):
            truth, predicted = self._y.take(tests), at_once(masks, tests)
            return [label_error(truth[i], predicted[i], metric) for i in range(len(tests))]
        pairs = zip(masks, tests, strict=True)
        return [self._evaluator_on([split_of(self._tested(test))]).errors(mask[None]).item() for mask, test in pairs]

    def _tested(self, test: Ints) -> Bools:
        tested = np.zeros(len(self._y), dtype=bool)
        tested[test] = True
        return tested
