"""The ant lion's random walks, drawn from their exact distribution without being walked.

All that is used of a walk is where its t-th point lies between its lowest and its highest. Seen from that point, the
steps before and the steps after are two independent walks from 0, and the reflection principle gives the chance that
each stays between two levels. Differences of the product are the joint distribution of the depth below the point and
the height above it. Tabulating that costs O(T), and each draw O(1), where walking costs O(T) for every draw.
"""

import math

import numpy as np
from numba.extending import register_jitable

from fsbench.basics.arrays import Floats
from fsbench.compiled.compiling import standalone


@register_jitable
def _farthest(steps: int) -> int:
    """A span that a walk exceeds with a chance below 1e-18, which no float64 draw can tell from 0."""
    return min(steps, int(9.2 * math.sqrt(steps)) + 1)


@register_jitable
def _reach(steps: int) -> Floats:
    """For each level from 0 up, the chance that a walk reaches it: P(end ≥ level) + P(end > level)."""
    ends = np.zeros(_farthest(steps) + 1)
    weight = 1.0
    for level in range(steps % 2, len(ends), 2):
        ends[level] = weight
        weight *= (steps - level) / (steps + level + 2)
    return (2 * np.cumsum(ends[::-1])[::-1] - ends) / (2 * ends.sum() - ends[0])


@register_jitable
def _confine(chances: Floats, reach: Floats, width: int) -> None:
    """Multiply `chances[a]` by the chance that the walk touches neither −a nor width − a."""
    images = np.zeros(width)
    sign = 1.0
    for start in range(0, len(reach), width):
        for a, chance in enumerate(reach[start : start + width]):
            images[a] += sign * chance
        sign = -sign
    for a in range(1, width):
        chances[a] *= 1 - images[a] - images[width - a]


@register_jitable
def _tabulate(t: int, steps: int, enough: float) -> tuple[Floats, Floats]:
    """The cumulative chance of each outcome, and its place between lowest and highest, until that exceeds `enough`."""
    before, after, widest = _reach(t), _reach(steps - t), _farthest(steps)
    size = (widest + 1) * (widest + 2) // 2
    edges, readings = np.empty(size), np.empty(size)
    # Entry a of a row is the chance of a depth below a and a height of at most span + 1 − a.
    older, old, row = np.zeros(widest + 2), np.zeros(widest + 2), np.zeros(widest + 2)
    total, count = 0.0, 0
    for span in range(1, widest + 1):
        older, old, row = old, row, older
        row[1 : span + 2] = 1.0
        _confine(row, before, span + 2)
        _confine(row, after, span + 2)
        for depth in range(span + 1):
            total += max(row[depth + 1] - old[depth + 1] - old[depth] + older[depth], 0.0)
            edges[count], readings[count] = total, depth / span
            count += 1
        if total > enough:
            break
    edges[count - 1] = np.inf  # Rounding may leave the total just short of 1.
    return edges[:count], readings[:count]


@standalone("(int64, int64, float64[::1])", error_model="numpy")
def walk_readings(t: int, steps: int, uniforms: Floats) -> Floats:
    """For each uniform number in [0, 1), the point after `t` of `steps` ±1 steps, on a scale from lowest to highest."""
    edges, readings = _tabulate(t, steps, uniforms.max())
    # A guide to where each slice of [0, 1) starts makes a look-up take a step or two.
    slices = 1 << int(math.log2(len(edges)) + 1)
    guide, entry = np.empty(slices, np.intp), 0
    for k in range(slices):
        while edges[entry] * slices <= k:
            entry += 1
        guide[k] = entry
    drawn = np.empty_like(uniforms)
    for i, u in enumerate(uniforms):
        entry = guide[int(u * slices)]
        while edges[entry] <= u:
            entry += 1
        drawn[i] = readings[entry]
    return drawn
