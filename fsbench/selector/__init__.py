"""The scikit-learn transformer, and how its arguments become a table and a trial."""

from fsbench.selector.transformer import WrapperSelector

__all__ = ["WrapperSelector"]
