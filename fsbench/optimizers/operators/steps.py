"""Steps that several methods share. `x` and `y` hold one candidate in each row, and `f` and `fy` their fitness."""

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints
from fsbench.evaluation.problems.problem import Problem

_LEVY_SIGMA = 0.696575  # Mantegna's scale for index 1.5


def uniform_positions(problem: Problem, n: int, rng: np.random.Generator) -> Floats:
    return problem.lower + (problem.upper - problem.lower) * rng.random((n, problem.dim))


def coin_bits(problem: Problem, n: int, rng: np.random.Generator) -> Bools:
    """`n` subsets, in which each column has an even chance."""
    return rng.random((n, problem.dim)) < 0.5


def clipped(problem: Problem, x: Floats) -> Floats:
    """A copy of `x` moved into the box. On small arrays this is several times as fast as `np.clip`."""
    return np.minimum(np.maximum(x, problem.lower), problem.upper)


def redrawn(problem: Problem, x: Floats, rng: np.random.Generator) -> Floats:
    """`x`, in place, with each coordinate outside the box drawn anew."""
    outside = (x < problem.lower) | (x > problem.upper)
    if count := np.count_nonzero(outside):
        x[outside] = problem.lower + (problem.upper - problem.lower) * rng.random(count)
    return x


def levy(shape: int | tuple[int, ...], rng: np.random.Generator) -> Floats:
    """Steps of a Lévy flight: mostly short, and now and then very long."""
    return _LEVY_SIGMA * rng.standard_normal(shape) / np.cbrt(rng.standard_normal(shape)) ** 2


def roulette(weights: Floats, size: int | tuple[int, ...], rng: np.random.Generator) -> Ints:
    """Indices drawn with replacement, in proportion to `weights`."""
    edges = np.cumsum(weights)
    return edges[:-1].searchsorted(rng.random(size) * edges[-1], side="right")


def others(agents: Ints, n: int, rng: np.random.Generator) -> Ints:
    """For each of `agents`, a different one out of `n`."""
    return (agents + rng.integers(1, n, agents.shape)) % n


def accept_better(x: Array, f: Floats, y: Array, fy: Floats, *, ties: bool = False) -> Bools:
    """Greedy acceptance, in place: rows of `y` replace the rows of `x` that they beat. Returns where they did."""
    better = fy <= f if ties else fy < f
    x[better], f[better] = y[better], fy[better]
    return better


def survivors(x: Array, f: Floats, y: Array, fy: Floats, n: int) -> tuple[Array, Floats]:
    """The best `n` of two populations, best first. On a tie the row from `x` comes first."""
    pooled = np.concatenate([f, fy])
    order = pooled.argsort(kind="stable")[:n]
    return np.concatenate([x, y])[order], pooled[order]


def step_factor(share: float) -> float:
    """The step factor (1 − s)^(2s) of the marine predators and the dwarf mongoose."""
    return (1 - share) ** (2 * share)


def try_move(problem: Problem, x: Array, f: Floats, i: int, y: Array) -> bool:
    """Greedy acceptance for one agent: score `y` and, if it beats agent `i`, put it in that agent's place."""
    fy = problem.evaluate_one(y)
    if fy < f[i]:
        x[i], f[i] = y, fy
        return True
    return False


def quality(f: Floats) -> Floats:
    """Roulette weights: 1 / (1 + f), or 1 + |f| where f is negative."""
    return np.where(f < 0, 1 - f, 1 / (1 + np.abs(f)))


def random_coordinates(counts: Ints, dim: int, rng: np.random.Generator) -> Bools:
    """One row for each of `counts`, marking that many coordinates (1 to `dim`) chosen at random."""
    keys = rng.random((len(counts), dim))
    return keys <= np.sort(keys, axis=1)[np.arange(len(counts)), counts - 1, None]


class Leaders:
    """The `count` best positions so far, best first, in `x`, with their fitness in `f`.

    Unless `demote`, a newcomer overwrites the first leader that it beats, as in the authors' programs.
    """

    def __init__(self, x: Array, f: Floats, count: int, *, demote: bool = True) -> None:
        self.x, self.f = survivors(x[:0], f[:0], x, f, count)
        self._demote = demote

    def update(self, x: Array, f: Floats) -> None:
        if self._demote:
            self.x, self.f = survivors(self.x, self.f, x, f, len(self.f))
            return
        for i in np.flatnonzero(f < self.f[-1]):
            rank = self.f.searchsorted(f[i])
            if rank < len(self.f) and f[i] < self.f[rank]:
                self.x[rank], self.f[rank] = x[i], f[i]


def spiral(x: Array, centre: Array, turn: Floats) -> Floats:
    """The point at `turn` on a logarithmic spiral about `centre`, as moths and whales move."""
    return np.abs(centre * 1.0 - x) * (np.exp(turn) * np.cos(2 * np.pi * turn)) + centre
