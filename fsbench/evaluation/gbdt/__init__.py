"""Gradient-boosted trees on histograms: `binning` and `booster` prepare what the compiled code in `kernels/` runs."""

from fsbench.evaluation.gbdt.evaluator import GbdtEvaluator

__all__ = ["GbdtEvaluator"]
