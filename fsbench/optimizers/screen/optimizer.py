"""`screen`: least squares proposes a few subsets, and the model scores them."""

from typing import Literal

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Ints
from fsbench.evaluation.models.evaluator import Rows
from fsbench.evaluation.problems.model_problem import ModelProblem
from fsbench.evaluation.problems.subsets import SubsetProblem
from fsbench.optimizers.anneal.relevance import survey
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.filters.importance import ForestRanking
from fsbench.optimizers.filters.ranking import prefix_sizes
from fsbench.optimizers.filters.relief import prepare_relieff
from fsbench.optimizers.screen.path import Fit
from fsbench.optimizers.screen.screening import Screening, screen

_TOLERANCE = 0.01  # Of the geometric mean of the variance explained and the variance left.
_SEPARATED, _AUC_TOLERANCE = 0.98, 0.002
_MOST_SUBSETS, _REFITS, _FEWEST_SUBSETS = 400, 24, 12
_WORK = 1e7  # What the subsets may cost together, in units of one row and column of a logistic regression.
_CURVE = 24  # The most sizes that are scored.
_ROUNDS = 3  # The subsets that are left after the curve are shared among at least this many rounds of moves.
_MOST_MOVES = 40


class Screen(Optimizer):
    revision = 2
    spends_budget = False
    returns: Literal["consensus", "best"] = "consensus"

    def prepare(self) -> None:
        prepare_relieff()

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        if not isinstance(problem, ModelProblem):  # Without folds or a model to ask, the best-scoring size is taken.
            found = screen(problem.rows, [], rng, problem.max_features)
            problem.evaluate(
                masks_of([found.subset(n) for n in prefix_sizes(problem.max_features, _CURVE)], problem.dim)
            )
            return
        chosen = search_path(problem, rng)
        if self.returns == "consensus":
            problem.nominate(chosen)


