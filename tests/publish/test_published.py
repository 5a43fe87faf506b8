"""The committed tables and findings are what the committed archives give. If not, run `make reports`."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from scipy.stats import PermutationMethod, wilcoxon

from fsbench.analysis.contests.comparisons import compare
from fsbench.analysis.runs.grid import grids
from fsbench.analysis.runs.loading import Loaded
from fsbench.analysis.runs.samples import collect
from fsbench.cli.publish import publish_command
from fsbench.store.schema import SCHEMA

REPORTS = Path(__file__).parents[2] / "reports"
STUDIES = [archive.parent.name for archive in REPORTS.glob("*/runs.parquet")]


def texts(folder):
    paths = [folder / "README.md", *(path for name in STUDIES for path in folder.glob(f"{name}/tables/*"))]
    return {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in paths}


@pytest.mark.usefixtures("no_figures")
def test_the_archives_give_the_committed_tables(cli, tmp_path):
    finished = cli("reports", [f"archives_dir={REPORTS}"], command=publish_command)
    assert finished.status == 0, finished.err
    rebuilt, committed = texts(tmp_path / "reports"), texts(REPORTS)
    assert [name for name in rebuilt.keys() | committed.keys() if rebuilt.get(name) != committed.get(name)] == []
    assert not [name for name in rebuilt if name.endswith("/missing.md")], "an archive lacks runs of today's code"


def scipys_p(differences):
    """None if the ranks are tied and too many to enumerate quickly, since SciPy's exact method ignores ties."""
    differences = differences[differences != 0]
    if len(set(abs(differences))) == len(differences) > 1:
        return wilcoxon(differences, method="exact").pvalue
    if 1 < len(differences) <= 8:
        return wilcoxon(differences, method=PermutationMethod(n_resamples=np.inf)).pvalue
    return None


@pytest.mark.parametrize("study", ["arena", "cbda", "cdmo", "cmpa", "emary", "nbba"])
def test_paired_p_values_are_scipys(study):
    archive = REPORTS / study / "runs.parquet"
    runs = pd.read_parquet(archive, columns=["key", "repeat", "fitness"]).set_index(["key", "repeat"]).fitness
    pairs = [
        (grid, row, *methods)
        for grid in grids(collect(Loaded(pq.read_table(archive, schema=SCHEMA)), None).samples.values())
        for row in grid.rows
        if not row.dataset.startswith("cec")  # A function has no splits.
        for methods in combinations([method for method in grid.methods if method.sample(row)], 2)
    ]
    ours, theirs = [], []
    for place in np.random.default_rng(0).permutation(len(pairs)):
        grid, row, first, second = pairs[place]
        differences = (runs[first.sample(row).key] - runs[second.sample(row).key]).dropna().round(12)
        if (p := scipys_p(differences.to_numpy())) is not None:
            ours.append(compare(grid, row, first, second, grid.measure("fitness")).p)
            theirs.append(p)
        if len(theirs) == 25:
            break
    assert len(theirs) >= 10 and ours == pytest.approx(theirs, rel=1e-9)
