"""Stored runs are reused while a method's revision stays the same, so a revision must never change its results.

`traces.json` holds, for each case and revision, what a short search did. It does not say that this is right; other
tests do. After a change of results on purpose, raise the class's `revision` (or the backend's) and record it:

    python tests/golden/test_traces.py

That adds what is missing and replaces nothing. Subsets are compared exactly and real numbers with a tolerance, and the
searches are short, so the last bits in which processors differ do not matter.
"""

import hashlib
import json
import math
from functools import cache, partial
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fsbench import compare
from fsbench.configs import catalog
from fsbench.data.target import SURVIVAL, Target
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.backends import BACKENDS, CHOICE_REVISION
from fsbench.evaluation.models.model import make_model
from fsbench.evaluation.problems.subsets import Rows
from fsbench.optimizers import registry
from fsbench.optimizers.checks import ShiftedSphere, planted_problem
from fsbench.optimizers.filters.ranking import BestPrefix, Filter
from fsbench.optimizers.methods import METHODS
from fsbench.store.cells import EVALUATION_VERSION

PATH = Path(__file__).with_name("traces.json")
BENCHMARK = {"classifier": {"k": 5}, "fitness": {"metric": "accuracy"}}
MODELS = [
    *((name, "classifier", name) for name in ("knn", "logistic", "lda", "naive_bayes", "gbdt")),
    *((name, "regressor", name) for name in ("knn", "ridge", "gbdt", "cox")),
    ("refit", "classifier", "tree"),
]
TASKS = {"classifier": [(2, "neg_brier_score"), (3, "neg_brier_score"), (3, "accuracy")], "regressor": [(0, "r2")]}


class RecordedSphere(ShiftedSphere):
    total = 0.0

    def _score(self, batch):
        values = super()._score(batch)
        self.total += sum(values)
        return values


def subsets_tried(optimizer, dim, budget, *, continuous_target=False, **limits):
    problem, evaluator = planted_problem(dim, budget, **limits)
    if continuous_target:
        X = problem.rows.X
        problem.rows = Rows(
            X, np.array([math.fsum(row * (np.arange(dim) - 3.5)) for row in X]), problem.rows.categorical
        )
    optimizer.run(problem, np.random.default_rng(7))
    return hashlib.sha256(np.array([*evaluator.seen, problem.result()[0]]).tobytes()).hexdigest()[:10]


def search(name, **settings):
    optimizer = registry.make_optimizer(name, **settings)
    if getattr(optimizer, "chaotic_map", None):  # Chaos magnifies the last bit of a sine; this map has none.
        settings["chaotic_map"] = "logistic"
    if "population" in optimizer.names():
        settings["population"] = 10
    optimizer = registry.make_optimizer(name, **settings)
    optimizer.prepare()
    trace = [subsets_tried(optimizer, 8 if name == "exhaustive" else 40, 300)]
    trace.append(subsets_tried(optimizer, 70, 100, max_features=5))
    if isinstance(optimizer, Filter | BestPrefix):
        trace.append(subsets_tried(optimizer, 12, 100, continuous_target=True))
    if optimizer.continuous and "transfer" not in settings:
        optimizer.run(sphere := RecordedSphere(4, 150), np.random.default_rng(7))
        trace.append(sphere.total)
    return trace


def orbit(name):
    return list(islice(registry.make_part("chaotic_map", name).stream(np.random.default_rng(7), {}), 1, 6))


def probabilities(name):
    return registry.make_part("transfer", name).probability(np.array([-2.0, 0.3]), 0.4).tolist()


