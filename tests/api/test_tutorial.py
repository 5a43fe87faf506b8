"""docs/tutorial.md from top to bottom, at small size."""

import re
import shlex
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import savemat

from fsbench.report import folder

PAGE = Path(__file__).parents[2] / "docs" / "tutorial.md"
DATASETS = {"first", "second", "third", "sonar", "ionosphere", "wine"}
METHODS = {"cbda", "pso", "sfe", "random", "shrinking", "fixed"}


def test_the_tutorial_ends_in_tables_and_figures(cli, tmp_path, monkeypatch):
    (tmp_path / "tables").mkdir()
    for seed, name in enumerate(["first", "second", "third"]):
        X = np.random.default_rng(seed).random((60, 15))
        savemat(tmp_path / f"tables/{name}.mat", {"X": X, "Y": 1 + (X[:, :1] > 0.5)})
    monkeypatch.syspath_prepend(tmp_path)
    write = folder.write  # Only the study's figures are drawn.
    monkeypatch.setattr(
        folder, "write", lambda report, out, *, figures: write(report, out, figures=out.name == "paper")
    )

    notebook = {}
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.S | re.M):
        text = re.sub(r"(repeats[:=] ?)\d+", r"\g<1>3", block).replace("budget: 1000", "budget: 40")
        if name := re.match(r"# (\w+\.\w+)\n", text):
            (tmp_path / name[1]).write_text(text)
        elif language == "bash":
            finished = cli(shlex.split(text)[3:])
            assert finished.status == 0, finished.err
        else:
            exec(text.replace("compare(", "compare(n_jobs=1, "), notebook)
    for module in ("moves", "shrinking"):
        del sys.modules[module]

    runs = notebook["study"].runs
    assert runs.groupby(["dataset", "optimizer"]).size().to_dict() == {(d, m): 3 for d in DATASETS for m in METHODS}
    assert set(notebook["study"].tests().index.get_level_values("reference")) == {"shrinking"}
    for report in (tmp_path / "reports/paper", tmp_path / "paper_report"):
        table = pd.read_csv(report / "tables/fitness.csv")
        assert set(table.iloc[:, 0]) >= DATASETS and {"Shrinking steps", "Fixed steps"} <= set(table.columns)
        assert "against Shrinking steps" in (report / "tables/fitness_tests.tex").read_text()
    assert (tmp_path / "reports/paper/figures/convergence.pdf").read_bytes().startswith(b"%PDF")

    (tmp_path / "moves.py").write_text((tmp_path / "moves.py").read_text().replace("< flips", "< 2 * flips"))
    assert "36 runs to do, 72 already stored" in cli("study=paper.yaml plugin=shrinking.py reports_dir=null").err
