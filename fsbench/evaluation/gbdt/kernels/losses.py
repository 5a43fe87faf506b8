"""For each loss: the rows' gradients and hessians, and how a tree's leaves then move the scores."""

from typing import Any

from fsbench.compiled.compiling import kernel
from fsbench.evaluation.gbdt.kernels.growing import LOW
from fsbench.evaluation.linear.kernels.simd import LANES, exp, larger, load_short, put, short, total


@kernel
def squared(fit: Any, tree: int) -> None:
    for row in range(0, fit.n_train, LANES):
        put(fit.gradients, row, load_short(fit.scores, row) - load_short(fit.y, row))
        put(fit.hessians, row, short(1.0))


@kernel
def logistic(fit: Any, tree: int) -> None:
    for row in range(0, fit.n_train, LANES):
        p = 1.0 / (1.0 + exp(0.0 - load_short(fit.scores, row)))
        put(fit.gradients, row, p - load_short(fit.y, row))
        put(fit.hessians, row, p * (1.0 - p))


@kernel
def add_leaves(fit: Any, tree: int, n_leaves: int) -> None:
    values, scores, leaves = fit.values + (tree << fit.max_depth), fit.scores, fit.leaves
    for leaf in range(n_leaves):
        g, h = (fit.sums[leaf] >> 32) / fit.gradient_scale, (fit.sums[leaf] & LOW) / fit.hessian_scale
        step = -fit.learning_rate * g / (h + fit.l2)
        values[leaf] = fit.longest if step > fit.longest else -fit.longest if step < -fit.longest else step
    for row in range(fit.n_rows):
        scores[row] += values[leaves[row]]


@kernel
def softmax(fit: Any, tree: int) -> None:
    """The tree is grown to tell some classes from the rest, so it costs no more than one for two classes."""
    width = fit.width
    side = fit.sides + tree * width
    for row in range(fit.n_train):
        inside = short(0.0)
        for k in range(0, width, LANES):
            inside += load_short(fit.scores, row * width + k) * load_short(side, k)
        p = total(inside)
        fit.gradients[row], fit.hessians[row] = p - side[int(fit.y[row])], abs(p * (1 - p))


@kernel
def multiply_leaves(fit: Any, tree: int, n_leaves: int) -> None:
    """Each leaf takes a Newton step for every class."""
    width, scores, leaves = fit.width, fit.scores, fit.leaves
    values, gs, hs = fit.values + (tree << fit.max_depth) * width, fit.steps, fit.steps + n_leaves * width
    for k in range(0, 2 * n_leaves * width, LANES):
        put(gs, k, short(0.0))
    for row in range(fit.n_train):
        at, weight = leaves[row] * width, fit.weights[row]
        truth = fit.indicator + (width - int(fit.y[row]))
        for k in range(0, width, LANES):
            p = load_short(scores, row * width + k)
            put(gs, at + k, load_short(gs, at + k) + weight * (load_short(truth, k) - p))
            put(hs, at + k, load_short(hs, at + k) + weight * p * (1.0 - p))
    for k in range(0, n_leaves * width, LANES):
        step = fit.learning_rate * load_short(gs, k) / (load_short(hs, k) + fit.l2)
        step = larger(0.0 - larger(0.0 - step, -fit.longest), -fit.longest)
        put(values, k, step)
        put(gs, k, exp(step))
    for row in range(fit.n_rows):
        own, factors, sums = scores + row * width, gs + leaves[row] * width, short(0.0)
        for k in range(0, width, LANES):
            sums += load_short(own, k) * load_short(factors, k)
        inverse = 1 / total(sums)
        for k in range(0, width, LANES):
            put(own, k, larger(load_short(own, k) * load_short(factors, k) * inverse, 1e-100))


LOSSES = {"squared": (squared, add_leaves), "logistic": (logistic, add_leaves), "softmax": (softmax, multiply_leaves)}
