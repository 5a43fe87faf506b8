"""A paper's means and claims are judged fairly: each once, and only on what can be compared."""

import pytest

from fsbench.analysis.runs.loading import load
from fsbench.report.build import assemble, report_runs, report_study
from fsbench.report.figures import canvas
from fsbench.store.cells import Study

PAPER = {"paper": "cbda", "credit": "Liu et al.", "runs": 30}
CLAIM = {"text": "So.", "section": "5", "experiment": "e", "kind": "leads", "method": "cbda"}


def study_of(experiments, tables=(), claims=(), **report):
    listed = {
        name: {key: list(dict.fromkeys(getattr(cell, key) for cell in cells)) for key in ("dataset", "optimizer")}
        for name, cells in experiments.items()
    }
    report |= {"sections": [{"title": "All", "experiment": "e", "tables": list(tables)}], "claims": list(claims)}
    return Study(name="s", definition={"experiments": listed, "report": report}, experiments=experiments)


def build(bench, cells, *args, **keys):
    report_study(
        study_of(cells if isinstance(cells, dict) else {"e": cells}, *args, **keys),
        bench.store,
        bench.out,
        figures=False,
    )


def test_a_mean_printed_four_times_counts_once(bench):
    cells = [bench.add("wdbc", "bda", [0.9] * 2), bench.add("wdbc", "cbda", [0.0389] * 2)]
    tables = [{"name": f"t{number}", "kind": "summary", "published": number} for number in (5, 12)]
    tables.append({"name": "times", "kind": "summary", "published": 9, "measure": "seconds"})
    build(bench, cells, tables, published=PAPER, rows={"breastew": "wdbc", "wdbc": "wdbc"}, reference="cbda")
    assert [line[:6] for line in bench.table("scorecard")[1:]] == [
        ["CBDA", "fitness", "1", "0", "0", "0"],
        ["BDA", "all", "0", "0", "1", "0"],
        ["All", "all", "1", "0", "1", "0"],
    ]


def test_the_opening_figure_sets_our_mean_against_the_printed_one(bench):
    cells = [bench.add("sonar", "cbda", [0.1, 0.2])]
    study = study_of({"e": cells}, [{"name": "t", "kind": "summary", "published": 5}], published=PAPER)
    (plot,) = assemble(study, load(bench.store, cells)).sections[0].plots
    with canvas.style():
        assert plot.draw().axes[0].lines[0].get_xydata().round(9).tolist() == [[0.0809, 0.15]]


def test_a_later_setting_names_a_method_beside_runs_that_are_older(bench):
    later = [{}, {"memory": False, "moves": "together"}, {"memory": False, "moves": "in_turn"}]
    cells = [bench.add("sonar", "cbda", [0.1], own=own) for own in later]
    build(bench, cells, [{"name": "t", "kind": "summary"}])
    assert sum("memory=false" in name for name in bench.table("t")[0]) == 2


def test_other_readings_are_shown_and_not_counted(bench):
    cells = [
        bench.add("sonar", "cbda", [value] * 2, own={"memory": memory})
        for value, memory in ((0.08, True), (0.2, False))
    ]
    build(bench, cells, [{"name": "t", "kind": "readings", "published": 5, "measures": ["fitness"]}], published=PAPER)
    assert [line[1:] for line in bench.table("t")[1:]] == [
        ["default", "0.0800 (0.0809)", "1 / 0 / 0"],
        ["memory=false", "0.2000 (0.0809)", "0 / 0 / 1"],
    ]
    assert not (bench.out / "tables/scorecard.csv").exists()


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ({"against": ["bda"]}, "upheld"),
        ({"against": ["bda"], "section": ""}, "contradicted"),
        ({"against": ["bda"], "rows": ["vowel"]}, "untestable"),
        ({"against": ["bda"], "measure": "seconds"}, "untestable"),
        ({"against": ["ibda"]}, "untestable"),
        ({}, "untestable"),
    ],
)
def test_a_papers_claim_rests_only_on_what_compares(bench, changes, verdict):
    cells = [bench.add(row, name, [0.2] * 8) for row in ("sonar", "vowel") for name in ("bda", "ibda")]
    cells += [bench.add("sonar", "cbda", [0.1] * 8), bench.add("vowel", "cbda", [0.3] * 8)]
    paper = PAPER | {"not_comparable": [{"rows": ["vowel"], "text": "Another copy."}]}
    build(bench, cells, claims=[CLAIM | changes], published=paper)
    assert bench.table("claims")[1][1] == verdict


