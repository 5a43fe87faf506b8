"""What a researcher reads first: the findings, the reference, sweeps, other metrics and the data frames."""

import json
from itertools import product

import numpy as np
import pytest

from fsbench.analysis import data_frames
from fsbench.analysis.runs.curves import progress, share_at_target
from fsbench.analysis.runs.grid import grids
from fsbench.analysis.runs.loading import load
from fsbench.basics.errors import InputError
from fsbench.report.build import assemble, report_runs
from fsbench.report.pages.overview import overview
from fsbench.store.cells import Study


def page(bench, reference=None):
    return overview(data_frames.results_of(bench.store), reference)


def named(report, group, name):
    return next(part for section in report.sections for part in getattr(section, group) if part.name == name)


def contest(bench, datasets, **means):
    steps = 0.001 * np.arange(7)
    return [bench.add(dataset, name, (mean + steps).tolist()) for dataset in datasets for name, mean in means.items()]


def test_the_findings_say_who_won_by_how_much_and_how_surely(bench):
    contest(bench, "abcdefg", gwo=0.1, pso=0.12, alo=0.3, mine=0.2)
    first, second, *rest = page(bench).findings
    # Seven wins of seven have p = 2 / 2⁷, and Holm's correction for three tests triples it.
    assert first == (
        "GWO ranks first of 4 methods in fitness on 7 data sets; on average it is 0.0200 ahead of PSO. The "
        "difference is significant (adjusted p = 0.0469). GWO significantly beats all 3 others."
    )
    assert second.startswith(
        "mine is number 3 of 4 in fitness; on average it is 0.1000 behind GWO. The difference is s"
    )
    assert len(rest) <= 3


def test_a_page_of_many_contexts_opens_with_five_findings(bench):
    for budget in range(10, 17):
        bench.add("a", "gwo", [0.1], budget=budget)
    assert len(page(bench).findings) == 5


@pytest.mark.parametrize(("reference", "label", "cells"), [(None, "My method", "− +"), ("pso", "PSO", "− −")])
def test_the_reference_is_the_named_method_or_else_the_plugin(bench, reference, label, cells):
    contest(bench, "a", gwo=0.1, pso=0.3)
    bench.add("a", "mine", [0.2, 0.21, 0.22, 0.23, 0.24, 0.25], extras=json.dumps({"display_name": "My method"}))
    report = page(bench, reference)
    assert named(report, "tables", "fitness_tests").title == f"Tests of fitness against {label}"
    assert " ".join(e.text[-1] for e in named(report, "tables", "fitness").lines[0][1:] if e.text[-1] in "+=−") == cells


def test_a_plugin_joins_a_studys_tests_and_figures(bench):
    cells = contest(bench, ["sonar"], cbda=0.1, cbda_v1=0.3)
    cells.append(bench.add("sonar", "mine", [0.2] * 5, iterations=0, curve_iteration=[0, 0]))
    tests = {"kind": "tests", "reference": "cbda"}
    section = {
        "title": "All",
        "experiment": "e",
        "tables": [tests | {"name": "t"}, tests | {"name": "p", "published": 6}],
    }
    section["figures"] = [{"name": "f", "kind": "convergence", "run": 2, "where": "cbda"}]
    report = {"published": {"paper": "cbda", "credit": "Liu et al.", "runs": 30}, "sections": [section]}
    definition = {"experiments": {"e": {"dataset": "sonar", "optimizer": ["cbda", "cbda_v1"]}}, "report": report}
    built = assemble(Study(name="s", definition=definition, experiments={"e": cells}), load(bench.store, cells))
    (own,) = (section for section in built.sections if section.title == "All")
    assert [table.title.split()[-1] for table in own.tables] == ["mine", "CBDA", "mine"]
    _, mine = named(built, "plots", "f").draw().axes[0].lines
    assert mine.get_xydata()[[0, -1]].tolist() == [[1, 1], [10, 0.2]]


def test_a_sweep_is_won_on_the_search_rows_and_drawn_on_its_settings(bench):
    for psi, lam, start in product([0.2, 0.4], [1, 2, 3, 4], [0.5, 0.6, 0.7]):
        value = psi + lam / 100 + start / 1000
        bench.add("a", "gwo", [value], own={"psi": psi, "lam": lam, "tau0": start}, test_accuracy=value)
    report = page(bench)
    assert "best of 24 settings is GWO (lam=1, psi=0.2, tau0=0.5)" in report.findings[0]
    assert "psi=0.4" not in " ".join(report.findings)
    first, second, bar = named(report, "plots", "sweep1_gwo").draw().axes
    assert [first.get_xlabel(), first.get_ylabel(), second.get_title()] == ["λ", "τ₀", "a, ψ = 0.4"]
    assert second.collections[0].get_array()[2, 3] == pytest.approx(0.4407)
    assert bar.get_ylabel() == "Fitness"


