"""The model that scores subsets, and the backend that evaluates it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Split
from fsbench.basics.errors import InputError, unknown
from fsbench.basics.settings import validated
from fsbench.data.target import KINDS, Target
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.backends import BACKENDS, CHOICE_REVISION, REFIT, Backend
from fsbench.evaluation.models.evaluator import Evaluator, Rows
from fsbench.evaluation.models.gap_terms import GapTerms, gappy_columns
from fsbench.evaluation.models.recognition import group_of, recognise

if TYPE_CHECKING:
    from fsbench.evaluation.models.refit import Inputs

AUTO = {"model": "auto"}
_FIRST_FORMAT = {"knn@1", "refit@1"}  # Runs in format 1 name no backend, and were made by these.
_FLAGS = {"false": "0", "true": "1"}
_NO_ARGUMENTS = ("estimator", "digest")


@dataclass(frozen=True, eq=False)
class Model:
    """A classifier or regressor.

    Attributes:
        id: Its backend, or "auto" for a model that each run chooses.
        settings: k-NN's `k`; or an `estimator`'s import path with its arguments; or `AUTO`.
        options: The arguments of the backend's evaluator.
        given: The user's own estimator object, which `settings` then only describes.
        scaler: The first step of that object, if the backend is to do its work too.
        target: What it is to predict, without the rows. A `class_weight` refers to its classes.
    """

    id: str
    settings: dict[str, Any]
    options: dict[str, Any] = field(default_factory=dict)
    given: Any = None
    scaler: Any = None
    target: Target = field(default_factory=lambda: Target.of(np.arange(0)))

    @property
    def is_open(self) -> bool:
        """Whether each run still has to choose the model."""
        return self.id not in BACKENDS

    @property
    def backend(self) -> Backend:
        return BACKENDS[self.id]

    @property
    def neighbours(self) -> int:
        """How many nearest rows vote; 0 for any other kind of model."""
        return self.options.get("k", 5) if not self.is_open and self.backend.neighbours else 0

    def as_dict(self) -> dict[str, Any]:
        """The settings as they are stored, with the revision of the code that they run."""
        revisions = [f"{name}@{BACKENDS[name].revision}" for name in BACKENDS if name == self.id]
        if self.is_open:
            revisions = [
                f"auto@{CHOICE_REVISION}",
                *(f"{n}@{b.revision}" for n, b in BACKENDS.items() if b.revision > 1),
            ]
        backend = " ".join(revisions)
        unnamed = backend in _FIRST_FORMAT and (self.id == REFIT or "estimator" not in self.settings)
        arguments = self.settings if self.given is None else self.given.get_params()
        # The table's checksum leaves out the classes' names, on which only weights by class depend.
        by_name = any(name.endswith("class_weight") and isinstance(value, dict) for name, value in arguments.items())
        return (
            self.settings
            | ({} if unnamed else {"backend": backend})
            | ({"classes": [*self.target.classes]} if by_name else {})
        )

    def for_table(self, target: Target, categorical: Bools) -> Self:
        """This model for a table with this target and these columns."""
        model = replace(self, target=replace(target, y=target.y[:0]))
        # A scaler would stretch a text column's indicators too, which no backend does.
        return model.refitted() if self.scaler is not None and categorical.any() else model

    def refitted(self) -> Self:
        return replace(self, id=REFIT, options={}, scaler=None)

    def in_words(self) -> str:
        """What it is, and which path evaluates it."""
        if self.id != REFIT:
            return f"{self.backend.label} (compiled)"
        path = self.settings.get("estimator", "k-NN") if self.given is None else type(self.given).__name__
        return f"{path.rpartition('.')[2]} (refitted for each subset)"

    def check(self, *, unusual: bool = False) -> None:
        """Raise `InputError` if it cannot predict this table's target. With `unusual` settings, a real fit decides."""
        target, path = self.target, self.settings.get("estimator")
        suits = path and group_of(path) == target.group
        self.require_suits()
        self._by_code(self.options.get("class_weight"))
        if unusual or self.given is not None or (path and not (suits and self.id != REFIT)):
            from fsbench.evaluation.models.estimators import try_out

            try_out(target, str(path), self.estimator())

    def require_suits(self) -> None:
        """Raise `InputError` if its backend does not predict this kind of target."""
        if not self.is_open and self.target.task not in self.backend.tasks:
            kinds = " or ".join(KINDS[task].noun for task in self.backend.tasks)
            raise InputError(
                f"{self.backend.label} cannot predict {self.target.noun}, only {kinds}; "
                f"use {self.target.group}=auto or {self.target.benchmark_model}"
            )

    def can_give(self, needs: str) -> bool:
        """Whether it can predict what a metric needs."""
        if self.is_open or needs not in ("ranking", "probabilities"):
            return True
        if self.backend.compiled:
            return needs == "ranking" or self.backend.probabilities
        estimator = self.estimator()
        return hasattr(estimator, "predict_proba") or (needs == "ranking" and hasattr(estimator, "decision_function"))

    def search_metric(self, metric: str) -> str:
        """A smooth loss for the search to minimise in place of `metric`, if the model can give one."""
        if not self.target.classes:
            return "neg_mean_squared_error" if metric == "r2" else metric
        return self.backend.loss if self.can_give("probabilities") else metric

    def estimator(self) -> Any:
        """The same model as a scikit-learn estimator of class codes."""
        from sklearn.base import clone

        from fsbench.evaluation.models.estimators import build

        group = self.target.group
        if self.given is not None:
            made = clone(self.given)
        elif "estimator" in self.settings:
            made = build(group, self.settings["estimator"], _arguments(self.settings))
        else:
            made = build(group, f"sklearn.neighbors.KNeighbors{group.title()}", {"n_neighbors": self.settings["k"]})
        weights = {name: value for name, value in made.get_params().items() if name.endswith("class_weight")}
        return made.set_params(**{name: self._by_code(value) for name, value in weights.items() if value})

    def prepare(self) -> None:
        """Import the backend, so that no run's clock counts that."""
        suited = [own for own in BACKENDS.values() if self.target.task in own.tasks and own.candidate]
        for backend in suited if self.is_open else [self.backend]:
            backend.load()
        if self.id == REFIT:
            self.estimator()

    def evaluator(
        self, rows: Rows, splits: list[Split], scorer: Scorer, threads: int = 1, inputs: "Inputs | None" = None
    ) -> Evaluator:
        """With `inputs`, the model sees the user's own columns and labels in place of `rows`."""
        backend = self.backend
        if rows.gaps is not None and (backend.linear or not backend.compiled) and not (inputs and inputs.X is not None):
            trained = np.unique(np.concatenate([train for train, _ in splits]))
            if len(gappy := gappy_columns(rows.gaps[trained])):
                return GapTerms(rows, gappy, lambda wider: self.evaluator(wider, splits, scorer, threads, inputs))
        kind, options = backend.load(), self.options | ({"threads": threads} if backend.threads else {})
        if self.id == REFIT:
            estimator = self.given if inputs and self.given is not None else self.estimator()
            return kind(rows, splits, scorer, estimator=estimator, inputs=inputs, **options)
        if inputs and inputs.X is not None:
            rows = rows._replace(X=inputs.numbers())
        if isinstance(weights := self._by_code(options.get("class_weight")), dict):
            options["class_weight"] = np.array([weights.get(code, 1.0) for code in range(scorer.n_classes)], float)
        if self.scaler is None:
            return kind(rows, splits, scorer, **options)
        from fsbench.evaluation.models.estimators import scales

        factors = scales(self.scaler, rows.X, splits)
        if backend.scales:
            return kind(rows, splits, scorer, scales=factors, **options)
        parts = [
            kind(rows._replace(X=rows.X * own), [split], scorer.on(rows.y, [split]), **options)
            for own, split in zip(factors, splits, strict=True)
        ]
        return _SplitBySplit(rows, splits, scorer, parts)

    def _by_code(self, weights: Any) -> Any:
        """A `class_weight` by class name as one by code. Whole numbers that name no class are taken as codes."""
        if not isinstance(weights, dict):
            return weights
        from fsbench.data.frames import as_text

        classes = self.target.classes
        named = {as_text(label): weight for label, weight in weights.items()}
        numbered = {_FLAGS.get(name.lower(), name): weight for name, weight in named.items()}  # In Python, True is 1.
        codes = [str(code) for code in range(len(classes))]
        for given, names in ((named, classes), (numbered, classes), (numbered, codes)):
            if given.keys() <= set(names):
                return {code: given.get(name, 1.0) for code, name in enumerate(names)}
        raise unknown("class in class_weight", min(named.keys() - set(classes)), classes)


