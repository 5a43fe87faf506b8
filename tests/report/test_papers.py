"""The reports of the CDMO, CMPA, NBBA and Emary studies, and the kinds of claim, table and figure that they use."""

import csv
import json
import re

import numpy as np
import pytest
import yaml
from scipy.stats import mannwhitneyu, ttest_ind

from fsbench.analysis.report_spec import listed
from fsbench.analysis.runs import labels
from fsbench.analysis.runs.loading import load
from fsbench.basics.errors import InputError
from fsbench.configs import catalog
from fsbench.report.build import assemble, check_study, report_study
from fsbench.report.figures import canvas
from fsbench.store.cells import Study

SMALL = ("sonar", "cec2022_f1")


def study_of(cells, claims=(), **items):
    listed = {key: list(dict.fromkeys(getattr(cell, key) for cell in cells)) for key in ("dataset", "optimizer")}
    report = {
        "sections": [{"title": "All", "experiment": "e", **items}],
        "claims": [{"text": "So.", "experiment": "e"} | claim for claim in claims],
    }
    return Study(name="s", definition={"experiments": {"e": listed}, "report": report}, experiments={"e": cells})


def verdict(bench, cells, **claim):
    report_study(study_of(cells, [claim]), bench.store, bench.out, figures=False)
    return bench.table("claims")[1][1]


def table(bench, cells, **item):
    report_study(study_of(cells, tables=[{"name": "t"} | item]), bench.store, bench.out, figures=False)
    return bench.table("t")


def lines(bench, cells, **item):
    """The points of each line in a figure's first panel."""
    (plot,) = assemble(study_of(cells, figures=[{"name": "f"} | item]), load(bench.store, cells)).sections[1].plots
    with canvas.style():
        return [line.get_xydata().round(9).tolist() for line in plot.draw().axes[0].lines]


def front(*points):
    return json.dumps({"front": [{"size": size, "error": error} for size, error in points]})


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ({"kind": "leads", "method": "gwo"}, "upheld"),
        ({"kind": "leads", "method": "gwo", "statistic": "best"}, "agree"),
        ({"kind": "leads", "method": "gwo", "statistic": "worst"}, "fall short"),
        ({"kind": "leads", "method": "gwo", "statistic": "std"}, "contradicted"),
        ({"kind": "leads", "method": "alo", "statistic": "std", "measure": "search_accuracy"}, "upheld"),
        ({"kind": "leads", "method": "alo", "statistic": "worst", "measure": "search_accuracy"}, "agree"),
        ({"kind": "leads", "method": "alo", "tie_digits": 1}, "agree"),
        ({"kind": "alike"}, "contradicted"),
        ({"kind": "alike", "tie_digits": 1}, "upheld"),
        ({"kind": "alike", "statistic": "std", "factor": 4.1}, "upheld"),
        ({"kind": "alike", "statistic": "std", "factor": 3.9}, "contradicted"),
        ({"kind": "within", "bounds": [0.3, 0.33]}, "upheld"),
        ({"kind": "within", "bounds": [0.31, 1]}, "contradicted"),
        ({"kind": "within", "bounds": [0, 0.32]}, "contradicted"),
    ],
)
def test_claims_on_any_statistic(bench, claim, expected):
    steps = np.array([-3, 0, 0, 0, 0, 0, 0, 0, 0, 3] * 3) / 200 + np.array([-1, 1] * 15) / 1000
    cells = [bench.add("sonar", "gwo", list(0.3 + 4 * steps)), bench.add("sonar", "alo", list(0.33 + steps))]
    found = verdict(bench, cells, **claim)
    assert found == expected or (found == "inconclusive" and f"Our runs {expected}" in bench.table("claims")[1][2])


@pytest.mark.parametrize(("wins", "expected"), [(5, "contradicted"), (6, "upheld")])
def test_most_is_more_than_half_and_gets_no_slack(bench, wins, expected):
    cells = [bench.add(f"set{i}", "gwo", [0.1 if i < wins else 0.3] * 6) for i in range(10)]
    cells += [bench.add(f"set{i}", "alo", [0.2] * 6) for i in range(10)]
    assert verdict(bench, cells, kind="leads", method="gwo", count="most") == expected


@pytest.mark.parametrize(("method", "expected"), [("alo", "upheld"), ("mfo", "contradicted")])
def test_an_order_over_most_rivals(bench, method, expected):
    cells = [bench.add("sonar", name, [i / 10] * 7) for i, name in enumerate(["gwo", "alo", "mfo", "pso"])]
    assert verdict(bench, cells, kind="order", order=[method], count="most") == expected


@pytest.mark.parametrize(
    ("error", "size", "strictly", "holds"),
    [
        (0.1, 3, True, True),
        (0.2, 3, False, True),
        (0.2, 3, True, False),
        (0.1, 4, False, False),
        (0.3, 1, False, False),
    ],
)
def test_dominance_needs_both_objectives(bench, error, size, strictly, holds):
    cells = [bench.add("sonar", "moba", [error] * 6, n_selected=size)]
    cells.append(bench.add("sonar", "moga", [0.2] * 6, n_selected=3))
    found = verdict(bench, cells, kind="dominates", method="moba", strictly=strictly)
    assert found == ("upheld" if holds else "contradicted")


