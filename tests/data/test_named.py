import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.datasets import load_breast_cancer

from fsbench.basics.errors import DataUnavailable, InputError
from fsbench.configs import catalog
from fsbench.data.named import records as named
from fsbench.data.named.records import load_named

ROOT = Path(__file__).parents[2]
RECORDS = {name: record for name in catalog.options("dataset") if "shape" in (record := catalog.load("dataset", name))}
SOURCES = {name: RECORDS[record.get("derived_from", name)] for name, record in RECORDS.items()}
BUNDLED = [name for name in RECORDS if not {"openml", "file"} & SOURCES[name].keys()]


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_set_matches_its_record(name):
    table = load_named(name)
    assert [*table.X.shape, len(table.classes)] == [*RECORDS[name]["shape"], RECORDS[name]["classes"]]
    assert table.checksum == RECORDS[name]["checksum"]
    assert np.isnan(table.X).sum() == (167 if name == "hepatitis" else 0)
    assert not table.categorical.any()


def test_wdbc_keeps_its_rows_and_names():
    source, table = load_breast_cancer(), load_named("wdbc")
    assert_array_equal(table.X, source.data)
    assert_array_equal(np.array(table.classes)[table.y], source.target_names[source.target])
    assert table.columns == tuple(source.feature_names)


@pytest.mark.parametrize("name", ["exactly", "m_of_n"])
def test_six_columns_determine_the_synthetic_classes(name):
    table = load_named(name)
    relevant = table.X[:, 0:11:2]
    assert len(np.unique(np.c_[relevant, table.y], axis=0)) == len(np.unique(relevant, axis=0)) == 64


def test_a_changed_file_is_noticed(tmp_path, monkeypatch):
    (tmp_path / "exactly.parquet").write_bytes((named.BUNDLED / "exactly2.parquet").read_bytes())
    monkeypatch.setattr(named, "BUNDLED", tmp_path)
    with pytest.raises(DataUnavailable, match="differs from its record"):
        load_named("exactly")


def test_a_bundled_set_needs_no_heavy_import():
    code = "import sys, fsbench.data.named.records as n; n.load_named('sonar'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True, cwd=ROOT)
    assert not {"pandas", "scipy", "sklearn", "openml"} & set(loaded.stdout.split())


def test_missing_sets(tmp_path):
    with pytest.raises(DataUnavailable, match=r"put warpAR10P.mat .* data_dir=FOLDER"):
        load_named("warpar10p", tmp_path)
    with pytest.raises(InputError, match="is not a folder"):
        load_named("colon", tmp_path / "typo")
    with pytest.raises(InputError, match="did you mean 'sonar'"):
        load_named("sonnar")


def test_the_manual_agrees_with_the_records():
    rows = {}
    for section in (ROOT / "docs/datasets.md").read_text(encoding="utf-8").split("\n## "):
        prose = " ".join(line for line in section.splitlines() if not line.startswith("|"))
        rows |= {line.split("`")[1]: line + prose for line in section.splitlines() if line.startswith("| `")}
    assert rows.keys() == RECORDS.keys()
    notice = (named.BUNDLED / "NOTICE.md").read_text(encoding="utf-8").splitlines()
    for name, record in RECORDS.items():
        assert "| {} × {} | {} |".format(*record["shape"], record["classes"]) in rows[name]
        about = record["about"]
        told = rows[name] + "".join(line for line in notice if line.startswith(f"| `{name}`"))
        told += rows.get(about["source"], "")  # A form of another set has that set's credit.
        told += "".join(line for line in notice if line.startswith(f"| `{about['source']}`"))
        credit = about["credit"].removeprefix("UCI Machine Learning Repository, ").removeprefix("The ")
        assert "::".join(reversed(credit.split(" in the R package "))) in told
        assert about["source"].removesuffix(" in the scikit-feature collection") in told


def test_the_notice_gives_the_makers_and_terms_of_every_bundled_table():
    lines = (named.BUNDLED / "NOTICE.md").read_text(encoding="utf-8").splitlines()
    rows = {cells[1].strip("` "): cells for line in lines if line.startswith("| `") and (cells := line.split("|"))}
    assert rows.keys() == {path.stem for path in named.BUNDLED.glob("*.parquet")}
    assert all(cells[3].strip() and RECORDS[name]["about"]["source"] in cells[5] for name, cells in rows.items())
    unknown = {name for name, cells in rows.items() if "CC BY 4.0" not in cells[4]}
    assert unknown == {"diabetes", "exactly", "exactly2", "m_of_n", "penglung"}
