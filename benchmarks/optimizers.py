"""Every registered optimizer against random search, and its speed.

search: the median result at equal budgets as a share of random search's, on a shifted sphere and a planted subset
sonar:  seconds on sonar under cbda_as_run, and their ratio to CBDA's (the target is at most 3)
cec:    µs per evaluation on CEC 2022 at d = 10 and N = 30, function included (the target is at most 30)
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from time import perf_counter

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.timing import describe_machine
from fsbench.configs import catalog
from fsbench.data.named.records import load_named
from fsbench.evaluation.models.model import make_model
from fsbench.evaluation.problems.cec import CecFunction, FunctionProblem
from fsbench.evaluation.problems.fitness import Fitness
from fsbench.evaluation.problems.problem import Problem
from fsbench.evaluation.splitting.protocols import Protocol
from fsbench.optimizers import registry
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.checks import ShiftedSphere, planted_problem
from fsbench.trials.conditions import Conditions
from fsbench.trials.trial import Trial

BUDGET = 2400
CEC_STUDY = ("cdmo", "aha", "avoa", "csa", "hho", "ngo", "sbo", "arsca", "scaoa")


def timed_run(optimizer: Optimizer, problem: Problem, seed: int) -> float:
    optimizer.prepare()
    start = perf_counter()
    optimizer.run(problem, np.random.default_rng(seed))
    return perf_counter() - start


def median_best(name: str, make: Callable[[int], Problem], seeds: int) -> float:
    problems = [make(seed) for seed in range(seeds)]
    for seed, problem in enumerate(problems):
        timed_run(registry.make_optimizer(name), problem, seed)
    return median(problem.best_fitness for problem in problems)


def search(names: list[str], seeds: int) -> Iterator[str]:
    tasks: dict[str, Callable[[int], Problem]] = {
        "sphere": partial(ShiftedSphere, 10, BUDGET),
        "planted": lambda seed: planted_problem(60, BUDGET)[0],
    }
    chance = {task: median_best("random", make, seeds) for task, make in tasks.items()}
    yield f"{'':<18}sphere, d=10 planted, d=60"
    for name in names:
        runnable = tasks if registry.make_optimizer(name).continuous else ["planted"]
        shares = {task: median_best(name, tasks[task], seeds) / chance[task] for task in runnable}
        cells = "".join(f"{shares[task]:>14.3g}" if task in shares else " " * 14 for task in tasks)
        yield f"{name:<16}{cells}{'  no better than random' * (name != 'random' and max(shares.values()) >= 1)}"


def sonar(names: list[str], seeds: int) -> Iterator[str]:
    table, values, knn = load_named("sonar"), catalog.values("protocol", "cbda_as_run"), make_model({})
    conditions = Conditions(protocol=Protocol(**values), fitness=Fitness(), model=knn, budget=BUDGET)

    def seconds(name: str, seed: int) -> float:
        trial = Trial(table, conditions, np.random.default_rng(seed))
        return timed_run(registry.make_optimizer(name), trial.problem, seed)

    seconds("cbda", 0)  # Warms the caches.
    yield f"{'':<16}seconds   × CBDA"
    cbda = median(seconds("cbda", seed) for seed in range(seeds))
    for name in names:
        own = cbda if name == "cbda" else median(seconds(name, seed) for seed in range(seeds))
        yield f"{name:<16}{own:>7.3f}{own / cbda:>9.2f}{'  over' * (own > 3 * cbda)}"


def cec(names: list[str], seeds: int) -> Iterator[str]:
    """The twelve functions stand in for seeds."""
    yield f"{'':<16}mean µs  slowest function"
    for name in (name for name in names if name in CEC_STUDY):
        optimizer = registry.make_optimizer(name, population=30)
        problems = [FunctionProblem(CecFunction(function=number), BUDGET) for number in range(1, 13)]
        costs = [1e6 * timed_run(optimizer, problem, 0) / BUDGET for problem in problems]
        yield f"{name:<16}{np.mean(costs):>7.1f}{max(costs):>18.1f}{'  over' * (max(costs) > 30)}"


PARTS = {"search": search, "sonar": sonar, "cec": cec}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--only", nargs="+", choices=registry.ids(), metavar="ID", help="run only these optimizers")
    parser.add_argument("--seeds", type=int, choices=range(1, 101), metavar="N", default=5)
    options = parser.parse_args()
    names = options.only or [name for name in registry.ids() if registry.make_optimizer(name).spends_budget]
    print(f"{describe_machine()}; {BUDGET:,} evaluations, {options.seeds} seeds")
    with threadpool_limits(1):
        for part in options.parts:
            print(f"\n{part}")
            for line in PARTS[part](names, options.seeds):
                print(line, flush=True)


if __name__ == "__main__":
    main()
