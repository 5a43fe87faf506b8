"""What is predicted: one class for each kind of target. An array's type tells which kind it holds."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal

import numpy as np

from fsbench.basics.arrays import Array, Floats, Ints
from fsbench.basics.words import listing
from fsbench.data.extremes import plausible_range, wild

Task = Literal["classification", "regression", "survival"]
SURVIVAL = np.dtype([("event", bool), ("time", float)])
_STRATA = 10
_MOST_CLASSES_FOR_AUC = 100  # With more, a probability for each class is costly and rests on few rows.


@dataclass(frozen=True, eq=False)
class Target(ABC):
    """The values `y` of some rows, and all that depends on their kind.

    Attributes:
        classes: The names of the class codes, if there are any.
        task: The kind's name in settings and in the records of data sets.
        group: The config group that holds its models.
        noun, baseline: How a sentence calls the kind, and its constant prediction.
        benchmark_metric, benchmark_model: The field's usual ones, which named data sets keep.
        needs: What test rows must hold for its default metric to have a value.
        measured: Whether its values have a unit, so that a column can follow them in a straight line.
    """

    y: Array
    classes: tuple[str, ...] = ()

    task: ClassVar[Task]
    group: ClassVar[str] = "regressor"
    noun: ClassVar[str]
    baseline: ClassVar[str]
    benchmark_metric: ClassVar[str]
    benchmark_model: ClassVar[str] = "knn"
    needs: ClassVar[str]
    measured: ClassVar[bool] = False

    @staticmethod
    def of(y: Array, classes: tuple[str, ...] = ()) -> "Target":
        """Whole numbers are class codes, floats are measurements, and records are survival times."""
        return {"f": Numbers, "V": Survival}.get(y.dtype.kind, Labels)(y, classes)

    @property
    def default_metric(self) -> str:
        """The metric for a user's own table."""
        return self.benchmark_metric

    @property
    def positive(self) -> int:
        """The code of the class that F1 and average precision are about, if there are two."""
        return 1

    @property
    def plain(self) -> Array:
        """The form for screening and for filters, which know only class codes and floats."""
        return self.y

    def indicators(self, most: int | None = None) -> Floats:
        """For least squares, (targets, rows): the plain form, or a mark for each of the commonest classes."""
        return self.plain[None]

    @abstractmethod
    def example(self, rows: int) -> Array:
        """Values of this kind, to try an estimator on."""

    @abstractmethod
    def strata(self, units: Ints | None = None) -> Ints:
        """A code for each row, or for each of the `units` 0, 1, ... Splits give every part its share of each code."""

    @abstractmethod
    def constant(self, rows: Ints, weights: Floats | None = None) -> Floats:
        """What a model with no columns learns from these rows: class shares, or one number."""

    @abstractmethod
    def fingerprint(self) -> bytes:
        """For a table's checksum."""

    @abstractmethod
    def describe(self, name: str) -> str: ...

    def tamed(self, straight: bool = False) -> Array:
        """The values for a model to train on, where one wild value would otherwise ruin the fit.

        With `straight`, a long tail is left whole, and only a value far apart from it is replaced.
        """
        return self.y


class Labels(Target):
    """Class codes from 0."""

    task = "classification"
    group = "classifier"
    noun, baseline, benchmark_metric = "class labels", "majority class", "accuracy"
    needs = "two classes"

    @property
    def default_metric(self) -> str:
        return "roc_auc" if len(self.classes) <= _MOST_CLASSES_FOR_AUC else "accuracy"

    @property
    def positive(self) -> int:
        """The rarer, or else that of the first row, so that the labels' names do not matter."""
        excess = 2 * np.count_nonzero(self.y == 1) - len(self.y)
        return int(excess < 0 if excess else self.y[0] == 1)

    def indicators(self, most: int | None = None) -> Floats:
        codes, counts = np.unique(self.y, return_counts=True)
        return 1.0 * (self.y == codes[np.sort(np.argsort(-counts, kind="stable")[:most]), None])

    def example(self, rows: int) -> Array:
        return np.arange(rows) % len(self.classes)

    def strata(self, units: Ints | None = None) -> Ints:
        if units is None:
            return self.y
        # A unit counts for the class of which it holds the largest share, so that rare classes are dealt out too.
        sizes = np.bincount(self.y)
        pairs, counts = np.unique(units * len(sizes) + self.y, return_counts=True)
        unit, label = np.divmod(pairs, len(sizes))
        largest_first = np.lexsort((-counts / sizes[label], unit))
        return label[largest_first[np.flatnonzero(np.diff(unit, prepend=-1))]]

    def constant(self, rows: Ints, weights: Floats | None = None) -> Floats:
        totals = np.bincount(self.y[rows], None if weights is None else weights[rows], len(self.classes))
        return totals / totals.sum()

    def fingerprint(self) -> bytes:
        return self.y.astype("<i8").tobytes()

    def describe(self, name: str) -> str:
        counts = f" ({self.counts(3)})" if len(self.classes) <= 3 else ""
        return f"target {name!r} with {len(self.classes):,} classes{counts}"

    def counts(self, most: int) -> str:
        return listing((f"{name}: {n:,}" for name, n in zip(self.classes, np.bincount(self.y), strict=True)), most)


