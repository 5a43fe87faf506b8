"""Runs that share their splits are tested in pairs, and a test that cannot be significant says so."""

import numpy as np
import pytest
from scipy.stats import mannwhitneyu, wilcoxon

from fsbench.analysis import data_frames, stats
from fsbench.analysis.contests.chaos_controls import control_contrasts
from fsbench.analysis.runs.grid import grids
from fsbench.report.build import report_runs, report_study
from fsbench.store.cells import Study

FUNCTION = {"protocol": None, "dataset": {"function": 9, "dimension": 10}}


def p_value(bench):
    return data_frames.tests_frame(data_frames.results_of(bench.store), reference="gwo").p.iloc[0]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("shared", [True, False])
def test_the_p_value_is_scipys_for_the_design(bench, seed, shared):
    rng = np.random.default_rng(seed)
    splits = rng.uniform(0.1, 0.5, 12)
    ours, theirs = splits + rng.normal(0, 0.01, 12), splits + rng.normal(0.01, 0.01, 12)
    more = {} if shared else FUNCTION
    bench.add("a", "gwo", ours.tolist(), more=more)
    bench.store.path(bench.add("a", "pso", theirs.tolist(), more=more), 0).unlink()
    test = wilcoxon(ours[1:], theirs[1:]) if shared else mannwhitneyu(ours, theirs[1:], method="asymptotic")
    assert p_value(bench) == pytest.approx(test.pvalue)


def test_a_papers_p_values_keep_its_test_and_our_signs_are_paired(bench):
    splits = np.arange(10) / 20
    cells = [bench.add("sonar", name, (splits + gap).tolist()) for name, gap in (("cbda", 0), ("cbda_v1", 0.01))]
    tables = [{"name": "p", "kind": "tests", "published": 6}, {"name": "t", "kind": "summary", "published": 5}]
    report = {"published": {"paper": "cbda", "credit": "Liu et al.", "runs": 30}, "reference": "cbda"}
    report["sections"] = [{"title": "All", "experiment": "e", "tables": tables}]
    definition = {"experiments": {"e": {"dataset": "sonar", "optimizer": ["cbda", "cbda_v1"]}}, "report": report}
    report_study(
        Study(name="s", definition=definition, experiments={"e": cells}), bench.store, bench.out, figures=False
    )
    assert bench.table("p")[1][2] == f"{mannwhitneyu(splits, splits + 0.01, method='asymptotic').pvalue:.4f} ="
    assert "1 / 0 / 0" in bench.text("tables/t.md") and "signed-rank" in bench.text("tables/t.md")


@pytest.mark.parametrize("tests", [1, 2, 4, 7, 22])
def test_the_fewest_pairs_are_just_enough(tests):
    fewest = stats.fewest_pairs(tests)
    enough, short = (tests * wilcoxon(np.arange(n) + 1).pvalue for n in (fewest, fewest - 1))
    assert enough <= 0.05 < short


def test_six_wins_over_four_rivals_are_too_few_and_the_page_says_so(bench):
    for dataset in "abcdef":
        for place, name in enumerate(["gwo", "pso", "alo", "mfo", "bda"]):
            bench.add(dataset, name, [place / 10] * 6)
    report_runs(bench.store, bench.out, figures=False, reference="gwo")
    assert "significantly better on 6 of the data sets" in bench.text() and "beats 0" not in bench.text()
    assert "against 4 rivals, it takes at least 8 data sets" in bench.text()
    assert "fewer than 8 data sets" in bench.text("tables/fitness_across.md")


def test_five_repeats_are_too_few_and_the_page_says_so(bench):
    bench.add("a", "gwo", [0.1] * 5)
    bench.add("a", "pso", [0.2] * 5)
    report_runs(bench.store, bench.out, figures=False)
    for name in ("README.md", "tables/fitness.md", "tables/fitness_tests.md"):
        assert "cannot reach significance with so few runs; that takes at least 6" in bench.text(name)


def test_a_sign_that_contradicts_the_means_says_what_was_compared(bench):
    bench.add("a", "gwo", [0.2] * 20)
    bench.add("a", "pso", [0.19] * 19 + [0.9])
    report_runs(bench.store, bench.out, figures=False, reference="gwo")
    assert "−<sup>1</sup>" in (text := bench.text("tables/fitness.md")) and "PSO has the better run in 95%" in text


@pytest.mark.parametrize(
    ("optimum", "gap", "differ"), [(2300, 9e-9, False), (2529.2843827, 2e-12, False), (2300, 2e-8, True)]
)
def test_a_benchmark_function_counts_to_eight_decimals(bench, optimum, gap, differ):
    bench.add("f9", "gwo", [float(optimum)] * 10, more=FUNCTION)
    bench.add("f9", "pso", [optimum + gap] * 10, more=FUNCTION)
    assert (p_value(bench) < 0.05) == differ


def test_each_kind_of_control_is_a_family_of_its_own(bench):
    for name in ("cgwo", "calo"):
        for control in ("none", "shuffled", "uniform", "mean"):
            more = {"chaotic_map": {"kind": "sine", "control": control}}
            bench.add("a", name, [0.1 if control == "none" else 0.2] * 8, more=more)
    (grid,) = grids(data_frames.results_of(bench.store).samples.values())
    assert [contrast.holm for contrast in control_contrasts(grid, grid.measure("fitness"))] == [2 * 2 / 2**8] * 6