@pytest.mark.parametrize(
    ("errors", "most", "some"),
    [
        ([0.3, 0.4], "upheld", "upheld"),
        ([0.4, 0.3], "inconclusive", "upheld"),
        ([0.2, 0.3], "contradicted", "contradicted"),
    ],
)
def test_a_front_meets_the_subset_of_the_same_split(bench, errors, most, some):
    fronts = tuple(front((9, 0.05), (2, error)) for error in (0.3, 0.4) * 3)
    cells = [bench.add("sonar", "nsga2", [0.05] * 6, n_selected=9, extras=fronts)]
    cells.append(bench.add("sonar", "mo_nbba", errors * 3, n_selected=3))
    claim = {"kind": "front_dominates", "method": "nsga2", "strictly": True}
    assert [verdict(bench, cells, **claim, statistic=name) for name in ("mean", "best")] == [most, some]
    assert verdict(bench, cells, kind="dominates", method="nsga2") == "contradicted"


@pytest.mark.parametrize(("second", "expected"), [(0.4, "upheld"), (0.6, "contradicted")])
def test_a_claim_must_hold_for_each_pair_under_its_own_conditions(bench, second, expected):
    runs = [("cgwo", 10, 0.1), ("gwo", 10, 0.2), ("cgwo", 20, second), ("gwo", 20, 0.5), ("pso", 10, 0.0)]
    cells = [bench.add("sonar", name, [value] * 6, budget=budget) for name, budget, value in runs]
    assert verdict(bench, cells, kind="leads", pairs={"cgwo": "gwo"}, across=["budget"]) == expected


def test_pooled_tests_are_scipys_on_all_runs_of_the_evenly_run_sets(bench):
    chaotic, native = [0.10, 0.11, 0.12, 0.13, 0.2, 0.21, 0.22, 0.5], [0.3, 0.31, 0.32, 0.33, 0.4, 0.41, 0.42, 0.43]
    cells = [bench.add("zoo", "cgwo", [0.9] * 4), bench.add("zoo", "gwo", [0.9])]
    for name, values in (("cgwo", chaotic), ("gwo", native)):
        cells += [bench.add("sonar", name, values[:4]), bench.add("wine", name, values[4:])]
    _, line = table(bench, cells, kind="pooled", pairs={"cgwo": "gwo"})
    tests = mannwhitneyu(chaotic, native, method="asymptotic"), ttest_ind(chaotic, native)
    assert line[3:] == ["0.3650", *(f"{test.pvalue:.4f} +" for test in tests), "1 / 1 / 0", "1 / 1 / 0"]
    claim = {"kind": "pooled", "method": "cgwo"}
    assert verdict(bench, cells, **claim) == "upheld"
    assert verdict(bench, cells, **claim, outcome="same") == "contradicted"
    assert verdict(bench, cells, kind="pooled", method="gwo") == "contradicted"
    assert verdict(bench, cells, **claim, runs=20) == "untestable"


def test_totals_sum_only_the_sets_that_every_cell_has(bench):
    cells = [
        bench.add(dataset, name, [base + extra], own={"iterations": steps})
        for dataset, base in (("sonar", 0.1), ("wine", 0.2))
        for name, steps, extra in (("mpa", 20, 0.2), ("mpa", 100, 0.1), ("cmpa", 20, 0))
    ]
    cells.append(bench.add("zoo", "cmpa", [0.9], own={"iterations": 20}))
    item = {"kind": "totals", "along": "optimizer.iterations"}
    assert table(bench, cells, **item) == [
        ["Method", "20", "100"],
        ["MPA", "0.7000", "0.5000"],
        ["CMPA", "0.3000", "–"],
    ]
    assert "leave out zoo" in bench.text()
    assert lines(bench, cells, **item)[0] == [[20, 0.7], [100, 0.5]]


@pytest.mark.parametrize(("measure", "expected"), [("curve_mean", "0.7000"), ("selected_share", "0.2500")])
def test_derived_measures(bench, measure, expected):
    # A run stands at 1 for four evaluations and at 0.5 for six, and keeps one column of four.
    assert table(bench, [bench.add("sonar", "gwo", [0.5])], kind="summary", measure=measure)[1][2] == expected


def test_the_figures_draw_what_the_runs_stored(bench):
    counts = tuple(json.dumps({"niche_counts": counts}) for counts in ([0, 4, 2], [0, 2]))
    cells = [bench.add("sonar", "nsga2", [0.1, 0.2], extras=(front((1, 0.9)), front((9, 0.2), (2, 0.3))))]
    cells.append(bench.add("sonar", "nbba", [0.5, 0.4], n_selected=5, extras=counts))
    assert lines(bench, cells, kind="fronts", run=2) == [[[2, 0.3], [9, 0.2]], [[5, 0.4]]]
    assert lines(bench, cells, kind="niches") == [[[1, 0], [2, 3]]]
    skewed = [bench.add("sonar", "gwo", [0.1, 0.1, 0.7])]
    assert lines(bench, skewed, kind="mean_convergence") == [[[1, 1], [2, 0.3], [3, 0.3]]]


