"""Checks that every optimizer must pass. Authors can run them on their own."""

import json
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats
from fsbench.evaluation.problems.fitness import Fitness
from fsbench.evaluation.problems.problem import Problem
from fsbench.evaluation.problems.subsets import Rows, SubsetProblem
from fsbench.optimizers.base import Optimizer


class PlantedSubset:
    """A stand-in for a classifier: the error grows with each column on which a subset and `planted` differ."""

    def __init__(self, planted: Bools, slope: float = 1.0) -> None:
        self.planted, self.slope = planted, slope
        self.seen: list[Bools] = []

    def errors(self, masks: Bools) -> Floats:
        self.seen.extend(masks.copy())
        return self.slope * (masks != self.planted).mean(axis=1)


class ShiftedSphere(Problem):
    """Σ (x − centre)² on [-100, 100]^dim. The centre is off the origin, to which many rules drift by themselves."""

    def __init__(self, dim: int, budget: int | None, seed: int = 0) -> None:
        super().__init__(dim, -100.0, 100.0, budget)
        self.centre = np.random.default_rng([seed, dim]).uniform(-80, 80, dim)

    def _score(self, batch: Array) -> list[float]:
        _require(bool((np.abs(batch) <= 100).all()), "a candidate lies outside the box or is not a number")
        return ((batch - self.centre) ** 2).sum(axis=1).tolist()


def planted_problem(
    dim: int, budget: int | None, *, flat: bool = False, max_features: int | None = None
) -> tuple[SubsetProblem, PlantedSubset]:
    """Every third column is planted, in the error and in the rows. If `flat`, every subset has fitness 0."""
    rng = np.random.default_rng(dim)
    planted, y = np.arange(dim) % 3 == 0, np.arange(40) % 2
    rows = Rows(rng.random((40, dim)) + np.outer(y, planted), y, np.zeros(dim, dtype=bool))
    evaluator = PlantedSubset(planted, slope=0.0 if flat else 1.0)
    fitness = Fitness(error_weight=1.0) if flat else Fitness()
    return SubsetProblem(evaluator, rows, fitness, rng, budget=budget, max_features=max_features), evaluator


def check_optimizer(optimizer: Optimizer) -> None:
    """Raise `AssertionError`, naming the rule and the case, unless `optimizer` keeps the rules of a fair comparison.

    The same seed gives the same search; the budget is never exceeded, and is spent exactly unless `spends_budget` is
    false; the subset returned was scored, is not empty and keeps to the cap. The cases include one feature, two
    features, a budget of 1 or 3, and a fitness that is the same everywhere.

    Parameters
    ----------
    optimizer : Optimizer
        An instance, with the settings to check.
    """
    optimizer.prepare()
    for name, case in CASES.items():
        try:
            with np.errstate(divide="raise", invalid="raise", over="raise"):
                case(optimizer)
        except AssertionError as error:
            raise AssertionError(f"{type(optimizer).__name__}, {name}: {error}") from error


def _check_subsets(
    optimizer: Optimizer, dim: int, budget: int | None, *, flat: bool = False, max_features: int | None = None
) -> list[Bools]:
    problem, evaluator = planted_problem(dim, budget, flat=flat, max_features=max_features)
    _check_search(optimizer, problem)
    seen = list(evaluator.seen)
    mask, score = problem.result()
    _require(any((mask == other).all() for other in seen), "the subset returned was never scored")
    _require(all(1 <= other.sum() <= problem.max_features for other in seen), "a subset was empty or above the cap")
    _require(evaluator.errors(mask[None])[0] == score.error, "the subset returned does not give its reported error")
    return seen


def _check_search(optimizer: Optimizer, problem: Problem) -> None:
    optimizer.run(problem, np.random.default_rng(0))
    _require(problem.evaluations > 0, "nothing was scored")
    if problem.budget is not None:
        least = problem.budget if optimizer.spends_budget else 1
        _require(least <= problem.evaluations <= problem.budget, f"{problem.evaluations} of {problem.budget} spent")
    _require(all(a[2] > b[2] for a, b in pairwise(problem.curve)), "the best fitness got worse")
    try:
        json.dumps(problem.extras, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise AssertionError(f"extras must be plain JSON values: {error}") from error


def _check_seed(optimizer: Optimizer) -> None:
    first, second = (_check_subsets(optimizer, 14, 250) for _ in range(2))
    _require(np.array_equal(first, second), "two searches differ; draw from `rng` alone")


def _check_own_iterations(optimizer: Optimizer) -> None:
    short = {"iterations": 3} if "iterations" in optimizer.names() else {}
    _check_subsets(replace(optimizer, **short), 9, None)


def _check_box(optimizer: Optimizer) -> None:
    if optimizer.continuous and not (optimizer._transfer_is_added and vars(optimizer).get("transfer")):
        _check_search(optimizer, ShiftedSphere(5, 300))


def _require(condition: bool, complaint: str) -> None:
    if not condition:
        raise AssertionError(complaint)


CASES: dict[str, Callable[[Optimizer], object]] = {
    "same seed": _check_seed,
    "no budget": _check_own_iterations,
    "one feature": lambda optimizer: _check_subsets(optimizer, 1, 200),
    "two features": lambda optimizer: _check_subsets(optimizer, 2, 200),
    "budget of 1": lambda optimizer: _check_subsets(optimizer, 9, 1),
    "budget of 3": lambda optimizer: _check_subsets(optimizer, 9, 3),
    "flat fitness": lambda optimizer: _check_subsets(optimizer, 9, 200, flat=True),
    "max_features": lambda optimizer: _check_subsets(optimizer, 40, 200, max_features=3),
    "continuous box": _check_box,
}
