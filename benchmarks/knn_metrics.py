"""What k-NN's ROC AUC and R² cost, against its accuracy on the same subsets: five folds, one core, no cache."""

import numpy as np
from sklearn.model_selection import StratifiedKFold

from benchmarks.evaluator import make_table, scaled
from benchmarks.options import parse
from benchmarks.timing import best_seconds, describe_machine, geometric_mean
from fsbench.evaluation.knn import KnnEvaluator
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.evaluator import Rows

TABLES = ("sonar", "vote", "wdbc", "hillvalley", "breastcancer", "vowel", "madelon", "krvskp", "letters", "tall")
SIZES = (5, 30)


def measure(name: str, size: int, budget: float) -> list[float]:
    """Seconds per subset for accuracy, AUC and R², with many subsets to a call and then with one."""
    X, labels = make_table(name)
    n_rows, n_columns = X.shape
    rng, n_classes = np.random.default_rng(0), int(labels.max()) + 1
    splits = list(StratifiedKFold(5, shuffle=True, random_state=0).split(X, labels))
    masks = np.array([rng.permutation(n_columns) < size for _ in range(30 if n_rows <= 1000 else 3)])
    tasks = ("accuracy", labels, n_classes), ("roc_auc", labels, n_classes), ("r2", rng.normal(labels), 0)
    backends = [
        KnnEvaluator.of(
            Rows(scaled(X), y, np.zeros(n_columns, bool)), splits, Scorer(metric, y, splits, n_classes=count)
        )
        for metric, y, count in tasks
    ]

    def seconds(backend: KnnEvaluator, calls: list[np.ndarray]) -> float:
        backend.errors(calls[0])
        return best_seconds(lambda: [backend.errors(call) for call in calls], budget) / len(masks)

    return [seconds(backend, calls) for calls in ([masks], list(masks[:, None])) for backend in backends]


def main() -> None:
    budget = 0.02 if parse(__doc__).quick else 0.2
    print(describe_machine())
    print(
        f"{'table, columns':<20}{'many: accuracy µs':>20}{'AUC':>7}{'R²':>7}{'one: accuracy µs':>20}{'AUC':>7}{'R²':>7}"
    )
    ratios = []
    for name in TABLES:
        for size in SIZES:
            many, auc, r2, one, one_auc, one_r2 = measure(name, size, budget)
            ratios.append((auc / many, r2 / many, one_auc / one, one_r2 / one))
            print(f"{f'{name}, {size}':<20}{many * 1e6:>20,.1f}{auc / many:>7.2f}{r2 / many:>7.2f}", end="")
            print(f"{one * 1e6:>20,.1f}{one_auc / one:>7.2f}{one_r2 / one:>7.2f}", flush=True)
    for title, summary in (("geometric mean", geometric_mean), ("highest", max)):
        print(f"{title:<40}" + "{:>7.2f}{:>7.2f}{:>27.2f}{:>7.2f}".format(*map(summary, zip(*ratios, strict=True))))


if __name__ == "__main__":
    main()