def test_a_start_is_named_only_where_one_map_has_several():
    def told(*maps):
        found = labels.differences([{"chaotic_map.kind": kind, "chaotic_map.tau0": start} for kind, start in maps])
        return labels.settings_text(found[0])

    assert told(("sine", 0.7), ("tent", 0.6)) == "map=sine"
    assert told(("sine", 0.7), ("sine", 0.6), ("tent", 0.6)) == "map=sine, tau0=0.7"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"tables": [{"name": "t", "kind": "totals"}]}, "must have along"),
        ({"tables": [{"name": "t", "kind": "pooled", "pairs": {"gwo": "gow"}}]}, "unknown optimizer 'gow'"),
        ({"claims": [{"kind": "pooled", "method": "gwo", "measure": "test_accuracy"}]}, "cannot be pooled"),
        ({"claims": [{"kind": "within", "bounds": [1]}]}, "lowest and the highest"),
        ({"claims": [{"kind": "alike", "statistic": "median"}]}, "unknown statistic"),
        ({"claims": [{"kind": "differs", "method": "gwo", "count": "most"}]}, "takes numbers"),
    ],
)
def test_a_wrong_entry_is_refused(bench, keys, message):
    with pytest.raises(InputError, match=message):
        check_study(study_of([bench.add("sonar", "gwo", [0.1])], **keys))


def cut_down(name):
    """The study's own file with short searches, so that no override makes its claims untestable."""
    definition = catalog.load("study", name)
    definition["settings"] |= {"repeats": 2, "optimizer.iterations": 8}
    for title, parts in definition["experiments"].items():
        kept = definition["experiments"][title] = []
        for part in listed(parts):
            part["dataset"] = [dataset for dataset in listed(part["dataset"]) if dataset in SMALL]
            part |= {"repeats": 2} | ({"optimizer.iterations": 4} if title.startswith("cec") else {})
            kept += [part] * bool(part["dataset"])
    for section in definition["report"]["sections"]:
        for item in section["tables"]:
            item |= {"rows": ["sonar"]} if "rows" in item else {}
    claims = definition["report"]["claims"]
    claims[:] = [claim for claim in claims if claim.get("rows") != ["madelon"]]  # Their experiments are cut.
    for claim in claims:
        claim |= {"runs": 2} | ({"rows": ["sonar"]} if "rows" in claim else {})
    return definition


@pytest.mark.parametrize(
    ("name", "words", "judged"),
    [
        ("cdmo", ["lucky draw", "near random search"], {}),
        ("cmpa", ["search score"], {"table02": {"MPA", "CMPA"}, "table06_size": {"CMPA"}}),
        ("nbba", ["search score"], {"table09": {"NBBA"}, "table11": {"MO-NBBA"}, "table07": set()}),
        ("emary", ["two Clean sets"], {}),
    ],
)
def test_a_cut_down_study_runs_through_to_its_report(cli, tmp_path, no_figures, name, words, judged):
    if name == "cdmo":
        pytest.importorskip("minionpy")
    definition = cut_down(name)
    (tmp_path / "cut.yaml").write_text(yaml.safe_dump(definition), encoding="utf-8")
    finished = cli("study=cut.yaml reports_dir=reports")
    assert finished.status == 0, finished.err
    folder = tmp_path / "reports" / "cut"

    def read(table):
        with (folder / "tables" / f"{table}.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    for section in definition["report"]["sections"]:
        assert all(read(item["name"]) for item in section["tables"] if item["kind"] != "across")  # One data set.
    for claim in read("claims"):  # None is left undecided for want of runs.
        assert claim["Section"] and not re.search(
            "absent|leaves out|differ in|no runs|several|too few", claim["Our runs"]
        )
    page = (folder / "README.md").read_text(encoding="utf-8")
    assert all(text in page for text in [*words, "suspect"])
    for table, methods in judged.items():
        assert {cell["Method"] for cell in read(f"{table}_cells") if cell["Verdict"] != "not comparable"} == methods


@pytest.mark.parametrize(
    ("name", "optimizer", "shown"),
    [
        ("cmpa", "cmpa", "table02"),
        ("nbba", "nbba", "table12"),
        ("cdmo", "cdmo", "table07"),
        ("emary", "gwo", "fitness"),
    ],
)
def test_a_plugin_with_its_own_budget_stands_in_the_papers_tables(bench, name, optimizer, shown):
    definition = catalog.load("study", name)
    cells = [bench.add("sonar", optimizer, [0.2, 0.3]), bench.add("sonar", "mine", [0.1, 0.2], budget=500)]
    experiments = {
        title: cells if any(part.get("plugin") for part in listed(parts)) else []
        for title, parts in definition["experiments"].items()
    }
    study = Study(name=name, definition=definition, experiments=experiments)
    report_study(study, bench.store, bench.out, figures=False)
    assert "mine" in bench.text(f"tables/{shown}.csv")
    assert "Those set: mine 500" in bench.text(f"tables/{shown}.md")
