"""A plugin is known by all of the user's code that it runs, and that code reaches a worker that has none of it."""

import json
import pickle
import shutil
import subprocess
import sys

import pytest

from fsbench import Optimizer
from fsbench.basics.errors import InputError
from fsbench.optimizers import plugins, registry
from fsbench.optimizers.checks import planted_problem
from fsbench.store import identity
from fsbench.store.identity import code_of

SEARCH = """
from __future__ import annotations
from fsbench import Optimizer, setting
from fsbench.optimizers.chaos import ChaoticMap
{top}

class Mine(Optimizer):
    tries: int = setting(2, low=1)
    chaotic_map: ChaoticMap | None = None

    def search(self, problem, rng):
        {inside}
        problem.extras["value"] = {value}
"""
SETTINGS = {"optimizer": {"method": "plugin:Mine"}, "chaotic_map": None}
WORKER = """
import pickle, sys
from fsbench.optimizers import registry
from fsbench.optimizers.checks import planted_problem
for plugin in pickle.load(sys.stdin.buffer):
    problem = planted_problem(3, 1)[0]
    registry.from_settings({settings}, plugin).run(problem, None)
    print(problem.extras["value"])
"""
IMPORTS = [
    ("import helper", "", "helper.value()"),
    ("from helper import value", "", "value()"),
    ("from .helper import *", "", "value()"),
    ("", "import helper as h", "h.value()"),
    ("import kit.deep", "", "kit.deep.NUMBER"),
    ("from kit import deep", "", "deep.NUMBER"),
    ("from loose.more import value", "", "value()"),
    ("import importlib", "", "importlib.import_module('helper').value()"),
]


