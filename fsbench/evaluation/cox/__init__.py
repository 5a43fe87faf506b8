"""Cox's proportional hazards model with a ridge penalty: a backend, and an estimator over the same kernel."""

from fsbench.evaluation.cox.evaluator import CoxEvaluator

__all__ = ["CoxEvaluator"]