NOISE = [0.01, -0.01, 0.02, -0.02, 0.03, -0.03, 0.04, -0.04]


@pytest.mark.parametrize("sets", [1, 6])
@pytest.mark.parametrize("claim", [{}, {"strictly": True}, {"kind": "order", "order": ["cbda"]}, {"kind": "dominates"}])
@pytest.mark.parametrize(
    ("lead", "verdict"), [(0.1, "upheld"), (0.001, "inconclusive"), (-0.001, "inconclusive"), (-0.1, "contradicted")]
)
def test_a_difference_within_noise_decides_no_claim(bench, sets, claim, lead, verdict):
    cells = [bench.add(f"set{i}", "cbda", [0.3] * 8) for i in range(sets)]
    cells += [
        bench.add(f"set{i}", "bda", [0.3 + lead + NOISE[i] / 10 * (sets > 1) + v for v in NOISE]) for i in range(sets)
    ]
    build(bench, cells, claims=[CLAIM | claim])
    assert bench.table("claims")[1][1] == verdict


@pytest.mark.parametrize(("lead", "verdict"), [(0.001, "upheld"), (-0.001, "contradicted")])
def test_small_leads_on_every_data_set_add_up(bench, lead, verdict):
    cells = [bench.add(f"set{i}", "cbda", [0.3] * 8) for i in range(6)]
    cells += [bench.add(f"set{i}", "bda", [0.3 + lead + v for v in NOISE]) for i in range(6)]
    build(bench, cells, claims=[CLAIM | {"count": "most"}, CLAIM | {"count": 1}])
    assert [line[1] for line in bench.table("claims")[1:]] == [verdict, "inconclusive"]


@pytest.mark.parametrize(("budget", "told"), [(None, True), (30, False)])
def test_a_win_with_more_evaluations_says_so_unless_the_budget_was_one(bench, budget, told):
    cells = [bench.add("sonar", "cbda", [0.1] * 6, evaluations=27, budget=budget)]
    cells.append(bench.add("sonar", "bda", [0.2] * 6, budget=budget))
    build(bench, cells, [{"name": "t", "kind": "summary"}], claims=[CLAIM])
    for text in (bench.table("claims")[1][2], bench.text("tables/t.md")):
        assert ("CBDA made 2.7 times as many evaluations as BDA." in text) == told


def test_the_grounds_of_a_verdict_name_the_rival_that_decides_it(bench):
    runs = {"cbda": [0.2] * 10, "bda": [0.19] * 10, "bwo": [0.0, 0.3] * 5}  # BWO has the best mean, by luck.
    build(bench, [bench.add("sonar", name, values) for name, values in runs.items()], claims=[CLAIM])
    _, verdict, grounds, _ = bench.table("claims")[1]
    assert verdict == "contradicted" and f"0.1900 for BDA on sonar (adjusted p = {2 * 2 / 2**10:.4f})" in grounds


def test_a_reading_that_cannot_be_tested_leaves_the_claim_open(bench):
    cells = [bench.add("sonar", "cbda", [0.3] * 6), bench.add("sonar", "bda", [0.2] * 6)]
    build(bench, cells, claims=[CLAIM | {"under": {"One": {}, "Two": {"kind": "untestable"}}, "note": "Not run."}])
    assert [line[1] for line in bench.table("claims")[1:]] == ["contradicted", "untestable"]
    assert "claims: 1 inconclusive." in bench.text()


def test_a_claim_under_two_readings(bench):
    rival = bench.add("sonar", "bda", [0.2] * 6)
    ours = {
        name: [rival, bench.add("sonar", "cbda", [value] * 6, own={"psi": value})]
        for name, value in (("e", 0.1), ("f", 0.3))
    }
    build(bench, ours, claims=[CLAIM | {"headline": True, "under": {"One": {}, "Two": {"experiment": "f"}}}])
    assert [line[1] for line in bench.table("claims")[1:]] == ["upheld", "contradicted"]
    assert "1 inconclusive. Inconclusive: “So” (upheld under the reading “One”; contradicted under" in bench.text()


