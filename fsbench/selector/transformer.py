"""Wrapper feature selection as a scikit-learn transformer."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, ClassVar, Literal, Self

import numpy as np
from joblib import effective_n_jobs
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.metrics import check_scoring
from sklearn.utils import Tags, check_consistent_length, check_random_state, get_tags
from sklearn.utils.metadata_routing import MetadataRouter, MethodMapping
from sklearn.utils.validation import check_is_fitted, validate_data

from fsbench.basics.arrays import Array, Bools, Ints
from fsbench.basics.errors import InputError
from fsbench.basics.settings import validated
from fsbench.basics.words import counted, listing
from fsbench.data.in_memory import table_from_arrays
from fsbench.data.table import Table, unnamed_columns
from fsbench.evaluation.models.model import Model
from fsbench.evaluation.problems.fitness import Fitness
from fsbench.evaluation.splitting.protocols import Protocol
from fsbench.optimizers.base import Optimizer
from fsbench.selector import estimator as own
from fsbench.selector import inputs, search
from fsbench.trials.conditions import TOLERANCE, Conditions, undecided, with_default_metric
from fsbench.trials.trial import Supplied, Trial


class WrapperSelector(SelectorMixin, BaseEstimator):
    """Search for the few columns on which a model cross-validates best.

    With the same seed it makes the same search as `fsbench.select(..., protocol="all_rows", repeats=1)`.

    Parameters
    ----------
    optimizer : str or fsbench.Optimizer, default="auto"
        An optimizer's id, or an instance.
    estimator : estimator or str, default=None
        None chooses a compiled model that suits the rows. A name, such as "knn", "logistic", "ridge" or "boosting", is
        an option of the command's `classifier` or `regressor`. For those, missing values are imputed, numbers scaled
        and text columns treated as categories. An estimator object gets the chosen columns as they are in X.
    scoring : str or callable, default=None
        As in scikit-learn. None is a smooth loss that suits the model, such as log loss or squared error.
    cv : int, splitter or iterable of splits, default=5
        An integer gives stratified folds that keep `groups`, copies of a row and repeated subjects whole, and go
        forward in time if the rows are a time series.
    budget : int or None, default=2400
        The most subsets to score. None runs the optimizer's own iterations.
    max_features : int, default=None
        A hard cap on the columns kept.
    random_state : int, RandomState or None, default=None
        Decides the folds, the search, and any unset `random_state` of the estimator.
    size_weight : float in [0, 1), default=None
        The price of keeping every column, in units of error. None is 0.01, unless the optimizer brings its own.
    n_features_to_select : int, default=None
        Keep exactly this many columns.
    tolerance : float, default=0.005
        The score that may be given up for a shorter list.
    fdr : float in (0, 1), default=None
        Keep the columns that matter given the rest, at this false discovery rate; or the likeliest, if none passes.
    force : list of str or int, default=None
        Columns, by name or position, that are in every subset, even if they look like identifiers or dates.
    scale : "robust" or bool, default="robust"
        How numbers are scaled, unless `estimator` is an object. True is min-max scaling.
    n_jobs : int, default=None
        How many processes share the fits of an estimator that is refitted. -1 is all cores.
    verbose : int, default=0
        If set, print what was decided about the folds and the model, and the result.

    Attributes
    ----------
    support_ : ndarray of bool, shape (n_features_in_,)
    ranking_ : ndarray of int, shape (n_features_in_,)
        1 for each column that is kept, and 2, 3, ... for the others from the most promising on.
    fitness_ : float
    search_error_ : float
        The error that guided the search. It flatters: cross-validate the whole pipeline for an honest one.
    model_ : str
        The compiled backend that scored the subsets, or "refit".
    discoveries_ : list of int, with `fdr`
        The positions of the columns that passed. It may be empty.
    notes_ : tuple of str
        What `fsbench.select` would say of the table: columns left out, missing values, related rows, likely leaks.
    n_evaluations_ : int
    n_features_in_ : int
    feature_names_in_ : ndarray of str, if X had names

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> X, y = load_wine(return_X_y=True)
    >>> WrapperSelector(n_features_to_select=2, random_state=0).fit_transform(X, y).shape
    (178, 2)
    """

    # Like a group splitter, it takes routed groups unasked.
    __metadata_request__fit: ClassVar = {"groups": True, "sample_weight": False}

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
        n_features_to_select: int | None = None,
        tolerance: float = TOLERANCE,
        fdr: float | None = None,
        force: Sequence[str | int] | None = None,
        scale: Literal["robust"] | bool = "robust",
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.optimizer = optimizer
        self.estimator = estimator
        self.scoring = scoring
        self.cv = cv
        self.budget = budget
        self.max_features = max_features
        self.random_state = random_state
        self.size_weight = size_weight
        self.n_features_to_select = n_features_to_select
        self.tolerance = tolerance
        self.fdr = fdr
        self.force = force
        self.scale = scale
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: Any, y: Any, groups: Any = None, **params: Any) -> Self:
        """Search for the columns to keep.

        Parameters
        ----------
        X : array, sparse matrix or data frame, shape (n_samples, n_features)
        y : array, shape (n_samples,)
            Class labels, a continuous target, or records of (event, time). An estimator object may take several
            targets, as (n_samples, n_targets).
        groups : array, shape (n_samples,), default=None
            Rows with equal values stay on one side of every fold.
        **params
            `sample_weight` counts in the screening, the fit and the score. Anything else is passed to the estimator's
            `fit`. Metadata routing is followed, if it is on.
        """
        stated = isinstance(self.random_state, Integral) and int(self.random_state) >= 0
        seed = int(self.random_state if stated else check_random_state(self.random_state).randint(2**31 - 1))
        task = own.task_of(self.estimator, self.scoring)
        X, labels = inputs.checked(self, X, y, has_estimator=self._has_own_estimator)
        # The screening knows one target, and forward selection needs only scores.
        wanted = "forward" if labels.ndim == 2 and self.optimizer == "auto" else self.optimizer
        if labels.ndim == 2 and (self.fdr is not None or self.tolerance != TOLERANCE):
            raise InputError(f"fdr and tolerance need one target, and y has {labels.shape[1]}")
        name, optimizer, fitness = search.optimizer_of(wanted, self.size_weight)
        routed = inputs.Params.of(self, self.estimator if self._has_own_estimator else None, params)
        names = list(getattr(self, "feature_names_in_", unnamed_columns(self.n_features_in_)))
        forced = inputs.forced_positions(self.force, names)
        if groups is not None:
            check_consistent_length(labels, groups)
        table = table_from_arrays(
            inputs.for_table(X, has_estimator=self._has_own_estimator),
            inputs.table_target(y, labels),
            task=task,
            groups=groups,
            weights=routed.weights,
            force=forced,
            fewest=validated("n_features_to_select", self.n_features_to_select, int | None, low=1) or 1,
            infer=self._folds is not None,
            as_given=self._has_own_estimator,
        )
        assert table.reading
        place = {name: j for j, name in table.reading.names.items()}
        offered = np.array([place[name] for name in table.columns])
        given = self._supplied(X, labels, groups, table, offered, routed)
        model = own.model_of(self.estimator, table, seed, given.X, routed)
        conditions = self._conditions(table, model, fitness, sorted(table.reading.names[j] for j in forced))
        conditions.require_search_fits(name, optimizer)
        self.notes_ = (*table.warnings, *table.notes, *own.notes(model, table, given))
        self._say(*self.notes_)
        with own.failures_explained(model, given.X):
            threads = effective_n_jobs(self.n_jobs)
            trial = search.searched(
                table, conditions, given, name, optimizer, seed=seed, threads=threads, on_start=self._announce
            )
        self._learn(trial, offered)
        return self

    def transform(self, X: Any) -> Any:
        """The columns of X that were kept."""
        if not hasattr(X, "iloc"):
            return super().transform(X)
        # scikit-learn would first turn the whole frame into one array, which a column of dates prevents.
        check_is_fitted(self)
        kept = validate_data(self, X, reset=False, skip_check_array=True).iloc[:, self.support_]
        output = getattr(self, "_sklearn_output_config", {}).get("transform", get_config()["transform_output"])
        if output != "default":
            return kept
        numbers = all(dtype.kind in "iufb" for dtype in kept.dtypes)
        alike = kept.dtypes.nunique() == 1 and isinstance(kept.dtypes.iloc[0], np.dtype)
        return kept.to_numpy(dtype=float, na_value=np.nan) if numbers and not alike else kept.to_numpy()

    def get_metadata_routing(self) -> MetadataRouter:
        router = MetadataRouter(owner=type(self).__name__).add_self_request(self)
        if self._has_own_estimator:
            router.add(estimator=self.estimator, method_mapping=MethodMapping().add(caller="fit", callee="fit"))
        if hasattr(self.scoring, "set_score_request"):
            router.add(scorer=self.scoring, method_mapping=MethodMapping().add(caller="fit", callee="score"))
        return router

    @property
    def _has_own_estimator(self) -> bool:
        return hasattr(self.estimator, "fit")

    @property
    def _folds(self) -> int | None:
        """How many folds to make, or None if the user supplies them."""
        return 5 if self.cv is None else int(self.cv) if isinstance(self.cv, Integral) else None

    def _supplied(self, X: Any, y: Array, groups: Any, table: Table, offered: Ints, params: inputs.Params) -> Supplied:
        rows, scoring = inputs.source_rows(table), own.metric_of(self.scoring, table)[1]
        if y.ndim == 2:
            scoring = check_scoring(self.estimator, self.scoring)
        params = params.cut(len(y), rows)
        return Supplied(
            X=inputs.within(X, rows, offered) if self._has_own_estimator else None,
            y=y[rows] if table.target_unit == 1 else y[rows].astype(float) / table.target_unit,
            splits=inputs.own_splits(self.cv, X, y, groups, table) if self._folds is None else None,
            scoring=scoring,
            own_scoring=own.own_scorer(self.estimator, self.scoring, table),
            weigh=params.weigh,
            positive=own.positive_of(y[rows], table),
            fit_params=params.fit,
            score_params=params.score,
        )

    def _conditions(self, table: Table, model: Model, fitness: Fitness, force: list[str]) -> Conditions:
        metric: Any = own.metric_of(self.scoring, table)[0]
        units = table.n_units
        limited = "" if table.groups is None else f", for {counted(units, 'group')} of rows,"
        conditions = Conditions(
            protocol=Protocol(
                test_fraction=0,
                folds=validated(f"cv{limited}", self._folds, int | None, low=2, high=units) or 5,
                scale=validated("scale", self.scale, Literal["robust"] | bool),
            ).for_own_table(table.target),
            fitness=with_default_metric(replace(fitness, metric=metric or "auto"), table.target, model),
            model=model,
            force=force,
            tolerance=validated("tolerance", self.tolerance, float, low=0, below=1),
            fdr=validated("fdr", self.fdr, float | None, above=0, below=1),
            **{
                key: validated(key, getattr(self, key), int | None, low=1)
                for key in ("budget", "max_features", "n_features_to_select")
            },
        )
        conditions.require_metric_fits(table)
        conditions.require_sizes_fit(table)
        return conditions

    def _learn(self, trial: Trial, offered: Ints) -> None:
        """`offered` are the positions in X of the table's columns."""
        problem, everything = trial.problem, np.arange(self.n_features_in_)
        mask, (self.fitness_, self.search_error_, _) = problem.result()
        self.model_, self.n_evaluations_ = trial.model.id, problem.evaluations
        self.support_ = np.isin(everything, offered[problem.in_table(mask)])
        others = [*offered[~problem.forced][problem.ranking()[mask.sum() :]], *np.setdiff1d(everything, offered)]
        self.ranking_ = np.ones(len(everything), dtype=int)
        self.ranking_[others] = np.arange(2, len(others) + 2)
        if self.fdr is not None:
            self.discoveries_ = sorted(offered[problem.extras.get("discoveries", [])].tolist())
            self.notes_ += tuple(undecided(trial.table, problem.extras))
        kept = listing(map(str, self.get_feature_names_out())) if self.verbose else ""
        self._say(f"Scored {counted(self.n_evaluations_, 'subset')}, and kept {self.support_.sum()}: {kept}")

    def _announce(self, trial: Trial) -> None:
        self._say(f"Searching {counted(trial.problem.dim, 'column')} with {trial.model.in_words()}.")

    def _say(self, *lines: str) -> None:
        for line in lines if self.verbose else ():
            print(line)

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = tags.input_tags.allow_nan = tags.input_tags.sparse = True
        if self._has_own_estimator:
            allowed = get_tags(self.estimator).input_tags.allow_nan
            # A pipeline's tags do not say that its imputer takes missing values, so it is left to refuse them itself.
            tags.input_tags.allow_nan = allowed or hasattr(self.estimator, "steps")
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
