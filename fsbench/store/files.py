"""Moved to `atomic`."""

from fsbench.store.atomic import write_atomically as write_atomically
