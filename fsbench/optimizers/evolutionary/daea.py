"""DAEA, which minimises error and subset size together, and thins out similar subsets that score alike.

Xu, Xue and Zhang, "A duplication analysis-based evolutionary algorithm for biobjective feature selection", IEEE Trans.
Evol. Comput. 25, 2021.
"""

import math
from collections import Counter, defaultdict

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Ints
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.subsets import SubsetProblem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.batches import affordable
from fsbench.optimizers.operators.pareto import crowding, fronts, publish_front
from fsbench.optimizers.operators.steps import coin_bits, others, random_coordinates


class Daea(Optimizer):
    """`points` is 2 × agents: errors and sizes."""

    population: int = setting(100, low=5)
    iterations: int = setting(100, low=1)

    def array_size(self, dim: int) -> int:
        return 2 * self.population * max(dim, self.population)

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        # Each batch is cut to the budget, so that the last one counts towards the front too.
        x = self.start(problem, rng)[: affordable(problem, self.population)]
        points = np.array(problem.objectives(x), dtype=float)
        for _ in problem.schedule(self.iterations, self.population):
            children = self.mutate(self.cross(x, x[self.mates(points, rng)], rng), rng)
            children = children[_distinct(children)][: affordable(problem, self.population)]
            points = np.hstack([points, problem.objectives(children)])
            x = np.vstack([x, children])
            kept = self.select(x, points, rng)
            x, points = x[kept], points[:, kept]
        publish_front(problem, x, points)

    def start(self, problem: SubsetProblem, rng: np.random.Generator) -> Bools:
        """On a wide table, subsets of at most three times as many columns as there are agents."""
        n = self.population
        if problem.dim <= 3 * n:
            return coin_bits(problem, n, rng)
        return random_coordinates(rng.integers(1, 3 * n + 1, n), problem.dim, rng)

    def mates(self, points: Floats, rng: np.random.Generator) -> Ints:
        """For each agent, four times in five one of those nearest to it in error and size; otherwise any other."""
        n, span = len(points[0]), np.ptp(points, axis=1, keepdims=True)
        error, size = points / np.where(span > 0, span, 1)
        distance = (error - error[:, None]) ** 2 + (size - size[:, None]) ** 2
        np.fill_diagonal(distance, np.inf)
        agents = np.arange(n)
        near = _at_rank(distance, rng.integers(0, max(4, math.ceil(n / 5)), (n,)))
        return np.where(rng.random(n) < 0.8, near, others(agents, n, rng))

    def cross(self, x: Bools, mates: Bools, rng: np.random.Generator) -> Bools:
        """Of the h bits in which it differs from its mate, a child takes from 1 to h − 1."""
        rows, columns = (x != mates).nonzero()
        differing = np.bincount(rows, minlength=len(x))
        taken = np.where(differing > 1, 1 + (rng.random(len(x)) * (differing - 1)).astype(np.intp), 0)
        shuffled = columns[(rows + 0.5 * rng.random(len(rows))).argsort(kind="stable")]  # Within each row.
        chosen = np.arange(len(rows)) - (differing.cumsum() - differing)[rows] < taken[rows]
        children = x.copy()
        children[rows[chosen], shuffled[chosen]] ^= True
        return children

    def mutate(self, x: Bools, rng: np.random.Generator) -> Bools:
        """One child in five is about as likely to lose a column as to gain one. The rest flip each bit with 1/d."""
        dim, size = x.shape[1], np.count_nonzero(x, axis=1, keepdims=True)
        balanced = rng.random((len(x), 1)) < 0.2
        loses, gains = np.where(balanced, 1 / (size + 1), 1 / dim), np.where(balanced, 1 / (dim - size + 1), 1 / dim)
        return x ^ (rng.random(x.shape) < np.where(x, loses, gains))

    def select(self, x: Bools, points: Floats, rng: np.random.Generator) -> Ints:
        """The rows that make the next population."""
        n, pool = self.population, _distinct(x)
        if len(pool) <= n:
            return np.append(pool, pool[rng.integers(0, len(pool), n - len(pool))])
        thinned = np.delete(pool, self.duplicates(x[pool], points[:, pool], rng))
        pool = thinned if len(thinned) > n else pool
        return pool[self.survivors(points[:, pool])]

    def duplicates(self, x: Bools, points: Floats, rng: np.random.Generator) -> list[int]:
        """Among masks of one error and size, those that share too many columns with another, but for one of them."""
        groups = defaultdict(list)
        for row, point in enumerate(zip(*points.tolist(), strict=True)):
            groups[point].append(row)
        bits = list(map(int.from_bytes, _packed(x)))
        marked = []
        for (_, size), rows in groups.items():
            if len(rows) == 1:
                continue
            least = 2 * size * (0.8 - 0.6 * (size - 1) / max(x.shape[1] - 1, 1))  # In differing bits.
            close = []
            for i in rows:
                for j in rows:
                    if i != j and (bits[i] ^ bits[j]).bit_count() < least:
                        close.append(i)
                        break
            if close:
                del close[int(rng.random() * len(close))]
                marked += close
        return marked

    def survivors(self, points: Floats) -> list[int]:
        """Whole fronts, and then from the next front the sizes that are rarest among those kept."""
        front = fronts(points)
        last = np.sort(front)[self.population - 1]
        kept, sizes = np.flatnonzero(front < last).tolist(), points[1].tolist()
        waiting = np.flatnonzero(front == last)
        waiting = waiting[(-crowding(points, front)[waiting]).argsort(kind="stable")]
        # Taking a mask makes its size more common by one, so each mask's count at its turn is known in advance.
        counts, turns = Counter(sizes[row] for row in kept), {}
        for row in waiting.tolist():
            turns[row] = counts[sizes[row]]
            counts[sizes[row]] += 1
        return kept + sorted(turns, key=turns.__getitem__)[: self.population - len(kept)]


def _at_rank(values: Floats, ranks: Ints) -> Ints:
    """For each row, the column that a stable sort would put at its rank. A stable sort is several times as slow."""
    value = np.sort(values, axis=1)[np.arange(len(values)), ranks, None]
    rows, columns = np.divmod(np.flatnonzero(values == value), values.shape[1])
    return columns[rows.searchsorted(np.arange(len(values))) + ranks - np.count_nonzero(values < value, axis=1)]


def _distinct(x: Bools) -> Ints:
    """The first row of each distinct mask."""
    first: dict[bytes, int] = {}
    for row, packed in enumerate(_packed(x)):
        first.setdefault(packed, row)
    return np.array(list(first.values()))


def _packed(x: Bools) -> list[bytes]:
    packed = np.packbits(x, axis=1)
    return packed.view(f"V{packed.shape[1]}").ravel().tolist()
