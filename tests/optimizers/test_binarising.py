import numpy as np
import pytest

from fsbench import Optimizer, check_optimizer
from fsbench.basics.errors import InputError
from fsbench.optimizers import registry
from fsbench.optimizers.binarising import Binarising
from fsbench.optimizers.checks import ShiftedSphere, planted_problem
from fsbench.optimizers.transfer import Transfer

_BY_METHOD = {registry.definition(name)["method"]: name for name in registry.ids()}
CONTINUOUS = [name for name in _BY_METHOD.values() if registry.make_optimizer(name).continuous]


def test_the_set_rule_takes_the_position_and_the_flip_rule_the_step_from_the_best(scripted):
    problem, _ = planted_problem(4, None)
    x = np.array([0.0, 0.5, 0.6, 1.0])  # σ(−6), σ(0), σ(1.2), σ(6) = 0.002, 0.5, 0.769, 0.998
    Binarising(problem, registry.make_part("transfer", "s2"), scripted(random=[[0.01, 0.49, 0.78, 0.99]])).evaluate_one(
        x
    )
    assert x.tolist() == [0, 1, 0, 1]
    y = np.array([0.5, 1.0, 0.1, 0.0])  # |tanh| of the steps 0.5, 0, 0.1, −1 = 0.46, 0, 0.1, 0.76
    Binarising(problem, registry.make_part("transfer", "v2"), scripted(random=[[0.4, 0.0, 0.2, 0.7]])).evaluate_one(y)
    assert y.tolist() == [1, 1, 0, 0]


@pytest.mark.parametrize("name", CONTINUOUS)
def test_every_continuous_method_takes_a_transfer_function(name):
    searches = set()
    for transfer in (None, "s2", "tv_s", "v2"):
        problem, evaluator = planted_problem(20, 300)
        with np.errstate(divide="raise", invalid="raise", over="raise"):
            registry.make_optimizer(name, transfer=transfer).run(problem, np.random.default_rng(0))
        assert problem.evaluations == 300
        searches.add(np.array(evaluator.seen).tobytes())
    assert len(searches) == 4


def test_a_plugin_takes_one_without_declaring_it():
    class Drift(Optimizer):
        continuous = True

        def search(self, problem, rng):
            for _ in problem.schedule(5, 1):
                problem.evaluate_one(np.full(problem.dim, 0.51))

    optimizer = Drift(transfer=registry.make_part("transfer", "s2"))
    check_optimizer(optimizer)
    problem, evaluator = planted_problem(40, 5)
    optimizer.run(problem, np.random.default_rng(0))
    assert len(evaluator.seen) == 5 and 0.4 < np.mean(evaluator.seen) < 0.65
    with pytest.raises(InputError, match="continuous function"):
        optimizer.run(ShiftedSphere(3, 10), np.random.default_rng(0))


def test_kept_positions_stay_real_and_stand_for_the_bits_that_were_scored(scripted):
    problem, _ = planted_problem(3, None)  # The best subset is the first column alone.
    draws = scripted(random=[[[0.9, 0.0, 0.0], [0.0, 0.99, 0.99]]])
    kept, x = Binarising(problem, Transfer(keep_positions=True), draws), np.array([[0.6, 0.4, 0.4], [0.4, 0.6, 0.6]])
    kept.evaluate(positions := x.copy())
    assert np.array_equal(positions, x) and np.array_equal(kept.best, x[1])
    assert kept.score_of(x[1]).error == 0 and kept.score_of(x[0]).error == 1
    kept.nominate(x[0])
    assert problem.result()[0].tolist() == [False, True, True]


@pytest.mark.parametrize("rule", ["set", "flip"])
@pytest.mark.parametrize("name", ["pso", "gwo", "mopso", "niche_pso"])
def test_methods_keep_the_rules_with_kept_positions(name, rule):
    check_optimizer(registry.make_optimizer(name, transfer=Transfer(rule=rule, keep_positions=True)))


def test_keeping_positions_is_another_run_and_is_refused_where_it_does_nothing(cli, no_figures):
    runs = cli("-m optimizer=gwo transfer=s2 transfer.keep_positions=false,true dataset=wine budget=80 repeats=1").runs
    assert len(set(map(tuple, runs.diversity_curve))) == 2
    assert "0 runs to do" in cli("optimizer=gwo transfer=s2 dataset=wine budget=80 repeats=1").err
    assert "cbda makes its own bits" in cli("optimizer=cbda transfer.keep_positions=true").err
