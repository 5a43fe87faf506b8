"""Which columns to keep, and how many: the shortest list that scores about as well as any longer one."""

from functools import partial

import numpy as np

from fsbench.basics.arrays import Bools
from fsbench.evaluation.problems.brief import Brief, Proposal
from fsbench.optimizers.screen.curve import Curve
from fsbench.optimizers.screen.discoveries import discoveries
from fsbench.optimizers.screen.path import Fit
from fsbench.optimizers.screen.ranking import Ranking
from fsbench.optimizers.screen.screening import screen_for

_DOUBT = 5  # How many relevant columns may stay, beyond twice those that passed the test, without proof of their use.
_ROUNDS, _MOST_SWAPS = 4, 20
_NEARLY_PERFECT, _PERFECT = 0.05, 1e-4
_MOST_PRUNED = 12


def propose(brief: Brief, rng: np.random.Generator) -> Proposal:
    found = screen_for(brief, rng)
    ranking = Ranking(found, None)
    if not brief.longest:
        return Proposal(brief.forced, ranking.subset)
    if brief.fdr is not None:
        passed = discoveries(found.fit, brief.fdr, np.flatnonzero(brief.forced))
        columns = passed.columns[: brief.longest]
        chosen = ranking.mask(np.array(columns)) if columns else ranking.subset(brief.shortest)
        return Proposal(chosen, ranking.subset, {"discoveries": columns, "groups": passed.groups})

    curve, start = Curve(brief, rng), brief.exact or max(min(found.size, brief.longest), brief.shortest)
    if not curve.splits:
        return Proposal(ranking.subset(start), ranking.subset)
    ranking, size, best = Ranking(found, None if curve.gains is None else curve.gains.sum(axis=0)), start, start
    if not brief.exact:
        size, best = curve.grown(start, ranking.relevant)
        # Few rows seldom show what a further column adds, so some relevant ones stay unless they are surely needless.
        size = max(size, min(ranking.relevant, 2 * found.size + _DOUBT, brief.longest))
    by_gain = curve.gains is not None and curve.surely_within((best, False), (size, True), -brief.tolerance)
    if not brief.exact:
        size, by_gain = curve.shrunk(size, by_gain, (size, True) if by_gain else (best, False), start)
    chosen = ranking.subset(size, by_gain=by_gain)
    if found.fit and size == brief.longest and not by_gain:
        chosen = _swapped(chosen, found.fit, brief, curve)
    if not brief.exact and size <= _MOST_PRUNED and curve.error((size, by_gain)) < _NEARLY_PERFECT:
        chosen = _pruned(chosen, brief, curve)
    return Proposal(chosen, partial(ranking.subset, by_gain=by_gain))


def _swapped(mask: Bools, fit: Fit, brief: Brief, curve: Curve) -> Bools:
    """Where no column can be added, exchange one at a time while the judges and least squares together gain by it.

    The two err in different ways, so their sum is a steadier guide than either.
    """
    count = min(_MOST_SWAPS, 2 * brief.affordable(int(mask.sum())) + 2)
    for _ in range(_ROUNDS):
        swaps, gains = fit.best_swaps(np.flatnonzero(mask), count)
        if not len(swaps):
            break
        masks = np.tile(mask, (len(swaps) + 1, 1))
        np.put_along_axis(masks[1:], swaps, np.array([False, True]), axis=1)
        errors = curve.errors_of(masks)
        net = errors[0] - errors[1:] + gains - 2 * errors[0] / fit.sample.size  # Less what luck gains, as in AIC.
        if net.max() <= 0:
            break
        mask = masks[1 + net.argmax()]
    return mask


def _pruned(mask: Bools, brief: Brief, curve: Curve) -> Bools:
    """A part of the list that predicts perfectly, if dropping columns leads to one.

    Rankings overrate a column that gives part of what others give in full.
    """
    kept, error = mask, curve.errors_of(mask[None]).item()
    for column in np.flatnonzero(mask & ~brief.forced):
        fewer = kept & (np.arange(len(mask)) != column)
        if fewer.any() and (own := curve.errors_of(fewer[None]).item()) <= max(error, _PERFECT):
            kept, error = fewer, own
    return kept if error <= _PERFECT else mask
