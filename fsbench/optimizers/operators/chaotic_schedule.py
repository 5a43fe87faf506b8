"""Chaos in place of an exploration schedule (Emary and Zawbaa, PLoS ONE 11:e0158738, 2016)."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Tick
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.chaos import ChaoticMap


class ChaoticSchedule(Optimizer):
    """A method whose exploration parameter follows a chaotic map, if it has one."""

    continuous = True
    population: int = setting(8, low=1)
    iterations: int = setting(70, low=1)
    chaotic_map: ChaoticMap | None = None
    # Whether a map's long-run range is stretched to [0, 1]; the paper does not say. Without it, the sinusoidal map
    # would hold the grey wolves' parameter in [0.97, 1.84] instead of [0, 2].
    stretch: bool = True

    def ignored(self) -> dict[str, str]:
        return {"stretch": "there is no chaotic map whose values need it"} if self._span() == (0, 1) else {}

    def exploration(self, z: float | None, tick: Tick) -> float:
        """The parameter at this iteration: by the chaotic value `z`, or else by the schedule."""
        raise NotImplementedError

    def chaotic_values(self, extras: dict[str, Any], rng: np.random.Generator) -> Iterator[float] | None:
        """One value in [0, 1] for each iteration, or None if the method keeps its own schedule."""
        if self.chaotic_map is None:
            return None
        low, high = self._span() if self.stretch else (0.0, 1.0)
        return (min(max((z - low) / (high - low), 0.0), 1.0) for z in self.chaotic_map.stream(rng, extras))

    def _span(self) -> tuple[float, float]:
        # The uniform control fills [0, 1] whichever map it stands in for.
        return self.chaotic_map.span if self.chaotic_map and self.chaotic_map.control != "uniform" else (0.0, 1.0)
