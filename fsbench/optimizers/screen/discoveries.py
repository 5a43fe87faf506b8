"""Which columns matter given the rest, at a false discovery rate.

A column is tested beside the other columns that predict the target, and beside those that predict the column itself, so
that it cannot pass by standing in for a neighbour: the double selection of Belloni, Chernozhukov and Hansen (Rev. Econ.
Stud. 81, 2014). Benjamini and Hochberg's rule then holds the share of false columns.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fsbench.basics.arrays import Array, Floats, Ints
from fsbench.data.cleaning.ranks import mid_ranks
from fsbench.optimizers.screen.chi_square import tail
from fsbench.optimizers.screen.path import Fit
from fsbench.optimizers.screen.sample import Sample

_WAVES = (
    2,
    1,
    3,
    4,
)  # A column's shapes are cos kπu of its rank u. A bend comes first, as 1 is nearly the column itself.
_SHARES = 0.4, 0.3, 0.3  # Of the level: for the column as it is, for its bend, and for all its terms together.
_MOST_CORRELATES = 8
_ROUNDING = 1e-4  # A term with a smaller share of its variance left says nothing new.


class Discoveries(NamedTuple):
    """Attributes:
    columns: Those that pass, the surest first.
    groups: Columns of which one or more matter, where the rows cannot tell which.
    """

    columns: list[int]
    groups: list[list[int]]


def discoveries(fit: Fit | None, rate: float, forced: Ints) -> Discoveries:
    """`forced` columns are beside every test. The screening's `fit` brings the rows, and the pairs that interact."""
    if fit is None:
        return Discoveries([], [])
    sample, pairs = fit.sample, fit.pairs
    tests = _Tests(sample, pairs)
    count = len(tests.columns) - np.isin(forced, tests.columns).sum()
    held, rough = tests.forward(sample.targets, sample.freedom, [*forced, *np.unique(pairs)], rate / max(count, 1))
    suspects = {*held, *tests.columns[rough < rate * (len(held) + 1) / max(count, 1)].tolist()} - set(forced.tolist())
    correlates = {column: tests.correlates(column) for column in sorted(suspects)}
    # The test beside the correlates decides only among the suspects and those, so it pays for no more columns.
    contested = len(suspects.union(*correlates.values())) / max(count, len(suspects), 1)
    p = {
        column: max(tests.p_value(column, held), min(contested, 1) * tests.p_value(column, [*held, *own]))
        for column, own in correlates.items()
    }

    order = sorted(p, key=p.__getitem__)
    passed = max((k for k, column in enumerate(order, 1) if p[column] <= rate * k / count), default=0)
    level, groups = rate * (passed + 1) / max(count, 1), list[set[int]]()
    for column in order[passed:]:
        if (
            column in held
            and tests.p_value(column, [other for other in held if other not in correlates[column]]) <= level
        ):
            group = {column, *(tests.stand_ins(column, held, level) or correlates[column])} - {*order[:passed], *forced}
            touching = [other for other in groups if other & group]
            groups = [*(other for other in groups if other not in touching), group.union(*touching)]
    return Discoveries(order[:passed], [sorted(group) for group in groups if len(group) > 1])


