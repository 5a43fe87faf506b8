"""Each metric against scikit-learn's on the same predictions."""

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn import metrics
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.model_selection import cross_val_score

from fsbench.evaluation.metrics import METRICS, Scorer
from fsbench.evaluation.metrics.confusion import class_measures

OF_LABELS = [name for name, metric in METRICS.items() if metric.task == "classification"]
OF_VALUES = [name for name, metric in METRICS.items() if metric.task == "regression"]
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def reference(name, truth, shares, positive, weights=None):
    given = {"sample_weight": weights}
    classes = np.arange(shares.shape[1])
    predicted = shares.argmax(axis=1)
    if METRICS[name].needs == "ranking":
        score = metrics.roc_auc_score if name == "roc_auc" else metrics.average_precision_score
        tested = [c for c in ([positive] if len(classes) == 2 else classes) if 0 < (truth == c).sum() < len(truth)]
        return np.mean([score(truth == c, shares[:, c], **given) for c in tested])
    if name == "f1":
        return metrics.f1_score(
            truth, predicted, pos_label=positive, average="binary" if len(classes) == 2 else "macro", **given
        )
    if name == "neg_log_loss":
        return -metrics.log_loss(truth, shares, labels=classes, **given)
    if name == "neg_brier_score":
        return -metrics.brier_score_loss(truth, shares, labels=classes, **given)
    return getattr(metrics, name if name == "matthews_corrcoef" else f"{name}_score")(truth, predicted, **given)


def some_weights(n, zeros=True):
    rng = np.random.default_rng(n)
    return rng.lognormal(-2, size=n) * (rng.random(n) > 0.1 * zeros)


