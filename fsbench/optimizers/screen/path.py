"""The best subset of each size for a least-squares fit, by forward selection with swaps, and the evidence for each."""

from typing import NamedTuple

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints
from fsbench.optimizers.screen.chi_square import critical_value
from fsbench.optimizers.screen.sample import Sample
from fsbench.optimizers.screen.terms import Terms

_FALSE_DISCOVERIES = 0.125
_WIDE_FALSE_DISCOVERIES = 0.3  # With more columns than rows, a strict test misses many columns that would predict well.
_HIGHEST_LEVEL = 0.05
_PATIENCE = 4
_MOST_SWAPPED = 12  # Larger subsets are improved by swaps only where the path is cut off.
_JITTER = 1e-5  # On the diagonal. It exceeds the rounding of a float32 Gram matrix.
_TERM_COST = 2
_NONE = np.array([-1])


class Path(NamedTuple):
    """Subsets of 0, 1, 2, ... columns beside the forced ones.

    Attributes:
        merits: The share of variance that each explains, less what chance would explain.
        losses: The share of variance that each leaves.
    """

    subsets: list[Ints]
    merits: Floats
    losses: Floats


class Fit:
    """A penalised least-squares fit on the terms of the columns that it holds, which are places in `columns`.

    The penalty is `shrinkage` times the cubes of the terms' correlations. On unrelated terms that is a ridge penalty,
    but unlike one it gives no reward for spreading a weight over near-copies. Terms past the first `n_linear` are
    shrunk by half, so the loss is about the mean of a linear model's and a flexible one's.
    """

    def __init__(
        self, terms: Terms, n_linear: int, sample: Sample, candidates: int, forced: Ints, shrinkage: float
    ) -> None:
        self.terms, self.sample, self._candidates, self._shrinkage = terms, sample, candidates, shrinkage
        self.columns, owners = np.unique(terms.owners, return_inverse=True)
        self._owners = owners = np.ascontiguousarray(owners.reshape(-1, 2))
        lines, n_terms = np.vstack([terms.values, sample.targets]), len(owners)
        self._gram = (lines @ lines.T).astype(float) / lines.shape[1]
        self._gram[np.diag_indices(n_terms)] += _JITTER
        correlations = self._gram[:n_terms, :n_terms]
        self._matrix = self._gram.copy()
        self._matrix[:n_terms, :n_terms] += shrinkage * correlations * correlations * correlations
        self._matrix[n_linear:n_terms, n_linear:n_terms] += correlations[n_linear:, n_linear:]
        self.held = np.zeros(len(self.columns), dtype=bool)
        self.free = ~np.isin(self.columns, forced)

        paired = np.flatnonzero(owners[:, 0] != owners[:, 1])
        self._pairs = np.unique(np.sort(owners[paired], axis=1), axis=0)
        column_of = np.append(owners[:, 0], owners[paired, 1])
        members = np.append(np.arange(n_terms), paired)[column_of.argsort(kind="stable")]
        self._state = self._matrix, owners, np.append(0, np.bincount(column_of).cumsum()), members, self.held
        if not self.free.all():
            self._make(np.flatnonzero(~self.free))

    def path(self, shortest: int, longest: int, *, swaps: bool = True) -> Path:
        """Grow to `shortest` columns, and on toward `longest` for as long as the evidence grows."""
        longest = min(longest, self.free.sum())
        subsets, merits, states = [self.columns[:0]], [0.0], [self._measure()]
        while (size := len(subsets)) <= longest and (size <= shortest or size <= np.argmax(merits) + _PATIENCE):
            self._grow()
            if swaps and (size <= _MOST_SWAPPED or size == longest):
                self._swap()
            subsets.append(self.columns[self.held & self.free])
            states.append(self._measure())
            merits.append(merits[-1] + self._net_gain(size, *states[-2:]))
        return Path(subsets, np.array(merits), np.array([state.plain for state in states]))

    def residuals(self, subset: Ints) -> Array:
        """What a fit without a penalty leaves of the targets."""
        terms = self._terms_of(np.isin(self.columns, subset) | ~self.free)
        return self.sample.targets - self._weights(terms).T.astype(np.float32) @ self.terms.values[terms]

    def best_swaps(self, subset: Ints, count: int) -> tuple[Ints, Floats]:
        """Lines of a column to drop from `subset` and one to add, and the variance that each gains. Best first."""
        wanted = np.isin(self.columns, subset) | ~self.free
        self._make(np.append(np.flatnonzero(self.held & ~wanted), np.flatnonzero(wanted & ~self.held)))
        moves = _moves(self._leavers, np.flatnonzero(~self.held)[:, None])
        found = self._gains(moves) * (1 + self._shrinkage)
        best = np.argsort(-found, kind="stable")[:count]
        return self.columns[moves[best, :2]], found[best]

    @property
    def pairs(self) -> Ints:
        """(pairs, 2): the columns that share a term."""
        return self.columns[self._pairs]

    def _critical_value(self, size: int, terms: int) -> float:
        """What the `size`-th column must explain, in units of the variance that is left, divided by the rows.

        The level is that of Benjamini and Gavrilov (Ann. Appl. Stat. 3, 2009). It rises with the size, and holds the
        share of false columns.
        """
        rate = _WIDE_FALSE_DISCOVERIES if self._candidates > self.sample.targets.shape[1] else _FALSE_DISCOVERIES
        level = min(rate * size / max(self._candidates + 1 - size * (1 - rate), 1), _HIGHEST_LEVEL)
        return critical_value(level, self.sample.freedom * terms) / self.sample.freedom

    def _grow(self) -> None:
        """Add a column; or trade one for two that interact, since neither of those may help alone."""
        moves = [_moves(_NONE, np.flatnonzero(~self.held)[:, None])]
        if len(self._pairs):
            moves.append(_moves(self._leavers, self._pairs[~self.held[self._pairs].any(axis=1)]))
        self._make_best(np.vstack(moves), -np.inf)

    def _swap(self) -> None:
        for _ in range(self.held.sum()):
            if not self._make_best(_moves(self._leavers, np.flatnonzero(~self.held)[:, None]), 1e-7):
                break

    @property
    def _leavers(self) -> Ints:
        return np.flatnonzero(self.held & self.free)

    @property
    def _loss(self) -> float:
        n_terms = len(self._owners)
        return max(self._matrix[n_terms:, n_terms:].trace(), _JITTER)

    def _gains(self, moves: Ints) -> Floats:
        from fsbench.optimizers.screen.sweeps import gains

        return gains(*self._state, moves, _TERM_COST * self._loss / self.sample.size / (1 + self._shrinkage))

    def _make_best(self, moves: Ints, least: float) -> bool:
        found = self._gains(moves)
        if better := bool(len(moves) and found.max() > least):
            self._make(moves[found.argmax()])
        return better

    def _make(self, move: Ints) -> None:
        from fsbench.optimizers.screen.sweeps import make_move

        make_move(*self._state, move)

    def _terms_of(self, held: Bools) -> Ints:
        return np.flatnonzero(held[self._owners].all(axis=1))

    def _weights(self, terms: Ints) -> Floats:
        lines = self._gram[terms]
        return np.linalg.solve(lines[:, terms], lines[:, len(self._owners) :])

    def _measure(self) -> "_Losses":
        terms, n_terms = self._terms_of(self.held), len(self._owners)
        lines, weights = self._gram[terms], self._matrix[terms, n_terms:]
        covariances = lines[:, n_terms:]
        plain = 1 - np.vdot(self._weights(terms), covariances)
        shrunk = 1 + np.vdot(weights, lines[:, terms] @ weights - 2 * covariances)
        return _Losses(len(terms), max(plain, _JITTER), max(shrunk, _JITTER), self._loss)

    def _net_gain(self, size: int, before: "_Losses", after: "_Losses") -> float:
        """What a step explains beyond its critical value.

        With few rows, a shrunk fit's test has more power than a plain one's, so the better of the two counts.
        """
        chance = self._critical_value(size, max(after.terms - before.terms, 1))
        chance /= max(self.sample.size - after.terms - 1, 1)
        plain = before.plain - after.plain - chance * after.plain
        return max(plain, (1 + self._shrinkage) * (before.penalised - after.penalised) - chance * after.shrunk)


class _Losses(NamedTuple):
    """The number of terms; and the variance left by a plain fit, by the shrunk one, and by that with its penalty."""

    terms: int
    plain: float
    shrunk: float
    penalised: float


def _moves(leavers: Ints, newcomers: Ints) -> Ints:
    """Every leaver with every line of one or two newcomers."""
    moves = np.full((len(leavers), len(newcomers), 3), -1)
    moves[:, :, 0], moves[:, :, 1 : 1 + newcomers.shape[1]] = leavers[:, None], newcomers
    return moves.reshape(-1, 3)
