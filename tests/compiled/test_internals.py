import re
import tomllib
from pathlib import Path

import numba
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]


def test_one_file_holds_numbas_private_names():
    private = re.compile(r"numba\.(core|np|cpython)\b|_nrt")
    assert [path.name for path in (ROOT / "fsbench").rglob("*.py") if private.search(path.read_text("utf8"))] == [
        "internals.py"
    ]


def test_numbas_version_is_bounded():
    needs = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    allowed = next(need.specifier for need in needs if need.name == "numba")
    assert numba.__version__ in allowed and "0.99" not in allowed
