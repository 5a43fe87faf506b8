"""`auto` on a user's own table: least squares proposes a few subsets, and the model scores them."""

import numpy as np

from fsbench.arrays import Bools, Ints
from fsbench.evaluation.evaluator import Rows
from fsbench.evaluation.model_problem import ModelProblem
from fsbench.evaluation.screening.screen import Screening, screen
from fsbench.optimizers.filters.ranking import prefix_sizes

_LINEAR = ("logistic", "ridge", "lda")
_CURVE = 16  # Sizes that are scored.


def search_shortlist(problem: ModelProblem, rng: np.random.Generator) -> None:
    screening = screened(problem, rng)
    path = screening.path
    error_weight, size_weight = problem.weights
    price = size_weight / error_weight / len(problem.forced)
    size = problem.exact_size or int((path.merits - price * np.arange(len(path.merits))).argmax())
    size = max(size, 0 if problem.forced.any() else 1)
    sizes = prefix_sizes(max(len(path.subsets) - 1, 1), _CURVE)
    masks = masks_of([screening.subset(own) for own in dict.fromkeys([size, *sizes])], problem.dim)
    if size:
        problem.evaluate(masks[:1])
    problem.nominate(masks[0])
    problem.evaluate(masks[1:])


def screened(problem: ModelProblem, rng: np.random.Generator) -> Screening:
    """The screening by which the model was chosen, if it serves; or else one that suits the model."""
    hints, shortest, forced = problem.hints, problem.exact_size or 0, problem.forced_rows
    if isinstance(hints, Screening) and not problem.forced.any() and shortest < len(hints.path.subsets):
        return hints
    rows = problem.rows
    if n_forced := len(forced.categorical):
        rows = Rows(np.hstack([rows.X, forced.X]), rows.y, np.append(rows.categorical, forced.categorical))
    flexible = hints is not None or problem.model not in _LINEAR
    return screen(
        rows, problem.splits, rng, problem.max_features, shortest=shortest, n_forced=n_forced, flexible=flexible
    )


def masks_of(subsets: list[Ints], dim: int) -> Bools:
    masks = np.zeros((len(subsets), dim), dtype=bool)
    for mask, subset in zip(masks, subsets, strict=True):
        mask[subset] = True
    return masks
