import json
from itertools import islice

import numpy as np
import pytest
from scipy.stats import kstest

from fsbench.basics.errors import InputError
from fsbench.optimizers.registry import make_part

# The successors of the customary start, and the long-run range of the values.
MAPS = {
    "chebyshev": ([0.7, -0.02, 0.05997], (0, 1)),
    "circle": ([0.9757, 0.1878, 0.3142], (0, 1)),
    "gauss": ([0.4286, 0.3333, 0], (0, 1)),
    "iterative": ([0], (0, 1)),
    "logistic": ([0.84, 0.5376, 0.9943], (0, 1)),
    "piecewise": ([0.75, 0.625, 0.9375], (0, 1)),
    "sine": ([0.8090, 0.5646, 0.9795], (0, 1)),
    "singer": ([0.7996, 0.6862, 0.8105], (0.0207, 0.9961)),
    "sinusoidal": ([0.9118, 0.5233, 0.6281], (0.4870, 0.9194)),
    "tent": ([0.8571, 0.4762, 0.6803], (0, 1)),
    "beta": ([0.6591, 0.7629, 0.4624], (0.0710, 0.9000)),
}


def orbit(name, length, *, restart=True, seed=0, **settings):
    log = {}
    stream = make_part("chaotic_map", name, **settings).stream(np.random.default_rng(seed), log, restart=restart)
    return np.array(list(islice(stream, length))), log


@pytest.mark.parametrize("name", MAPS)
def test_gives_its_start_and_then_the_known_successors(name):
    start = 0.6 if name == "tent" else 0.7
    expected = [start, *MAPS[name][0]]
    values, _ = orbit(name, len(expected), tau0=start)
    assert (2 * values - 1 if name in ("chebyshev", "iterative") else values) == pytest.approx(expected, abs=6e-5)


@pytest.mark.parametrize("name", MAPS)
def test_the_default_orbit_fills_its_range_without_a_restart(name):
    values, log = orbit(name, 5000)
    low, high = MAPS[name][1]
    assert make_part("chaotic_map", name).span == (low, high)
    assert low - 1e-4 <= values.min() < low + 0.01
    assert high - 0.01 < values.max() <= high + 1e-4
    assert not log


@pytest.mark.parametrize("name", MAPS)
def test_no_start_leaves_the_unit_interval_or_sticks(name):
    for start in [*np.arange(11) / 10, 0.25, 0.75]:
        values, _ = orbit(name, 200, tau0=start)
        assert ((values >= 0) & (values <= 1)).all()
        assert not ((values[2:] == values[1:-1]) & (values[2:] == values[:-2])).any()


def test_a_third_equal_value_is_redrawn_and_counted():
    values, log = orbit("logistic", 4, tau0=0.75)
    assert values[:2].tolist() == [0.75, 0.75]
    assert 0.45 <= values[2] < 0.9
    assert values[3] == 4 * values[2] * (1 - values[2])
    assert log == {"map_restarts": 1}
    assert orbit("logistic", 4, tau0=0.75, seed=1)[0][2] != values[2]


@pytest.mark.parametrize(("name", "start"), [("singer", 1.0), ("iterative", 0.0)])
def test_a_state_outside_the_domain_is_redrawn_at_once(name, start):
    assert orbit(name, 2, tau0=start)[1] == {"map_restarts": 1}


@pytest.mark.parametrize("peak", [0.1, 0.3, 0.5, 0.7, 0.9])
def test_a_tent_started_on_its_peak_is_kept_at_zero(peak):
    values, log = orbit("cbda_tent", 100, restart=False, tau0=peak, lam=peak)
    assert values.tolist() == [peak, 1] + [0] * 98
    assert log == {"map_collapsed_at": 2}


@pytest.mark.parametrize("start", [0.1, 0.3, 0.7, 0.9])
def test_a_symmetric_tent_reaches_zero_within_56_steps(start):
    values, log = orbit("cbda_tent", 100, restart=False, tau0=start, lam=0.5)
    assert log["map_collapsed_at"] == np.flatnonzero(values == 0)[0] <= 56


def test_the_beta_map_contains_the_logistic_map():
    values, _ = orbit("beta", 4, nu=1, mu=1, a=0, b=1, peak=1)
    assert values[1:] == pytest.approx(MAPS["logistic"][0], abs=6e-5)
    with pytest.raises(InputError, match="a must be below"):
        make_part("chaotic_map", "beta", a=1)


def test_shuffling_keeps_the_values_and_loses_their_order():
    plain, shuffled = orbit("sinusoidal", 2000)[0], orbit("sinusoidal", 2000, control="shuffled")[0]
    assert sorted(shuffled) == sorted(plain)
    assert abs(np.corrcoef(shuffled[1:], shuffled[:-1])[0, 1]) < 0.1 < abs(np.corrcoef(plain[1:], plain[:-1])[0, 1])


@pytest.mark.parametrize(("name", "mean"), [("sinusoidal", 0.73), ("singer", 0.64), ("beta", 0.49)])
def test_the_mean_control_is_the_maps_mean_throughout(name, mean):
    (value,) = set(orbit(name, 50, control="mean")[0])
    assert value == pytest.approx(mean, abs=0.03)


def test_the_uniform_control_ignores_the_maps_range():
    values, _ = orbit("sinusoidal", 2000, control="uniform")
    assert np.quantile(values, [0.1, 0.5, 0.9]) == pytest.approx([0.1, 0.5, 0.9], abs=0.04)


@pytest.mark.parametrize("control", ["none", "shuffled", "uniform", "mean"])
def test_a_map_leaves_the_optimizers_own_draws_alone(control):
    rng = np.random.default_rng(3)
    list(islice(make_part("chaotic_map", "logistic", tau0=0.75, control=control).stream(rng, {}), 10))
    assert rng.random() == np.random.default_rng(3).random()


def test_a_plugin_that_always_draws_from_its_map_gets_uniform_numbers_without_one(cli, tmp_path, no_figures):
    (tmp_path / "mine.py").write_text("""
from fsbench import Optimizer
from fsbench.optimizers.chaos import ChaoticMap, Logistic

class Mine(Optimizer):
    chaotic_map: ChaoticMap = Logistic()

    def search(self, problem, rng):
        values = self.chaotic_map.stream(rng, problem.extras)
        problem.extras["drawn"] = [next(values) for _ in range(2000)]
        problem.evaluate_one(rng.random(problem.dim))
""")
    (tmp_path / "study.yaml").write_text("experiments: {main: {dataset: wine, optimizer: cgwo, plugin: true}}")
    words = "plugin=mine.py chaotic_map=null repeats=1 budget=5"
    (run,) = cli(words, "dataset=wine").runs.itertuples()
    assert json.loads(run.settings)["chaotic_map"] is None
    assert kstest(json.loads(run.extras)["drawn"], "uniform").pvalue > 0.001
    assert "1 run to do, 1 already stored" in cli(words, "study=study.yaml").err
