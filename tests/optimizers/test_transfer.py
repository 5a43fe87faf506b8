import math

import numpy as np
import pytest

from fsbench.configs import catalog
from fsbench.optimizers.registry import make_part


def sigmoid(v):
    return 1 / (1 + math.exp(-v))


TAU = 4 * 0.75 + 0.01 * 0.25  # A quarter of the way through a run.
FORMULAS = {
    "s1": ("set", lambda v: sigmoid(2 * v)),
    "s2": ("set", sigmoid),
    "s3": ("set", lambda v: sigmoid(v / 2)),
    "s4": ("set", lambda v: sigmoid(v / 3)),
    "v1": ("flip", lambda v: abs(math.erf(v * math.sqrt(math.pi) / 2))),
    "v2": ("flip", lambda v: abs(math.tanh(v))),
    "v3": ("flip", lambda v: abs(v) / math.sqrt(1 + v * v)),
    "v4": ("flip", lambda v: abs(2 / math.pi * math.atan(math.pi * v / 2))),
    "tv_s": ("set", lambda v: sigmoid(v / TAU)),
    "tv_v": ("flip", lambda v: abs(2 * sigmoid(2 * v / TAU) - 1)),
    "cbda": ("flip", lambda v: abs(1 - 2 / (1 + math.exp(v)))),
}


@pytest.mark.parametrize("name", catalog.options("transfer"))
def test_follows_its_formula_and_rule(name):
    rule, formula = FORMULAS[name]
    transfer, steps = make_part("transfer", name), np.array([[-6, -1.5, -0.2], [0, 0.7, 6]])
    assert transfer.rule == rule
    assert transfer.probability(steps, 0.25).ravel() == pytest.approx([formula(v) for v in steps.flat], abs=1e-12)


@pytest.mark.parametrize("name", catalog.options("transfer"))
def test_huge_steps_at_the_end_of_a_run_do_not_overflow(name):
    with np.errstate(all="raise"):
        chances = make_part("transfer", name).probability(np.array([-1e6, 1e6]), 1.0)
    assert chances == pytest.approx([0 if FORMULAS[name][0] == "set" else 1, 1], abs=1e-6)


@pytest.mark.parametrize(("rule", "expected"), [("set", [1, 1, 0, 0]), ("flip", [1, 0, 0, 1])])
def test_set_forgets_the_old_bit_and_flip_inverts_it(scripted, rule, expected):
    bits, steps = np.array([False, True, False, True]), np.array([1.0, 1, -1, -1])
    moved = make_part("transfer", "s2", rule=rule).apply(bits, steps, scripted(random=[0.5]), 0.0)
    assert moved.tolist() == expected
    assert bits.tolist() == [0, 1, 0, 1]
