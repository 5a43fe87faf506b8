"""An exact k-nearest-neighbour classifier that scores subsets of columns."""

from fsbench.evaluation.knn.evaluator import KnnEvaluator, warm_up

__all__ = ["KnnEvaluator", "warm_up"]
