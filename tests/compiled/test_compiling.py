"""The disk cache. Compiling is tested on a package of two tiny kernels, which are built the way the evaluator is."""

import os
import subprocess
import sys

import pytest

from fsbench.compiled.processor import FEATURES
from fsbench.evaluation.knn import warm_up

MAIN = """
from numba import types
from fsbench.compiled.compiling import entry_point
from fsbench.compiled.vectors import count_bits
from inner import inner

def outer(x):
    return inner(count_bits(x))

print("result", entry_point(outer, types.intp)(1))
"""
INNER = "from fsbench.compiled.compiling import kernel\n\n@kernel\ndef inner(x):\n    return x + {}\n"


@pytest.fixture
def run(tmp_path):
    """Starts copies of the program in a read-only package, and returns what each printed."""
    package = tmp_path / "package"
    package.mkdir()
    (package / "main.py").write_text(MAIN)
    (package / "inner.py").write_text(INNER.format(10))
    (package / "__pycache__").touch()  # Unlike permissions, a file in the folder's place stops root too.
    home = str(tmp_path / "home")
    env = os.environ | {"HOME": home, "XDG_CACHE_HOME": home, "NUMBA_CACHE_DIR": "", "NUMBA_DEBUG_CACHE": "1"}

    def run(copies=1, **variables):
        options = {"env": env | variables, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        processes = [subprocess.Popen([sys.executable, package / "main.py"], **options) for _ in range(copies)]
        return "".join(process.communicate()[0] for process in processes)

    return run


def test_processes_compile_once_between_them_and_again_when_any_kernel_file_changes(run, tmp_path):
    both = run(copies=2)
    assert (both.count("result 11"), both.count("data saved"), both.count("Compiling, once")) == (2, 1, 1)
    again = run()
    assert "result 11" in again and "data loaded" in again and "saved" not in again and "Compiling" not in again
    (tmp_path / "package" / "inner.py").write_text(INNER.format(20))
    assert "result 21" in run()


def test_a_damaged_cache_is_compiled_again(run, tmp_path):
    run()
    for suffix, damage in [
        ("nbi", lambda contents: contents[:40]),
        ("nbc", lambda contents: contents[:400]),
        ("nbc", lambda contents: contents.replace(b"ELF", b"elf") if b"ELF" in contents else b""),
    ]:
        (path,) = (tmp_path / "home").rglob(f"*.{suffix}")
        path.write_bytes(damage(path.read_bytes()))
        output = run()
        assert "result 11" in output and "data saved" in output
    assert "Compiling" not in run()


def test_kernels_are_compiled_even_if_numba_is_switched_off(run):
    assert "result 11" in run(NUMBA_DISABLE_JIT="1")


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
from fsbench.compiled.processor import FEATURES
from fsbench.evaluation.knn.instructions import WIDTH

add = numba.njit("(float32[::1],)", fastmath=True)(lambda values: values.sum())
print(WIDTH, "fma" in FEATURES, "avxvnni" in FEATURES, "zmm" in add.inspect_asm(add.signatures[0]))
"""


@pytest.mark.skipif(not {"avx2", "fma"} <= FEATURES, reason="needs an x86 processor with AVX2")
@pytest.mark.parametrize(("cpu", "expected"), [("haswell", "8 True False False"), ("nehalem", "4 False False False")])
def test_naming_a_processor_is_enough_to_keep_to_its_instructions(cpu, expected):
    env = {name: value for name, value in os.environ.items() if name != "NUMBA_CPU_FEATURES"} | {"NUMBA_CPU_NAME": cpu}
    assert subprocess.check_output([sys.executable, "-c", ADD], env=env, text=True).strip() == expected