def write(folder, number, top="", inside="", value="0"):
    files = {
        "mine.py": SEARCH.format(top=top, inside=inside, value=value),
        "helper.py": "from kit import NUMBER\n\ndef value():\n    return NUMBER",
        "kit/__init__.py": "from .deep import NUMBER",
        "kit/deep.py": f"NUMBER = {number}",
        "loose/more.py": "from helper import value",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder / "mine.py"


def outcome(plugin):
    problem = planted_problem(3, 1)[0]
    registry.from_settings(SETTINGS, plugin).run(problem, None)
    return code_of(SETTINGS, plugin), problem.extras["value"]


def on_a_worker(loaded, folder):
    command = [sys.executable, "-c", WORKER.format(settings=SETTINGS)]
    return [int(line) for line in subprocess.check_output(command, input=pickle.dumps(loaded), cwd=folder).split()]


@pytest.mark.parametrize("words", IMPORTS)
def test_an_edit_to_an_imported_module_changes_the_code_and_the_result(tmp_path, words):
    first, second, remarked = (outcome(plugins.load([write(tmp_path, n, *words)])) for n in (1, 2, "1  # One."))
    assert (first[1], second[1]) == (1, 2) and first[0] != second[0] and first == remarked
    assert first == outcome(plugins.load([write(tmp_path / "moved", 1, *words)]))


def test_a_folder_that_the_plugin_adds_to_the_search_path_counts(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "lib").mkdir()
    top, found = f"import sys; sys.path.insert(0, {str(tmp_path / 'lib')!r}); import far_away", []
    for number in (1, 2):
        (tmp_path / "lib" / "far_away.py").write_text(f"NUMBER = {number}")
        found.append(outcome(plugins.load([write(tmp_path, 0, top, "", "far_away.NUMBER")])))
    assert [value for _, value in found] == [1, 2] and found[0][0] != found[1][0]


def from_notebook(number):
    scope = {"__name__": "__main__"}
    top = f"import functools, own_tools\nBASE = {number}\n@functools.cache\ndef value(): return BASE + own_tools.zero()"
    exec(SEARCH.format(top=top, inside="", value="value()").replace("from __future__ import annotations", ""), scope)
    return scope["Mine"]


def test_files_and_classes_run_on_a_worker_without_the_files(tmp_path, monkeypatch):
    folder = tmp_path / "project"
    loaded = [plugins.load([write(folder, n, *words)]) for n, words in enumerate(IMPORTS)]
    (folder / "own_tools.py").write_text("def zero(): return 0")
    monkeypatch.syspath_prepend(folder)
    loaded += [plugins.load([from_notebook(n)]) for n in (50, 60, 50)]
    codes = [code_of(SETTINGS, plugin) for plugin in loaded[-3:]]
    assert codes[0] == codes[2] != codes[1]
    shutil.rmtree(folder)
    assert on_a_worker(loaded, tmp_path) == [*range(len(IMPORTS)), 50, 60, 50]


def test_an_error_in_a_helper_shows_its_line(tmp_path):
    with pytest.raises(InputError, match=r"ZeroDivisionError.*deep\.py, line 1: NUMBER = 1 / 0"):
        plugins.load([write(tmp_path, "1 / 0", "import helper")])


def test_a_display_name_is_not_inherited():
    class Named(Optimizer):
        display_name = "Named"

    class Ablation(Named):
        pass

    assert (Named().display_name, Ablation().display_name) == ("Named", None)


PARTS = """
import numpy as np
from fsbench.optimizers.chaos import ChaoticMap
from fsbench.optimizers.transfer import Transfer

class Cubic(ChaoticMap):
    rho: float = 2.59

    def step(self, x, k):
        return self.rho * x * (1 - x * x)

class ZShaped(Transfer):
    rule: str = "flip"

    def probability(self, step, p):
        return np.sqrt(1 - 2.0 ** -np.abs(step))
"""


def test_a_built_in_method_takes_ones_own_map_and_transfer_function(cli, tmp_path):
    (tmp_path / "parts.py").write_text(PARTS)
    words = "plugin=parts.py dataset=wine optimizer=cbda budget=100 repeats=1 chaotic_map=cubic transfer=z_shaped"
    (settings,) = map(json.loads, cli(words, "chaotic_map.rho=2.5").runs.settings)
    assert (settings["chaotic_map"]["rho"], settings["transfer"]["kind"]) == (2.5, "plugin:ZShaped")
    (tmp_path / "parts.py").write_text(PARTS.replace("2.0 **", "5.0 **"))
    assert cli(words, "chaotic_map.rho=2.5").runs.curve_fitness.map(tuple).nunique() == 2


def test_each_of_several_files_is_known_by_its_own_code(tmp_path):
    mine, other = write(tmp_path, 0), tmp_path / "other.py"
    other.write_text("from mine import Mine\n\nclass Ablation(Mine):\n    tries: int = 1")
    both = plugins.load([mine, other])
    assert list(plugins.optimizers(both)) == ["mine", "ablation"]
    assert code_of(SETTINGS, both) == code_of(SETTINGS, plugins.load([mine]))
    with pytest.raises(InputError, match="two of the plugins' classes would be the optimizer mine"):
        plugins.load([mine, write(tmp_path / "copy", 0)])


def test_a_built_in_module_counts_by_its_code_and_not_by_the_folders_that_it_imports_from(tmp_path, monkeypatch):
    def code(*lines):
        (tmp_path / "wolves.py").write_text("\n".join(lines))
        identity._file_code.cache_clear()
        return code_of(SETTINGS, plugin)

    plugin = plugins.load([write(tmp_path, 0, inside="import fsbench.optimizers.wolves")])
    monkeypatch.setattr(registry, "__file__", str(tmp_path / "registry.py"))
    before = "from fsbench.evaluation.subsets import Rows", "from fsbench.settings import setting"
    after = "from fsbench.basics.settings import setting", "from fsbench.evaluation.problems.subsets import Rows"
    assert code(*before, "STEP = 1") == code(*after, "STEP = 1") != code(*after, "STEP = 2")