def two_splits(n):
    rows = np.random.default_rng(n).permutation(n)
    return [(rows[n // 3 :], rows[: n // 3]), (rows[: n // 3], rows[n // 3 :])]


@pytest.mark.parametrize("name", OF_LABELS)
@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("kind", ["logits", "tied", "crowded"])
@pytest.mark.parametrize("weighted", [False, True])
def test_metrics_of_classes(name, n_classes, kind, weighted):
    for n in (30, 200, 1500):
        rng = np.random.default_rng([n, n_classes])
        y, splits, positive = rng.integers(n_classes, size=n), two_splits(n), n % 3 % 2
        weights = some_weights(n, zeros=n > 30) if weighted else None
        scorer = Scorer(name, y, splits, n_classes=n_classes, positive=positive or int(n == 1500), weights=weights)
        logits = rng.normal(size=(n, n_classes)) + np.eye(n_classes)[scorer.truth]
        if kind == "crowded":  # One far value puts all the others into a few buckets, some of them tied.
            logits = np.round(logits / 100, 4)
            logits[::20] *= 500
        shares = softmax(logits, axis=1)
        if kind == "tied":
            shares = rng.multinomial(4, shares) / 4
        outputs = (logits if kind == "logits" else shares).T
        if n_classes == 2:
            outputs = (outputs[1] - outputs[0])[None] if kind == "logits" else outputs[1:]
            shares = np.column_stack([1 - (p := expit(outputs[0]) if kind == "logits" else outputs[0]), p])
        parts = np.split(np.arange(n), scorer.bounds[1:-1])
        expected = [
            reference(name, y[test], shares[part], scorer.positive, weights[test] if weighted else None)
            for part, (_, test) in zip(parts, splits, strict=True)
        ]
        assert scorer.by_split(outputs[None], kind == "logits")[:, 0] == pytest.approx(expected, abs=1e-12)
        assert scorer.scores(outputs[None], kind == "logits")[0] == pytest.approx(np.mean(expected), abs=1e-12)


@pytest.mark.parametrize("name", OF_VALUES)
@pytest.mark.parametrize("n", [9, 500])
def test_metrics_of_values(name, n):
    rng = np.random.default_rng(n)
    scorer = Scorer(name, 1e3 + rng.normal(size=n), two_splits(n), n_classes=0)
    outputs = scorer.truth + rng.normal(size=(3, 1, n))
    score = metrics.get_scorer(name)
    parts = np.split(np.arange(n), scorer.bounds[1:-1])
    expected = [np.mean([score._sign * score._score_func(scorer.truth[p], o[0, p]) for p in parts]) for o in outputs]
    assert scorer.scores(outputs) == pytest.approx(expected, abs=1e-12)
    if name != "neg_mean_absolute_error":
        sums = np.array([[np.square(o[0, p] - scorer.truth[p]).sum() for p in parts] for o in outputs])
        offset, weights = scorer.squared_error_weights
        assert offset - sums @ weights == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("name", OF_LABELS + OF_VALUES)
def test_chance_is_the_score_of_a_dummy(name):
    rng, regression = np.random.default_rng(0), name in OF_VALUES
    y, splits = rng.normal(size=90) if regression else (rng.random(90) < 0.3).astype(int), two_splits(90)
    dummy = DummyRegressor() if regression else DummyClassifier()
    expected = cross_val_score(dummy, np.zeros((90, 1)), y, cv=splits, scoring=name).mean()
    assert Scorer(name, y, splits, n_classes=0 if regression else 2).chance == pytest.approx(expected)


@pytest.mark.parametrize("name", OF_LABELS + OF_VALUES)
def test_whole_weights_count_as_copies_of_rows(name):
    rng, n_classes = np.random.default_rng(0), 0 if name in OF_VALUES else 2
    y, splits = rng.integers(2, size=90) if n_classes else rng.normal(size=90), two_splits(90)
    weights, outputs = rng.integers(4, size=90) * (1 + (y > 0)), rng.random((2, 1, 90))
    weighted = Scorer(name, y, splits, n_classes=n_classes, weights=weights)
    copies = [tuple(rows.repeat(weights[rows]) for rows in split) for split in splits]
    copied = Scorer(name, y, copies, n_classes=n_classes)
    repeated = outputs.repeat(np.concatenate([weights[test] for _, test in splits]), axis=2)
    assert [*weighted.scores(outputs), weighted.chance] == pytest.approx([*copied.scores(repeated), copied.chance])


@pytest.mark.parametrize("name", OF_LABELS + OF_VALUES)
def test_a_split_without_weight_is_left_out(name):
    y, splits, outputs = np.arange(12) % 2, two_splits(12), np.linspace(0.1, 0.9, 12)[None, None]
    n_classes, weights = 0 if name in OF_VALUES else 2, np.isin(np.arange(12), splits[1][1])
    expected = Scorer(name, y, splits[1:], n_classes=n_classes).scores(outputs[:, :, 4:])
    assert Scorer(name, y, splits, n_classes=n_classes, weights=weights).scores(outputs) == pytest.approx(expected)


def test_a_split_of_one_class_is_left_out_of_the_auc():
    y, everything = np.array([0, 0, 0, 1, 1, 0]), np.arange(6)
    scorer = Scorer("roc_auc", y, [(everything, everything[:2]), (everything, everything[2:])], n_classes=2)
    assert scorer.scores(np.array([[[9, 9, 1, 2, 4, 3]]])).tolist() == [0.75]  # Three of the four pairs are in order.


def test_a_class_that_was_not_trained_on_has_no_chance():
    y, everything = np.arange(300) % 3, np.arange(300)
    logits = np.where(np.arange(3)[:, None] == 2, -np.inf, np.eye(3)[y].T)[None]
    assert Scorer("accuracy", y, [(everything, everything)], n_classes=3).scores(logits, True) == pytest.approx(2 / 3)
    assert Scorer("roc_auc", y, [(everything, everything)], n_classes=3).scores(logits, True) == pytest.approx(2.5 / 3)


def test_errors_are_relative_to_a_constant_prediction_and_bounded():
    y, splits = np.array([0.0, 2, 0, 2]), [(np.arange(2), np.arange(2, 4))]
    scorer = Scorer("neg_mean_absolute_error", 7 * y, splits, n_classes=0)
    errors = scorer.errors(np.array([0, -3.5, -7, -14, np.nan]))
    assert errors.tolist() == [0, 0.5, 1, 1.5, 2]


def test_many_classes_need_no_square_matrix():
    truth = np.arange(1_000_000)
    assert class_measures(truth, np.maximum(truth, 250_000), len(truth))["sensitivity"] == 0.75