def scores(backend, group, option):
    """Three subsets' scores under several metrics, with a text column among the columns."""
    rng, trace = np.random.default_rng(7), []
    X, categorical = np.column_stack([rng.random((60, 4)), rng.integers(3, size=60)]), np.arange(5) == 4
    signal = X[:, 0] - X[:, 1] + 0.4 * (X[:, 4] == 1) + 0.3 * rng.random(60)
    splits = [(np.flatnonzero(np.arange(60) % 3 != fold), np.arange(fold, 60, 3)) for fold in range(3)]
    masks = np.array([[1, 0, 0, 0, 0], [1, 1, 0, 0, 1], [1, 1, 1, 1, 1]], dtype=bool)
    settings = catalog.values(group, option) | ({"random_state": 0} if backend == "refit" else {})
    for n_classes, metric in [(0, "concordance")] if backend == "cox" else TASKS[group]:
        y = signal.argsort().argsort() * n_classes // 60 if n_classes else signal
        if metric == "concordance":
            y = np.rec.fromarrays([X[:, 3] < 0.7, (y + 1).round(1)], SURVIVAL)
        model = make_model(settings, group=group).for_table(Target.of(y, ("",) * n_classes), categorical)
        assert model.id == backend
        scorer = Scorer(metric, y, splits, n_classes=n_classes)
        trace += model.evaluator(Rows(X, y, categorical), splits, scorer).scores(masks).tolist()
    return trace


def whole_run(group, model):
    """`auto` screens the columns with the model itself, so it needs a real table."""
    rng = np.random.default_rng(7)
    X = rng.standard_normal((150, 20))
    signal = X[:, 3] - X[:, 8] + X[:, 11] * X[:, 12] + 0.5 * rng.standard_normal(150)
    frame = pd.DataFrame(X).add_prefix("x").assign(y=signal if group == "regressor" else signal > 0)
    runs = compare(data=frame, target="y", repeats=2, n_jobs=1, runs_dir=None, **{group: model}).runs
    return [*map(str, runs.model), *map(" ".join, runs.selected), *runs.fitness.tolist(), *runs.evaluations.tolist()]


@cache
def cases():
    """Each case's revision, and the function that traces it."""
    found = {}
    for name in registry.ids():
        revision = registry.method_class(registry.definition(name)["method"]).revision_for(BENCHMARK)
        found[f"optimizer={name}"] = revision, partial(search, name)
    for backend, group, option in MODELS:
        found[f"backend={backend} {group}={option}"] = (
            BACKENDS[backend].revision,
            partial(scores, backend, group, option),
        )
    for group in ("classifier", "regressor"):
        revision = f"{registry.method_class('screen.Screen').revision} choice@{CHOICE_REVISION}"
        found[f"optimizer=auto {group}=auto"] = revision, partial(whole_run, group, "auto")
    # What methods share with plugins belongs to the evaluation's version.
    for name in ("s2", "v2"):
        found[f"optimizer=random transfer={name}"] = EVALUATION_VERSION, partial(search, "random", transfer=name)
    for group, trace in (("chaotic_map", orbit), ("transfer", probabilities)):
        found |= {f"{group}={name}": (EVALUATION_VERSION, partial(trace, name)) for name in catalog.options(group)}
    return found


def recorded():
    return json.loads(PATH.read_text())


def matches(trace, expected):
    return trace == [part if isinstance(part, str) else pytest.approx(part, rel=1e-5, abs=1e-9) for part in expected]


@pytest.mark.parametrize("case", cases())
def test_a_revision_keeps_its_results(case):
    if case == "optimizer=abess":
        pytest.importorskip("abess")
    revision, trace = cases()[case]
    expected = recorded().get(f"{case} @{revision}")
    assert expected, "record this revision: python tests/golden/test_traces.py"
    assert matches(trace(), expected), "the results changed: raise the revision, and record it"


def test_every_method_and_backend_has_a_trace():
    assert {backend for backend, _, _ in MODELS} == set(BACKENDS)
    assert {registry.definition(name)["method"] for name in registry.ids()} == set(METHODS)


def test_a_changed_update_rule_is_noticed(monkeypatch):
    from fsbench.optimizers.swarm import grey_wolf

    move = grey_wolf.wolf_move
    monkeypatch.setattr(grey_wolf, "wolf_move", lambda x, leaders, a, rng: move(x, leaders, 1.001 * a, rng))
    assert not matches(search("gwo"), recorded()["optimizer=gwo @1"])


if __name__ == "__main__":
    traces = recorded()
    for case, (revision, trace) in cases().items():
        if (entry := f"{case} @{revision}") not in traces:
            traces[entry] = trace()
            print(f"recorded {entry}")
    lines = (f" {json.dumps(entry)}: {json.dumps(traces[entry])}" for entry in sorted(traces))
    PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n")