class _SplitBySplit(Evaluator):
    """Joins one evaluator for each split, where each split scales the columns in its own way."""

    def __init__(self, rows: Rows, splits: list[Split], scorer: Scorer, parts: list[Evaluator]) -> None:
        super().__init__(rows, splits, scorer)
        self._parts = parts

    def outputs(self, masks: Bools) -> Floats:
        return np.concatenate([part.outputs(masks) for part in self._parts], axis=2)


def make_model(settings: Mapping[str, Any], given: Any = None, group: str = "classifier") -> Model:
    """The model that stored `settings` describe, on a compiled backend where one may stand in for it."""
    settings = {name: value for name, value in settings.items() if name not in ("backend", "classes")}
    if given is not None:
        from fsbench.evaluation.models.estimators import describe, without_scaler

        scaler, last = without_scaler(given)
        found = recognise(*describe(last))
        return Model(found[0], settings, found[1], given, scaler) if found else Model(REFIT, settings, given=given)
    if "estimator" in settings:
        path = validated(f"{group}.estimator", settings["estimator"], str)
        backend, options = recognise(path, _arguments(settings)) or (REFIT, {})
        return Model(backend, settings, options)
    if settings == AUTO:
        return Model("auto", settings)
    if "model" in settings:
        extra = min(settings.keys() - AUTO.keys(), default="model")
        raise InputError(f"{group}.{extra} would be ignored, since {group}=auto sets up its own model; name a {group}")
    for name in settings.keys() - {"k"}:
        raise unknown("key", f"{group}.{name}", [f"{group}.k"])
    neighbours = {"k": validated(f"{group}.k", settings.get("k", 5), int, low=1)}
    return Model("knn", neighbours, neighbours)


@lru_cache(maxsize=64)
def own_model(**settings: Any) -> Model:
    """One of the few that fsbench picks by itself, which every run asks for again."""
    return make_model(settings)


def _arguments(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name not in _NO_ARGUMENTS}
