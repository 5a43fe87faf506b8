import os
import subprocess
import sys

import numpy as np
import pytest

from fsbench.basics.errors import InputError
from fsbench.evaluation.problems.subsets import Rows
from fsbench.optimizers import registry


@pytest.mark.parametrize(
    "name", [name for name in registry.ids() if "population" in registry.make_optimizer(name).names()]
)
def test_a_population_that_cannot_be_held_is_refused(name):
    with pytest.raises(InputError, match=r"optimizer\.population must be"):
        registry.make_optimizer(name, population=10**9)
    with pytest.raises(InputError, match=r"optimizer\.population"):
        registry.make_optimizer(name, population=50_000).require_fit(2000, 2000, None)
    registry.make_optimizer(name).require_fit(2500 if name == "aco" else 500_000, 10, 2400)


@pytest.mark.parametrize("name", ["goa", "aha", "daea", "nbba"])
def test_a_method_that_relates_all_pairs_of_agents_is_refused_sooner(name):
    registry.make_optimizer("pso", population=20_000).require_fit(13, 13, None)
    with pytest.raises(InputError, match=r"optimizer\.population=20,000 on 13 columns"):
        registry.make_optimizer(name, population=20_000).require_fit(13, 13, None)


def test_other_settings_that_size_an_array_are_refused():
    with pytest.raises(InputError, match="lower budget"):
        registry.make_optimizer("alo").require_fit(13, 13, 10**10)
    for name, setting in [("forest_importance", "trees"), ("nbba", "patience"), ("relieff", "neighbours")]:
        with pytest.raises(InputError, match=f"optimizer.{setting} must be"):
            registry.make_optimizer(name, **{setting: 10**9})
    rows = Rows(np.eye(500), np.arange(500) % 2, np.zeros(500, dtype=bool))
    with pytest.raises(InputError, match=r"lower optimizer\.batch_size"):
        registry.make_optimizer("cnn_cnn", batch_size=10**9, filters=256).rank(rows, np.random.default_rng(0))


def test_compiled_loops_work_where_no_cache_can_be_written():
    program = (
        "import numba.core.caching as caching; caching.CacheImpl._locator_classes = []\n"
        "from fsbench.optimizers import registry\n"
        "for name in ('relieff', 'aco'): registry.make_optimizer(name).prepare()"
    )
    environment = os.environ | {"NUMBA_OPT": "0"}
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, env=environment, check=False)
    assert done.returncode == 0, done.stderr
