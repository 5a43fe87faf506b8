"""Finds the rows that are related, so that splits can keep them apart, and the columns that only name rows or units.

`identifiers` asks whether a column tells rows apart, `units` whether its values stand for subjects or batches, `order`
whether rows follow on from the ones before, and `copies` and `neighbours` whether rows repeat others.
"""

from fsbench.data.related.inference import relate
from fsbench.data.related.likeness import Clue

__all__ = ["Clue", "relate"]
