"""For each loss: the rows' gradients and hessians, and how a tree's leaves then move the scores."""

from typing import Any

from fsbench.compiled.compiling import kernel
from fsbench.compiled.vectors import exp, full, load, maximum, minimum, store, total
from fsbench.evaluation.gbdt.kernels.histograms import LOW
from fsbench.evaluation.gbdt.kernels.memory import DOUBLES, LANES


@kernel
def squared(fit: Any, tree: int) -> None:
    for row in range(0, fit.n_train, LANES):
        store(fit.gradients, row, load(fit.scores, row, DOUBLES) - load(fit.y, row, DOUBLES))
        store(fit.hessians, row, full(1.0, DOUBLES))


@kernel
def logistic(fit: Any, tree: int) -> None:
    for row in range(0, fit.n_train, LANES):
        p = 1.0 / (1.0 + exp(-load(fit.scores, row, DOUBLES)))
        store(fit.gradients, row, p - load(fit.y, row, DOUBLES))
        store(fit.hessians, row, p * (1.0 - p))


@kernel
def add_steps(fit: Any, tree: int, n_leaves: int) -> None:
    values, scores, leaves, longest = fit.values + (tree << fit.max_depth), fit.scores, fit.leaves, fit.longest_step
    for leaf in range(n_leaves):
        g, h = (fit.sums[leaf] >> 32) / fit.gradient_scale, (fit.sums[leaf] & LOW) / fit.hessian_scale
        step = -fit.learning_rate * g / (h + fit.l2)
        values[leaf] = longest if step > longest else -longest if step < -longest else step
    for row in range(fit.n_rows):
        scores[row] += values[leaves[row]]


@kernel
def softmax(fit: Any, tree: int) -> None:
    """A tree is grown to tell half of the classes from the rest, so it costs no more than one for two classes."""
    width, side = fit.width, fit.sides + tree * fit.width
    for row in range(fit.n_train):
        inside = full(0.0, DOUBLES)
        for k in range(0, width, LANES):
            inside += load(fit.scores, row * width + k, DOUBLES) * load(side, k, DOUBLES)
        p = total(inside)
        fit.gradients[row], fit.hessians[row] = p - side[int(fit.y[row])], abs(p * (1 - p))


@kernel
def multiply_by_steps(fit: Any, tree: int, n_leaves: int) -> None:
    """Each leaf takes a Newton step for every class. Its `values` first count its rows of each."""
    width, scores, leaves = fit.width, fit.scores, fit.leaves
    values, gs, hs = fit.values + (tree << fit.max_depth) * width, fit.class_sums, fit.class_sums + n_leaves * width
    for at in range(0, 2 * n_leaves * width, LANES):
        store(gs, at, full(0.0, DOUBLES))
    for row in range(fit.n_train):
        at, weight = leaves[row] * width, fit.weights[row]
        values[at + int(fit.y[row])] += weight
        for k in range(0, width, LANES):
            p = load(scores, row * width + k, DOUBLES)
            store(gs, at + k, load(gs, at + k, DOUBLES) + p * weight)
            store(hs, at + k, load(hs, at + k, DOUBLES) + p * weight * (1.0 - p))
    for at in range(0, n_leaves * width, LANES):
        step = (load(values, at, DOUBLES) - load(gs, at, DOUBLES)) / (abs(load(hs, at, DOUBLES)) + fit.l2)
        step = minimum(maximum(step * fit.learning_rate, -fit.longest_step), fit.longest_step)
        store(values, at, step)
        store(gs, at, exp(step))
    for row in range(fit.n_rows):
        own, factors, sums = scores + row * width, gs + leaves[row] * width, full(0.0, DOUBLES)
        for k in range(0, width, LANES):
            sums += load(own, k, DOUBLES) * load(factors, k, DOUBLES)
        inverse = 1 / total(sums)
        for k in range(0, width, LANES):  # The floor keeps a logit finite, and arithmetic fast.
            store(own, k, maximum(load(own, k, DOUBLES) * load(factors, k, DOUBLES) * inverse, 1e-100))


LOSSES = {"squared": (squared, add_steps), "logistic": (logistic, add_steps), "softmax": (softmax, multiply_by_steps)}
