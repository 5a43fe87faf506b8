"""The problem of choosing columns."""

from typing import NamedTuple, Protocol

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints
from fsbench.evaluation.models.backends import BACKENDS, Backend
from fsbench.evaluation.models.evaluator import Rows
from fsbench.evaluation.problems.fitness import Fitness
from fsbench.evaluation.problems.problem import Problem


class ErrorSource(Protocol):
    def errors(self, masks: Bools) -> Floats: ...


class Score(NamedTuple):
    fitness: float
    error: float
    size: int


class SubsetProblem(Problem):
    """A candidate is a row of booleans, or a position in [0, 1]^dim that selects the columns above 0.5.

    An empty subset gets the worst fitness without being scored. Two kinds of candidate are mended, in place so that
    the search goes on from what was scored: one above `max_features` loses columns, and the run's very first gains a
    column if it has none, so that there is always a subset to return.

    Attributes:
        rows: The search's own rows, for filters. Test rows are never among them.
        max_features: The most columns that a subset may have.
        weights: The fitness's weights on the error and on the share of the columns.
        noisy: Whether each evaluation draws new splits. Nothing is cached then.
        exact_size: If set, the result has exactly this many columns. Smaller subsets may be scored on the way.
        model, metric: The model's backend, and the metric that guides the search.
        targets: (rows, targets), if the user's estimator predicts several. `rows` then hold the first.
    """

    model, metric = "knn", "accuracy"
    exact_size: int | None = None
    targets: Floats | None = None

    def __init__(
        self,
        evaluator: ErrorSource,
        rows: Rows,
        fitness: Fitness,
        rng: np.random.Generator,
        *,
        budget: int | None = None,
        max_features: int | None = None,
        noisy: bool = False,
        worst_error: float = 1.0,
        n_forced: int = 0,
    ) -> None:
        super().__init__(rows.X.shape[1], 0.0, 1.0, budget)
        self.rows, self.noisy = rows, noisy
        self.max_features = min(max_features or self.dim, self.dim)
        self._evaluator, self._rng, self.weights = evaluator, rng, fitness.weights
        # What each size adds to the fitness. Forced columns are outside `rows`, but count in every subset.
        self._prices = (self.weights[1] * np.arange(n_forced, n_forced + self.dim + 1) / (n_forced + self.dim)).tolist()
        self._empty = key_of(np.zeros(self.dim, dtype=bool))
        self._known = {self._empty: self._weigh(worst_error, self.dim)}
        self._latest: list[Score] = []
        self._nominee: Bools | None = None
        self._admitted = np.zeros(self.dim, dtype=np.intp)

    @property
    def backend(self) -> Backend:
        """What the model can do, and what it costs."""
        return BACKENDS[self.model]

    def objectives(self, candidates: Array) -> tuple[Floats, Ints]:
        """Like `evaluate`, but with error and size apart. An empty subset has the worst of both."""
        scores = self._latest if self._submit(candidates) else []
        return np.array([score.error for score in scores]), np.array([score.size for score in scores], dtype=np.intp)

    def score_of(self, candidate: Array) -> Score | None:
        """What a subset scored (its lowest, if noisy), or None if it has not been scored. This costs no budget."""
        key = key_of(as_masks(np.asarray(candidate)))
        return None if key == self._empty else self._known.get(key)

    def nominate(self, candidate: Array) -> None:
        """Return this subset in place of the best one. It must have been scored."""
        if self.score_of(candidate) is None:
            raise ValueError("only a subset that was scored can be nominated")
        self._nominee = as_masks(np.array(candidate))

    def result(self) -> tuple[Bools, Score]:
        if not self.evaluations:
            raise RuntimeError("the optimizer ended without scoring any subset")
        mask = as_masks(self.best_scored) if self._nominee is None else self._nominee
        return mask, self._known[key_of(mask)]

    def best_of_each_size(self) -> list[tuple[Bools, Score]]:
        """The best subset scored of each size, the smallest first. Of equally good ones, the earliest."""
        best: dict[int, tuple[bytes, Score]] = {}
        for key, score in self._known.items():
            if key != self._empty and (score.size not in best or score.error < best[score.size][1].error):
                best[score.size] = key, score
        return [(mask_of(best[size][0], self.dim), best[size][1]) for size in sorted(best)]

    def _score(self, batch: Array) -> list[float]:
        if not self.evaluations and not as_masks(batch[0]).any():
            batch[0, self._rng.integers(self.dim)] = 1
        if self.max_features < self.dim:
            self._trim(batch)
        masks = as_masks(batch)
        if len(masks) == 1 and not self.noisy:  # Many methods score one candidate at a time.
            if (score := self._known.get(key := key_of(masks))) is None:
                error = self._evaluator.errors(masks).item()
                score = self._known[key] = self._weigh(error, int.from_bytes(key).bit_count())
            self._latest = [score]
            return [score.fitness]
        keys, known = _keys(masks), self._known
        if self.noisy:
            rows = [row for row, key in enumerate(keys) if key != self._empty]
        else:
            rows = list({key: row for row, key in enumerate(keys) if key not in known}.values())
        fresh = {}
        if rows:
            errors = self._evaluator.errors(masks if len(rows) == len(keys) else masks[rows]).tolist()
            for row, error in zip(rows, errors, strict=True):
                key = keys[row]
                fresh[row] = score = self._weigh(error, int.from_bytes(key).bit_count())
                known[key] = min(score, known.get(key, score)) if self.noisy else score
        self._latest = [fresh.get(row) or known[key] for row, key in enumerate(keys)]
        return [score.fitness for score in self._latest]

    def _weigh(self, error: float, size: int) -> Score:
        # Every evaluation comes here, and a named tuple's own constructor would take as long as all the rest.
        return tuple.__new__(Score, (self.weights[0] * error + self._prices[size], error, size))

    def _trim(self, batch: Array) -> None:
        """Cut each candidate to the cap, keeping first the columns that it shares with the best subset.

        A cut at random would turn every method into random search when the cap is far below the number of columns.
        At least one place goes to a column from outside the best subset, or the best would be scored for ever; those
        that have had the fewest such turns come first.
        """
        masks, cap = as_masks(batch), self.max_features
        in_best = as_masks(self.best) if self.evaluations else np.zeros(self.dim, dtype=bool)
        for row in np.flatnonzero(masks.sum(axis=1) > cap):
            columns = self._rng.permutation(np.flatnonzero(masks[row]))
            shared, others = columns[in_best[columns]], columns[~in_best[columns]]
            others = others[self._admitted[others].argsort(kind="stable")]
            places = cap - min(len(shared), cap - 1)
            self._admitted[others[:places]] += 1
            dropped = np.concatenate([shared[cap - 1 :], others[places:]])
            batch[row, dropped] = False if batch.dtype == bool else np.maximum(1 - batch[row, dropped], 0)


def as_masks(candidates: Array) -> Bools:
    return candidates if candidates.dtype == bool else candidates > 0.5


def key_of(mask: Bools) -> bytes:
    return np.packbits(mask).tobytes()


def mask_of(key: bytes, length: int) -> Bools:
    return np.unpackbits(np.frombuffer(key, np.uint8), count=length).view(bool)


def _keys(masks: Bools) -> list[bytes]:
    if len(masks) == 1:
        return [key_of(masks)]
    packed = np.packbits(masks, axis=1)
    flat, width = packed.tobytes(), packed.shape[1]
    return [flat[start : start + width] for start in range(0, len(flat), width)]
