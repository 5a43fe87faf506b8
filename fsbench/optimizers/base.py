"""What every optimizer is: its settings, and a `search` that asks a problem for scores."""

import inspect
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, ClassVar, get_type_hints

import numpy as np

from fsbench.basics.errors import InputError
from fsbench.basics.settings import Settings
from fsbench.evaluation.problems.diversity import Diversity
from fsbench.evaluation.problems.problem import BudgetSpent, Problem
from fsbench.evaluation.problems.subsets import SubsetProblem, as_masks
from fsbench.optimizers.binarising import Binarising
from fsbench.optimizers.chaos import ChaoticMap, NoMap
from fsbench.optimizers.transfer import Transfer

MAX_POPULATION = 100_000
MAX_ARRAY_SIZE = 5_000_000  # A step holds up to about twenty such arrays of float64, which is under 1 GB.
_USUAL_POPULATION = 50


class Optimizer(Settings):
    """A search method. Subclass it, declare settings as annotated attributes, and write `search`.

    A setting named `chaotic_map` or `transfer` is filled from the config group of that name. A continuous method that
    declares no `transfer` is given one, which turns its positions into bits if it is not None.

    Attributes
    ----------
    continuous : bool
        Whether `search` needs only a box, and so runs on the CEC functions as well as on subsets.
    spends_budget : bool
        False for a method that finishes on its own, such as a filter.
    display_name : str or None
        What tables and figures call a plugin, if not its id.
    greater_is_better : dict
        For the numbers in `problem.extras` by which methods may be ranked and tested: True or False, by name.
    revision : int
        A built-in method raises this whenever its results change, which makes its stored runs stale.
    """

    group = "optimizer"
    continuous: ClassVar[bool] = False
    spends_budget: ClassVar[bool] = True
    display_name: ClassVar[str | None] = None
    greater_is_better: ClassVar[Mapping[str, bool]] = {}
    revision: ClassVar[int] = 1
    screens: ClassVar[bool] = False  # Whether it takes `tolerance` and `fdr`.
    _transfer_is_added: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        annotations = inspect.get_annotations(cls)
        if "display_name" not in (*vars(cls), *cls.names()):  # A variant must not pass for the method that it extends.
            cls.display_name = None
        if "transfer" in annotations:
            cls._transfer_is_added = False
        elif cls.continuous and "transfer" not in (*cls.names(), *dir(cls)):
            cls.__annotations__ = annotations | {"transfer": Transfer | None}
            cls.transfer, cls._transfer_is_added = None, True  # type: ignore[attr-defined]
        super().__init_subclass__()

    def __post_init__(self) -> None:
        # A method that declares no `| None` draws from its map without asking whether it has one.
        if vars(self).get("chaotic_map", ...) is None and get_type_hints(type(self))["chaotic_map"] is ChaoticMap:
            object.__setattr__(self, "chaotic_map", NoMap())
        super().__post_init__()
        if _population_of(self) > MAX_POPULATION:
            raise InputError(f"optimizer.population must be at most {MAX_POPULATION:,}, not {_population_of(self):,}")

    @classmethod
    def revision_for(cls, settings: Mapping[str, Any]) -> int:
        """The revision for a run with these settings. Override it if a change leaves some kinds of run as they were."""
        return cls.revision

    def search(self, problem: Any, rng: np.random.Generator) -> None:
        """Ask `problem` for scores, drawing from `rng` alone. The problem keeps the best and ends the search."""
        raise NotImplementedError(f"{type(self).__name__} must define search(self, problem, rng)")

    def array_size(self, dim: int) -> int:
        """The number of entries in the largest array that the population needs on `dim` columns."""
        return _population_of(self) * dim

    def require_fit(self, dim: int, max_features: int, budget: int | None) -> None:
        """Raise `InputError` for a table that this method cannot search. This is asked before any run starts."""
        # However wide a table is, it can be searched with a usual population.
        usual = max(_USUAL_POPULATION, _population_of(type(self)))
        if _population_of(self) > usual and (size := self.array_size(dim)) > MAX_ARRAY_SIZE:
            raise InputError(
                f"optimizer.population={_population_of(self):,} on {dim:,} columns needs arrays of {size:,} numbers, "
                f"and the limit is {MAX_ARRAY_SIZE:,}; lower it"
            )

    def prepare(self) -> None:
        """Import or compile what `search` needs, before the run's clock starts."""

    def run(self, problem: Problem, rng: np.random.Generator) -> None:
        """Search until the method ends or the budget is spent."""
        if self.display_name:
            problem.extras["display_name"] = str(self.display_name)
        if self.greater_is_better:
            problem.extras["greater_is_better"] = dict(self.greater_is_better)
        transfer = vars(self).get("transfer") if self._transfer_is_added else None
        if transfer and not isinstance(problem, SubsetProblem):
            raise InputError("a transfer function gives bits, so it cannot be used on a continuous function")
        with suppress(BudgetSpent):
            self.search(Binarising(problem, transfer, rng) if transfer else problem, rng)  # type: ignore[arg-type]


def watch_diversity(optimizer: Optimizer, problem: Problem, *, is_plugin: bool) -> None:
    """Have `problem` record the population's diversity. A plugin that declares no `population` may still have one."""
    if (size := _population_of(optimizer)) > 1 or (not size and is_plugin and optimizer.spends_budget):
        iterations, side = getattr(optimizer, "iterations", 0), problem.upper - problem.lower
        length = problem.budget or (size * iterations if isinstance(iterations, int) else 0)
        problem.diversity = Diversity(
            size, length, as_masks if isinstance(problem, SubsetProblem) else lambda x: x / side
        )


def _population_of(optimizer: Any) -> int:
    """0 for a method that has none. A plugin may mean anything by that name."""
    population = getattr(optimizer, "population", 0)
    return population if isinstance(population, int) else 0
