"""Words in Hydra's override grammar."""

import random
from decimal import Decimal

import pytest
from hydra._internal.core_plugins.basic_sweeper import BasicSweeper
from hydra.core.override_parser.overrides_parser import OverridesParser

from fsbench.planning import overrides
from fsbench.planning.plan import split_command
from fsbench.planning.sweeps import combinations


def test_a_range_holds_the_numbers_that_one_would_type():
    rng = random.Random(0)
    for _ in range(40):
        start, step = (Decimal(rng.randint(low, 99)).scaleb(-rng.randint(1, 3)) for low in (-99, 1))
        expected = [start + number * step for number in range(rng.randint(1, 9))]
        word = f"optimizer.psi=range({start},{expected[-1] + step},{step})"
        assert split_command(["-m", word])[1] == {"optimizer.psi": [float(str(value)) for value in expected]}


@pytest.mark.parametrize(
    "weights", ["classifier.class_weight={0:1,1:5}", "classifier.class_weight=0:1 classifier.class_weight=1:5"]
)
def test_class_weights_as_typed_or_as_the_shell_splits_them(weights):
    assert split_command(weights.split())[1] == {"classifier.class_weight": [{0: 1, 1: 5}]}


@pytest.mark.parametrize(
    "words",
    [
        "seed=range(1,9,3) optimizer=cbda,pso",
        "seed=range(5,0,-2) optimizer.psi=sort(0.8,0.2,1e-3) budget=null,10",
        "optimizer.psi=range(0.25,1,0.25) protocol.scale=choice(true,'robust')",
        "classifier.sizes=[1,2],[3] classifier.name='a,b',c classifier.more={a:'x',b:[null]}",
        "seed=int(1.0,2.5) optimizer.psi=float(range(1,3))",
    ],
)
def test_a_sweep_has_the_combinations_of_hydras_own_sweeper(words):
    parse = OverridesParser.create().parse_overrides
    (jobs,) = BasicSweeper.split_arguments(parse(words.split()), None)
    expected = [{override.key_or_group: override.value() for override in parse(job)} for job in jobs]
    assert repr(list(combinations(overrides.parse(words.split())))) == repr(expected)
