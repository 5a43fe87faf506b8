"""Held-out F1, precision, recall and ROC AUC, against scikit-learn fitted on the same rows."""

import numpy as np
import pyarrow.parquet as pq
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import fsbench
from fsbench.evaluation.metrics.confusion import precision_recall_f1, roc_auc
from fsbench.evaluation.models.model import make_model
from fsbench.evaluation.problems.fitness import Fitness
from fsbench.evaluation.splitting.protocols import Protocol
from fsbench.store.run_files import encode
from fsbench.store.schema import CLASS_SCORES
from fsbench.trials.conditions import Conditions
from fsbench.trials.measurement import held_out_scores
from fsbench.trials.trial import Trial

MODELS = [KNeighborsClassifier(), LogisticRegression(tol=1e-8), DecisionTreeClassifier(max_depth=3, random_state=0)]


@pytest.mark.parametrize("metric", ["accuracy", "f1", "roc_auc"])
@pytest.mark.parametrize(("model", "classes"), [*((model, n) for model in MODELS for n in (2, 3)), (SVC(), 2)])
def test_they_equal_scikit_learn_under_any_model_and_metric(make_table, model, classes, metric):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 4))
    table = make_table(X, np.digitize(X[:, 0] + X[:, 1] + rng.normal(size=200), [-0.6, 0.9][: classes - 1]))
    conditions = Conditions(
        protocol=Protocol(test_fraction=0.3), fitness=Fitness(metric=metric), model=make_model({}, model)
    )
    trial, mask = Trial(table, conditions, rng), np.array([True, True, False, True])
    ours = held_out_scores(trial, mask)

    (train, test), X, y = trial.layout.final, trial.layout.X[:, mask], trial.layout.y
    model.fit(X[train], y[train])
    average = {"pos_label": 0, "average": "binary"} if classes == 2 else {"average": "macro"}  # Class 0 is the rarer.
    expected = metrics.precision_recall_fscore_support(y[test], model.predict(X[test]), **average)[:3]
    assert [ours["test_precision"], ours["test_recall"], ours["test_f1"]] == pytest.approx(expected)
    assert ours["test_roc_auc"] == pytest.approx(
        metrics.get_scorer("roc_auc_ovr" if classes > 2 else "roc_auc")(model, X[test], y[test])
    )
    assert ours[f"test_{metric}"] == pytest.approx(ours["test_score"])


@pytest.mark.parametrize("seed", range(10))
def test_weights_ties_and_absent_classes(seed):
    rng = np.random.default_rng(seed)
    truth, predicted, weights = rng.integers(0, 3, 30), rng.integers(1, 4, 30), rng.random(30) / 50
    expected = metrics.precision_recall_fscore_support(
        truth, predicted, average="macro", sample_weight=weights, zero_division=0
    )
    assert precision_recall_f1(truth, predicted, 6, 1, weights) == pytest.approx(expected[:3])
    confidence = rng.integers(0, 4, (6, 30)) / 3
    areas = [metrics.roc_auc_score(truth == label, confidence[label], sample_weight=weights) for label in range(3)]
    assert roc_auc(truth, confidence, weights) == pytest.approx(np.mean(areas))
    assert roc_auc(np.ones(30, int), confidence[:1]) is None


def test_runs_stored_without_them_get_them_and_no_search_is_repeated(cli, tmp_path, no_figures, monkeypatch):
    command = "-m dataset=wine,sonar optimizer=pso,random budget=30 repeats=2"
    expected = cli(command).runs.set_index(["key", "repeat"])[[*CLASS_SCORES]]
    assert expected.notna().all(axis=None)
    files = list(tmp_path.glob("runs/*/*/*.parquet"))
    for path in files:
        path.write_bytes(encode(pq.read_table(path).drop_columns(CLASS_SCORES), path.name))
    before = [path.read_bytes() for path in files]
    monkeypatch.setattr(fsbench.Optimizer, "run", None)

    finished = cli(command)
    assert "0 runs to do" in finished.err and "wine: adding held-out F1 and ROC AUC to 4 older runs" in finished.err
    assert fsbench.load_runs("runs").set_index(["key", "repeat"]).loc[expected.index, [*CLASS_SCORES]].equals(expected)
    assert [path.read_bytes() for path in files] == before
    assert "older" not in cli(command).err
