"""The Cox model and Harrell's concordance, against their definitions written out in NumPy."""

import pickle

import numpy as np
import pytest

from fsbench import CoxRegression
from fsbench.basics.errors import InputError
from fsbench.data.target import SURVIVAL
from fsbench.evaluation.cox import CoxEvaluator
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.metrics.concordance import Concordance
from fsbench.evaluation.models.evaluator import Rows


def records(events, times):
    return np.array([*zip(events, times, strict=True)], SURVIVAL)


def table(seed, n, columns, tied=True):
    random = np.random.default_rng(seed)
    X = random.normal(size=(n, columns)) + random.normal(size=(n, 1))
    times = random.exponential(np.exp(-X[:, 0]))
    return X, records(random.random(n) < 0.7, np.floor(3 * times) if tied else times)


def efron(X, y, alpha, weights=None):
    """Newton's method on Efron's partial likelihood, with weights as in R's `coxph`."""
    w, beta = np.ones(len(y)) if weights is None else weights, np.zeros(X.shape[1])
    for _ in range(25):
        gradient, hessian = (w * y["event"]) @ X - alpha * beta, alpha * np.eye(len(beta))
        for time in np.unique(y["time"][y["event"]]):
            dying = y["event"] & (y["time"] == time)
            for gone in np.arange(dying.sum()) / dying.sum():
                p = w * np.exp(X @ beta) * ((y["time"] >= time) - gone * dying)
                p /= p.sum()
                gradient -= w[dying].mean() * p @ X
                hessian += w[dying].mean() * (X - p @ X).T * p @ (X - p @ X)
        step = np.linalg.solve(hessian, gradient)
        beta += step / max(1, np.abs(X @ step).max() / 3)
    assert np.abs(step).max() < 1e-9
    return beta


def harrell(y, risks, weights):
    first, second = y[:, None], y[None]
    later = (second["time"] > first["time"]) | ((second["time"] == first["time"]) & ~second["event"])
    pairs = (first["event"] & later) * np.outer(weights, weights)
    return (pairs * (1 + np.sign(risks[:, None] - risks)) / 2).sum() / pairs.sum()


@pytest.mark.parametrize(("n", "columns", "alpha"), [(90, 1, 0), (90, 6, 0), (60, 12, 0.1), (25, 70, 1)])
@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
def test_the_coefficients_maximise_efrons_likelihood(n, columns, alpha, tied, weighted):
    X, y = table(columns, n, columns, tied)
    weights = np.random.default_rng(0).uniform(0.2, 2, n) if weighted else None
    fitted = CoxRegression(alpha=alpha).fit(X, y, weights)
    np.testing.assert_allclose(fitted.coef_, efron(X, y, alpha, weights), atol=1e-7)


def test_the_leukaemia_trial_has_its_published_coefficient():
    """Freireich's 6-MP trial. Klein and Moeschberger, Survival Analysis, example 8.4: -1.572 by Efron's rule."""
    placebo = [1, 1, 2, 2, 3, 4, 4, 5, 5, 8, 8, 8, 8, 11, 11, 12, 12, 15, 17, 22, 23]
    relapsed, censored = [6, 6, 6, 7, 10, 13, 16, 22, 23], [6, 9, 10, 11, 17, 19, 20, 25, 32, 32, 34, 35]
    y = records(np.arange(42) < 30, placebo + relapsed + censored)
    assert CoxRegression(alpha=0).fit(np.arange(42)[:, None] >= 21, y).coef_[0] == pytest.approx(-1.572, abs=5e-4)


def test_it_agrees_with_scikit_survival():
    theirs = pytest.importorskip("sksurv.linear_model").CoxPHSurvivalAnalysis(alpha=1, ties="efron")
    X, y = table(0, 300, 8)
    ours = CoxRegression().fit(X.round(), y)
    np.testing.assert_allclose(ours.coef_, theirs.fit(X.round(), y).coef_, atol=1e-5)
    assert ours.score(X.round(), y) == pytest.approx(theirs.score(X.round(), y), abs=1e-12)


