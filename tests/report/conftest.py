import csv
import json
from datetime import UTC, datetime

import pytest

from fsbench.configs import catalog
from fsbench.store.cells import EVALUATION_VERSION, Cell
from fsbench.store.format_1 import SCORES
from fsbench.store.identity import code_of
from fsbench.store.runs import Store


class Bench:
    """A store to fill with made-up runs, and a folder for their report."""

    def __init__(self, root):
        self.store, self.out = Store(root / "runs"), root / "report"

    def add(self, dataset, optimizer, fitness, *, own=None, code=None, checksum="c", repeats=None, budget=None, **row):
        more = row.pop("more", {})
        known = optimizer in catalog.options("optimizer")
        method = catalog.load("optimizer", optimizer)["method"] if known else "plugin:Mine"
        settings = {
            "optimizer": {"method": method, **(own or {})},
            "chaotic_map": {"kind": "tent", "tau0": 0.7, "lam": 0.7} if optimizer == "cbda" else None,
            "protocol": {"validation": "kfold"},
            "seed": 0,
            "budget": budget,
            **more,
        }
        code = code or (code_of(settings) if known else "mine")
        names = {"dataset": dataset, "optimizer": optimizer, "data_checksum": checksum, "code": code}
        cell = Cell(**names, settings=settings, repeats=repeats or len(fitness))
        for repeat, value in enumerate(fitness):
            values = names | {"key": cell.key, "repeat": repeat, "settings": json.dumps(settings), "machine": "m"}
            values |= {"fitness": value, "search_accuracy": 1 - value, "metric": "accuracy", "seconds": 1 + value}
            values |= {"n_selected": 1, "selected": ["a"], "n_features": 4, "n_train_rows": 80, "n_test_rows": 20}
            values |= {"curve_evaluation": [1, 5], "curve_iteration": [1, 2], "curve_fitness": [1.0, value]}
            values |= {"evaluations": 10, "iterations": 3, "evaluation_version": EVALUATION_VERSION}
            values["finished_at"] = datetime(2026, 1, 1, tzinfo=UTC)
            values |= {k: v[repeat] if isinstance(v, tuple) else v for k, v in row.items()}
            self.store.write(cell, {score: values.get(accuracy) for score, accuracy in SCORES.items()} | values)
        return cell

    def table(self, name):
        with (self.out / "tables" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.reader(file))

    def text(self, name="README.md"):
        return (self.out / name).read_text(encoding="utf-8")


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)
