"""From a subset of columns to its fitness: splits, models, metrics, and the problem that an optimizer solves."""
