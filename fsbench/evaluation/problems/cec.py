"""The bound-constrained test functions of the CEC competitions of 2017, 2020 and 2022, from minionpy."""

from importlib.util import find_spec
from typing import Any, Literal

import numpy as np

from fsbench.basics.arrays import Array
from fsbench.basics.errors import DataUnavailable
from fsbench.basics.settings import Settings, validated
from fsbench.configs.cec_suites import SUITES
from fsbench.evaluation.problems.problem import Problem


class CecFunction(Settings):
    group = "dataset"
    suite: int = 2022
    function: int
    dimension: int = 10

    def check(self) -> None:
        suite = SUITES[validated("dataset.suite", self.suite, Literal[*SUITES])]
        validated("dataset.function", self.function, int, low=1, high=suite.functions)
        validated("dataset.dimension", self.dimension, Literal[*suite.dimensions])

    def as_dict(self) -> dict[str, Any]:
        """The runs of CEC 2022 are stored without their suite, and their keys must stay."""
        return {name: value for name, value in super().as_dict().items() if (name, value) != ("suite", 2022)}

    def require_library(self) -> None:
        if find_spec("minionpy") is None:
            raise DataUnavailable(
                f"CEC {self.suite} needs the minionpy package, which is not installed: it has no build for Linux on "
                "ARM; elsewhere, run pip install minionpy"
            )


class FunctionProblem(Problem):
    """One function on [-100, 100]^dimension. Its values include the function's bias."""

    def __init__(self, task: CecFunction, budget: int | None = None) -> None:
        import minionpy

        super().__init__(task.dimension, -100.0, 100.0, budget)
        self._function = getattr(minionpy, f"CEC{task.suite}Functions")(task.function, task.dimension)

    def _score(self, batch: Array) -> list[float]:
        # minionpy would score any point. The negated test also catches NaN.
        if not np.abs(batch).max() <= self.upper:
            raise ValueError(f"a candidate lies outside [{self.lower:g}, {self.upper:g}] or is not a number")
        return list(self._function(batch.tolist()))
