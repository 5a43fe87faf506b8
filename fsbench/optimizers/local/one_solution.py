"""Searches for wide tables that keep one subset and mostly remove columns from it.

SFE: Ahadzadeh, Abdar, Safara, Khosravi, Menhaj and Suganthan, IEEE Trans. Evol. Comput. 27, 2023.
UniBFS: Ahadzadeh, Abdar, Foroumandi, Safara, Khosravi, García and Suganthan, Swarm Evol. Comput., 101715, 2024.
"""

import math

import numpy as np

from fsbench.basics.arrays import Bools
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.subsets import SubsetProblem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.steps import coin_bits


class Sfe(Optimizer):
    """Removes a batch of columns that shrinks over the run, and adds one only if that batch would leave none."""

    iterations: int = setting(6000, low=1)  # One evaluation each, the random start among them.
    first_rate: float = setting(0.3, above=0, high=1)
    last_rate: float = setting(0.001, above=0, high=1)

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        x = coin_bits(problem, 1, rng)[0]
        f, total = problem.evaluate_one(x), problem.budget or self.iterations
        for _ in problem.schedule(self.iterations - 1, 1):
            y = self.move(x, problem.evaluations / total, rng)
            if (fy := problem.evaluate_one(y)) <= f and y.any():
                x, f = y, fy

    def move(self, x: Bools, spent: float, rng: np.random.Generator) -> Bools:
        """`spent` is the share of the evaluations used. The number of draws follows the table's width."""
        rate = self.last_rate + (self.first_rate - self.last_rate) * (1 - spent)
        y = _without(x, math.ceil(round(rate * len(x), 9)), rng)
        if np.count_nonzero(y):
            return y
        return _without(x, 1, rng) if x.all() else _with_one_more(x, rng)


class UniBfs(Optimizer):
    """Adds one column, or clears a uniformly drawn number of them. A large subset that stalls is pruned gently."""

    iterations: int = setting(6000, low=1)  # One evaluation each, the random start among them.
    addition: float = setting(0.2, low=0, high=1)  # The chance that a step adds a column.
    prune_above: int = setting(50, low=1)  # A subset of at most this size is never pruned.

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        x = coin_bits(problem, 1, rng)[0]
        f, total = problem.evaluate_one(x), problem.budget or self.iterations
        # The authors' 2,000 and 500 evaluations out of 6,000, as shares of any budget.
        warm_up, patience = total // 3, total // 12
        stalls = pruning_left = 0
        for _ in problem.schedule(self.iterations - 1, 1):
            if stalls > patience and np.count_nonzero(x) > self.prune_above:
                stalls, pruning_left = 0, patience
            y = self.prune(x, rng) if pruning_left else self.move(x, rng)
            fy = problem.evaluate_one(y)
            if pruning_left:
                pruning_left -= 1
            elif fy < f:
                stalls = 0
            elif problem.evaluations > warm_up:
                stalls += 1
            if fy <= f and y.any():
                x, f = y, fy

    def move(self, x: Bools, rng: np.random.Generator) -> Bools:
        """The cleared columns are drawn from all of the table's, so the result may equal `x`."""
        dim, (coin, u_count, u_column) = len(x), rng.random(3).tolist()
        if coin < self.addition and not x.all():
            return _with_one_more(x, rng)
        y = x.copy()
        y[rng.permutation(dim)[: 1 + int(u_count * dim)]] = False
        if not np.count_nonzero(y):
            y = x.copy()
            y[int(u_column * dim)] = True
        return y

    def prune(self, x: Bools, rng: np.random.Generator) -> Bools:
        """Removes up to a hundredth of the subset."""
        return _without(x, 1 + int(rng.random() * math.ceil(np.count_nonzero(x) / 100)), rng)


def _without(x: Bools, draws: int, rng: np.random.Generator) -> Bools:
    """`x` less so many of its columns, drawn with replacement."""
    y, members = x.copy(), x.nonzero()[0]
    y[members[(rng.random(draws) * len(members)).astype(np.intp)]] = False
    return y


def _with_one_more(x: Bools, rng: np.random.Generator) -> Bools:
    y, unselected = x.copy(), (~x).nonzero()[0]
    y[unselected[int(rng.random() * len(unselected))]] = True
    return y
