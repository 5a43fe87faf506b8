"""Least-norm solutions of a subset's normal equations, for eight splits at once: one in each lane."""

from typing import Any

from fsbench.compiled.compiling import kernel, routine
from fsbench.compiled.structs import FLOAT, INT, Filled, Struct
from fsbench.compiled.vectors import full, sqrt, total, where
from fsbench.evaluation.linear.kernels.column_store import products
from fsbench.evaluation.linear.kernels.lanes import SHORT, VECTORS

_MAX_NULLS = 64

SYSTEM = Struct(
    "system",
    setting=FLOAT,  # The model's own: ridge's penalty, or the shrinkage.
    # A pivot below the first of these shares of its diagonal is 0. One between the two makes the factoring give up.
    collinear=FLOAT,
    well_conditioned=FLOAT,
    factor=VECTORS,  # The lower triangle, row by row, with the inverse of each diagonal item.
    n_nulls=INT,
    nulls=VECTORS,  # An orthonormal basis of the null space. A lane that needs fewer vectors has zeros.
    weights=VECTORS,
    perfect=FLOAT,  # Ridge's score is this, less the splits' sums of squared errors times their weights.
    error_weights=VECTORS,
)
system_at = SYSTEM.at


def system(max_width: int, setting: float, collinear: float, well_conditioned: float, **score: Any) -> Filled:
    return SYSTEM.fill(
        setting=setting,
        collinear=collinear,
        well_conditioned=well_conditioned,
        factor=max_width * (max_width + 1) // 2,
        n_nulls=0,
        nulls=_MAX_NULLS * max_width,
        weights=max_width,
        **{"perfect": 0.0, "error_weights": 0} | score,
    )


@kernel
def _row(factor: Any, i: int) -> Any:
    return factor + (i * (i + 1) >> 1)


@kernel
def _dot(a: Any, b: Any, length: int) -> Any:
    sums = full(0.0, SHORT)
    for i in range(length):
        sums += a[i] * b[i]
    return sums


@kernel
def _substitute_back(factor: Any, length: int, x: Any) -> None:
    for i in range(length - 1, -1, -1):
        row = _row(factor, i)
        x[i] = value = x[i] * row[i]
        for j in range(i):
            x[j] -= value * row[j]


@kernel
def _project(system: Any, width: int, x: Any) -> None:
    """Remove the part of `x` that lies in the null space."""
    for number in range(system.n_nulls):
        null = system.nulls + number * width
        part = _dot(null, x, width)
        for j in range(width):
            x[j] -= part * null[j]


@routine
def _add_null(system: Any, width: int, column: int, dependent: Any) -> None:
    """`dependent` is 1 in the lanes where the column is a combination of those before it, and 0 in the others."""
    null, row = system.nulls + system.n_nulls * width, _row(system.factor, column)
    for j in range(width):
        null[j] = 0.0 - row[j] * dependent if j < column else full(0.0, SHORT)
    null[column] = dependent
    _substitute_back(system.factor, column, null)
    for _ in range(2):  # The second turn removes what rounding left of the first.
        _project(system, width, null)
    inverse = where(dependent > 0.0, 1.0 / sqrt(_dot(null, null, width)), 0.0)
    for j in range(width):
        null[j] *= inverse
    system.n_nulls += 1


@routine
def factorise(system: Any, store: Any, width: int, weight: float, penalty: Any) -> bool:
    """Factor weight × scatter + penalty × I, or return False if it is too ill-conditioned to be solved this way."""
    factor, last = system.factor, width - 1
    for i in range(width):
        row = _row(factor, i)
        for j in range(i + 1):
            row[j] = products(store, i, j)[0] * weight
    system.n_nulls = 0
    for j in range(width):
        row = _row(factor, j)
        diagonal = row[j] + penalty
        pivot = diagonal - _dot(row, row, j)
        sound = diagonal * system.well_conditioned
        row[j] = inverse = where(pivot > sound, 1.0 / sqrt(pivot), 0.0)
        # A constant just gets no weight.
        dependent = where(pivot > sound, 0.0, where(diagonal == 0.0, 0.0, full(1.0, SHORT)))
        if total(dependent):
            doubtful = where(diagonal * system.collinear > pivot, 0.0, dependent)
            if total(doubtful) or system.n_nulls == _MAX_NULLS:
                return False
            _add_null(system, width, j, dependent)
        for i in range(j + 1, width, 4):  # Four rows at a time; past the end, the last row is repeated.
            a, b = _row(factor, i), _row(factor, i + 1 if i + 1 < last else last)
            c, d = _row(factor, i + 2 if i + 2 < last else last), _row(factor, i + 3 if i + 3 < last else last)
            of_a, of_b, of_c, of_d = a[j], b[j], c[j], d[j]
            for k in range(j):
                item = row[k]
                of_a -= a[k] * item
                of_b -= b[k] * item
                of_c -= c[k] * item
                of_d -= d[k] * item
            a[j], b[j], c[j], d[j] = of_a * inverse, of_b * inverse, of_c * inverse, of_d * inverse
    return True


@routine
def solve(system: Any, width: int) -> None:
    """Replace the right-hand side in `system.weights` by the solution."""
    x = system.weights
    _project(system, width, x)
    for i in range(width):
        row = _row(system.factor, i)
        x[i] = (x[i] - _dot(row, x, i)) * row[i]
    _substitute_back(system.factor, width, x)
    _project(system, width, x)
