"""All that is particular to format 1: how its runs keep their keys, are checked, and get today's columns.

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
import zlib
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import pyarrow as pa

TOP_LEVEL = (
    *("optimizer", "chaotic_map", "transfer", "protocol", "fitness", "classifier", "dataset"),
    *("seed", "budget", "max_features", "max_rows"),
)
# Its only metrics were accuracies, so these columns hold its scores.
SCORES = {
    "search_score": "search_accuracy",
    "test_score": "test_accuracy",
    "all_features_test_score": "all_features_test_accuracy",
    "chance_test_score": "majority_test_accuracy",
}
_TEST_ACCURACIES = [f"{name}test_accuracy" for name in ("", "all_features_", "majority_", "logistic_", "forest_")]
_SHARES = [f"search_{name}" for name in ("accuracy", "precision", "sensitivity", "specificity", "f_score")]


@cache
def _record() -> dict[str, dict[str, Any]]:
    return dict(json.loads(Path(__file__).with_suffix(".json").read_bytes()))


def code(method: str, revision: int) -> str | None:
    return _record()["methods"].get(method, {}).get("code") if revision == 1 else None


def settings(group: str, method: str | None) -> list[str]:
    return _record()["groups"].get(group) or _record()["methods"].get(method or "", {}).get("settings", [])


def outline(module: str) -> str | None:
    return _record()["modules"].get(module)


def archive_is_intact(path: Path, content: bytes) -> bool | None:
    """None unless it is a published archive."""
    published = _record()["archives"].get(f"{path.parent.name}:{len(content)}")
    return published and published == f"{zlib.crc32(content):08x}"


def with_scores(runs: pa.Table) -> pa.Table:
    """`runs` with the scores of those in format 1 taken from their accuracy columns."""
    if (names := SCORES.keys() & runs.column_names) and 1 in runs["format_version"].to_pylist():
        import pyarrow.compute as pc

        for name in names:
            scores = pc.if_else(pc.equal(runs["format_version"], 1), runs[SCORES[name]], runs[name])
            runs = runs.set_column(runs.column_names.index(name), name, scores)
    return runs


def is_consistent(run: dict[str, Any]) -> bool:
    """Whether the columns that determine each other agree. That is all that can be known without a checksum."""
    try:
        stated = json.loads(run["settings"])
        return (
            run["format_version"] == 1
            and isinstance(json.loads(run["extras"]), dict)
            and "fsbench" in json.loads(run["versions"])
            and 0 <= run["seconds"] < 1e9
            and 2020 <= run["finished_at"].year < 2200
            and _curve_agrees(run, stated["budget"])
            and (run["fitness"] == run["best_fitness"] if stated["dataset"] else _subset_agrees(run, stated["fitness"]))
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