class Numbers(Target):
    """A continuous target."""

    task = "regression"
    measured = True
    noun, baseline, benchmark_metric = "a continuous target", "mean", "r2"
    needs = "two rows"

    def example(self, rows: int) -> Array:
        return np.arange(rows) + 1.0

    def strata(self, units: Ints | None = None) -> Ints:
        """Deciles, or fewer bins of at least five."""
        values = self.y if units is None else np.bincount(units, self.y) / np.bincount(units)
        bins = min(_STRATA, max(1, len(values) // 5))
        return np.searchsorted(np.sort(values), values) * bins // len(values)

    def constant(self, rows: Ints, weights: Floats | None = None) -> Floats:
        return np.average(self.y[rows], weights=None if weights is None else weights[rows], keepdims=True)

    def fingerprint(self) -> bytes:
        return b"continuous" + (self.y + 0.0).astype("<f8").tobytes()

    def describe(self, name: str) -> str:
        return f"continuous target {name!r}"

    def tamed(self, straight: bool = False) -> Array:
        if straight:
            low, high = plausible_range(self.y)
            return np.where((self.y < low) | (self.y > high), np.median(self.y), self.y)
        usual = self.y[~wild(self.y)]
        return self.y.clip(usual.min(), usual.max())


class Survival(Target):
    """Records of `SURVIVAL`: how long each row was followed, and whether that ended in the event."""

    task = "survival"
    noun, baseline, benchmark_metric = "survival times", "equal risks", "concordance"
    benchmark_model, needs = "cox", "an event that another row outlasts"

    def example(self, rows: int) -> Array:
        return np.array([(row % 3 > 0, row + 1) for row in range(rows)], SURVIVAL)

    @cached_property
    def plain(self) -> Array:
        """Martingale residuals of the model with no columns: a row's events less those expected in its time.

        The expected ones are Nelson and Aalen's cumulative hazard. An early event gets nearly 1, and a long life a
        negative value, so the residuals rise with the risk (Therneau, Grambsch and Fleming, Biometrika 77, 1990).
        """
        times, hazards = self.hazards()
        return self.y["event"] - hazards.cumsum()[times.searchsorted(self.y["time"])]

    def hazards(self, weights: Floats | None = None) -> tuple[Floats, Floats]:
        """Each distinct time, and the share of the rows still at risk that have the event then."""
        times, place = np.unique(self.y["time"], return_inverse=True)
        events = self.y["event"] if weights is None else weights * self.y["event"]
        return times, np.bincount(place, events) / np.bincount(place, weights)[::-1].cumsum()[::-1]

    def strata(self, units: Ints | None = None) -> Ints:
        return Labels(self.y["event"].astype(np.intp)).strata(units)

    def constant(self, rows: Ints, weights: Floats | None = None) -> Floats:
        return np.zeros(1)

    def fingerprint(self) -> bytes:
        return b"survival" + self.y["event"].tobytes() + (self.y["time"] + 0.0).astype("<f8").tobytes()

    def describe(self, name: str) -> str:
        return f"survival time {name!r} with {self.y['event'].sum():,} events"


KINDS: dict[str, type[Target]] = {kind.task: kind for kind in (Labels, Numbers, Survival)}
