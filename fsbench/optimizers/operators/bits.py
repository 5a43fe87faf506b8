"""Steps on bit strings that several methods share."""

import numpy as np

from fsbench.basics.arrays import Array, Bools, Ints
from fsbench.basics.settings import setting
from fsbench.optimizers.base import Optimizer


class Breeding(Optimizer):
    """One-point crossover, then bit flips. A null `mutation` is 1/d."""

    crossover: float = setting(0.8, low=0, high=1)
    mutation: float | None = setting(None, low=0, high=1)

    def breed(self, x: Bools, couples: Ints, n: int, rng: np.random.Generator) -> Bools:
        """`n` children. Each column of `couples` names two rows of `x`, which have two children."""
        parents, pairs, dim = x[couples], couples.shape[1], x.shape[1]
        cut = np.where(rng.random(pairs) < self.crossover, rng.integers(1, max(dim, 2), pairs), dim)
        parents ^= (parents[0] ^ parents[1]) & (np.arange(dim) >= cut[:, None])
        children = parents.reshape(-1, dim)[:n]
        return children ^ (rng.random(children.shape) < (1 / dim if self.mutation is None else self.mutation))


def couples_for(children: int) -> tuple[int, int]:
    """The shape of the `couples` that so many children need."""
    return 2, (children + 1) // 2


def tournament(order: Ints, shape: tuple[int, ...], entrants: int, rng: np.random.Generator) -> Ints:
    """Each winner is the best of `entrants` drawn with replacement from `order`, which lists agents best first."""
    return order[rng.integers(0, len(order), (entrants, *shape)).min(axis=0)]


def walk(bits: Bools, loudness: float, rng: np.random.Generator) -> Bools:
    """Bit b becomes [b + (2u − 1)·loudness > 0.5]. A row that this leaves as it was has one random bit flipped."""
    moved = bits + (2 * rng.random(bits.shape) - 1) * loudness > 0.5
    unmoved = np.flatnonzero((moved == bits).all(axis=1))
    moved[unmoved, rng.integers(0, bits.shape[1], len(unmoved))] ^= True
    return moved


def hamming(a: Bools, b: Bools) -> Array:
    return (a != b).sum(axis=-1)