def test_units_constants_and_copies_do_no_harm_without_a_penalty():
    X, y = table(1, 80, 3)
    units = np.array([1e-6, 1, 1e6])
    awkward = np.column_stack([(X + 1000) * units, np.full(80, 0.1), X[:, 1]])
    found = CoxRegression(alpha=0).fit(awkward, y).coef_
    np.testing.assert_allclose(found[:3] * units + [0, found[4], 0], efron(X, y, 0), atol=1e-7)
    assert found[3] == 0


def test_a_column_that_orders_the_events_perfectly_stays_finite():
    times = np.arange(200.0)
    fitted = CoxRegression(alpha=0).fit(times[:, None], y := records(times >= 0, times))
    assert np.isfinite(fitted.coef_).all()
    assert fitted.score(times[:, None], y) == 1


def test_the_backend_fits_text_as_indicators_on_each_splits_train_rows():
    X, y = table(2, 90, 4)
    X[:, 1], X[0, 1] = np.arange(90) % 7 * 10, 500  # One level is in a single row.
    weights, rows = np.random.default_rng(0).integers(0, 3, 90) * 1.0, np.arange(90)
    splits = [(rows[rows % 2 != fold], rows[fold::2]) for fold in range(2)]
    scorer = Scorer("concordance", y, splits, n_classes=0)
    evaluator = CoxEvaluator(Rows(X, y, np.arange(4) == 1, weights), splits, scorer, alpha=0.5)
    masks = np.array([[1, 0, 0, 1], [1, 1, 1, 0], [0, 1, 0, 0]], bool)
    outputs, copy, scores = evaluator.outputs(masks), pickle.dumps(evaluator), evaluator.scores(masks)
    for mask, output, score in zip(masks, outputs, scores, strict=True):
        design = (
            np.hstack([X[:, [1]] == np.unique(X[:, 1]) if j == 1 else X[:, [j]] for j in np.flatnonzero(mask)]) * 1.0
        )
        counted = [train[weights[train] > 0] for train, _ in splits]
        risks = [
            (design[test] * efron(design[train], y[train], 0.5, weights[train])).sum(axis=1)
            for train, (_, test) in zip(counted, splits, strict=True)
        ]
        np.testing.assert_allclose(output[0], np.concatenate(risks), atol=1e-7)
        expected = [harrell(y[test], own, np.ones(45)) for own, (_, test) in zip(risks, splits, strict=True)]
        assert score == pytest.approx(np.mean(expected))
    np.testing.assert_array_equal(pickle.loads(copy).outputs(masks[::-1]), outputs[::-1])


@pytest.mark.parametrize("seed", range(10))
def test_concordance_counts_every_pair(seed):
    random = np.random.default_rng(seed)
    X, y = table(seed, 5 + 13 * seed, 3, tied=seed % 2)
    risks, weights = np.array([X[:, 0], X[:, 1].round(), 0 * X[:, 2]]), random.random(len(y)) ** (seed % 3)
    np.testing.assert_allclose(Concordance(y, weights)(risks), [harrell(y, own, weights) for own in risks], rtol=1e-12)


def test_a_split_without_a_pair_is_left_out_and_one_without_an_event_predicts_nothing():
    y = records([1, 1, 0, 0, 0, 0], [1, 2, 3, 4, 5, 6])
    splits = [(np.arange(3), np.arange(3, 6)), (np.arange(3, 6), np.arange(3))]
    scorer = Scorer("concordance", y, splits, n_classes=0)
    assert scorer.defined.tolist() == [False, True]
    assert scorer.scores(np.array([[[0, 0, 0, 3, 1, 2.0]]]))[0] == pytest.approx(2 / 3)
    evaluator = CoxEvaluator(Rows(y["time"][:, None], y, np.zeros(1, bool)), splits, scorer)
    assert evaluator.scores(np.ones((1, 1), bool))[0] == scorer.chance == 0.5


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([1.0, 2.0], "record array"),
        (records([1, 1], [1, np.nan]), "finite time"),
        (records([0, 0], [1, 2]), "no event"),
    ],
)
def test_a_wrong_target_is_refused(y, message):
    with pytest.raises(InputError, match=message):
        CoxRegression().fit([[0], [1]], y)