class _Tests:
    """Score tests of each column's terms: its linear ones, and then waves in its ranks."""

    def __init__(self, sample: Sample, pairs: Ints) -> None:
        self._sample, self._pairs = sample, pairs
        owners = sample.linear.owners[:, 0]
        self.columns = np.unique(owners)
        self._blocks, self._n_linear = {}, {}
        for column in self.columns.tolist():
            own = sample.linear.values[owners == column]
            waves = _waves(own[0], () if sample.rows.categorical[column] else _WAVES)
            self._blocks[column], self._n_linear[column] = _orthonormal(np.vstack([own, waves])), len(own)
        self._terms = np.vstack(list(self._blocks.values()))
        self._starts = np.cumsum([0, *map(len, self._blocks.values())])[:-1]

    def forward(
        self,
        targets: Array,
        freedom: float,
        start: Iterable[int],
        level: float,
        most: int | None = None,
        barred: int = -1,
    ) -> tuple[list[int], Floats]:
        """Hold columns while they pass at a level that rises with their number. Also the others' p-values."""
        held = [int(column) for column in dict.fromkeys(start)]
        while True:
            basis = self._basis(held, pairs=barred < 0)
            residuals = _without(targets, basis)
            statistics = self._statistics(self._terms, residuals, freedom, len(basis), robust=False)
            p = self._combined(statistics, self._starts, np.array([*self._n_linear.values()]), freedom)
            p[np.isin(self.columns, [*held, barred])] = 1
            if p.min() > level * (len(held) + 1) or len(held) == most or 3 * len(basis) > self._sample.size:
                return held, p
            held.append(int(self.columns[p.argmin()]))

    def correlates(self, column: int) -> list[int]:
        """The columns that predict this one."""
        own = self._blocks[column][: self._n_linear[column]]
        return self.forward(own, len(own), [], 0.01 / len(self.columns), _MOST_CORRELATES, barred=column)[0]

    def stand_ins(self, column: int, held: list[int], level: float) -> list[int]:
        """The most related columns, for as long as each alone takes this one's significance away."""
        likeness = np.add.reduceat(np.square(self._terms @ self._blocks[column][0]), self._starts)
        nearest = [other for other in self.columns[np.argsort(-likeness, kind="stable")].tolist() if other != column]
        rest, found = [other for other in held if other not in nearest[:_MOST_CORRELATES]], []
        for other in nearest:
            if self.p_value(column, [*rest, other]) <= level:
                break
            found.append(other)
        return found

    def p_value(self, column: int, beside: list[int]) -> float:
        others = [other for other in dict.fromkeys(beside) if other != column]
        partners = [int(sum(pair) - column) for pair in self._pairs if column in pair]
        # A neighbour must be able to stand in for the column in its interactions too.
        basis = self._basis(
            others, extra=[self._products([other], partners) for other in others if other not in partners]
        )
        # The target may bend with the sum of their effects, as a probability does. The column must not pass for that.
        bends = _waves(self._sample.targets[0] @ basis.T @ basis, _WAVES[:3])
        basis = np.vstack([basis, _orthonormal(_without(bends, basis))]) if len(basis) else basis
        residuals, freedom = _without(self._sample.targets, basis), self._sample.freedom
        terms = _orthonormal(_without(self._blocks[column], basis), drop=False)
        statistics = self._statistics(terms, residuals, freedom, len(basis))
        p = self._combined(statistics, np.array([0]), np.array([self._n_linear[column]]), freedom).item()
        if partners:  # These were the best of all the other columns, which the test must pay for.
            products = _orthonormal(_without(self._products([column], partners), basis), drop=False)
            joint = self._statistics(products, residuals, freedom, len(basis)).sum()
            p = 2 * min(p, len(self.columns) * tail(joint, freedom * len(products)))
        return p

    def _products(self, columns: list[int], partners: list[int]) -> Array:
        lines = [self._blocks[a][0] * self._blocks[b][0] for a in columns for b in partners if a in self._blocks]
        return np.reshape(lines, (-1, self._terms.shape[1]))

    def _basis(self, columns: list[int], *, pairs: bool = True, extra: Iterable[Array] = ()) -> Array:
        """Orthonormal lines that span these columns' terms, and the products of those that interact."""
        products = [self._products([a], [b]) for a, b in self._pairs if pairs and a in columns and b in columns]
        lines = np.vstack(
            [self._terms[:0], *(self._blocks[j] for j in columns if j in self._blocks), *products, *extra]
        )
        lines = lines - lines.mean(axis=1, keepdims=True)
        variances, axes = np.linalg.eigh(lines.astype(float) @ lines.T / lines.shape[1])
        kept = variances > _ROUNDING
        return ((axes[:, kept] / np.sqrt(variances[kept])).T @ lines).astype(np.float32)

    def _statistics(self, terms: Array, residuals: Array, freedom: float, used: int, *, robust: bool = True) -> Floats:
        """Each term's χ². A robust one has White's variance where that exceeds the pooled one."""
        squares, n = np.square(residuals).sum(axis=0), terms.shape[1]
        pooled = max(squares.sum(), _ROUNDING * n)
        variances = np.maximum(np.square(terms) @ squares, pooled) if robust else pooled
        explained = np.square(terms @ residuals.T).sum(axis=1) / variances / n
        return -freedom * max(self._sample.size - used - 2, 0) * np.log1p(-explained.clip(0, 1 - _ROUNDING))

    @staticmethod
    def _combined(statistics: Floats, starts: Ints, n_linear: Ints, freedom: float) -> Floats:
        """For each block of terms, three tests joined by a weighted Bonferroni rule."""
        totals, ends = np.append(0, statistics.cumsum(dtype=float)), np.append(starts[1:], len(statistics))
        bend = np.minimum(starts + n_linear, ends)
        spans = (starts, bend), (bend, np.minimum(bend + 1, ends)), (starts, ends)
        tails = [tail(totals[b] - totals[a], freedom * np.maximum(b - a, 1)) for a, b in spans]
        return np.minimum(np.min(np.array(tails).T / _SHARES, axis=1), 1)


def _waves(line: Array, halves: tuple[int, ...]) -> Floats:
    return np.cos(np.pi * np.outer(halves, mid_ranks(line) / len(line)))


def _without(lines: Array, basis: Array) -> Array:
    lines = lines - lines.mean(axis=1, keepdims=True)
    return lines - (lines @ basis.T / lines.shape[1]) @ basis


def _orthonormal(lines: Array, *, drop: bool = True) -> Array:
    """Gram and Schmidt's process, to unit variance. A line that adds nothing is dropped, or else becomes 0."""
    done = np.zeros(lines.shape, np.float32)
    for place, line in enumerate(lines):
        line = _without(line[None], done[:place])[0]
        if (variance := np.square(line).mean()) > _ROUNDING:
            done[place] = line / np.sqrt(variance)
    return done[done.any(axis=1) | (np.arange(len(done)) == 0)] if drop else done
