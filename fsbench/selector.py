"""Wrapper feature selection as a scikit-learn transformer."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from scipy import sparse
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.model_selection import check_cv
from sklearn.utils import Tags, _safe_indexing, check_consistent_length, check_random_state, get_tags
from sklearn.utils.metadata_routing import MetadataRouter, MethodMapping, process_routing
from sklearn.utils.validation import check_is_fitted, validate_data

from fsbench.basics.arrays import Array, Bools
from fsbench.basics.errors import InputError, unknown
from fsbench.basics.seeds import generator
from fsbench.basics.settings import validated
from fsbench.basics.words import counted, listing
from fsbench.configs import catalog
from fsbench.data.in_memory import table_from_arrays
from fsbench.data.table import Table, unnamed_columns
from fsbench.evaluation.models.refit import Inputs
from fsbench.evaluation.problems.fitness import Fitness
from fsbench.evaluation.splitting.protocols import Protocol
from fsbench.optimizers import plugins, registry
from fsbench.optimizers.base import Optimizer
from fsbench.trials import supplied
from fsbench.trials.conditions import TOLERANCE, Conditions, undecided, with_default_metric
from fsbench.trials.trial import Supplied, Trial

_MOST_SPARSE_CELLS = 200_000_000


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
            Class labels or a continuous target.
        groups : array, shape (n_samples,), default=None
            Rows with equal values stay on one side of every fold.
        **params
            Passed to the estimator's `fit`, such as `sample_weight`. Metadata routing is followed, if it is on.
        """
        name, optimizer, fitness = self._optimizer()
        stated = isinstance(self.random_state, Integral) and int(self.random_state) >= 0
        seed = int(self.random_state if stated else check_random_state(self.random_state).randint(2**31 - 1))
        X, labels, table = self._table(X, y, groups)
        assert table.reading
        place = {name: j for j, name in table.reading.names.items()}
        offered = np.isin(np.arange(self.n_features_in_), [place[name] for name in table.columns])
        given = self._supplied(X, labels, groups, table, params)
        if given.X is not None and not offered.all():
            given = replace(given, X=X.iloc[:, offered] if hasattr(X, "iloc") else X[:, offered])
        force = sorted(table.reading.names[j] for j in self._forced())
        conditions = self._conditions(table, given, fitness, force, seed)
        conditions.require_search_fits(name, optimizer)
        trial = Trial(
            table, conditions, generator("splits", seed, 0), threads=effective_n_jobs(self.n_jobs), supplied=given
        )
        if (neighbours := conditions.model.neighbours) >= max(len(train) for train, _ in trial.splits):
            raise InputError(f"too few rows: trained on {neighbours} or fewer, k-NN scores every subset the same")

        self.model_, self.notes_ = trial.model.id, (*table.warnings, *table.notes)
        with supplied.failures_explained(conditions.model, given.X):
            problem = trial.problem
            self._say(*self.notes_, f"Searching {counted(problem.dim, 'column')} with {trial.model.in_words()}.")
            if problem.has_choice:
                optimizer.require_fit(problem.dim, problem.max_features, conditions.budget)
                optimizer.run(problem, generator("search", seed, name, 0))
            mask, (self.fitness_, self.search_error_, _) = problem.result()
        positions = np.flatnonzero(offered)
        self.support_ = np.isin(np.arange(len(offered)), positions[problem.in_table(mask)])
        others = [*positions[~problem.forced][problem.ranking()[mask.sum() :]], *np.flatnonzero(~offered)]
        self.ranking_, self.n_evaluations_ = np.ones(len(offered), dtype=int), problem.evaluations
        self.ranking_[others] = np.arange(2, len(others) + 2)
        if self.fdr is not None:
            self.discoveries_ = sorted(positions[problem.extras.get("discoveries", [])].tolist())
            self.notes_ += tuple(undecided(table, problem.extras))
        kept = listing(map(str, self.get_feature_names_out())) if self.verbose else ""
        self._say(f"Scored {counted(self.n_evaluations_, 'subset')}, and kept {self.support_.sum()}: {kept}")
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

    def _optimizer(self) -> tuple[str, Optimizer, Fitness]:
        """Its id, which seeds the search, the optimizer, and the weights of its fitness."""
        optimizer, weights = validated("optimizer", self.optimizer, str | Optimizer), "standard"
        if isinstance(optimizer, str):
            name, weights = optimizer, registry.definition(optimizer).get("fitness", weights)
            optimizer = registry.make_optimizer(optimizer)
        else:
            name = plugins.option_id(type(optimizer))
        size_weight = validated("size_weight", self.size_weight, float | None, low=0, below=1)
        values = catalog.values("fitness", weights) if size_weight is None else {"error_weight": 1 - size_weight}
        return name, optimizer, Fitness(**values)

    def _table(self, X: Any, y: Any, groups: Any) -> tuple[Any, Array, Table]:
        """X and y as an estimator should get them, and as a table."""
        task = supplied.task_of(self.estimator, self.scoring)
        column = y if isinstance(y, pd.Series | pd.Categorical) else None  # It keeps its name and its categories.
        if hasattr(X, "to_pandas"):  # A polars frame or an Arrow table.
            X = X.to_pandas()
        checks = {"ensure_min_samples": 2, "ensure_all_finite": "allow-nan", "estimator": self}
        if hasattr(X, "iloc"):
            _, y = validate_data(self, np.zeros((len(X), min(X.shape[1], 1))), y, **checks)
            validate_data(self, X, skip_check_array=True)
        else:
            X, y = validate_data(self, X, y, accept_sparse="csr", **checks)
        if sparse.issparse(X) and X.shape[0] * X.shape[1] > _MOST_SPARSE_CELLS:
            raise InputError(
                f"X has {X.shape[0]:,} × {X.shape[1]:,} cells, and the limit for a sparse matrix is "
                f"{_MOST_SPARSE_CELLS:,}; put a filter such as SelectKBest before the selector"
            )
        if groups is not None:
            check_consistent_length(y, groups)
        dense = X.toarray() if sparse.issparse(X) else X
        if self._has_own_estimator and hasattr(X, "iloc"):  # To an estimator, a flag is a number.
            dense = X.astype({name: float for name, dtype in X.dtypes.items() if dtype.kind == "b"})
        table = table_from_arrays(
            dense,
            y if column is None else column,
            task=task,
            groups=groups,
            force=self._forced(),
            fewest=validated("n_features_to_select", self.n_features_to_select, int | None, low=1) or 1,
            infer=self._folds is not None,
            as_given=self._has_own_estimator,
        )
        return X, y, table

    @property
    def _folds(self) -> int | None:
        """How many folds to make, or None if the user supplies them."""
        return 5 if self.cv is None else int(self.cv) if isinstance(self.cv, Integral) else None

    def _supplied(self, X: Any, y: Array, groups: Any, table: Table, params: dict[str, Any]) -> Supplied:
        fit_params, score_params = params, dict[str, Any]()
        if params and get_config()["enable_metadata_routing"]:
            routed = process_routing(self, "fit", **params)
            fit_params = routed.estimator.fit if "estimator" in routed else {}
            score_params = routed.scorer.score if "scorer" in routed else {}
        if fit_params and not self._has_own_estimator:
            raise InputError(f"{listing(fit_params)} would be ignored; give an estimator object whose fit takes it")
        assert table.source_rows is not None
        splits, labelled = None, table.source_rows - 1  # A label such as "NA" leaves its row out.
        if self._folds is None:
            place, splitter = np.full(len(y), -1), check_cv(self.cv, y, classifier=bool(table.classes))
            place[labelled] = np.arange(len(labelled))
            pairs = ((place[train], place[test]) for train, test in splitter.split(X, y, groups))
            splits = [(train[train >= 0], test[test >= 0]) for train, test in pairs]
        y = y[labelled] if table.target_unit == 1 else table.y
        if labelled.size < (rows := np.shape(X)[0]):
            X, given = _safe_indexing(X, labelled), Inputs(None, np.empty(rows), labelled)
            fit_params, score_params = given.cut(fit_params, labelled), given.cut(score_params, labelled)
        return Supplied(
            X=X if self._has_own_estimator else None,
            y=y,
            splits=splits,
            scoring=supplied.metric_of(self.scoring, table)[1],
            positive=supplied.positive_of(y, table),
            fit_params=fit_params,
            score_params=score_params,
        )

    def _conditions(self, table: Table, given: Supplied, fitness: Fitness, force: list[str], seed: int) -> Conditions:
        dtypes = getattr(given.X, "dtypes", [])
        plain = all(dtype.kind in "iufb" for dtype in dtypes) and not given.fit_params and not np.isnan(table.X).any()
        model = supplied.model_of(self.estimator, table, seed, plain_numbers=plain and not table.categorical.any())
        metric: Any = supplied.metric_of(self.scoring, table)[0]
        units = len(table.y) if table.groups is None else int(table.groups.max()) + 1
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

    def _forced(self) -> set[int]:
        """Their positions in X."""
        names, positions = list(getattr(self, "feature_names_in_", unnamed_columns(self.n_features_in_))), set()
        for column in [] if self.force is None else np.array(self.force, dtype=object, ndmin=1):
            if isinstance(column, str) and column not in names:
                raise unknown("column in force", column, names[:200])
            position = names.index(column) if isinstance(column, str) else column
            positions.add(validated("a position in force", position, int, low=0, below=len(names)))
        return positions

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
            own = get_tags(self.estimator).input_tags
            # A pipeline's tags do not say that its imputer takes missing values, so it is left to refuse them itself.
            tags.input_tags.allow_nan = own.allow_nan or hasattr(self.estimator, "steps")
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