def search_path(problem: ModelProblem, rng: np.random.Generator) -> Bools:
    """Score the screening's subset, then the other sizes, and then single moves from it. Returns the subset chosen."""
    screening = screened(problem, rng)
    size = problem.exact_size or chosen_size(problem, screening)
    allowed = min(allowance(problem, size), problem.budget or _MOST_SUBSETS)
    sizes = prefix_sizes(max(len(screening.path.subsets) - 1, 1), min(_CURVE, max(allowed // 4, 2)))
    curve = masks_of([screening.subset(own) for own in dict.fromkeys([size, *sizes])][:allowed], problem.dim)
    # A model that the user named decides which columns it needs. One that fsbench chose stands for any model that
    # the user may fit later, so a column that only another model can use is kept.
    named = problem.proposal is None
    resizes = named and not problem.exact_size
    errors = errors_of(problem, curve)
    best = curve[0]
    if resizes:  # A larger subset on the path was fitted to these rows, and its score flatters it.
        counts = curve.sum(axis=1)
        best = curve[np.where(counts <= size, errors + column_price(problem) * counts, np.inf).argmin()]
    if named and not problem.backend.linear and (room := min(4, (allowed - problem.evaluations) // 3)):
        best = challenged(problem, best, ranked_subsets(problem, size, room, rng))
    if screening.fit:
        best = refined(problem, screening.fit, best, allowed, weight=0.25 if named else 1, resizes=resizes)
    return best


def screened(problem: ModelProblem, rng: np.random.Generator) -> Screening:
    """The screening by which the model was chosen, if it serves; or else one that suits the model."""
    proposal, shortest, forced = problem.proposal, problem.exact_size or 0, problem.forced_rows
    if isinstance(proposal, Screening) and not problem.forced.any() and shortest < len(proposal.path.subsets):
        return proposal
    rows = problem.rows
    if n_forced := len(forced.categorical):
        rows = Rows(np.hstack([rows.X, forced.X]), rows.y, np.append(rows.categorical, forced.categorical))
    flexible = proposal is not None or not problem.backend.linear
    return screen(
        rows, problem.splits, rng, problem.max_features, shortest=shortest, n_forced=n_forced, flexible=flexible
    )


def chosen_size(problem: ModelProblem, screening: Screening) -> int:
    """The fewest columns whose merit is about the best, or that rank well-separated classes about as well."""
    path, least = screening.path, 0 if problem.forced.any() else 1
    merits = path.merits - column_price(problem) * np.arange(len(path.merits))
    left = min(path.losses[merits.argmax()], 1)
    size = max(int((merits >= merits.max() - _TOLERANCE * np.sqrt(left * (1 - left))).argmax()), least)
    if problem.rows.y.dtype.kind != "f" and size > 1 and left < 0.25:
        # Least squares goes on fitting the classes' indicators long after their order is right.
        proxy = problem.proxy({"estimator": "sklearn.linear_model.LogisticRegression", "C": 10.0})
        ranking = proxy.scorer.on(problem.rows.y, problem.splits, "roc_auc")
        if ranking.defined.any() and ranking.n_classes <= _CURVE:
            sizes = prefix_sizes(size, _CURVE // 2)
            outputs = proxy.outputs(masks_of([path.subsets[own] for own in sizes], problem.dim))
            areas = ranking.scores(outputs, proxy.logits)
            if areas.max() >= _SEPARATED:  # Otherwise it is curves or interactions that separate them.
                return sizes[(areas >= areas.max() - _AUC_TOLERANCE).argmax()]
    return size


def column_price(problem: ModelProblem) -> float:
    """What the fitness charges for one column, in units of error."""
    return problem.weights[1] / problem.weights[0] / len(problem.forced)


def allowance(problem: ModelProblem, size: int) -> int:
    """How many subsets to score. It follows from the table's shape, not from a clock, so that runs can be repeated."""
    y = problem.rows.y
    if not problem.backend.compiled:
        return _REFITS
    outputs = 1 if y.dtype.kind == "f" else max(int(y.max()), 1)
    each = problem.backend.cost(len(y), size, outputs)
    return int(np.clip(_WORK / len(y) / each, _FEWEST_SUBSETS, _MOST_SUBSETS))


def ranked_subsets(problem: ModelProblem, size: int, count: int, rng: np.random.Generator) -> Bools:
    """The heads of a ranking that sees what least squares cannot, and keeps the related columns that it would drop."""
    slow = not problem.backend.compiled
    order = ForestRanking(trees=50, fit_rows=2000).rank(problem.rows, rng) if slow else survey(problem.rows, rng).order
    longest = min(problem.max_features, len(order))
    sizes = [size] if problem.exact_size else [min(max(size, 2) * 2**power, longest) for power in range(count)]
    return masks_of([order[:own] for own in dict.fromkeys(sizes) if own <= longest], problem.dim)


def challenged(problem: ModelProblem, held: Bools, challengers: Bools) -> Bools:
    """The subset held, or a challenger that beats it by more than a standard error over the folds."""
    if not held.any():
        return held
    for challenger, error in zip(challengers, errors_of(problem, challengers), strict=True):
        gain = errors_of(problem, held[None])[0] - error - column_price(problem) * (challenger.sum() - held.sum())
        if gain > 0:
            by_fold = problem.fold_errors(held) - problem.fold_errors(challenger)
            if gain > by_fold.std() / np.sqrt(max(len(by_fold) - 1, 1)):
                held = challenger
    return held


def refined(problem: ModelProblem, fit: Fit, held: Bools, allowed: int, *, weight: float, resizes: bool) -> Bools:
    """Make the best single move for as long as it gains more than chance would.

    Least squares lists the moves. A swap is judged by the model's gain plus `weight` times that of least squares, as
    the two err in different ways. Where the size may change, the model alone judges whether to add or drop a column.
    """
    batch = int(np.clip((allowed - problem.evaluations) // _ROUNDS, 1, _MOST_MOVES))
    for _ in range(allowed):
        size, count = int(held.sum()), min(batch, allowed - problem.evaluations)
        error, price = errors_of(problem, held[None])[0], column_price(problem)
        fit.hold(np.flatnonzero(held))
        chance = max(error, 0.01) / fit.sample.size  # What a useless column gains on the rows that it is fitted to.
        drops = fit.best_moves(count // 3 * (resizes and size > (0 if problem.forced.any() else 1)), drop=True)[0]
        adds = fit.best_moves(count // 3 * (resizes and size < problem.max_features), add=True)[0]
        swaps, gains = fit.best_moves(count - len(drops) - len(adds), drop=True, add=True)
        margins = np.concatenate(
            [
                np.full(len(drops), price),
                np.full(len(adds), -price - chance * fit.sample.critical_value(size + 1)),
                weight * gains - 2 * chance,
            ]
        )
        masks = held ^ masks_of([move[move >= 0] for move in (*drops, *adds, *swaps)], problem.dim)
        net = error - errors_of(problem, masks) + margins
        if not len(net) or net.max() <= 0:
            break
        held = masks[net.argmax()]
    return held


def errors_of(problem: ModelProblem, masks: Bools) -> Floats:
    """Only subsets that have not been scored cost budget. An empty one stands for the forced columns alone."""
    fresh = [mask for mask in masks if mask.any() and problem.score_of(mask) is None]
    if fresh:
        problem.evaluate(np.array(fresh))
    alone = None if masks.any(axis=1).all() else problem.forced_alone()
    scores = [problem.score_of(mask) or (alone and alone[1]) for mask in masks]
    return np.array([score.error if score else np.inf for score in scores])


def masks_of(subsets: list[Ints], dim: int) -> Bools:
    masks = np.zeros((len(subsets), dim), dtype=bool)
    for mask, subset in zip(masks, subsets, strict=True):
        mask[subset] = True
    return masks
