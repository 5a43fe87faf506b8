"""Wrapper feature selection as a scikit-learn transformer."""

from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, is_classifier
from sklearn.feature_selection import SelectorMixin
from sklearn.model_selection import check_cv
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils import Tags, check_consistent_length, check_random_state, check_X_y, column_or_1d, get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from fsbench import catalog
from fsbench.arrays import Array, Bools, Floats, Split
from fsbench.data import encode_features
from fsbench.errors import InputError
from fsbench.evaluation import preprocess
from fsbench.evaluation.classifiers import Knn
from fsbench.evaluation.estimators import indicator_columns, seeded
from fsbench.evaluation.fitness import Fitness
from fsbench.evaluation.scoring import WORST_ERROR, ScorerEvaluator
from fsbench.evaluation.splits import Splitter, shuffled
from fsbench.evaluation.subsets import Evaluator, Rows, SubsetProblem
from fsbench.optimizers import registry
from fsbench.optimizers.base import Optimizer
from fsbench.seeds import generator
from fsbench.settings import validated

_FAST_SCORINGS = (None, "accuracy", "balanced_accuracy")


class WrapperSelector(SelectorMixin, BaseEstimator):
    """Search for the columns on which an estimator cross-validates best.

    It minimises (1 − size_weight) · error + size_weight · (share of the columns kept).

    Parameters
    ----------
    optimizer : str or fsbench.Optimizer, default="auto"
        An optimizer's id, or an instance.
    estimator : estimator, default=None
        Any classifier or regressor; it gets the chosen columns as they are in X. None is the fast 5-NN classifier,
        for which gaps are filled, numbers scaled to [0, 1] and text columns treated as categories.
    scoring : str or callable, default=None
        As in scikit-learn. None is accuracy, or a regressor's squared error. A loss counts relative to a dummy's.
    cv : int, splitter or iterable of splits, default=5
        An integer gives shuffled folds, stratified for a classifier, that keep any `groups` whole.
    budget : int or None, default=2400
        The subsets to score. None runs the optimizer's own iterations.
    max_features : int, default=None
        A hard cap on the columns kept.
    random_state : int, RandomState or None, default=None
        Decides the folds, the search, and any unset `random_state` of the estimator.
    size_weight : float in [0, 1), default=None
        None is 0.01, unless the optimizer brings its own weights.

    Attributes
    ----------
    support_ : ndarray of bool, shape (n_features_in_,)
    fitness_ : float
    search_error_ : float
        The error that guided the search. It flatters: cross-validate the whole pipeline for an honest one.
    n_evaluations_ : int
    n_features_in_ : int
    feature_names_in_ : ndarray of str, if X had names

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> X, y = load_wine(return_X_y=True)
    >>> WrapperSelector(max_features=1, random_state=0).fit_transform(X, y).shape
    (178, 1)
    """

    __metadata_request__fit: ClassVar = {"groups": True}  # Like a group splitter, it takes routed groups unasked.

    def __init__(
        self,
        optimizer: str | Optimizer = "auto",
        estimator: Any = None,
        scoring: Any = None,
        cv: Any = 5,
        budget: int | None = 2400,
        max_features: int | None = None,
        random_state: Any = None,
        *,
        size_weight: float | None = None,
    ) -> None:
        self.optimizer = optimizer
        self.estimator = estimator
        self.scoring = scoring
        self.cv = cv
        self.budget = budget
        self.max_features = max_features
        self.random_state = random_state
        self.size_weight = size_weight

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Search X (n_samples, n_features) for y (n_samples,). Rows with equal `groups` go to `cv` as one group."""
        optimizer, fitness = self._optimizer_and_fitness()
        budget = validated("budget", self.budget, int | None, low=1)
        max_features = validated("max_features", self.max_features, int | None, low=1)
        if not (self.scoring is None or isinstance(self.scoring, str) or callable(self.scoring)):
            raise InputError(f"scoring must be one scorer or its name, not {self.scoring!r}")
        if not (self.estimator is None or hasattr(self.estimator, "fit")):
            raise InputError(f"estimator must be a classifier or a regressor, such as SVC(), not {self.estimator!r}")
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))

        X, y, numbers, categorical = self._validated(X, y)
        labels = np.unique(y, return_inverse=True)[1] if self._classifies else y.astype(float)
        rng = generator("splits", seed)
        splits = self._splits(X, y, labels, groups, rng)
        if self.estimator is None and splits and max(len(y[train]) for train, _ in splits) <= Knn.k:
            raise InputError(f"too few rows: if a split trains on {Knn.k} or fewer, k-NN scores every subset the same")
        order, shuffled_splits = shuffled(len(y), splits, rng)
        rows = Rows(numbers[order], labels[order], categorical)
        preprocess.fill_gaps(rows.X, len(y), categorical)
        preprocess.scale(rows.X, len(y), categorical)

        evaluator: Evaluator
        fast = self.estimator is None and self.scoring in _FAST_SCORINGS
        if fast:
            evaluator = Knn().evaluator(rows, shuffled_splits, self.scoring or "accuracy", threads=1)
        elif self.estimator is None:
            columns = indicator_columns(rows)
            evaluator = ScorerEvaluator(KNeighborsClassifier(), self.scoring, columns, y[order], shuffled_splits)
        else:
            evaluator = ScorerEvaluator(seeded(self.estimator, seed), self.scoring, _chooser(X), y, splits)
        worst = 1.0 if fast else WORST_ERROR
        problem = SubsetProblem(
            evaluator, rows, fitness, rng, budget=budget, max_features=max_features, worst_error=worst
        )
        optimizer.require_fit(problem.dim, problem.max_features, budget)
        optimizer.run(problem, generator("search", seed))
        self.support_, (self.fitness_, self.search_error_, _) = problem.result()
        self.n_evaluations_ = problem.evaluations
        return self

    @property
    def _classifies(self) -> bool:
        return self.estimator is None or is_classifier(self.estimator)

    def _optimizer_and_fitness(self) -> tuple[Optimizer, Fitness]:
        optimizer, weights = validated("optimizer", self.optimizer, str | Optimizer), "standard"
        if isinstance(optimizer, str):
            weights = registry.definition(optimizer).get("fitness", weights)
            optimizer = registry.make_optimizer(optimizer)
        size_weight = validated("size_weight", self.size_weight, float | None, low=0, below=1)
        if size_weight is None:
            return optimizer, Fitness(**catalog.values("fitness", weights))
        return optimizer, Fitness(error_weight=1 - size_weight)

    def _validated(self, X: Any, y: Any) -> tuple[Any, Array, Floats, Bools]:
        """X as the estimator should get it, y, and X as numbers with its categorical columns."""
        checks = {"ensure_min_samples": 2, "ensure_all_finite": "allow-nan"}
        if hasattr(X, "to_pandas"):  # A polars frame or an Arrow table.
            X = X.to_pandas()
        if hasattr(X, "iloc"):
            numbers, categorical = encode_features(X)
            _, y = check_X_y(numbers, y, estimator=self, **checks)
            validate_data(self, X, skip_check_array=True)
        else:
            X, y = validate_data(self, X, y, **checks)
            numbers, categorical = X.astype(float, copy=False), np.zeros(X.shape[1], dtype=bool)
        if self._classifies:
            check_classification_targets(y)
            if len(np.unique(y)) < 2:
                raise InputError("y has only one class, so no column can tell classes apart")
        return X, y, numbers, categorical

    def _splits(self, X: Any, y: Array, labels: Array, groups: Any, rng: np.random.Generator) -> list[Split]:
        if groups is not None:
            check_consistent_length(y, groups := column_or_1d(groups))
            if any(group is None or group != group for group in groups.tolist()):
                raise InputError("groups has a gap; give every row a group")
        cv = 5 if self.cv is None else self.cv
        if not isinstance(cv, Integral):
            return list(check_cv(cv, y, classifier=self._classifies).split(X, y, groups))
        splitter = Splitter(labels if self._classifies else np.zeros(len(y), dtype=np.intp), groups)
        return splitter.folds(validated("cv", cv, int, low=2, high=len(splitter)), rng)

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        # A pipeline's tags do not say that its imputer takes gaps, so it is left to refuse them itself.
        tags.input_tags.allow_nan = (
            self.estimator is None or hasattr(self.estimator, "steps") or get_tags(self.estimator).input_tags.allow_nan
        )
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _chooser(X: Any) -> Any:
    return lambda mask: X.iloc[:, mask] if hasattr(X, "iloc") else X[:, mask]
