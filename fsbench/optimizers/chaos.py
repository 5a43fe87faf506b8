"""Chaotic maps, with the formulas and starts of Mirjalili and Gandomi (Appl. Soft Comput. 53, 2017).

A map is a function that is applied to its own result again and again. That sequence, its orbit, replaces a method's
random numbers or its schedule.
"""

import math
from collections.abc import Iterator
from itertools import count, islice, repeat
from typing import Any, ClassVar, Literal

import numpy as np

from fsbench.basics.errors import InputError
from fsbench.basics.settings import Settings, setting

_BLOCK = 1000  # The stretch of an orbit that a control shuffles or averages.


class ChaoticMap(Settings):
    """A map started at `tau0`. Its values lie in [0, 1]; a map on [-1, 1] gives (x + 1) / 2.

    `control` replaces the orbit in order to test what chaos adds: by its own values shuffled, by uniform numbers,
    or by its mean.
    """

    group = "chaotic_map"
    floor: ClassVar[float] = 0.0  # The lower end of the map's domain; the upper is 1.
    span: ClassVar[tuple[float, float]] = (0.0, 1.0)  # The long-run range of the values.
    tau0: float = setting(0.7, low=0, high=1)
    control: Literal["none", "shuffled", "uniform", "mean"] = "none"

    def ignored(self) -> dict[str, str]:
        unread = set(self.names()) - {"control"} if self.control == "uniform" else ()
        return dict.fromkeys(unread, "uniform numbers replace the map")

    def step(self, x: float, k: int) -> float:
        """The state after `x`, at step k = 1, 2, ..."""
        raise NotImplementedError

    def stream(self, rng: np.random.Generator, log: dict[str, Any], *, restart: bool = True) -> Iterator[float]:
        """Values without end, the start first.

        A state that leaves the domain is redrawn, and so is one that has stuck, unless `restart` is false.
        `log` gets `map_restarts`, or `map_collapsed_at`: the step from which the orbit is constant.
        """
        rng = rng.spawn(1)[0]  # The optimizer's own draws stay the same whatever the map does.
        orbit = self._orbit(rng, log, restart)
        if self.control == "mean":
            return repeat(math.fsum(islice(orbit, _BLOCK)) / _BLOCK)
        if self.control == "uniform":
            return (rng.random() for _ in count())
        if self.control == "shuffled":
            return (value for _ in count() for value in rng.permutation(list(islice(orbit, _BLOCK))).tolist())
        return orbit

    def _orbit(self, rng: np.random.Generator, log: dict[str, Any], restart: bool) -> Iterator[float]:
        x, alike = self.tau0, 1
        for k in count(1):
            yield (x - self.floor) / (1 - self.floor)
            x, previous = self.step(x, k), x
            alike = alike + 1 if x == previous else 1
            if not self.floor <= x <= 1 or (restart and alike == 3):
                x, alike = rng.uniform(0.45, 0.9), 1
                log["map_restarts"] = log.get("map_restarts", 0) + 1
            elif alike == 3:
                log.setdefault("map_collapsed_at", k - 2)


class Chebyshev(ChaoticMap):
    floor = -1.0

    def step(self, x: float, k: int) -> float:
        return math.cos(k * math.acos(x))


class Circle(ChaoticMap):
    """With the papers' constants this map is not chaotic: its Lyapunov exponent is 0."""

    def step(self, x: float, k: int) -> float:
        return (x + 0.2 - 0.5 / math.tau * math.sin(math.tau * x)) % 1


class Gauss(ChaoticMap):
    def step(self, x: float, k: int) -> float:
        return 1 / x % 1 if x else 0.0


class Iterative(ChaoticMap):
    floor = -1.0

    def step(self, x: float, k: int) -> float:
        return math.sin(0.7 * math.pi / x) if abs(x) > 1e-300 else math.nan


class Logistic(ChaoticMap):
    def step(self, x: float, k: int) -> float:
        return 4 * x * (1 - x)


class Piecewise(ChaoticMap):
    def step(self, x: float, k: int) -> float:
        if x < 0.5:
            return x / 0.4 if x < 0.4 else (x - 0.4) / 0.1
        return (0.6 - x) / 0.1 if x < 0.6 else (1 - x) / 0.4


class Sine(ChaoticMap):
    def step(self, x: float, k: int) -> float:
        return math.sin(math.pi * x)


class Singer(ChaoticMap):
    span = (0.0207, 0.9961)

    def step(self, x: float, k: int) -> float:
        return 1.07 * (7.86 * x - 23.31 * x**2 + 28.75 * x**3 - 13.302875 * x**4)


class Sinusoidal(ChaoticMap):
    span = (0.4870, 0.9194)

    def step(self, x: float, k: int) -> float:
        return 2.3 * x**2 * math.sin(math.pi * x)


class Tent(ChaoticMap):
    lam: float = setting(0.7, above=0, below=1)

    def step(self, x: float, k: int) -> float:
        # CBDA eq. 11. With a literal 0.3 for 1 − λ, rounding would push the state below 0.
        return x / self.lam if x <= self.lam else (1 - x) / (1 - self.lam)


class Beta(ChaoticMap):
    """Zahmoul, Ejbali and Zaied (2017). The CMPA paper gives no constants; `peak` is our choice."""

    span = (0.0710, 0.9000)
    nu: float = setting(8.0, above=0, high=100)
    mu: float = setting(3.0, above=0, high=100)
    a: float = -0.7
    b: float = 1.0
    peak: float = setting(0.9, above=0, high=1)

    def check(self) -> None:
        if self.a >= self.b:
            raise InputError(f"chaotic_map.a must be below chaotic_map.b ({self.b}), not {self.a}")

    def step(self, x: float, k: int) -> float:
        a, b = self.a, self.b
        c = (self.nu * b + self.mu * a) / (self.nu + self.mu)
        return self.peak * ((x - a) / (c - a)) ** self.nu * ((b - x) / (b - c)) ** self.mu if a <= x <= b else 0.0


MAPS: dict[str, type[ChaoticMap]] = {kind.__name__.lower(): kind for kind in ChaoticMap.__subclasses__()}


class NoMap(ChaoticMap):
    """What `chaotic_map=null` gives a method that always draws from its map: uniform numbers. It tests as false."""

    control: Literal["uniform"] = "uniform"

    def __bool__(self) -> bool:
        return False
