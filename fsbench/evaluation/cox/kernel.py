"""Newton's method for a Cox model, with each step found by conjugate gradients.

The Hessian is never formed: a product with it takes one pass over the columns and a running sum over the rows. So
thousands of columns, or of levels, need no other method than five do.
"""

import math
from typing import Any

import numpy as np

from fsbench.compiled import vectors
from fsbench.compiled.compiling import routine
from fsbench.compiled.elementary import exp, log
from fsbench.compiled.vectors import Vector, full, load

_MOST_STEPS = 100  # Only reached without a penalty, where some columns order the events perfectly.
_CLOSE = 1e-20  # The fit ends when the gradient's square, for each event and in standard units, is this small.
_ROUGH = 1e-4  # A step is exact enough when the square of its residual has fallen to this share.
_NOISE = 1e-11  # The likelihood may seem to fall by this share through rounding alone.
_DOUBLES = Vector(np.float64, 8)


@routine
def dot(a: Any, b: Any) -> float:
    sums, whole = full(0.0, _DOUBLES), len(a) // 8 * 8
    for i in range(0, whole, 8):
        sums += load(a, i, _DOUBLES) * load(b, i, _DOUBLES)
    result = vectors.total(sums)
    for i in range(whole, len(a)):
        result += a[i] * b[i]
    return result


@routine
def times(design: Any, levels: Any, coefficients: Any, out: Any) -> None:
    """The design matrix times a vector."""
    for row in range(len(out)):
        out[row] = 0.0
    at = 0
    for j in range(len(levels)):
        if levels[j]:
            for row in range(len(out)):
                out[row] += coefficients[at + int(design[j, row])]
        else:
            coefficient = coefficients[at]
            for row in range(len(out)):
                out[row] += coefficient * design[j, row]
        at += levels[j] or 1


@routine
def add_transposed(design: Any, levels: Any, by_row: Any, out: Any) -> None:
    """Add the transposed design matrix times a vector."""
    at = 0
    for j in range(len(levels)):
        if levels[j]:
            for row in range(len(by_row)):
                out[at + int(design[j, row])] += by_row[row]
        else:
            out[at] += dot(design[j], by_row)
        at += levels[j] or 1


@routine
def over_risk_sets(sets: Any, by_row: Any, running: Any, out: Any) -> None:
    """For each event, the sum over the rows at risk."""
    running[0] = total = 0.0
    for row in range(len(by_row)):
        running[row + 1] = total = total + by_row[row]
    for event in range(len(out)):
        gone = sets.fractions[event]
        out[event] = gone * running[sets.starts[event]] + (1 - gone) * running[sets.ends[event]]


@routine
def over_events(sets: Any, by_event: Any, running: Any, out: Any) -> None:
    """For each row, the sum over the events at which it was at risk."""
    for row in range(len(running)):
        running[row] = 0.0
    for event in range(len(by_event)):
        running[sets.starts[event]] += sets.fractions[event] * by_event[event]
        running[sets.ends[event]] += (1 - sets.fractions[event]) * by_event[event]
    total = 0.0
    for row in range(len(out), 0, -1):
        out[row - 1] = total = total + running[row]


@routine
def gather(values: Any, levels: Any, sets: Any, design: Any, spreads: Any) -> None:
    """Copy the train rows, centre the numeric columns, and find each coefficient's mean square."""
    at = 0
    for j in range(len(levels)):
        first, total = 0.0 if levels[j] else values[j, sets.order[0]], 0.0  # So a constant becomes exactly 0.
        for row in range(len(sets.order)):
            design[j, row] = values[j, sets.order[row]] - first
            total += design[j, row]
        for row in range(len(sets.order)):
            if levels[j]:
                spreads[at + int(design[j, row])] += 1 / len(sets.order)
            else:
                design[j, row] -= total / len(sets.order)
        spreads[at] += 0.0 if levels[j] else dot(design[j], design[j]) / len(sets.order)
        at += levels[j] or 1


