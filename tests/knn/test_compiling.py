"""The disk cache. Compiling is tested on a package of two tiny kernels, which are built the way the evaluator is."""

import os
import shutil
import subprocess
import sys

from fsbench import compiling
from fsbench.evaluation.knn import warm_up

MAIN = """
from numba import types
from compiling import entry_point
from inner import inner

def outer(x):
    return inner(x)

print("result", entry_point(outer, types.intp)(1))
"""
INNER = "from compiling import kernel\n\n@kernel\ndef inner(x):\n    return x + {}\n"


def test_a_read_only_installation_compiles_once_and_again_when_any_kernel_file_changes(tmp_path):
    package = tmp_path / "package"
    package.mkdir()
    shutil.copy(compiling.__file__, package)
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
