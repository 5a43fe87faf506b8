"""The disk cache. Compiling is tested on a package of two tiny kernels, which are built the way the evaluator is."""

import os
import subprocess
import sys

import pytest

from fsbench.compiled import compiling
from fsbench.evaluation.knn import warm_up

MAIN = """
from numba import types
from fsbench.compiled.compiling import entry_point
from inner import inner

def outer(x):
    return inner(x)

print("result", entry_point(outer, types.intp)(1))
"""
INNER = "from fsbench.compiled.compiling import kernel\n\n@kernel\ndef inner(x):\n    return x + {}\n"


def test_a_read_only_installation_compiles_once_and_again_when_any_kernel_file_changes(tmp_path):
    package = tmp_path / "package"
    package.mkdir()
    (package / "main.py").write_text(MAIN)
    (package / "inner.py").write_text(INNER.format(10))
    (package / "__pycache__").touch()  # Unlike permissions, a file in the folder's place stops root too.
    home = str(tmp_path / "home")
    env = os.environ | {"HOME": home, "XDG_CACHE_HOME": home, "NUMBA_CACHE_DIR": "", "NUMBA_DEBUG_CACHE": "1"}

    def run(copies=1):
        command = [sys.executable, package / "main.py"]
        processes = [subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) for _ in range(copies)]
        return [process.communicate()[0] for process in processes]

    assert all("result 11" in output for output in run(copies=2))
    (again,) = run()
    assert "result 11" in again and "data loaded" in again and "saved" not in again
    (package / "inner.py").write_text(INNER.format(20))
    assert "result 21" in run()[0]


def test_a_later_start_loads_the_real_kernels():
    warm_up()
    command = [sys.executable, "-c", "from fsbench.evaluation.knn import warm_up; warm_up()"]
    output = subprocess.check_output(command, env=os.environ | {"NUMBA_DEBUG_CACHE": "1"}, text=True)
    assert "data loaded" in output and "saved" not in output


STANDALONE = """
import numpy as np
from fsbench.compiled.compiling import standalone

@standalone("(int64,)")
def count(n):
    return np.arange(n)

print("result", count(4).sum())
"""


def test_a_standalone_kernel_runs_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "main.py").write_text(STANDALONE)
    (tmp_path / "__pycache__").touch()
    home = str(tmp_path / "main.py" / "home")  # No folder can be made inside a file.
    env = os.environ | {"HOME": home, "XDG_CACHE_HOME": home, "NUMBA_CACHE_DIR": ""}
    assert subprocess.check_output([sys.executable, tmp_path / "main.py"], env=env, text=True) == "result 6\n"


ADD = """
import numba
from fsbench.compiled.compiling import FEATURES
from fsbench.evaluation.knn.instructions import WIDTH

add = numba.njit("(float32[::1],)", fastmath=True)(lambda values: values.sum())
print(WIDTH, "fma" in FEATURES, "avxvnni" in FEATURES, "zmm" in add.inspect_asm(add.signatures[0]))
"""


@pytest.mark.skipif(not {"avx2", "fma"} <= compiling.FEATURES, reason="needs an x86 processor with AVX2")
@pytest.mark.parametrize(("cpu", "expected"), [("haswell", "8 True False False"), ("nehalem", "4 False False False")])
def test_naming_a_processor_is_enough_to_keep_to_its_instructions(cpu, expected):
    env = {name: value for name, value in os.environ.items() if name != "NUMBA_CPU_FEATURES"} | {"NUMBA_CPU_NAME": cpu}
    assert subprocess.check_output([sys.executable, "-c", ADD], env=env, text=True).strip() == expected
