import pytest

from fsbench.planning.plan import make_plan, split_command
from fsbench.publish.verify import check
from fsbench.running.run import run


@pytest.mark.parametrize(
    ("model", "shift", "faulty"), [("logistic", 1e-8, False), ("logistic", 1e-4, True), ("knn", 1e-12, True)]
)
def test_only_an_iterative_fit_may_differ_and_only_in_its_last_digits(model, shift, faulty):
    words = f"dataset=spect optimizer=mrmr n_features_to_select=3 classifier={model}"
    plan = make_plan(*split_command(words.split()))
    (cell,), (table,) = plan.cells, plan.tables.values()
    row = run(cell, 0, table)
    assert bool(check(cell, row | {"fitness": row["fitness"] + shift}, table).fault) == faulty
