"""The error of a list of each size, judged on rows that had no part in ranking its columns.

Each fold screens and ranks anew, on its own train rows, and a size gets the mean error of the folds' own lists.
"""

import math
from functools import cached_property

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Split
from fsbench.evaluation.problems.brief import Brief
from fsbench.optimizers.screen.ranking import Ranking
from fsbench.optimizers.screen.sample import sampled_splits
from fsbench.optimizers.screen.screening import screen_for

_LONGEST = 512
_CELLS = 600_000  # Rows times columns. A larger table is judged on a sample of its rows,
_FEWEST_ROWS, _MOST_ROWS = 2000, 10_000  # within these limits.
_FEWEST_FOLDS = 3  # Folds beyond these are used until they test `_FEWEST_ROWS`.
_STEP = 1.3  # Between neighbouring sizes that are tried. Steps away from the screening's size grow by this factor too.
_OUTCLASSED = 5  # Nobody would use a model that errs so many times as much as the other, so it has no say.

Candidate = tuple[int, bool]  # A size, and whether the trees alone rank the columns.


class Curve:
    """Lists are scored when they are first asked for.

    Attributes:
        splits: The folds that judge. There are none if the metric is undefined on all of them.
        gains: What trees gain from each column in each fold, or None if no judge could use their ranking.
    """

    def __init__(self, brief: Brief, rng: np.random.Generator) -> None:
        most = int(np.clip(_CELLS // min(len(brief.forced), _LONGEST), _FEWEST_ROWS, _MOST_ROWS))
        self._brief, self._rng = brief, rng
        self.splits: list[Split] = []
        self._judges, tested = [], 0
        for split in sampled_splits(brief.rows, brief.splits, most, rng)[::-1]:  # Going forward, the last are longest.
            if len(self.splits) < _FEWEST_FOLDS or tested < _FEWEST_ROWS:
                judges = [judge.on([split]) for judge in brief.judges]
                if judges[0].scorer.defined.all():
                    self.splits.append(split)
                    self._judges.append(judges)
                    tested += len(split[1])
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
        self._errors(candidates := [(size, False) for size in sizes])
        lowest = np.min([self._known[own].mean(axis=1) for own in candidates], axis=0)
        self._weights = self._weights * (lowest <= _OUTCLASSED * max(lowest.min(), 0) + self._brief.tolerance)
        errors = self._errors(candidates)
        means = errors.mean(axis=0)
        noise = np.maximum(_noise(errors), [_noise(errors[:, [0, place]]) for place in range(len(sizes))])
        best = (means + noise * (np.array(sizes) > max(relevant, start))).argmin()
        excess = means - means[best] - self._brief.tolerance
        if (first := int((excess <= 0).argmax())) == 0:
            return start, sizes[best]
        between = np.interp(0, excess[[first, first - 1]], np.log([sizes[first], max(sizes[first - 1], 1)]))
        return max(math.ceil(round(math.exp(between), 9)), sizes[first - 1] + 1), sizes[best]

    def shrunk(self, size: int, by_gain: bool, best: Candidate, start: int) -> Candidate:
        """Step down from `size` for as long as a list, by either ranking, is surely within the tolerance of `best`.

        The steps may pass over `start`, the screening's own size, so that is tried first.
        """
        # Three columns that matter only together show in no test of pairs, and trees miss them in a longer list.
        for shortcut in [(start, False)] + [(3, True)] * (self.gains is not None):
            if size > shortcut[0] and self._is_enough(shortcut, best):
                size, by_gain = shortcut
        while size > self._brief.shortest:
            fewer = min(round(size / _STEP), size - 1)
            kinds = (by_gain,) if self.gains is None else (by_gain, not by_gain)
            enough = (own for own in kinds if self._is_enough((fewer, own), best))
            if (found := next(enough, None)) is None:
                break
            size, by_gain = fewer, found
        return size, by_gain

    def surely_within(self, held: Candidate, other: Candidate, margin: float) -> bool:
        """Whether the error of `other`, and two standard errors, exceed that of `held` by no more than `margin`."""
        errors = self._errors([held, other])
        noise = max(_noise(errors), _noise(self._errors([own for own in self._known if own[0] >= held[0]])))
        return bool(np.diff(errors.mean(axis=0)).item() + 2 * noise <= margin)

    def error(self, candidate: Candidate) -> float:
        return float(self._errors([candidate]).mean())

    def errors_of(self, masks: Bools) -> Floats:
        """The mean errors of given lists. These flatter a list that was chosen on the same rows."""
        counting = np.flatnonzero(self._weights)
        errors = np.mean([[judges[place].errors(masks) for place in counting] for judges in self._judges], axis=0)
        return np.average(errors, 0, self._weights[counting])

    def _is_enough(self, candidate: Candidate, best: Candidate) -> bool:
        """A list within the tolerance of a perfect score needs no test."""
        tolerance = self._brief.tolerance
        return self.error(candidate) <= tolerance or self.surely_within(best, candidate, tolerance)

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
        return [
            Ranking(screen_for(self._brief.on(train), self._rng), None if self.gains is None else self.gains[fold])
            for fold, (train, _) in enumerate(self.splits)
        ]


def _noise(errors: Floats) -> float:
    """The standard error of the difference between two candidates' means, pooled over all of them."""
    left = errors - errors.mean(axis=0)
    left -= left.mean(axis=1, keepdims=True)
    folds, candidates = errors.shape
    return math.sqrt(2 * np.square(left).sum() / max((folds - 1) * (candidates - 1), 1) / folds)