@pytest.mark.parametrize("unit", [1e-15, 1, 1e9])
def test_a_targets_unit_changes_no_rank_lead_or_test(bench, unit):
    for dataset, scale in (("a", 1), ("b", unit)):
        for name, loss in (("gwo", 0.9), ("pso", 1.1)):
            scores = tuple(-scale * loss * np.array([0.99, 1, 1.01]))
            row = {"metric": "neg_mean_squared_error", "search_accuracy": None, "search_score": scores}
            bench.add(dataset, name, [0.1] * 3, test_score=scores, all_features_test_score=-2.0 * scale, **row)
    report_runs(bench.store, bench.out, figures=False)
    assert bench.table("test_score")[0][1] == "Held-out negated mean squared error"
    assert bench.table("test_score")[-1][2:] == ["1.0000", "2.0000"]
    assert bench.table("test_score_across")[1][3:5] == ["2 / 0 / 0", "0.2000"]
    assert [line[2][-1] for line in bench.table("test_score_tests")[1:3]] == ["+", "+"]
    assert "20.0% of the loss ahead of PSO" in bench.text() and "average a held-out" not in bench.text()


def test_tables_with_their_own_metrics_rank_together_and_older_runs_give_their_accuracy(bench):
    for name, score in (("gwo", 0.9), ("pso", 0.8)):
        bench.add("sonar", name, [0.1], test_accuracy=score)
        bench.add("a", name, [0.1], more={"regressor": {"alpha": 1}}, metric="r2", test_score=score - 0.5)
        bench.add(
            "b", name, [0.1], more={"classifier": {"k": 3}}, metric="roc_auc", test_accuracy=0.5, test_score=score
        )
    report_runs(bench.store, bench.out, figures=False)
    assert [line[2] for line in bench.table("test_score") if line[1] == "AVG"] == ["0.4000", "0.9000", "0.9000"]
    assert "a: held-out R², b: held-out ROC AUC, sonar: held-out accuracy" in bench.text()


def test_named_sets_under_other_conditions_stay_apart(bench):
    bench.add("sonar", "gwo", [0.1])
    bench.add("wine", "gwo", [0.1], more={"classifier": {"k": 3}})
    assert len(grids(data_frames.results_of(bench.store).samples.values())) == 2


def test_the_share_of_runs_at_a_target(bench):
    # All start at 1 and reach their value at the fifth evaluation. PSO covers 0.8 / 0.9 and 0.5 / 0.6 of the way.
    bench.add("a", "gwo", [0.1, 0.4])
    bench.add("a", "pso", [0.2, 0.5])
    (grid,) = grids(data_frames.results_of(bench.store).samples.values())
    shares = share_at_target(progress(grid.only([*grid.select("gwo"), *grid.select("pso")])), 0.15, np.array([4, 5]))
    assert shares.tolist() == [[0, 1], [0, 0.5]]


def test_the_data_frames_hold_numbers_under_the_names_that_were_typed(bench):
    cells = contest(bench, "ab", gwo=0.1, pso=0.3)
    results = data_frames.results_of(bench.store, cells)
    summary = data_frames.summary_frame(results).loc["a", "gwo"]
    assert summary.tolist() == pytest.approx([7, 0.103, 0.001 * (14 / 3) ** 0.5, 0.1, 0.106])
    ranks = data_frames.ranks_frame(results, "search_accuracy")
    assert ranks.loc["pso", ["mean_rank", "wins", "datasets", "a", "b"]].tolist() == [2, 0, 2, 2, 2]
    tests = data_frames.tests_frame(results, reference="pso")
    assert tests.loc["a", "pso", "gwo"].tolist() == pytest.approx([-0.2, 2 / 2**7, -1, 0])
    assert tests.loc["(all)", "pso", "gwo"].tolist() == pytest.approx([-0.2, 0.5, 0, 6])
    with pytest.raises(InputError, match="unknown reference 'psso'"):
        data_frames.tests_frame(results, reference="psso")
    with pytest.raises(InputError, match="holds rows out"):
        data_frames.summary_frame(results, "test_score")


def test_an_ablation_that_wins_does_not_become_the_reference(bench):
    contest(bench, "a", mine=0.2, mine_ablated=0.1, gwo=0.3)
    assert named(page(bench), "tables", "fitness_tests").title == "Tests of fitness against mine"


def test_an_own_table_with_other_methods_does_not_spoil_a_ranking(bench):
    contest(bench, ["sonar"], gwo=0.1, pso=0.2)
    bench.add("a", "gwo", [0.1], more={"classifier": {"k": 3}})
    assert "GWO ranks first of 2 methods in fitness on sonar" in page(bench).findings[0]
