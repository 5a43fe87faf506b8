"""Sweeping a Gram matrix gives the losses of least squares."""

import numpy as np
import pytest

from fsbench.optimizers.screen.sweeps import gains, make_move


@pytest.mark.parametrize("n_targets", [1, 3, 19])
@pytest.mark.parametrize("seed", range(3))
def test_a_moves_gain_is_the_fall_in_the_residuals_less_the_cost_of_its_terms(seed, n_targets):
    rng = np.random.default_rng(seed)
    owners = np.array([[column] * 2 for column in [0, 1, 1, 2, 4, *[3] * 11]] + [[0, 1], [2, 3], [1, 4]])
    members = [np.flatnonzero((owners == column).any(axis=1)) for column in range(5)]
    terms, targets = rng.normal(size=(60, len(owners))), rng.normal(size=(60, n_targets))
    both, held = np.hstack([terms, targets]), np.zeros(5, bool)
    state = both.T @ both, owners, np.cumsum([0, *map(len, members)]), np.concatenate(members), held

    def loss(move=()):
        own = terms[:, (held ^ np.isin(range(5), move))[owners].all(axis=1)]
        return np.square(targets - own @ np.linalg.lstsq(own, targets)[0]).sum() + 0.5 * own.shape[1]

    for _ in range(8):
        moves = np.array([sorted(rng.permutation(5)[:2], key=lambda column: not held[column]) for _ in range(6)])
        moves[::2, 1] = -1
        expected = [loss() - loss(move) for move in moves]
        np.testing.assert_allclose(gains(*state, moves, 0.5), expected, atol=1e-8)
        make_move(*state, moves[1])
