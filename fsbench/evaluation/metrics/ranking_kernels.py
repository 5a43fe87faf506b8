"""Compiled ROC AUC and average precision, exact with ties.

Both come from counting, for each row, how many values of a reference set lie below its own. Sorting would do, but it
costs more than most models' predictions. So the reference values are dealt into buckets by size, and a row is
compared only with the few in its own bucket.
"""

import math

import numpy as np

from fsbench.basics.arrays import Array, Floats, Ints
from fsbench.compiled.compiling import kernel, signed
from fsbench.compiled.vectors import Vector, bits, count_bits, full, load, store

NAMES = ("roc_auc", "average_precision")
_AUC = 0
_FEW = 48  # Up to this many reference values are all compared, in vector instructions.
_LANES = 4  # So many values of a bucket are compared at once.
_CROWDED = 32  # A bucket of more is sorted and bisected.
_WINDOW, _WIDE = Vector(np.float64, _LANES), Vector(np.float64, _CROWDED)
_SAMPLE = 9
_HUGE = 1e300  # Stands in for infinity, so that a range of values has a width.


@kernel
def _heap_sort(values: Floats) -> None:
    end, parent = len(values), len(values) // 2
    while end > 1:
        if parent:
            parent -= 1
        else:
            end -= 1
            values[0], values[end] = values[end], values[0]
        place, value = parent, values[parent]
        while 2 * place + 1 < end:
            left = 2 * place + 1
            child = left + 1 if left + 1 < end and values[left + 1] > values[left] else left
            if values[child] <= value:
                break
            values[place] = values[child]
            place = child
        values[place] = value


@kernel
def _centre_and_width(values: Floats, sample: Floats) -> tuple[float, float]:
    """Roughly the median and half the range of the middle two thirds, which no extreme value moves."""
    for i in range(_SAMPLE):
        value, place = values[i * len(values) // _SAMPLE], i
        while place and sample[place - 1] > value:
            sample[place] = sample[place - 1]
            place -= 1
        sample[place] = value
    middle, whole = (sample[_SAMPLE - 2] - sample[1]) / 2, sample[_SAMPLE - 1] - sample[0]
    return sample[_SAMPLE // 2], middle if middle else whole if whole else 1.0


@kernel
def _find_buckets(values: Floats, centre: float, width: float, half: int, buckets: Ints) -> None:
    """From 0 to 2 · half. Buckets widen away from the centre, and every step of the rule keeps the values' order."""
    for i in range(len(values)):
        offset = values[i] - centre
        outward = half - half * (width / (abs(offset) + width))
        buckets[i] = signed(half + math.copysign(outward, offset))


@kernel
def _count_by_buckets(reference: Floats, values: Floats, ties: float, below: Floats, dealt: Floats, work: Ints) -> None:
    centre, width = _centre_and_width(reference, dealt)
    buckets = 2 * len(reference) + 1
    ends, places = work[: buckets + 2], work[buckets + 2 :]
    for bucket in range(buckets + 2):
        ends[bucket] = 0
    _find_buckets(reference, centre, width, len(reference), places)
    for i in range(len(reference)):
        ends[places[i] + 2] += 1
    total = fullest = 0
    for bucket in range(buckets + 2):
        fullest = max(fullest, ends[bucket])
        total += ends[bucket]
        ends[bucket] = total
    for i in range(len(reference)):  # Afterwards bucket b lies between ends[b] and ends[b + 1].
        place = places[i] + 1
        dealt[ends[place]] = reference[i]
        ends[place] += 1
    store(dealt, len(reference), full(math.inf, _WIDE))
    for bucket in range(buckets if fullest > _CROWDED else 0):
        if ends[bucket + 1] - ends[bucket] > _CROWDED:
            members, descents = dealt[ends[bucket] : ends[bucket + 1]], 0
            for i in range(len(members) - 1):
                descents += members[i] > members[i + 1]
            if descents:
                _heap_sort(members)

    _find_buckets(values, centre, width, len(reference), places)
    for row in range(len(values)):
        value, place = values[row], places[row]
        first, end = ends[place], ends[place + 1]
        less = most = first
        if end - first <= _LANES:  # What lies past the bucket is greater, and adds nothing.
            window = load(dealt, first, _WINDOW)
            less, most = less + count_bits(bits(window < value)), most + count_bits(bits(window <= value))
        elif end - first <= _CROWDED:
            wide = load(dealt, first, _WIDE)
            less, most = less + count_bits(bits(wide < value)), most + count_bits(bits(wide <= value))
        else:
            size = end - first
            while size > 1 and dealt[first] < dealt[end - 1]:
                half = size >> 1
                less += half * (dealt[less + half - 1] < value)
                most += half * (dealt[most + half - 1] <= value)
                size -= half
            less += size * (dealt[less] < value)
            most += size * (dealt[most] <= value)
        below[row] = less + ties * (most - less)


@kernel
def _count_below(reference: Floats, values: Floats, ties: float, below: Floats, dealt: Floats, ends: Ints) -> None:
    """For each of `values`, the number of smaller reference values, plus `ties` for each equal one."""
    if len(reference) > _FEW:
        _count_by_buckets(reference, values, ties, below, dealt, ends)
        return
    for row in range(len(values)):
        below[row] = 0.0
    for i in range(len(reference)):
        other = reference[i]
        for row in range(len(values)):
            below[row] += 1.0 if other < values[row] else ties if other == values[row] else 0.0


def score(
    outputs: Floats,
    which: int,
    positive: int,
    by_class: Ints,
    starts: Array,
    work: Floats,
    ends: Ints,
    out: Floats,
) -> None:
    n_classes, n_tests = starts.shape[1] - 1, len(by_class)
    below, dealt = work[n_tests : 3 * n_tests], work[3 * n_tests :]
    for mask in range(len(outputs)):
        for split in range(len(starts)):
            start = starts[split, 0]
            rows = starts[split, n_classes] - start
            values, total, counted = work[:rows], 0.0, 0
            for label in range(n_classes):
                first, end = starts[split, label] - start, starts[split, label + 1] - start
                members = end - first
                if members == 0 or members == rows:
                    continue
                # AUC is the same for either of two classes, and quicker for the smaller.
                smaller = 2 * members < rows + label
                if n_classes == 2 and not (smaller if which == _AUC else label == positive):
                    continue
                line = outputs[mask, 0 if n_classes == 2 else label]
                sign = -1.0 if n_classes == 2 and label == 0 else 1.0
                for i in range(rows):  # The comparison also turns NaN into a number.
                    value = sign * line[by_class[start + i]]
                    values[i] = min(value, _HUGE) if value > -_HUGE else -_HUGE
                own = values[first:end]
                # One call in a loop, since each call is compiled anew. AUC counts members below the other rows;
                # precision counts members, and then all rows, below each member.
                others = values[:first] if label == n_classes - 1 else values[end:] if label == 0 else values
                for turn in range(1 if which == _AUC else 2):
                    asked, ties = (others, 0.5) if which == _AUC else (own, 0.0)
                    _count_below(values if turn else own, asked, ties, below[turn * rows :], dealt, ends)
                part = 0.0
                if which == _AUC:
                    for i in range(len(others)):
                        part += below[i]
                    part -= members * members / 2 if len(others) == rows else 0.0  # The members among themselves.
                    total += 1 - part / (members * (rows - members))
                else:
                    for i in range(members):
                        part += (members - below[i]) / (rows - below[rows + i])
                    total += part / members
                counted += 1
            out[split, mask] = total / counted if counted else math.nan
