import numpy as np
import pytest

from fsbench import Optimizer
from fsbench.optimizers.base import watch_diversity
from fsbench.optimizers.checks import ShiftedSphere, planted_problem


class Six(Optimizer):
    population: int = 6


@pytest.mark.parametrize("batch", [1, 4, 6, 15])
@pytest.mark.parametrize("on_subsets", [True, False])
def test_diversity_is_the_mean_distance_from_the_median_however_candidates_are_batched(batch, on_subsets):
    problem = planted_problem(9, 600)[0] if on_subsets else ShiftedSphere(9, 600)
    watch_diversity(Six(), problem, is_plugin=False)
    x = np.random.default_rng(0).uniform(problem.lower, problem.upper, (600, 9))
    reused = np.empty((batch, 9))
    for part in np.split(x, 600 // batch):
        reused[:] = part
        problem.evaluate(reused)
    points = 1.0 * (x > 0.5) if on_subsets else x / 200
    populations = [points[end - 6 : end] for end in problem.diversity.evaluations]
    assert problem.diversity.evaluations == list(range(6, 601, 18))
    assert problem.diversity.values == pytest.approx([np.abs(p - np.median(p, axis=0)).mean() for p in populations])


def test_a_plugin_without_a_population_setting_is_measured_by_its_batches_and_a_long_run_stays_small():
    problem = ShiftedSphere(2, None)
    watch_diversity(Optimizer(), problem, is_plugin=True)
    problem.evaluate_one(np.zeros(2))
    for _ in range(5000):
        problem.evaluate(np.array([[-100.0, 0], [100, 0]]))
    assert problem.diversity.evaluations[:2] == [3, 5] and set(problem.diversity.values) == {0.25}
    assert len(problem.diversity.values) < 200
