import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.tree import DecisionTreeRegressor

from fsbench.data.in_memory import table_from_arrays
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.model import make_model
from fsbench.evaluation.splitting.protocols import Protocol


@pytest.mark.parametrize("estimator", [Ridge(), DecisionTreeRegressor(max_depth=2, random_state=0)])
def test_a_column_comes_with_an_indicator_of_its_gaps(estimator):
    rng = np.random.default_rng(0)
    X, blank = rng.normal(size=(200, 3)), rng.random(200) < 0.3
    X[blank, 1] = np.nan
    table = table_from_arrays(X, 3 * blank + X[:, 2] + rng.normal(size=200))
    layout = Protocol().lay_out(table, rng)
    train, test = layout.final
    model = make_model({}, estimator, "regressor").for_table(table.target, table.categorical)
    evaluator = model.evaluator(layout.rows, [layout.final], Scorer("r2", layout.y, [layout.final], n_classes=0))
    terms = np.c_[layout.X, blank[layout.order]]
    for mask, used in (([0, 1, 1], [1, 2, 3]), ([1, 0, 1], [0, 2])):
        expected = estimator.fit(terms[train][:, used], layout.y[train]).score(terms[test][:, used], layout.y[test])
        assert evaluator.scores(np.array([mask], bool)).item() == pytest.approx(expected)
