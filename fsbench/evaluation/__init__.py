"""Splits, preprocessing, classifiers, fitness, and the problem that an optimizer solves."""
