"""Backends for ridge and logistic regression, linear discriminant analysis and Gaussian naive Bayes."""

from fsbench.evaluation.linear.lda import LdaEvaluator
from fsbench.evaluation.linear.logistic import LogisticEvaluator
from fsbench.evaluation.linear.naive_bayes import NaiveBayesEvaluator
from fsbench.evaluation.linear.ridge import RidgeEvaluator

__all__ = ["LdaEvaluator", "LogisticEvaluator", "NaiveBayesEvaluator", "RidgeEvaluator"]
