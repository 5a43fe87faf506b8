import numpy as np
import pytest


class ScriptedGenerator:
    """Stands in for a generator, so that one step can be worked out by hand.

    Each keyword lists what the successive calls of that method return, broadcast to the size asked for; the last entry
    repeats. `uniform` scales the next entry of `random`.
    """

    def __init__(self, **draws):
        self._draws = {method: list(values) for method, values in draws.items()}

    def _next(self, method, size):
        queue = self._draws[method]
        value = queue.pop(0) if len(queue) > 1 else queue[0]
        return value if size is None else np.broadcast_to(value, size).copy()

    def random(self, size=None):
        return self._next("random", size)

    def uniform(self, low=0.0, high=1.0, size=None):
        return low + (high - low) * self.random(size)

    def standard_normal(self, size=None):
        return self._next("standard_normal", size)

    def integers(self, low, high=None, size=None):
        return self._next("integers", size)

    def permutation(self, items):
        return np.array(self._next("permutation", None))

    def spawn(self, count):
        return np.random.default_rng(0).spawn(count)


@pytest.fixture
def scripted():
    return ScriptedGenerator
