import re
import tomllib
from pathlib import Path

import numba
import numpy as np
from packaging.requirements import Requirement

from fsbench.compiled.compiling import entry_point, kernel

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


@kernel
def _parts(cube, row):
    return cube[1, row], cube[:2][1][row, 1:], cube[0, 1:99]


def _walk(cube, flags, row, out):
    line, tail, plane = _parts(cube, np.uint8(row))
    count = 0
    for i in range(len(tail)):
        if flags[i]:
            last = max(line[i], tail[i], 0.5)
            count += 1
        out[0, i], flags[i] = min(plane[1, i], count), not flags[i]
    out[1, 0], out[1, 1], out[1, 2] = last, plane.size, plane[:, 1][1]
    return count


def test_a_kernel_indexes_slices_and_compares_as_python_does():
    cube, results = np.random.default_rng(0).normal(size=(3, 4, 6)) * 3, []
    kinds = numba.float64[:, :, ::1], numba.boolean[::1], numba.intp, numba.float64[:, ::1]
    for function in _walk, entry_point(_walk, *kinds):
        flags, out = np.array([True, False, True, True, False]), np.zeros((2, 5))
        results.append((function(cube, flags, 2, out), flags.tolist(), out.tolist()))
    assert results[0] == results[1]
