"""Tables compile in the standard class, in one column and in two, and fit the page."""

import re
import shutil
import subprocess
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest

from fsbench.report.build import report_runs
from fsbench.report.content import Entry, PageTable
from fsbench.report.tables.latex import as_latex

REPORTS = Path(__file__).parents[2] / "reports"
ODD = "=a_b % & <i>|$x^$ ../[é中"
needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
both_layouts = pytest.mark.parametrize("layout", ["onecolumn", "twocolumn"])


def complaints(paths, layout, folder, packages="booktabs,graphicx"):
    preamble = rf"\documentclass[{layout}]{{article}}\usepackage[T1]{{fontenc}}\usepackage{{{packages}}}"
    studies = groupby(paths, lambda path: path.parent)
    inputs = "\\clearpage\n".join("".join(f"\\input{{{path.as_posix()}}}\n" for path in own) for _, own in studies)
    (folder / "all.tex").write_text(f"{preamble}\\begin{{document}}\n{inputs}\n\\end{{document}}")
    done = subprocess.run(
        ["pdflatex", "-draftmode", "-interaction=nonstopmode", "all.tex"], cwd=folder, capture_output=True
    )
    log = done.stdout.decode(errors="replace")
    return re.findall(r"^(?:!|Overfull|LaTeX Warning: Float too large).*", log, re.M) or [log] * done.returncode


@needs_latex
@both_layouts
def test_every_committed_table_fits_and_in_two_columns_without_scaling(layout, tmp_path):
    paths = sorted(path for archive in REPORTS.glob("*/runs.parquet") for path in archive.parent.glob("tables/*.tex"))
    assert len(paths) > 100
    assert complaints(paths, layout, tmp_path, "booktabs" + ",graphicx" * (layout == "onecolumn")) == []


@needs_latex
@both_layouts
def test_odd_names_and_shapes_fit(bench, layout, tmp_path):
    bench.add(ODD, "[*", [0.1, 0.2], selected=[ODD + "".join(map(chr, range(1, 0x180)))])
    bench.add(ODD, "cbda", [0.1, 0.2])
    report_runs(bench.store, bench.out, figures=False)
    rng = np.random.default_rng(0)

    def text(most):
        return "".join(rng.choice(list("aeimnW_中 .0"), rng.integers(1, most)))

    for number in range(6):
        header = [text(40) for _ in range(rng.integers(2, 14))]
        table = PageTable(f"t{number}", text(150), header, min(2, len(header) - 1), notes=[text(400)])
        for _ in range(rng.integers(1, 70)):
            table.add(
                text(70), *(Entry(f"{v:.4f}", v > 0, below=Entry("(1) ✓")) for v in rng.normal(size=len(header) - 1))
            )
        (bench.out / f"tables/t{number}.tex").write_text(as_latex(table), encoding="utf-8")
    assert complaints(sorted(bench.out.glob("tables/*.tex")), layout, tmp_path) == []


def test_a_split_table_keeps_every_cell_once_under_one_label():
    table = PageTable("big", "Big", ["Data set", *(f"M{j}" for j in range(20))])
    for i in range(120):
        table.add(f"set{i}", *(f"{i}.{j:04d} ± 0.1" for j in range(20)))
    text = as_latex(table)
    assert sorted(re.findall(r"\d+\.\d{4}", text)) == sorted(f"{i}.{j:04d}" for i in range(120) for j in range(20))
    assert text.count(r"\label{tab:big}") == 1
    assert text.count(r"\begin{table*}") == text.count("(continued)") + 1 == text.count("Data set") > 3


@needs_latex
@pytest.mark.parametrize("rivals", [4, 7, 20])
def test_a_summary_stays_whole_as_long_as_it_can_and_every_part_has_the_users_method(bench, rivals, tmp_path):
    for optimizer in ["mine", *(f"m{number}" for number in range(rivals))]:
        bench.add("ionosphere", optimizer, [0.1, 0.2, 0.4])
    report_runs(bench.store, bench.out, figures=False, reference="mine")
    parts = bench.text("tables/fitness.tex").split(r"\toprule")[1:]
    assert (len(parts) == 1) == (rivals < 20) and all("& mine" in part for part in parts)
    assert complaints([bench.out / "tables/fitness.tex"], "twocolumn", tmp_path, packages="booktabs") == []
