"""The logistic kernel's steps: L-BFGS on top of a factored Hessian. Vectors are padded with zeros to whole lanes."""

from typing import Any

from fsbench.compiled.compiling import kernel, routine
from fsbench.compiled.vectors import full, load, total
from fsbench.compiled.vectors import store as put
from fsbench.evaluation.linear.kernels.lanes import LANES, SHORT
from fsbench.evaluation.linear.kernels.logistic_memory import HISTORY
from fsbench.evaluation.linear.kernels.logistic_passes import padded

_DAMPING = 1e-14  # The share of itself that is added to the diagonal, so that rounding leaves each pivot positive.


@kernel
def dot(a: Any, b: Any, length: int) -> float:
    sums = full(0.0, SHORT)
    for at in range(0, length, LANES):
        sums += load(a, at, SHORT) * load(b, at, SHORT)
    return total(sums)


@kernel
def add_multiple(out: Any, a: Any, factor: float, b: Any, length: int) -> None:
    """out = a + factor × b."""
    for at in range(0, length, LANES):
        put(out, at, load(a, at, SHORT) + load(b, at, SHORT) * factor)


@kernel
def _combination(factors: Any, lines: Any, stride: int, start: int, end: int) -> Any:
    even = odd = full(0.0, SHORT)
    for j in range(start, end - 1, 2):
        even += load(lines, j * stride, SHORT) * factors[j]
        odd += load(lines, (j + 1) * stride, SHORT) * factors[j + 1]
    if (end - start) & 1:
        even += load(lines, (end - 1) * stride, SHORT) * factors[end - 1]
    return even + odd


@routine
def invert(model: Any, size: int) -> None:
    """Gaussian elimination on the Hessian's upper triangle. The same steps on an identity matrix give `triangle`."""
    hessian, triangle, inverse_pivots, factors = model.hessian, model.triangle, model.inverse_pivots, model.spare
    stride = padded(size)
    for i in range(size):
        line = i * stride
        least = hessian[line + i] * _DAMPING
        hessian[line + i] += least
        for j in range(i):
            factors[j] = -hessian[j * stride + i] * inverse_pivots[j]
        for at in range(i & -LANES, size, LANES):
            put(hessian, line + at, load(hessian, line + at, SHORT) + _combination(factors, hessian + at, stride, 0, i))
        for at in range(0, i + 1, LANES):
            put(triangle, line + at, _combination(factors, triangle + at, stride, at, i))
        triangle[line + i], pivot = 1.0, hessian[line + i]
        inverse_pivots[i] = 1.0 / (pivot if pivot > least else least) if least > 0 else 0.0


@routine
def _precondition(model: Any, split: int, exact: bool, vector: Any, out: Any) -> None:
    """Multiply by the inverse of the Hessian. `vector` is overwritten.

    Unless it is `exact`, the Hessian is that at weights of 0: the columns' scatter times the classes' covariance.
    """
    length, totals, parts = model.length, model.totals + split * model.n_classes, model.spare
    size = length if exact else model.block
    for j in range(0 if exact else size):
        across = 0.0
        for i in range(j, length, size):
            across += vector[i]
        for c in range(model.n_blocks):
            vector[c * size + j] = vector[c * size + j] / totals[c + 1] + across / totals[0]
    stride = padded(size)
    for start in range(0, length, size):
        for i in range(size):
            parts[i] = dot(model.triangle + i * stride, vector + start, i + 1) * model.inverse_pivots[i]
        for at in range(0, size, LANES):
            put(out, start + at, _combination(parts, model.triangle + at, stride, at, size))


@routine
def remember(model: Any, split: int, exact: bool, count: int, share: float) -> float:
    """Keep the step just taken, `share` of `model.step`, and return by how much the first Hessian is too steep."""
    length, place = model.length, count % HISTORY
    step, change = model.steps + place * padded(length), model.changes + place * padded(length)
    for at in range(0, length, LANES):
        put(step, at, load(model.step, at, SHORT) * -share)
        put(change, at, load(model.gradient, at, SHORT) - load(model.previous, at, SHORT))
        put(model.left, at, load(change, at, SHORT))
    product = dot(step, change, length)
    model.inverse_products[place] = 1.0 / product if product > 0 else 0.0
    if exact or not product > 0:
        return 1.0
    _precondition(model, split, exact, model.left, model.right)
    return product / dot(change, model.right, length)


@routine
def find_step(model: Any, split: int, exact: bool, count: int, stretch: float) -> None:
    """Set `model.step`, which is to be subtracted from the weights, from the gradient and `count` remembered steps."""
    length, left, step, stride = model.length, model.left, model.step, padded(model.length)
    oldest = count - HISTORY if count > HISTORY else 0
    for at in range(0, length, LANES):
        put(left, at, load(model.gradient, at, SHORT))
    for age in range(count - oldest):
        place = (count - 1 - age) % HISTORY
        model.parts[place] = part = dot(model.steps + place * stride, left, length) * model.inverse_products[place]
        add_multiple(left, left, -part, model.changes + place * stride, length)
    _precondition(model, split, exact, left, step)
    for at in range(0, length, LANES):
        put(step, at, load(step, at, SHORT) * stretch)
    for number in range(oldest, count):
        place = number % HISTORY
        part = model.parts[place] - dot(model.changes + place * stride, step, length) * model.inverse_products[place]
        add_multiple(step, step, part, model.steps + place * stride, length)
