import re
from datetime import UTC, datetime

import numpy as np
import pytest

from fsbench.analysis.runs.curves import best_so_far
from fsbench.analysis.runs.loading import load
from fsbench.analysis.runs.samples import collect
from fsbench.basics.errors import InputError
from fsbench.report.build import report_runs
from fsbench.report.content import Report, Section
from fsbench.report.pages.render import render

ODD = "=a_b % & <i>|$x^$ ../[é中"


def report(bench, cells=None, figures=False):
    return report_runs(bench.store, bench.out, cells, figures=figures)


def test_summary_has_statistics_wins_and_ranks(bench):
    for dataset, own, other in (("a", [0.1, 0.2, 0.3], [0.4, 0.5, 0.6]), ("b", [0.2] * 3, [0.2] * 3)):
        bench.add(dataset, "cbda", own)
        bench.add(dataset, "ibda", other)
    report(bench)
    table = bench.table("fitness")
    assert table[0] == ["Data set", "Fitness", "CBDA", "IBDA (reconstructed)"]
    assert [line[2] for line in table[1:5]] == ["0.2000", "0.1000", "0.1000", "0.3000"]
    assert table[-2:] == [["All", "Wins", "1.50", "0.50"], ["All", "Mean rank", "1.2500", "1.7500"]]
    assert bench.table("search_accuracy")[3] == ["a", "Best", "0.9000", "0.6000"]
    assert "| a | **0.2000 ± 0.1000** | 0.5000 ± 0.1000 = |" in bench.text()


def test_held_out_scores_are_paired_by_repeat(bench):
    bench.add("a", "cbda", [0.1] * 4, test_accuracy=(0.52, 0.65, 0.69, 0.84))
    lacking = bench.add("a", "bda", [0.1] * 4, test_accuracy=(0.0, 0.6, 0.7, 0.8))
    bench.store.path(lacking, 0).unlink()
    report(bench, None)
    # Differences 0.05, -0.01 and 0.04 give t = 1.0862 on 2 degrees of freedom, where p = 1 - t / sqrt(t² + 2).
    assert bench.table("test_accuracy_tests")[1][2] == "0.3909 ="


def test_other_contexts_and_stale_runs_are_never_pooled(bench):
    later = datetime(2026, 2, 1, tzinfo=UTC)
    bench.add("a", "cbda", [0.1, 0.1])
    bench.add("a", "cbda", [0.3], budget=50)
    bench.add("a", "cbda", [0.9], code="old", finished_at=later)
    bench.add("a", "bda", [0.9], evaluation_version=0)
    bench.add("a", "mine", [0.9], code="first")
    bench.add("a", "mine", [0.2], code="second", finished_at=later)
    report(bench)
    assert bench.table("context1_fitness")[1] == ["a", "AVG", "0.1000", "0.2000"]
    assert bench.table("context2_fitness")[1] == ["a", "AVG", "0.3000"]
    assert [line[:3] for line in bench.table("missing")[1:]] == [["stale", "a", m] for m in ("BDA", "CBDA", "mine")]


def test_two_versions_of_a_table_do_not_share_a_row(bench):
    bench.add("a", "cbda", [0.1], checksum="one")
    bench.add("a", "bda", [0.2], checksum="two")
    report(bench)
    assert [line[2:] for line in bench.table("fitness") if line[1] == "AVG"] == [
        ["0.2000", "missing"],
        ["missing", "0.1000"],
    ]


def test_missing_failed_and_damaged_runs_are_named(bench):
    cell = bench.add("a", "cbda", [0.1, 0.2], repeats=6)
    bench.store.write_failure(cell, 2, "ValueError: no")
    bench.store.path(cell, 1).write_bytes(b"half")
    report(bench, [cell])
    assert {line[0]: line[3] for line in bench.table("missing")[1:]} == {
        "damaged": "",
        "failed": "2",
        "missing": "1, 3–5",
    }


