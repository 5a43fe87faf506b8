"""docs/tutorial.md from top to bottom, at small size."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd

from fsbench.report import folder

PAGE = (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text(encoding="utf-8")
LABELS = ["CBDA", "Fixed steps", "BGWO", "Random search", "SFE", "Shrinking steps"]


def test_the_tutorial_ends_in_a_paper(cli, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    write, included = folder.write, re.findall(r"includegraphics.*?{(\w+)", PAGE)

    def write_the_papers_figures_only(report, out, *, figures):
        for section in report.sections:
            section.plots = [plot for plot in section.plots if plot.name in included]
        return write(report, out, figures=out.name == "paper")

    monkeypatch.setattr(folder, "write", write_the_papers_figures_only)
    notebook = {}
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", PAGE, re.S | re.M):
        text = re.sub(r"(repeats[:=] ?)\d+", r"\g<1>2", block).replace("budget: 1000", "budget: 40")
        if name := re.match(r"[#%] (\w+\.\w+)\n", text):
            (tmp_path / name[1]).write_text(text)
        elif text.startswith("pdflatex"):
            if shutil.which("pdflatex"):
                subprocess.run(text, shell=True, check=True, stdin=subprocess.DEVNULL, capture_output=True)
                assert not re.search(
                    "Overfull|undefined|too large", (tmp_path / "paper.log").read_text(errors="replace")
                )
        elif language == "bash":
            finished = cli(shlex.split(text)[3:])
            assert finished.status == 0, finished.err
        else:
            exec(text.replace("compare(", "compare(n_jobs=1, "), notebook)
    for module in ("moves", "shrinking"):
        del sys.modules[module]

    assert notebook["study"].runs.groupby(["dataset", "optimizer"]).size().tolist() == [2] * 60
    assert set(notebook["study"].tests().index.get_level_values("reference")) == {"shrinking"}
    for tables in (tmp_path / "reports/paper/tables", tmp_path / "paper_report/tables"):
        assert list(pd.read_csv(tables / "test_f1.csv").columns[2:]) == LABELS
        assert "continued" not in (tables / "test_f1.tex").read_text()
        assert "cannot reach" not in (tables / "fitness_across.tex").read_text()

    (tmp_path / "moves.py").write_text((tmp_path / "moves.py").read_text().replace("< flips", "< 2 * flips"))
    assert "40 runs to do, 80 already stored" in cli("study=paper.yaml plugin=shrinking.py reports_dir=null").err
