import inspect
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from fsbench.evaluation.models.backends import BACKENDS
from fsbench.evaluation.splitting.protocols import Protocol
from fsbench.optimizers.methods import METHODS
from fsbench.optimizers.swarm import particles
from fsbench.store import identity
from fsbench.store.cells import Cell
from fsbench.store.identity import estimator_code
from fsbench.store.runs import Store

RUNS = Path(__file__).with_name("format_1") / "runs"
(RUN,) = pq.read_table(min(RUNS.glob("wine/pso/*.parquet"))).to_pylist()
SETTINGS = json.loads(RUN["settings"])


def key(**changes):
    settings = SETTINGS | {
        name: SETTINGS[name] | value if isinstance(value, dict) else value for name, value in changes.items()
    }
    cell = Cell(dataset="wine", optimizer="pso", settings=settings, data_checksum="", code="", repeats=1)
    return replace(cell, data_checksum=RUN["data_checksum"], code=identity.code_of(settings)).key


def test_a_method_keeps_its_keys_when_its_file_moves_and_it_gains_a_neutral_setting(tmp_path, monkeypatch):
    source = inspect.getsource(particles).replace(
        "    continuous = True\n", "    continuous = True\n    drag: float = 0.0\n"
    )
    (tmp_path / "moved.py").write_text(source)
    monkeypatch.setattr(sys.modules["fsbench.optimizers.swarm"], "__path__", [str(tmp_path)])
    monkeypatch.setitem(METHODS, "particles.ParticleSwarm", "swarm.moved")
    assert key() == key(optimizer={"drag": 0.0}) == RUN["key"] != key(optimizer={"drag": 0.1})


def test_other_neutral_settings_keep_the_key(monkeypatch):
    class Wider(Protocol):
        purge: int = 3

    monkeypatch.setattr(identity, "Protocol", Wider)
    assert key(protocol={"purge": 3}, force=[], regressor=None) == RUN["key"]
    others = [key(protocol={"purge": 0}), key(force=["a"]), key(later=0), key(protocol={"folds": 4}), key(seed=1)]
    assert len({RUN["key"], *others}) == 6


def test_a_new_revision_changes_the_key_and_makes_old_runs_stale(monkeypatch):
    monkeypatch.setattr(particles.ParticleSwarm, "revision", 2, raising=False)
    assert key() != RUN["key"]
    assert Store(RUNS).stale(Store(RUNS).read().runs) == {RUN["key"]: "the optimizer's code has changed"}


def test_a_backends_new_revision_makes_its_runs_stale(monkeypatch):
    monkeypatch.setitem(BACKENDS, "knn", replace(BACKENDS["knn"], revision=2))
    assert Store(RUNS).stale(Store(RUNS).read().runs)[RUN["key"]] == "the model's code has changed"


def test_a_revision_may_depend_on_the_settings(monkeypatch):
    before = key(seed=1)
    monkeypatch.setattr(particles.ParticleSwarm, "revision_for", classmethod(lambda cls, s: 1 + s["seed"]))
    assert key() == RUN["key"] and key(seed=1) != before


NOTEBOOK = """
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
WEIGHTS = np.arange(3)

def squash(x, power=2):
    return [v ** power for v in x if v in {"a", "b", "c"}] * WEIGHTS

class Mine(ClassifierMixin, BaseEstimator):
    def __init__(self, depth=1):
        self.depth = depth

    def fit(self, X, y):
        return super().fit(squash(X), y) + 1
"""


def notebook_digest(source):
    scope = {"__name__": "__main__"}
    exec(source, scope)
    return estimator_code(make_pipeline(FunctionTransformer(lambda X: X), scope["Mine"]()))


@pytest.mark.parametrize(
    ("old", "new"),
    [("+ 1", "+ 2"), ("power=2", "power=3"), ("arange(3)", "arange(4)"), ("depth=1", "depth=2"), ("**", "*")],
)
def test_an_estimators_digest_follows_the_code_and_data_that_it_uses(old, new):
    assert notebook_digest(NOTEBOOK) != notebook_digest(NOTEBOOK.replace(old, new))


def test_it_ignores_comments_other_cells_and_what_was_learnt():
    edited = "UNUSED = 1\n" + NOTEBOOK.replace("y):\n", 'y):\n        """Fit."""\n        # A remark.\n')
    assert notebook_digest(NOTEBOOK) == notebook_digest(edited)
    assert estimator_code(LogisticRegression().fit([[0], [1]], [0, 1])) == estimator_code(LogisticRegression())
    assert estimator_code(SelectKBest(k=2)) != estimator_code(SelectKBest(k=3))


def test_it_is_the_same_in_another_process():
    program = f"{NOTEBOOK}\nfrom fsbench.store.identity import estimator_code\nprint(estimator_code(Mine()))"
    scope = {"__name__": "__main__"}
    exec(NOTEBOOK, scope)
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == estimator_code(
        scope["Mine"]()
    )
