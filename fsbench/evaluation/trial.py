"""One seeded repeat on a table: the problem for the optimizer, and the verdict on what it returns."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import Any

import numpy as np

from fsbench.arrays import Array, Bools, Floats, Ints
from fsbench.data.table import Table
from fsbench.evaluation.classifiers import Classifier, Estimator, Predictor
from fsbench.evaluation.fitness import Fitness, Metric, class_measures, confusion_matrix, error_of
from fsbench.evaluation.protocols import Protocol
from fsbench.evaluation.splits import Splitter, share
from fsbench.evaluation.subsets import Rows, SubsetProblem, key_of

_SECOND_OPINIONS = {
    "logistic": Estimator(estimator="sklearn.linear_model.LogisticRegression", arguments={"max_iter": 1000}),
    "forest": Estimator(estimator="sklearn.ensemble.RandomForestClassifier", arguments={"n_estimators": 50}),
}


class Trial:
    """`rng` draws the splits and nothing of the optimizer's, so every method that gets it meets the same ones."""

    def __init__(
        self,
        table: Table,
        protocol: Protocol,
        fitness: Fitness,
        classifier: Classifier,
        rng: np.random.Generator,
        *,
        budget: int | None = None,
        max_features: int | None = None,
        max_rows: int | None = None,
        threads: int = 1,
    ) -> None:
        self._table, self._metric, self._classifier, self._threads = table, fitness.metric, classifier, threads
        self._judges = _SECOND_OPINIONS if protocol.second_opinions else {}
        self._layout = layout = protocol.lay_out(table, rng, max_rows)
        rows = layout.search_rows
        self._evaluator: Predictor | FreshHoldouts
        if layout.splits:
            self._evaluator = classifier.evaluator(rows, layout.splits, fitness.metric, threads)
        else:
            splitter = Splitter(rows.y, None if layout.groups is None else layout.groups[: layout.n_search])
            size = share(protocol.validation_fraction, len(splitter))
            predictor = classifier.evaluator(rows, [splitter.holdout(size, rng)], fitness.metric, threads)
            tests = splitter.endless_tests(size, rng)
            self._evaluator = FreshHoldouts(predictor, rows.y, len(table.classes), fitness.metric, tests)
        self.problem = SubsetProblem(
            self._evaluator,
            rows,
            fitness,
            rng.spawn(1)[0],
            budget=budget,
            max_features=max_features,
            noisy=not layout.splits,
        )

    def verdict(self) -> dict[str, Any]:
        """The stored measures of the subset returned. Only here are the test rows read."""
        mask, score = self.problem.result()
        chosen = np.flatnonzero(mask).tolist()
        measures = class_measures(self._search_confusion(mask))
        return {
            "fitness": score.fitness,
            "metric": self._metric,
            "search_accuracy": 1 - score.error,
            **{f"search_{name}": value for name, value in measures.items()},
            "n_selected": len(chosen),
            "selected": [self._table.columns[j] for j in chosen],
            "selected_index": chosen,
            "n_features": len(mask),
            **self._held_out(mask),
        }

    def _search_confusion(self, mask: Bools) -> Ints:
        if isinstance(self._evaluator, FreshHoldouts):
            return self._evaluator.confusion(mask)
        truth = np.concatenate([self._layout.y[test] for _, test in self._layout.splits])
        return confusion_matrix(truth, np.concatenate(self._evaluator.predict(mask)), len(self._table.classes))

    def _held_out(self, mask: Bools) -> dict[str, Any]:
        layout = self._layout
        if layout.final is None:
            return {}
        train, test = layout.final
        rows = Rows(layout.X, layout.y, layout.categorical)
        evaluator = self._classifier.evaluator(rows, [layout.final], self._metric, self._threads)
        chosen, everything = (1 - evaluator.errors(np.array([mask, np.ones_like(mask)]))).tolist()
        majority = np.full(len(test), np.bincount(layout.y[train]).argmax())
        majority_error = error_of(confusion_matrix(layout.y[test], majority, len(self._table.classes)), self._metric)
        opinions = {
            name: judge.evaluator(rows, [layout.final], self._metric, 1) for name, judge in self._judges.items()
        }
        return {
            "test_accuracy": chosen,
            **{f"{name}_test_accuracy": 1 - other.errors(mask[None]).item() for name, other in opinions.items()},
            "all_features_test_accuracy": everything,
            "majority_test_accuracy": 1 - majority_error,
            "n_train_rows": len(train),
            "n_test_rows": len(test),
        }


class FreshHoldouts:
    """Scores each subset on the next of `tests`, and remembers the confusion matrix of each subset's luckiest."""

    def __init__(self, predictor: Predictor, y: Ints, n_classes: int, metric: Metric, tests: Iterator[Ints]) -> None:
        self._predictor, self._y, self._n_classes, self._metric, self._tests = predictor, y, n_classes, metric, tests
        self._luckiest: dict[bytes, tuple[float, Ints]] = {}

    def errors(self, masks: Bools) -> Floats:
        errors: list[float] = []
        # Hold-outs of one size share a call. Only whole groups make sizes differ.
        for _, alike in groupby(islice(self._tests, len(masks)), key=len):
            tests = np.array(list(alike))
            some = masks[len(errors) : len(errors) + len(tests)]
            truth, predicted = self._y.take(tests), self._predictor.predict_holdouts(some, tests)
            errors += [self._error(some[i], truth[i], predicted[i]) for i in range(len(tests))]
        return np.array(errors)

    def confusion(self, mask: Bools) -> Ints:
        return self._luckiest[key_of(mask)][1]

    def _error(self, mask: Bools, truth: Ints, predicted: Array) -> float:
        confusion = confusion_matrix(truth, predicted, self._n_classes)
        error, key = error_of(confusion, self._metric), key_of(mask)
        if key not in self._luckiest or error < self._luckiest[key][0]:
            self._luckiest[key] = error, confusion
        return error
