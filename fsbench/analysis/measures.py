"""What a report can tabulate about a run."""

from dataclasses import dataclass

from fsbench.analysis import stats
from fsbench.arrays import Floats


@dataclass(frozen=True)
class Measure:
    """`sign` turns a value into a loss. `printed_as` is its name among the published numbers."""

    name: str
    label: str
    sign: int = 1
    digits: int = 4
    printed_as: str = ""

    def statistic(self, name: str, values: Floats) -> float | None:
        """The mean, std, best or worst of some values. One value has no std."""
        if name in ("mean", "std"):
            return stats.mean(values) if name == "mean" else stats.std(values)
        losses = self.sign * values
        return float(self.sign * (losses.min() if name == "best" else losses.max()))

    def text(self, value: float | None) -> str:
        if value is None:
            return "–"
        return f"{value:.4e}" if abs(value) >= 1e6 else f"{round(value, 12):z.{self.digits}f}"


MEASURES = {
    measure.name: measure
    for measure in (
        Measure("fitness", "Fitness", printed_as="fitness"),
        Measure("best_fitness", "Best fitness scored", printed_as="fitness"),
        Measure("curve_mean", "Area under the convergence curve"),
        Measure("search_accuracy", "Search accuracy", -1, printed_as="accuracy"),
        Measure("test_accuracy", "Held-out accuracy", -1, printed_as="accuracy"),
        Measure("all_features_test_accuracy", "Held-out accuracy of all features", -1),
        Measure("majority_test_accuracy", "Held-out accuracy of the majority class", -1),
        Measure("logistic_test_accuracy", "Held-out accuracy of logistic regression", -1),
        Measure("forest_test_accuracy", "Held-out accuracy of a forest", -1),
        Measure("gap", "Search less held-out accuracy"),
        Measure("search_precision", "Search precision", -1),
        Measure("search_sensitivity", "Search sensitivity", -1),
        Measure("search_specificity", "Search specificity", -1),
        Measure("search_f_score", "Search F-score", -1),
        Measure("n_selected", "Subset size", digits=2, printed_as="features"),
        Measure("selected_share", "Share of features kept"),
        Measure("evaluations", "Evaluations", digits=0),
        Measure("seconds", "Seconds", printed_as="seconds"),
    )
}
