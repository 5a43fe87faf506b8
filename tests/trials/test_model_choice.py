"""Which model `auto` picks, on tables where the right one is plain."""

import numpy as np
import pytest
from sklearn.model_selection import KFold

from fsbench.data.target import Target
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.evaluator import Rows
from fsbench.evaluation.models.model import make_model
from fsbench.trials.model_choice import FAMILIES, choose_model


def chosen(X, y, mask, margin=1):
    rows = Rows(X, y, np.zeros(X.shape[1], bool))
    models = [make_model(own).for_table(Target.of(y), rows.categorical) for own in FAMILIES["regression"].candidates]

    def on(model, splits):
        return model.evaluator(rows, splits, Scorer("r2", y, splits, n_classes=0))

    return choose_model(models, on, list(KFold(5).split(X)), np.array(mask), margin)


@pytest.mark.parametrize("seed", range(3))
def test_the_model_suits_the_columns_that_it_is_given(seed):
    rng = np.random.default_rng(seed)
    X = rng.random((400, 2))
    y = 2 * X[:, 0] + np.cos(4 * np.pi * X[:, 1]) + 0.1 * rng.normal(size=400)
    assert chosen(X, y, [True, False]).id == "ridge"
    assert chosen(X, y, [True, True]).id == "gbdt"
    assert chosen(X, y, [True, True], margin=1000).id == "ridge"


def test_an_exact_line_gets_the_weakest_penalty():
    X = np.random.default_rng(0).random((200, 2))
    assert chosen(X, X @ [1.0, -2], [True, True]).settings["alpha"] == 0.001