@pytest.mark.parametrize(
    ("shift", "claim", "verdict"),
    [
        (0.3, {"kind": "significant"}, "upheld"),
        (0.001, {"kind": "significant"}, "upheld"),
        (0.001, {"kind": "significant", "test": "rank_sum"}, "inconclusive"),
        (-0.2, {"kind": "significant"}, "contradicted"),
        (-0.001, {"kind": "significant", "test": "rank_sum", "outcome": "no_worse"}, "upheld"),
        (-0.2, {"kind": "significant", "outcome": "no_worse"}, "contradicted"),
    ],
)
def test_claims_that_need_a_test(bench, shift, claim, verdict):
    values = [0.3 + i / 100 for i in range(6)]
    build(
        bench,
        [bench.add("sonar", "cbda", values), bench.add("sonar", "bda", [v + shift for v in values])],
        claims=[CLAIM | claim],
    )
    assert bench.table("claims")[1][1] == verdict


@pytest.mark.parametrize(("averaged", "verdict"), [(True, "upheld"), (False, "inconclusive")])
def test_the_spread_between_data_sets_does_not_drown_an_averaged_test(bench, averaged, verdict):
    cells = [
        bench.add(f"set{row}", name, [row / 5 + shift + i / 1000 for i in range(5)])
        for row in range(4)
        for name, shift in (("cbda", 0), ("bda", 0.01))
    ]
    build(bench, cells, claims=[CLAIM | {"kind": "pooled", "averaged": averaged}])
    assert bench.table("claims")[1][1] == verdict


@pytest.mark.parametrize(
    ("second", "against", "verdict"), [(0.25, [], "upheld"), (0.35, ["bwo"], "contradicted"), (0.35, ["bes"], "upheld")]
)
def test_doing_well_at_every_step(bench, second, against, verdict):
    runs = [("cbda", 1, 0.1), ("cbda", 2, second)]
    runs += [(name, step, value) for name, value in (("bda", 0.2), ("bwo", 0.3), ("bes", 0.4)) for step in (1, 2)]
    cells = [bench.add("sonar", name, [value] * 8, own={"iterations": step}) for name, step, value in runs]
    build(bench, cells, claims=[CLAIM | {"kind": "does_well", "along": "optimizer.iterations", "against": against}])
    assert bench.table("claims")[1][1] == verdict


def test_random_search_gets_each_methods_own_budget(bench):
    # It stands at 1 until its fifth evaluation.
    cells = [bench.add("sonar", "random", [0.1] * 6), bench.add("sonar", "cfs", [0.5] * 6, evaluations=3)]
    build(bench, [*cells, bench.add("sonar", "cbda", [0.5] * 6)], [{"name": "t", "kind": "against_random"}])
    assert [line[3:] for line in bench.table("t")[2:]] == [["1.0000", "1 / 0 / 0"], ["0.1000", "0 / 0 / 1"]]


def test_a_matrix_has_the_papers_layout_and_functions_their_order(bench):
    cells = [
        bench.add(f"f{row}", "cbda", [(psi + c) / 10], own={"psi": psi, "c": c})
        for row in (10, 2)
        for psi in (1, 2)
        for c in (3, 5)
    ]
    build(
        bench, cells, [{"name": "t", "kind": "matrix", "down": "optimizer.c", "measures": ["fitness"]}], rows={"a": "b"}
    )
    assert bench.table("t")[:3] == [
        ["Data set", "c", "Measure", "ψ = 1", "ψ = 2"],
        ["f2", "3", "Fitness", "0.4000", "0.5000"],
        ["f2", "5", "Fitness", "0.6000", "0.7000"],
    ]


def test_a_wrong_target_is_told_wherever_it_appears(bench):
    cells = [bench.add("cbda_spect", "cbda", [0.2])]
    build(bench, cells, [{"name": "t", "kind": "summary"}])
    assert "not the true one" in bench.text("tables/t.md")
    report_runs(bench.store, bench.out, figures=False)
    assert "the true one is among the features" in bench.text()
