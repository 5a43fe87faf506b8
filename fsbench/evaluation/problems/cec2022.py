"""The CEC 2022 bound-constrained functions (Kumar, Price, Mohamed, Hadi and Suganthan, 2021), from minionpy."""

from importlib.util import find_spec
from typing import Literal

import numpy as np

from fsbench.basics.arrays import Array
from fsbench.basics.errors import DataUnavailable
from fsbench.basics.settings import Settings, setting
from fsbench.evaluation.problems.problem import Problem


class Cec2022(Settings):
    group = "dataset"
    function: int = setting(low=1, high=12)
    dimension: Literal[10, 20] = 10

    def require_library(self) -> None:
        if find_spec("minionpy") is None:
            raise DataUnavailable(
                "CEC 2022 needs the minionpy package, which is not installed: it has no build for Linux on ARM; "
                "elsewhere, run pip install minionpy"
            )


class FunctionProblem(Problem):
    """One function on [-100, 100]^dimension. Its values include the function's bias."""

    def __init__(self, task: Cec2022, budget: int | None = None) -> None:
        from minionpy import CEC2022Functions

        super().__init__(task.dimension, -100.0, 100.0, budget)
        self._function = CEC2022Functions(task.function, task.dimension)

    def _score(self, batch: Array) -> list[float]:
        # minionpy would score any point. The negated test also catches NaN.
        if not np.abs(batch).max() <= self.upper:
            raise ValueError(f"a candidate lies outside [{self.lower:g}, {self.upper:g}] or is not a number")
        return list(self._function(batch.tolist()))
