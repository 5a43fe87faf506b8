"""Checking archived runs: score the subset again, and repeat the whole search."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from fsbench.data.table import Table
from fsbench.evaluation.models.backends import BACKENDS
from fsbench.evaluation.problems.cec import CecFunction, FunctionProblem
from fsbench.running.run import make_trial, run
from fsbench.store.cells import Cell
from fsbench.trials.measurement import measure

Row = Mapping[str, Any]
_SCORES = ("fitness", "search_accuracy", "test_accuracy", "all_features_test_accuracy")
_SEARCH = ("fitness", "selected_index", "evaluations", "curve_evaluation", "curve_fitness")
_ROUNDING = 1e-9  # The relative difference up to which two values of a benchmark function count as one.


@dataclass(frozen=True)
class Check:
    """`fault` is what must match and does not; `remark` is a difference that another environment may explain."""

    fault: str = ""
    remark: str = ""


def check(cell: Cell, row: Row, table: Table | None) -> Check:
    """`row` is an archived run of `cell`; `table` is None for a CEC function."""
    if wrong := _rescore_function(cell, row) if table is None else _rescore(cell, row, table):
        return Check(fault=f"scoring it again gives another {wrong}")
    again = run(cell, row["repeat"], table)
    differing = [name for name in _SEARCH if not _agrees(again.get(name), row, name)]
    if not differing:
        return Check()
    message = f"its replay differs in {', '.join(differing)}"
    if table is None and (evaluation := _parted_by_rounding(again, row)):
        return Check(remark=f"{message} (they part at evaluation {evaluation:,}, in the last digits only)")
    then, now = ({"machine": made["machine"], **json.loads(made["versions"])} for made in (row, again))
    then.pop("fsbench", None)  # A key promises the same result in every release.
    changed = [f"{name} {then[name]} then, {now[name]} now" for name in then if now.get(name, then[name]) != then[name]]
    return Check(remark=f"{message} ({'; '.join(changed)})") if changed else Check(fault=message)


def _parted_by_rounding(*runs: Row) -> int:
    """The evaluation at which two curves first differ, if they do so only by rounding; otherwise 0.

    NumPy's `cbrt`, `exp`, `log` and `power` round the last bit differently with AVX-512 than without, and one name of
    a machine covers both kinds. A continuous search can magnify that bit until it ends elsewhere, so only the first
    difference tells rounding from a changed method.
    """
    times = np.union1d(*(run["curve_evaluation"] for run in runs))
    one, other = (
        np.append(np.inf, run["curve_fitness"])[np.searchsorted(run["curve_evaluation"], times, "right")]
        for run in runs
    )
    first = int((one != other).argmax())
    return int(times[first]) * (
        one[first] != other[first] and math.isclose(one[first], other[first], rel_tol=_ROUNDING)
    )


def _agrees(value: Any, row: Row, name: str) -> bool:
    tolerance = BACKENDS[row["model"]].tolerance if row.get("model") else 0
    if tolerance and name.endswith("fitness") and np.shape(value) == np.shape(row[name]):
        return np.allclose(value, row[name], rtol=0, atol=tolerance)
    return np.array_equal(np.asarray(value), row[name])


def _rescore(cell: Cell, row: Row, table: Table) -> str:
    trial = make_trial(cell.with_protocol(second_opinions=False), row["repeat"], table)
    mask = np.isin(np.arange(trial.problem.dim), row["selected_index"])
    if trial.problem.noisy:
        # Empty candidates draw no hold-out, so the run's own is among those drawn up to its last improvement.
        draws = (trial.problem.evaluate_one(mask) for _ in range(row["curve_evaluation"][-1]))
        return "" if row["fitness"] in draws else "fitness"
    trial.problem.evaluate_one(mask)
    verdict = measure(trial)
    return ", ".join(name for name in _SCORES if not _agrees(verdict.get(name), row, name))


def _rescore_function(cell: Cell, row: Row) -> str:
    position = np.array(json.loads(row["extras"])["best_position"])
    value = FunctionProblem(CecFunction(**cell.settings["dataset"])).evaluate_one(position)
    return "" if math.isclose(value, row["fitness"], rel_tol=_ROUNDING) else "fitness"
