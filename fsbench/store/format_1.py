"""What is fixed about format 1, so that its runs keep their keys and its files can be checked.

Format 1 identified a method by a hash of its source, and its files have no checksum. `format_1.json` records:

methods
    Each built-in method's hash, which stands for its revision 1, and the settings that it had.
groups
    The settings that the other config groups had.
archives
    The CRC-32 of each published archive, by its study and size.
modules
    The syntax of the public modules that a plugin may import, which is part of that plugin's hash. Delete an entry
    when its module starts to give other numbers.
"""

import json
import math
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

TOP_LEVEL = (
    *("optimizer", "chaotic_map", "transfer", "protocol", "fitness", "classifier", "dataset"),
    *("seed", "budget", "max_features", "max_rows"),
)
_TEST_ACCURACIES = [f"{name}test_accuracy" for name in ("", "all_features_", "majority_", "logistic_", "forest_")]
_SHARES = [f"search_{name}" for name in ("accuracy", "precision", "sensitivity", "specificity", "f_score")]


@cache
def record() -> dict[str, dict[str, Any]]:
    return dict(json.loads(Path(__file__).with_suffix(".json").read_bytes()))


def is_consistent(run: dict[str, Any]) -> bool:
    """Whether the columns that determine each other agree. That is all that can be known without a checksum."""
    try:
        settings = json.loads(run["settings"])
        return (
            isinstance(json.loads(run["extras"]), dict)
            and "fsbench" in json.loads(run["versions"])
            and 0 <= run["seconds"] < 1e9
            and 2020 <= run["finished_at"].year < 2200
            and _curve_agrees(run, settings["budget"])
            and (_function_agrees(run) if settings["dataset"] else _subset_agrees(run, settings["fitness"]))
        )
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError):
        return False


def _curve_agrees(run: dict[str, Any], budget: int | None) -> bool:
    curve = list(zip(run["curve_evaluation"], run["curve_iteration"], run["curve_fitness"], strict=True))
    evaluation, iteration, fitness = curve[-1]
    return (
        all(a[0] < b[0] and a[1] <= b[1] and a[2] > b[2] for a, b in pairwise(curve))
        and 1 <= curve[0][0] <= evaluation <= run["evaluations"] <= (budget or math.inf)
        and iteration <= run["iterations"]
        and fitness == run["best_fitness"]
    )


def _function_agrees(run: dict[str, Any]) -> bool:
    return bool(run["fitness"] == run["best_fitness"])


def _subset_agrees(run: dict[str, Any], fitness: dict[str, Any]) -> bool:
    error_weight, size_weight = fitness["error_weight"], fitness["size_weight"]
    size_weight = 1 - error_weight if size_weight is None else size_weight
    expected = error_weight * (1 - run["search_accuracy"]) + size_weight * run["n_selected"] / run["n_features"]
    tested = [run[name] for name in _TEST_ACCURACIES if run[name] is not None]
    # An accuracy is a whole number of the test rows.
    right_rows = [share * run["n_test_rows"] for share in tested] if run["metric"] == "accuracy" else []
    return (
        run["metric"] == fitness["metric"]
        and abs(run["fitness"] - expected) < 1e-9
        and run["fitness"] >= run["best_fitness"]
        and run["n_selected"] == len(run["selected"]) == len(run["selected_index"])
        and all(a < b for a, b in pairwise([-1, *run["selected_index"], run["n_features"]]))
        and all(0 <= share <= 1 for share in (*tested, *(run[name] for name in _SHARES)))
        and all(abs(rows - round(rows)) < 1e-6 for rows in right_rows)
        and all((run[name] is not None) == bool(run["n_test_rows"]) for name in _TEST_ACCURACIES[:3])
    )
