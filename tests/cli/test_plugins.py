import json
import runpy
from pathlib import Path

import pytest

from fsbench import Optimizer, check_optimizer

pytestmark = pytest.mark.usefixtures("no_figures")
EXAMPLE = Path(__file__).parents[2] / "examples" / "my_optimizer.py"
SHORT = "dataset=wine budget=50 repeats=2 plugin=mine.py"


@pytest.fixture
def mine(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(EXAMPLE.read_text())
    return path


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_the_example_passes_the_exported_checks(capsys):
    runpy.run_path(str(EXAMPLE), run_name="__main__")
    assert "keeps the rules" in capsys.readouterr().out


def test_it_runs_in_workers_on_the_same_splits(cli, mine):
    runs = cli("-m optimizer=random,my_optimizer n_jobs=2", SHORT).runs
    assert sorted(runs.optimizer) == ["my_optimizer"] * 2 + ["random"] * 2 and (runs.evaluations == 50).all()
    assert (runs.groupby("repeat").all_features_test_accuracy.nunique() == 1).all()


def test_it_is_the_default_and_its_settings_are_checked(cli, mine):
    assert json.loads(cli(SHORT, "optimizer.rate=0.5").runs.settings[0])["optimizer"]["rate"] == 0.5
    assert "optimizer.rate must be a number (above 0 and at most 1)" in cli(SHORT, "optimizer.rate=2").err


def test_editing_it_reruns_it_and_nothing_else(cli, mine):
    command = "-m optimizer=random,my_optimizer " + SHORT
    cli(command)
    edit(mine, "# No column", "# Not one column")
    edit(mine, "Learn each", "Estimate each")
    assert "0 runs to do" in cli(command).err
    edit(mine, "// 4", "// 3")
    assert "2 runs to do, 2 already stored" in cli(command).err


def test_its_exception_shows_its_line_and_stops_no_other_run(cli, mine):
    edit(mine, "np.full(problem.dim, 0.5)", "1 / 0")
    line = mine.read_text().splitlines().index("        chance = 1 / 0") + 1
    finished = cli("-m optimizer=my_optimizer,random", SHORT)
    assert finished.status == 1 and "2 runs failed" in finished.err
    assert f"ZeroDivisionError: division by zero (at mine.py, line {line}: chance = 1 / 0)" in finished.err
    assert len(list(finished.runs_dir.rglob("*.parquet"))) == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("import numpy as np", "import numpi as np", "line 3: import numpi as np"),
        ("def search(self, problem, rng):", "def search(self, problem, rng)", "SyntaxError"),
        ("MyOptimizer(Optimizer)", "MyOptimizer", "defines no subclass of fsbench.Optimizer"),
        ("class MyOptimizer", "import dataclasses\n@dataclasses.dataclass\nclass Mine", "leave out @dataclass"),
        ("import numpy as np", "raise SystemExit", "line 3: raise SystemExit"),
        ("    rate:", "    steps: list = [1]\n    rate:", "write the default as a tuple"),
        ("    rate:", "    squash: object = np.tanh\n    rate:", "optimizer.squash is stored with each run"),
        ("    rate:", "    group: int = 3\n    rate:", "a setting called group"),
        ("    rate:", "    size: 'Size' = 3\n    rate:", "name 'Size' is not defined"),
        ("    def search", "    def __init__(self): self.n = 1\n    def search", "keep state in search()"),
        ("class MyOptimizer", "class Cbda", "cbda, which is built in"),
    ],
)
def test_a_broken_file_is_refused(cli, mine, old, new, message):
    edit(mine, old, new)
    finished = cli(SHORT)
    assert finished.status == 2 and message in finished.err


def test_the_checks_catch_a_search_that_is_not_seeded_or_stops_short():
    import numpy as np

    class Unseeded(Optimizer):
        def search(self, problem, rng):
            for _ in problem.schedule(3, 1):
                problem.evaluate_one(np.random.default_rng().random(problem.dim))

    class Short(Optimizer):
        def search(self, problem, rng):
            problem.evaluate_one(rng.random(problem.dim))

    with pytest.raises(AssertionError, match="Unseeded, same seed: two searches differ"):
        check_optimizer(Unseeded())
    with pytest.raises(AssertionError, match="1 of 250 spent"):
        check_optimizer(Short())


@pytest.mark.parametrize(
    "slip",
    [
        "fitness = problem.evaluate(masks.tolist())",
        "fitness = problem.evaluate(masks.astype(int))",
        "fitness = [problem.evaluate_one(list(mask)) for mask in masks]",
        "fitness = problem.evaluate(masks); problem.best[:] = True",
        "fitness = problem.evaluate(masks); problem.rows.X[:] *= 100",
    ],
)
def test_lists_and_writes_into_the_problem_change_no_result(cli, mine, slip):
    columns = ["fitness", "selected", "test_accuracy", "all_features_test_accuracy"]
    plain = cli(SHORT).runs[columns]
    edit(mine, "fitness = problem.evaluate(masks)", slip)
    assert cli(SHORT, "runs_dir=other").runs[columns].equals(plain)


def test_a_tuple_is_a_setting_and_numpy_values_are_extras(cli, mine):
    edit(mine, "    rate:", "    steps: tuple[int, ...] = (1, 2)\n    rate:")
    edit(
        mine,
        "        chance = np.full",
        "        problem.extras[np.int64(1)] = np.r_[self.steps]\n        chance = np.full",
    )
    assert json.loads(cli(SHORT, "optimizer.steps=[3,4]").runs.extras[0]) == {"1": [3, 4]}
