"""Which columns to keep, and how many: the shortest list that scores about as well as any longer one.

A list is judged on folds whose rows had no part in ranking its columns: each fold screens and ranks anew, on its own
train rows, and a size gets the mean score of the folds' own lists of that size.
"""

import math
from functools import cached_property

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Ints, Split
from fsbench.evaluation.problems.brief import Brief, Proposal
from fsbench.optimizers.screen.discoveries import discoveries
from fsbench.optimizers.screen.ranking import Ranking
from fsbench.optimizers.screen.sample import sampled_splits
from fsbench.optimizers.screen.screening import screen

_LONGEST = 512
_CELLS = 600_000  # Rows times columns. A larger table is judged on a sample of its rows,
_FEWEST_ROWS, _MOST_ROWS = 2000, 10_000  # within these limits.
_STEP = 1.3  # Between neighbouring sizes that are tried. Steps away from the screening's size grow by this factor too.
_SURE = 2  # Standard errors that it takes to give up a column that passed the screening's test.


def propose(brief: Brief, rng: np.random.Generator) -> Proposal:
    found = screen(brief.rows.plain, brief.splits, rng, brief.forced, brief.longest, brief.exact or 0, brief.flexible)
    if not brief.longest:
        return Proposal(brief.forced, Ranking(found, None).subset)
    if brief.fdr is not None:
        passed = discoveries(found.sample, brief.fdr, np.flatnonzero(brief.forced), found.pairs)
        columns = passed.columns[: brief.longest]
        ranking = Ranking(found, None)
        chosen = ranking.mask(np.array(columns)) if columns else ranking.subset(brief.shortest)
        return Proposal(chosen, ranking.subset, {"discoveries": columns, "groups": passed.groups})

    most = int(np.clip(_CELLS // min(len(brief.forced), _LONGEST), _FEWEST_ROWS, _MOST_ROWS))
    curve = _Curve(brief, sampled_splits(brief.rows, brief.splits, most, rng), rng)
    ranking = Ranking(found, None if curve.gains is None else curve.gains.sum(axis=0))
    size = best = brief.exact or max(min(found.size, brief.longest), brief.shortest)
    if not curve.splits:
        return Proposal(ranking.subset(size), ranking.subset)
    if not brief.exact:
        size, best = curve.grown(size, found.relevant)
    rival = curve.gains is not None and size > 0 and curve.surely_below((size, False), (size, True), -brief.tolerance)
    if not brief.exact and size <= max(found.size, 1):
        size, rival = curve.shrunk(size, rival, (size, True) if rival else (best, False))
    return Proposal(ranking.subset(size, by_gain=rival), lambda own: ranking.subset(own, by_gain=rival))


Candidate = tuple[int, bool]  # A size, and whether the trees alone rank the columns.


class _Curve:
    """Each fold's error for lists of any size, which are scored when they are first asked for."""

    def __init__(self, brief: Brief, splits: list[Split], rng: np.random.Generator) -> None:
        self._brief, self._rng = brief, rng
        judges = [[judge.on([split]) for judge in brief.judges] for split in splits]
        self.splits = [split for split, own in zip(splits, judges, strict=True) if own[0].scorer.defined.all()]
        self._judges = [own for own in judges if own[0].scorer.defined.all()]
        self._weights = np.array([judge.weight for judge in brief.judges])
        self._known: dict[Candidate, Floats] = {}
        self.gains = brief.gains(self.splits) if brief.flexible and self.splits else None

    def grown(self, start: int, relevant: int) -> tuple[int, int]:
        """The first size from `start` on that is within the tolerance of the best, and that best size.

        Past the `relevant` columns lie those that look like noise, so a list with them must win by a standard error.
        """
        sizes, longest = [start], min(self._brief.longest, _LONGEST)
        while sizes[-1] < longest:
            factor = _STEP ** (_STEP ** (len(sizes) - 1))
            sizes.append(min(max(round(sizes[-1] * factor), sizes[-1] + 1), longest))
        errors = self._errors([(size, False) for size in sizes])
        means = errors.mean(axis=0)
        best = (means + _noise(errors) * (np.array(sizes) > max(relevant, start))).argmin()
        excess = means - means[best] - self._brief.tolerance
        if (first := int((excess <= 0).argmax())) == 0:
            return start, sizes[best]
        between = np.interp(0, excess[[first, first - 1]], np.log([sizes[first], max(sizes[first - 1], 1)]))
        return max(math.ceil(round(math.exp(between), 9)), sizes[first - 1] + 1), sizes[best]

    def shrunk(self, size: int, by_gain: bool, best: Candidate) -> Candidate:
        """Step down from `size` for as long as a list, by either ranking, is surely within the tolerance of `best`."""
        self._errors([best])
        # Where one model predicts perfectly, the columns that only the other one could use are needless.
        if (perfect := self._known[best].mean(axis=1) <= self._brief.tolerance / 5).any():
            self._weights = self._weights * perfect
        while size > self._brief.shortest:
            fewer = min(round(size / _STEP), size - 1)
            kinds = (by_gain,) if self.gains is None else (by_gain, not by_gain)
            enough = (own for own in kinds if self.surely_below(best, (fewer, own), self._brief.tolerance))
            if (found := next(enough, None)) is None:
                break
            size, by_gain = fewer, found
        return size, by_gain

    def surely_below(self, held: Candidate, other: Candidate, margin: float) -> bool:
        """Whether the error of `other` surely exceeds that of `held` by no more than `margin`."""
        errors = self._errors([held, other])
        noise = max(_noise(errors), _noise(self._errors([own for own in self._known if own[0] >= held[0]])))
        return bool(np.diff(errors.mean(axis=0)).item() + _SURE * noise <= margin)

    def _errors(self, candidates: list[Candidate]) -> Floats:
        """(folds, candidates), as the judges' weighted mean."""
        if new := [candidate for candidate in dict.fromkeys(candidates) if candidate not in self._known]:
            errors = np.empty((len(new), len(self._weights), len(self.splits)))
            for fold, (ranking, judges) in enumerate(zip(self._rankings, self._judges, strict=True)):
                masks: Bools = np.array([ranking.subset(size, by_gain=by_gain) for size, by_gain in new])
                errors[:, :, fold] = np.column_stack([judge.errors(masks) for judge in judges])
            self._known.update(zip(new, errors, strict=True))
        means = np.column_stack([np.average(self._known[own], 0, self._weights) for own in candidates])
        return means + self._brief.price * np.array([size for size, _ in candidates])

    @cached_property
    def _rankings(self) -> list[Ranking]:
        brief, rankings = self._brief, []
        for fold, (train, _) in enumerate(self.splits):
            inner = [split for a, b in self.splits if min(map(len, split := (_among(train, a), _among(train, b))))]
            rows = brief.rows.take(train).plain
            found = screen(rows, inner, self._rng, brief.forced, brief.longest, brief.exact or 0, brief.flexible)
            rankings.append(Ranking(found, None if self.gains is None else self.gains[fold]))
        return rankings


def _among(rows: Ints, part: Ints) -> Ints:
    return np.flatnonzero(np.isin(rows, part))


def _noise(errors: Floats) -> float:
    """The standard error of the difference between two candidates' means, pooled over all of them."""
    left = errors - errors.mean(axis=0)
    left -= left.mean(axis=1, keepdims=True)
    folds, candidates = errors.shape
    return math.sqrt(2 * np.square(left).sum() / max((folds - 1) * (candidates - 1), 1) / folds)
