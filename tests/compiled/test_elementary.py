"""The kernels' exp and log agree with NumPy's."""

import numba
import numpy as np
import pytest

from fsbench.compiled import elementary

RNG = np.random.default_rng(0)
SPECIAL = [0.0, 1.0, -1.0, np.inf, -np.inf, np.nan, -1e300, 1e300, 709.78, 709.79, -800.0]
SMALL = RNG.normal(size=5000) * 10.0 ** RNG.uniform(-20, 0, 5000)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("exp", np.r_[RNG.uniform(-707, 709, 5000), SMALL]),
        ("log", np.r_[10.0 ** RNG.uniform(-307, 308, 5000), 1 + SMALL]),
        ("log1p", np.r_[10.0 ** RNG.uniform(-300, 300, 5000), SMALL]),
    ],
)
def test_agrees_with_numpy_to_the_last_places(name, values):
    function = getattr(elementary, name)

    @numba.njit
    def apply(values):
        for i in range(len(values)):
            values[i] = function(values[i])

    values = np.r_[values, SPECIAL]
    with np.errstate(all="ignore"):
        expected = getattr(np, name)(values)
    apply(values)
    np.testing.assert_allclose(values, expected, rtol=1e-15)
