"""What a plugin logs, the population's diversity, and the names and settings of variants, in reports."""

import json

import numpy as np
import pandas as pd
import pytest

import fsbench
from fsbench.analysis.runs.loading import load
from fsbench.analysis.runs.samples import collect
from fsbench.basics.errors import InputError
from fsbench.report.build import report_runs
from fsbench.report.pages.overview import overview


def drawn(bench, name):
    plots = overview(collect(load(bench.store, None), None)).sections[1].plots
    (plot,) = (plot for plot in plots if plot.name == name)
    return plot, [line.get_xydata() for line in plot.draw().axes[0].lines]


def test_numbers_and_lists_in_extras_get_tables_and_figures(bench):
    logs = [{"hits": 3, "heat": [4, 2, 0], "word": "a", "a/../b": float("inf")}, {"hits": 5, "heat": [2, None, 4, 6]}]
    bench.add("sonar", "mine", [0.1, 0.2], extras=tuple(map(json.dumps, logs)))
    bench.add("sonar", "pso", [0.1, 0.2])
    report_runs(bench.store, bench.out, figures=False)
    assert sorted(path.stem for path in bench.out.glob("tables/extras*.csv")) == ["extras_heat", "extras_hits"]
    assert bench.table("extras_hits")[:2] == [["Data set", "Hits", "mine"], ["sonar", "AVG", "4.0000"]]
    assert bench.table("extras_heat")[1][2] == "3.0000"
    assert "not recorded for PSO" in bench.text("tables/extras_hits.tex")
    assert drawn(bench, "extras_heat")[1][0].tolist() == [[1, 3], [2, 2.5], [3, 2], [4, 3]]


def test_exploration_is_diversity_as_a_share_of_the_runs_highest(bench):
    curves = ([0.4, 0.1], [0.2, 0.1])
    bench.add("sonar", "pso", [0.1, 0.2], diversity_evaluation=[2, 10], diversity_curve=curves)
    report_runs(bench.store, bench.out, figures=False)
    assert bench.table("diversity")[1][2] == "0.2000" and float(bench.table("exploration")[1][2]) == pytest.approx(
        68.75, abs=0.06
    )
    exploration, exploitation = drawn(bench, "exploration")[1]
    assert exploration[[0, -1]] == pytest.approx(np.array([[2, 100], [10, 37.5]]))
    assert exploitation[[0, -1], 1] == pytest.approx([0, 62.5])


class Counting(fsbench.Optimizer):
    greater_is_better = {"hits": True}  # noqa: RUF012
    hits: int = 1

    def search(self, problem, rng):
        problem.evaluate_one(rng.random(problem.dim))
        problem.extras |= {"hits": self.hits + rng.random(), "other": 1}


def test_methods_are_ranked_and_tested_only_by_a_measure_with_a_direction(cli):
    methods = [Counting(hits=1), Counting(hits=3), "random"]
    found = fsbench.compare(optimizer=methods, dataset="wine", budget=5, repeats=6, n_jobs=1)
    assert list(found.ranks("extras.hits").index) == ["counting (hits=3)", "counting (hits=1)"]
    assert found.tests("extras.hits").p.tolist() == pytest.approx([2 / 2**6])
    assert found.summary("extras.other")["mean"].tolist() == [1, 1]
    with pytest.raises(InputError, match="no better direction"):
        found.ranks("extras.other")


def test_variants_are_headed_as_typed_or_as_the_study_names_them(cli, tmp_path, no_figures):
    (tmp_path / "s.yaml").write_text("""
settings: {budget: 20, repeats: 2}
experiments:
  main:
    - {dataset: wine, optimizer: cgwo, chaotic_map: [logistic, singer], transfer: [v2, s2]}
    - {dataset: wine, optimizer: random}
report:
  labels: {Mine: {chaotic_map: singer, transfer: s2}, Typo: {transfer: v9}}
""")
    assert cli("study=s.yaml").status == 0
    table = pd.read_csv(tmp_path / "reports/s/tables/methods.csv", index_col=0)
    assert set(table.index) == {
        *(
            f"CGWO (map={map_}, transfer={kind})"
            for map_, kind in [("logistic", "v2"), ("logistic", "s2"), ("singer", "v2")]
        ),
        *("Mine", "Random search"),
    }
    assert table.loc["Random search"].tolist() == [20, "population = 24", "–"]
    assert "chaotic map singer" in table.Settings["Mine"] and "transfer function s2" in table.Settings["Mine"]
    assert "fits the study's label Typo" in (tmp_path / "reports/s/README.md").read_text(encoding="utf-8")
