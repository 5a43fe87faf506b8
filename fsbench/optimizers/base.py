"""What every optimizer is: its settings, and a `search` that asks a problem for scores."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, ClassVar

import numpy as np

from fsbench.evaluation.problem import BudgetSpent, Problem
from fsbench.settings import Settings


class Optimizer(Settings):
    """Subclass this, declare settings as annotated attributes, and write `search`.

    A setting named `chaotic_map` or `transfer` is filled from the config group of that name.

    Attributes:
        continuous: Whether `search` needs only a box, and so runs on CEC 2022 as well as on subsets.
        spends_budget: False for a method that finishes on its own, such as a filter.
        display_name: What tables and figures call a plugin, if not its id.
        revision: A built-in method raises this whenever its results change, which makes its stored runs stale.
    """

    group = "optimizer"
    continuous: ClassVar[bool] = False
    spends_budget: ClassVar[bool] = True
    display_name: ClassVar[str | None] = None
    revision: ClassVar[int] = 1

    @classmethod
    def revision_for(cls, settings: Mapping[str, Any]) -> int:
        """The revision for a run with these settings. Override it if a change leaves some kinds of run as they were."""
        return cls.revision

    def search(self, problem: Any, rng: np.random.Generator) -> None:
        """Ask `problem` for scores, drawing from `rng` alone. The problem keeps the best and ends the search."""
        raise NotImplementedError(f"{type(self).__name__} must define search(self, problem, rng)")

    def require_fit(self, dim: int, max_features: int, budget: int | None) -> None:
        """Raise `InputError` for a table that this method cannot search. This is asked before any run starts."""

    def prepare(self) -> None:
        """Import or compile what `search` needs, before the run's clock starts."""

    def run(self, problem: Problem, rng: np.random.Generator) -> None:
        with suppress(BudgetSpent):
            self.search(problem, rng)
