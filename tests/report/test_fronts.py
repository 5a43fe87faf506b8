"""Hypervolumes, and the tables and figures of fronts."""

import json
from itertools import combinations

import numpy as np
import pytest

from fsbench.analysis.report_spec import ItemSpec
from fsbench.analysis.runs.fronts import best_points, hypervolumes
from fsbench.analysis.runs.grid import grids
from fsbench.analysis.runs.loading import load
from fsbench.analysis.runs.samples import collect
from fsbench.report.build import report_runs
from fsbench.report.item import ReportItem
from fsbench.report.kinds import FIGURES
from fsbench.report.pages.overview import overview


def area(shares, errors):
    return float(np.diff(shares, append=1) @ np.maximum(1 - np.minimum.accumulate(errors), 0))


@pytest.mark.parametrize("seed", range(10))
def test_the_chosen_points_have_the_largest_search_area_and_give_the_held_out_one(seed):
    rng = np.random.default_rng(seed)
    n = 4 + seed
    sizes, search, test = np.sort(rng.choice(30, n, replace=False)) + 1, -np.sort(-rng.random(n)), 1.3 * rng.random(n)
    best = list(max(combinations(range(n), 3), key=lambda own: area(sizes[list(own)] / 31, search[list(own)])))
    assert best_points(sizes / 31, search, 3).tolist() == best
    expected = area(sizes / 31, search), area(sizes[best] / 31, test[best])
    assert hypervolumes(sizes, search, test, 31) == pytest.approx(expected)


def test_a_lucky_point_that_the_search_would_not_choose_earns_nothing():
    sizes, search = [1, 2, 5, 9], [0.3, 0.2, 0.1, 0.099]
    assert hypervolumes(sizes, search, [0.3, 0.2, 0.1, 0.0], 10)[1] == pytest.approx(0.76)


def test_the_report_tabulates_and_draws_fronts_and_names_runs_without(bench):
    front = {"front_size": [1, 2, 5], "front_search_error": [0.3, 0.2, 0.1], "front_test_error": [0.4, 0.5, 0.2]}
    bench.add("a", "cbda", [0.1, 0.1], n_features=10, test_accuracy=0.8, **front)
    bench.add("a", "bda", [0.2, 0.2], n_features=10, test_accuracy=0.7)
    report_runs(bench.store, bench.out, figures=False)
    # Held out: 0.4 × 0.6 up to half of the features, and 0.5 × 0.8 from there.
    assert bench.table("fronts")[1:] == [
        ["a", "BDA", *"–" * 5],
        ["a", "CBDA", "0.7600", "0.6400", "3.0", "0.1000", "5.0"],
    ]
    assert "leave out 2 runs stored without a front" in bench.text("tables/test_hypervolume.md")
    plots = {plot.name: plot for plot in overview(collect(load(bench.store, None), None)).sections[1].plots}
    assert [line.get_xydata().tolist() for line in plots["test_fronts"].draw().axes[0].lines] == [
        [[1, 0.4], [2, 0.5], [5, 0.2]]
    ]


@pytest.mark.parametrize("junk", [[1, 2], "text", {"a": 1}, [[0.1, 3]], [{"size": "x"}]])
def test_a_plugins_own_extras_are_not_read_as_ours(bench, junk):
    bench.add(
        "a", "mine", [0.25], extras=json.dumps(dict.fromkeys(["front", "niche_counts", "map_collapsed_at"], junk))
    )
    (grid,) = grids(collect(load(bench.store, None), None).samples.values())
    (plot,) = FIGURES["fronts"](ReportItem(grid, ItemSpec(kind="fronts", name="f")))
    assert plot.draw().axes[0].lines[0].get_xydata().tolist() == [[1, 0.25]]
    assert FIGURES["niches"](ReportItem(grid, ItemSpec(kind="niches", name="n"))) == []
    assert report_runs(bench.store, bench.out, figures=False).is_file()
