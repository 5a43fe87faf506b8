"""Transfer functions, which turn a real step into bits (Mirjalili and Lewis, Swarm Evol. Comput. 9, 2013)."""

import math
from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from fsbench.basics.arrays import Bools, Floats
from fsbench.basics.settings import Settings, setting

_erf = np.vectorize(math.erf, otypes=[float])  # SciPy's would put its import on the clock of the first run.

_SHAPES: dict[str, Callable[[Floats], Floats]] = {
    "sigmoid": lambda v: 0.5 + 0.5 * np.tanh(0.5 * v),  # 1 / (1 + e^−v), in a form that cannot overflow
    "erf": lambda v: np.abs(_erf(v * (math.sqrt(math.pi) / 2))),
    "tanh": lambda v: np.abs(np.tanh(v)),
    "algebraic": lambda v: np.abs(v) / np.sqrt(1 + v * v),
    "arctan": lambda v: np.abs(2 / np.pi * np.arctan(np.pi / 2 * v)),
}


class Transfer(Settings):
    """With probability shape(slope · v) a bit becomes 1 (the `set` rule) or is inverted (the `flip` rule).

    A continuous method's positions are overwritten by their bits, unless `keep_positions` is set.
    """

    group = "transfer"
    shape: Literal["sigmoid", "erf", "tanh", "algebraic", "arctan"] = "sigmoid"
    slope: float = setting(1.0, above=0)
    rule: Literal["set", "flip"] = "set"
    time_varying: bool = False
    keep_positions: bool = False

    def __getstate__(self) -> dict[str, Any]:
        """`keep_positions` is left out while it is false, so that runs and plugins from before it keep their keys."""
        return {name: value for name, value in vars(self).items() if name != "keep_positions" or value}

    def as_dict(self) -> dict[str, Any]:
        return {name: value for name, value in super().as_dict().items() if name in self.__getstate__()}

    def probability(self, step: Floats, p: float) -> Floats:
        """Each bit's chance, given its step and the share `p` of the run done. A subclass overrides this."""
        tau = 4 * (1 - p) + 0.01 * p if self.time_varying else 1.0  # Mafarja et al., Knowl.-Based Syst. 161, 2018
        return _SHAPES[self.shape](step * (self.slope / tau))

    def apply(self, bits: Bools, step: Floats, rng: np.random.Generator, p: float) -> Bools:
        hit = rng.random(step.shape) < self.probability(step, p)
        return hit if self.rule == "set" else bits ^ hit
