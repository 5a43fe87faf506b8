"""What identifies an estimator that is given as an object."""

from typing import Any

from fsbench.optimizers.plugins.from_objects import digest_of


def of_estimator(estimator: Any) -> str:
    """A hash of its class and parameters, with the user's own code among them. What it has learnt does not count."""
    from sklearn.base import clone

    return digest_of(clone(estimator))
