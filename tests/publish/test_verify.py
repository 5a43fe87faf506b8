import pytest

from fsbench.planning.plan import make_plan, split_command
from fsbench.publish.verify import Check, check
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


@pytest.mark.parametrize(("factor", "faulty"), [(1 + 1e-14, False), (1 + 1e-6, True), (1, True)])
def test_a_continuous_search_may_end_elsewhere_only_after_a_difference_in_rounding(factor, faulty):
    pytest.importorskip("minionpy")
    (cell,) = make_plan(*split_command(["dataset=cec2022_f1", "optimizer=hho", "optimizer.iterations=20"])).cells
    row = run(cell, 0, None) | {"selected_index": None}
    assert check(cell, row, None) == Check()
    curve = list(row["curve_fitness"])
    curve[2] *= factor
    curve[-2] *= 1.01
    found = check(cell, row | {"curve_fitness": curve}, None)
    assert (bool(found.fault), "last digits" in found.remark) == (faulty, not faulty)
    assert check(cell, row | {"evaluations": 1}, None).fault
