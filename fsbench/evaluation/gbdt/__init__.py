"""Gradient-boosted trees on histograms: `binning` and `booster` in NumPy, around the compiled code in `kernels/`."""

from fsbench.evaluation.gbdt.evaluator import GbdtEvaluator

__all__ = ["GbdtEvaluator"]