def test_times_of_two_machines_are_not_ranked(bench):
    bench.add("a", "cbda", [0.1])
    bench.add("a", "bda", [0.2], machine="other")
    report(bench)
    assert "**" not in bench.text("tables/seconds.md")
    assert "several machines" in bench.text("tables/seconds.md")


@pytest.mark.parametrize("seed", range(8))
def test_any_ragged_set_of_runs_gives_tables_without_nan(bench, seed):
    rng = np.random.default_rng(seed)
    nulls = dict.fromkeys(["search_accuracy", "n_selected", "selected", "metric"])
    extra = [{}, {"test_accuracy": 0.5, "all_features_test_accuracy": 0.5}, nulls][seed % 3]
    cells = [
        bench.add(dataset, optimizer, rng.choice([0.1, 0.1, 0.2], rng.integers(4)).tolist(), repeats=3, **extra)
        for dataset in "abc"[: rng.integers(1, 4)]
        for optimizer in ["cbda", "bda", "mine"][: rng.integers(1, 4)]
    ]
    report(bench, cells)
    first = bench.text("index.html")
    assert not re.search(r"\bnan\b", first)
    report(bench, cells[::-1])
    assert bench.text("index.html") == first


def test_a_page_needs_no_findings():
    files = render(Report("Columns", "Keep age.", sections=[Section("Why", ["It predicts."])]), figures=False)
    assert files["README.md"].decode().split() == ["#", "Columns", "Keep", "age.", "##", "Why", "It", "predicts."]
    assert b"<ul>" not in files["index.html"]


def test_names_stay_text(bench):
    bench.add(ODD, ODD, [0.1], selected=[ODD])
    report(bench)
    assert "<i>" not in bench.text("index.html")
    assert r"\<i\>\|\$x^\$" in bench.text()
    assert bench.table("fitness")[0][2] == bench.table("fitness")[1][0] == f"'{ODD}"
    assert r"=a\_b \% \& " in bench.text("tables/fitness.tex")


def test_a_rerun_removes_only_our_outdated_files(bench):
    cells = [bench.add("a", optimizer, [0.1, 0.2]) for optimizer in ("cbda", "bda")]
    report(bench)
    assert (bench.out / "tables/fitness_tests.csv").exists()
    (bench.out / "tables/own.csv").write_text("mine")
    report(bench, cells[:1])
    assert not (bench.out / "tables/fitness_tests.csv").exists()
    assert bench.text("tables/own.csv") == "mine"


def test_a_users_readme_is_not_overwritten(bench):
    bench.out.mkdir()
    (bench.out / "README.md").write_text("mine")
    with pytest.raises(InputError, match="not a report's file"):
        report(bench)
    assert bench.text() == "mine"


def test_a_curve_holds_its_value_between_improvements(bench):
    bench.add("a", "cbda", [0.25])
    (sample,) = collect(load(bench.store, None), None).samples.values()
    assert best_so_far(sample, "evaluation", np.array([1, 4, 5, 99])).tolist() == [[1, 1, 0.25, 0.25]]


def test_every_kind_of_figure_is_drawn_and_embedded(bench):
    for dataset, psi in (("a", 0.6), ("a", 0.8), (ODD, 0.6), (ODD, 0.8)):
        bench.add(dataset, "cbda", [0.1, psi], own={"psi": psi}, test_accuracy=0.5, all_features_test_accuracy=0.5)
    report(bench, figures=True)
    names = {"box", "convergence", "critical_difference", "held_out", "maps", "means", "sweep1_cbda", "targets"}
    assert {path.name for path in (bench.out / "figures").iterdir()} == {
        name + end for name in names for end in (".png", ".pdf", "-column.pdf")
    }
    for name in names:
        for end, points in ((".pdf", b"518.4"), ("-column.pdf", b"252")):
            content = (bench.out / "figures" / (name + end)).read_bytes()
            assert b"/MediaBox [ 0 0 " + points + b" " in content
            assert b"/FontFile2" in content and b"/Type3" not in content
    assert bench.text("index.html").count("data:image/png") == len(names)
    assert bench.table("fitness")[0][2:] == ["CBDA (psi=0.6)", "CBDA (psi=0.8)"]
