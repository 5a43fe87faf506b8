"""What a report can tabulate about a run."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from fsbench.analysis import stats
from fsbench.basics.arrays import Floats
from fsbench.basics.errors import unknown
from fsbench.evaluation.metrics import ACCURACIES, METRICS

EXTRAS = "extras."  # Before the name of a number that a method logs.
SCORES = ("search_score", "test_score", "all_features_test_score", "chance_test_score")


def is_loss(metric: str) -> bool:
    """A loss has no fixed range: its size follows the target's unit, or its classes."""
    return metric.startswith("neg_")


@dataclass(frozen=True)
class Measure:
    """A number that each run has.

    Attributes:
        sign: -1 if higher is better, so that the value times `sign` is a loss.
        printed_as: Its name among the numbers that papers print.
        one_scale: Whether its values mean the same on all data sets, and so may be averaged over them.
        ranked: Whether one direction is the better. If not, methods are neither ranked nor tested by it.
    """

    name: str
    label: str
    sign: int = 1
    digits: int = 4
    printed_as: str = ""
    one_scale: bool = True
    ranked: bool = True

    @property
    def noun(self) -> str:
        """The label within a sentence."""
        return self.label[0].lower() + self.label[1:]

    @property
    def is_held_out(self) -> bool:
        return self.name in MEASURES and ("test" in self.name.split("_") or self.name == "gap")

    @property
    def is_optional(self) -> bool:
        """Whether only some methods have it."""
        return self.name.startswith(EXTRAS) or self.name in ("diversity", "exploration")

    @property
    def is_score(self) -> bool:
        """Whether it is in the run's own metric."""
        return self.name in (*SCORES, "gap", "linear_test_score", "boosting_test_score")

    def under(self, metrics: Collection[str]) -> "Measure":
        """Labelled for runs with these metrics."""
        if self.is_optional:
            return self
        if not self.is_score:  # The accuracy columns are balanced if the metric is, and plain under any other.
            kinds = sorted({METRICS[name if name in ACCURACIES else "accuracy"].label for name in metrics})
            return replace(self, label=self.label.replace("accuracy", " or ".join(kinds or ["accuracy"])))
        names = [METRICS[name].label if name in METRICS else name for name in sorted(metrics)]
        label = self.label.replace("score", names[0]) if len(names) == 1 else self.label
        return replace(self, label=label, one_scale=len(names) < 2 and not any(map(is_loss, metrics)))

    def statistic(self, name: str, values: Floats) -> float | None:
        """The mean, std, best or worst of some values. One value has no std."""
        if name in ("mean", "std"):
            return stats.mean(values) if name == "mean" else stats.std(values)
        losses = self.sign * values
        return float(self.sign * (losses.min() if name == "best" else losses.max()))

    def text(self, value: float | None) -> str:
        if value is None:
            return "–"
        tiny = not self.one_scale and 0 < abs(value) < 0.001
        return f"{value:.4e}" if tiny or abs(value) >= 1e6 else f"{round(value, 12):z.{self.digits}f}"


MEASURES = {
    measure.name: measure
    for measure in (
        Measure("fitness", "Fitness", printed_as="fitness"),
        Measure("best_fitness", "Best fitness scored", printed_as="fitness"),
        Measure("curve_mean", "Area under the convergence curve"),
        Measure("search_accuracy", "Search accuracy", -1, printed_as="accuracy"),
        Measure("test_accuracy", "Held-out accuracy", -1, printed_as="accuracy"),
        Measure("test_f1", "Held-out F1", -1),
        Measure("test_precision", "Held-out precision", -1),
        Measure("test_recall", "Held-out recall", -1),
        Measure("test_roc_auc", "Held-out ROC AUC", -1),
        Measure("all_features_test_accuracy", "Held-out accuracy of all features", -1),
        Measure("majority_test_accuracy", "Held-out accuracy of the majority class", -1),
        Measure("logistic_test_accuracy", "Held-out accuracy of logistic regression", -1),
        Measure("forest_test_accuracy", "Held-out accuracy of a forest", -1),
        Measure("search_score", "Search score", -1),
        Measure("test_score", "Held-out score", -1),
        Measure("all_features_test_score", "Held-out score of all features", -1),
        Measure("chance_test_score", "Held-out score of a constant prediction", -1),
        Measure("linear_test_score", "Held-out score of a linear model", -1),
        Measure("boosting_test_score", "Held-out score of boosted trees", -1),
        Measure("gap", "Search less held-out score"),
        Measure("search_hypervolume", "Search hypervolume", -1),
        Measure("test_hypervolume", "Held-out hypervolume", -1),
        Measure("search_precision", "Search precision", -1),
        Measure("search_sensitivity", "Search sensitivity", -1),
        Measure("search_specificity", "Search specificity", -1),
        Measure("search_f_score", "Search F-score", -1),
        Measure("n_selected", "Subset size", digits=2, printed_as="features"),
        Measure("selected_share", "Share of features kept"),
        Measure("diversity", "Diversity", ranked=False),
        Measure("exploration", "Exploration in percent", digits=1, ranked=False),
        Measure("evaluations", "Evaluations", digits=0),
        Measure("seconds", "Seconds", printed_as="seconds"),
    )
}


def measure_named(name: object, greater_is_better: bool | None = None) -> Measure:
    """One of `MEASURES`, or `extras.NAME`, whose method may have said which way is better."""
    if isinstance(name, str) and name.startswith(EXTRAS) and (words := name.removeprefix(EXTRAS).replace("_", " ")):
        sign, ranked = -1 if greater_is_better else 1, greater_is_better is not None
        return Measure(name, words[0].upper() + words[1:], sign, one_scale=False, ranked=ranked)
    if not isinstance(name, str) or name not in MEASURES:
        raise unknown("measure", name, [*MEASURES, f"{EXTRAS}NAME"])
    return MEASURES[name]