@routine
def likelihood(sets: Any, risks: Any, hazards: Any, running: Any, at_risk: Any) -> float:
    """The log partial likelihood. It leaves each row's weighted hazard, and their sums over the risk sets."""
    highest, total = risks[0], 0.0
    for row in range(len(risks)):
        highest = risks[row] if risks[row] > highest else highest
    for row in range(len(risks)):
        hazards[row] = sets.weights[row] * exp(risks[row] - highest)
        total += sets.observed[row] * (risks[row] - highest)
    over_risk_sets(sets, hazards, running, at_risk)
    for event in range(len(at_risk)):
        total -= sets.shares[event] * log(at_risk[event])
    return total


def newton(values: Any, levels: Any, sets: Any, alpha: float, design: Any, rows: Any, columns: Any) -> None:
    """The last three arrays are to work in. `columns` begins as zeros, and its first line ends as the coefficients."""
    n, n_events, width = len(sets.order), len(sets.shares), columns.shape[1]
    risks, hazards, expected, by_row, other = rows[0, :n], rows[1, :n], rows[2, :n], rows[3, :n], rows[4, :n]
    at_risk, by_event, running = rows[5, :n_events], rows[6, :n_events], rows[7]
    beta, step, residual, direction, product, scales = (
        columns[0],
        columns[1],
        columns[2],
        columns[3],
        columns[4],
        columns[5],
    )
    gather(values, levels, sets, design, scales)
    events, best = 0.0, -math.inf
    for event in range(n_events):
        events += sets.shares[event]
    for k in range(width):  # The preconditioner: the Hessian's diagonal, roughly.
        scales[k] = 1 / (events * scales[k] + alpha) if scales[k] else 0.0

    for _ in range(_MOST_STEPS):
        times(design, levels, beta, risks)
        reached = likelihood(sets, risks, hazards, running, at_risk) - alpha / 2 * dot(beta, beta)
        if not best - _NOISE * abs(best) <= reached < math.inf:  # The step went too far: take half of it back.
            for k in range(width):
                step[k] /= 2
                beta[k] -= step[k]
            continue
        best = reached

        for event in range(n_events):
            by_event[event] = sets.shares[event] / at_risk[event]
        over_events(sets, by_event, running, expected)
        for row in range(n):
            expected[row] *= hazards[row]
            by_row[row] = sets.observed[row] - expected[row]
        for k in range(width):
            residual[k], step[k] = -alpha * beta[k], 0.0
        add_transposed(design, levels, by_row, residual)
        size = 0.0
        for k in range(width):
            direction[k] = scales[k] * residual[k]
            size += direction[k] * residual[k]
        if size <= _CLOSE * events:
            return

        enough = _ROUGH * size
        for _ in range(10 + 4 * width):
            # The Hessian times the direction.
            times(design, levels, direction, risks)
            for row in range(n):
                by_row[row] = hazards[row] * risks[row]
            over_risk_sets(sets, by_row, running, by_event)
            for event in range(n_events):
                by_event[event] = by_event[event] / at_risk[event] * sets.shares[event] / at_risk[event]
            over_events(sets, by_event, running, other)
            for row in range(n):
                by_row[row] = expected[row] * risks[row] - hazards[row] * other[row]
            for k in range(width):
                product[k] = alpha * direction[k]
            add_transposed(design, levels, by_row, product)

            length, before, size = size / dot(direction, product), size, 0.0
            if not 0 < length < math.inf:
                break
            for k in range(width):
                step[k] += length * direction[k]
                beta[k] += length * direction[k]
                residual[k] -= length * product[k]
                size += scales[k] * residual[k] * residual[k]
            if size <= enough:
                break
            for k in range(width):
                direction[k] = scales[k] * residual[k] + size / before * direction[k]
    for k in range(width):  # The last step was never checked.
        beta[k] -= step[k]
