"""What a model's kernel asks of the column store."""

from typing import NamedTuple

MAX_SOLVED = 512  # The most unknowns of a system that a kernel factors. For more, LAPACK is quicker.
MAX_HESSIAN = 1024  # With more weights than this, the logistic kernel never forms a Hessian.


class Needs(NamedTuple):
    max_width: int  # A subset with more columns in its design is fitted in NumPy.
    max_categories: int = MAX_SOLVED  # So is one with a column of more categories.
    by_class: bool = False  # Whether means and scatter are taken within each class.
    targets: bool = False  # Whether the target, or its classes' indicators, are columns too.
    products: bool = True
    standardised: bool = False


def solved_width(n_rows: int) -> int:
    """The widest subset that is quicker to solve in a kernel than in the span of its rows."""
    return min(MAX_SOLVED, 100 + n_rows)
