"""The kinds of claim. Each check says whether its claim holds, and what it saw."""

from collections.abc import Callable

import numpy as np

from fsbench.analysis import stats
from fsbench.analysis.contests.comparisons import TESTS, compare, pooled_tests
from fsbench.analysis.contests.standings import totals
from fsbench.analysis.papers.evidence import Count, Evidence, Untestable
from fsbench.analysis.report_spec import listed
from fsbench.analysis.runs.extras import returned_points
from fsbench.analysis.runs.grid import Method
from fsbench.analysis.runs.labels import p_text
from fsbench.basics.arrays import Bools, Floats
from fsbench.basics.words import counted, listing

_ROWS_TOLD = 2  # Up to so many data sets, the grounds of a lead give its numbers.
_SIGNS_OF = {"better": "+", "same": "=", "no_worse": "+="}


def order(evidence: Evidence) -> tuple[bool, str]:
    """Each tier of `order` does at least as well as all that follow it, and as all methods not named.

    With `count: most`, it need only do better than most of those.
    """
    grid, claim, digits = evidence.grid, evidence.claim, evidence.definition.tie_digits
    measure = grid.measure(claim.measure)
    _, losses = grid.losses(measure)
    name, sign, scores = {
        "rank": ("Mean ranks", 1, stats.ranks(losses, digits).mean(axis=0)),
        "wins": ("Wins", -1, -stats.win_shares(losses, digits).sum(axis=0)),
        "mean": ("Means", measure.sign, stats.settled(losses.mean(axis=0), digits)),
    }[claim.by]
    rest = dict(zip(grid.methods, stats.settled(scores).tolist(), strict=True))
    text = measure.text if claim.by == "mean" else "{:.2f}".format
    shown = listing((f"{m.label} {text(sign * rest[m])}" for m in sorted(rest, key=rest.__getitem__)), 10)
    holds, ties = True, 0
    for tier in claim.order:
        own = [rest.pop(method) for method in evidence.chosen(tier) if method in rest]
        last = max(own, default=-np.inf)
        if claim.count == "most":
            holds &= 2 * sum(last < score for score in rest.values()) > len(rest)
        else:
            holds &= last <= min(rest.values(), default=np.inf)
        ties += sum(score in own for score in rest.values())
    tied = f" The order rests on {counted(ties, 'tie')}." if holds and ties else ""
    return holds, f"{name} in {measure.noun}: {shown}.{tied}"


def leads(evidence: Evidence) -> tuple[bool, str]:
    """The method has the best mean, other `statistic` or `run` on `count` data sets."""
    grid, claim = evidence.grid, evidence.claim
    measure = grid.measure(claim.measure)
    own, others = evidence.sides()
    sign = 1 if claim.statistic == "std" else measure.sign
    mine, best = evidence.scores([own], measure)[0], sign * (sign * evidence.scores(others, measure)).min(axis=0)
    margins = sign * (best - mine)
    alone, tied = int((margins > 0).sum()), int((margins == 0).sum())
    seen = f"{own.label} leads in {evidence.subject(measure)} on {alone} of {len(grid.rows)} and ties on {tied}"
    pairs = (f"{measure.text(a)} against {measure.text(b)}" for a, b in zip(mine, best, strict=True))
    seen += f" ({'; '.join(pairs)})." if len(grid.rows) <= _ROWS_TOLD else "."
    return evidence.enough(alone + (0 if claim.strictly else tied)), seen


def alike(evidence: Evidence) -> tuple[bool, str]:
    """On `count` data sets, no method's value is more than `factor` times another's."""
    grid, factor = evidence.grid, evidence.claim.factor
    measure = grid.measure(evidence.claim.measure)
    if len(grid.methods) < 2:
        raise Untestable("There is no other method.")
    scores = evidence.scores(grid.methods, measure)
    low, high = scores.min(axis=0), scores.max(axis=0)
    count = int((stats.settled(high - low - (factor - 1) * abs(low)) <= 0).sum())
    names = " and ".join(m.label for m in grid.methods) if len(grid.methods) == 2 else "The methods"
    verb = "tie" if factor == 1 else f"lie within a factor of {factor:g}"
    return evidence.enough(count), f"{names} {verb} in {evidence.subject(measure)} on {count} of {len(grid.rows)}."


def within(evidence: Evidence) -> tuple[bool, str]:
    """Every method's value lies within `bounds` on every data set."""
    grid, (low, high) = evidence.grid, sorted(evidence.claim.bounds)
    measure = grid.measure(evidence.claim.measure)
    scores = evidence.scores(grid.methods, measure)
    count = int(((low <= scores) & (scores <= high)).all(axis=0).sum())
    span = f"from {scores.min():g} to {scores.max():g}"
    seen = f"Ours runs {span} in {evidence.subject(measure)}, and is inside on {count} of {len(grid.rows)}."
    evidence.counts.append(Count(count, len(grid.rows), len(grid.rows)))
    return count == len(grid.rows), seen


def dominates(evidence: Evidence) -> tuple[bool, str]:
    """On `count` data sets, the method is no worse than any other in either mean search accuracy or mean size."""
    grid, (own, others) = evidence.grid, evidence.sides()
    measures = [grid.measure(name) for name in ("search_accuracy", "n_selected")]
    margins = np.array([m.sign * (evidence.scores(others, m) - evidence.scores([own], m)) for m in measures])
    accurate, small = (margins >= 0).all(axis=1).sum(axis=1)
    count = int(_dominant(margins, evidence.claim.strictly).all(axis=0).sum())
    seen = f"{own.label} leads or ties in {measures[0].noun} on {accurate} of {len(grid.rows)}"
    return evidence.enough(count), f"{seen} and in size on {small}; it dominates on {count}."


def front_dominates(evidence: Evidence) -> tuple[bool, str]:
    """On `count` data sets, in most runs, the method's front dominates all that the others found on that split."""
    own, others = evidence.sides()
    shares, count = [], 0
    for row in evidence.grid.rows:
        fronts, *rivals = (returned_points(method, row) for method in (own, *others))
        repeats = set(fronts).intersection(*rivals)
        won = sum(
            all(
                _dominant((point - fronts[r]).T, evidence.claim.strictly).any()
                for rival in rivals
                for point in rival[r]
            )
            for r in repeats
        )
        count += 2 * won > len(repeats)
        shares.append(f"{won} of {len(repeats)} on {row.name}")
    return evidence.enough(count), f"Runs in which the front holds a dominating subset: {listing(shares)}. Most must."


def pooled(evidence: Evidence) -> tuple[bool, str]:
    """On the runs of all data sets together, both tests find the `outcome` against each other method."""
    evidence.require_papers_runs()
    measure, (own, others) = evidence.grid.measure(evidence.claim.measure), evidence.sides()
    claim, holds, seen = evidence.claim, True, []
    for other in others:
        found = pooled_tests(evidence.grid, own, other, measure, evidence.definition.continuity, claim.averaged)
        if None in found:
            raise Untestable("There are too few runs for a test.")
        holds &= all(outcome and outcome.sign in _SIGNS_OF[claim.outcome] for outcome in found)
        told = (
            f"{name} p = {p_text(o.p)} {o.sign}".removesuffix(" =")
            for name, o in zip(TESTS.values(), found, strict=True)
            if o
        )
        seen.append(f"{own.label} against {other.label}: {', '.join(told)}.")
    return holds, " ".join(seen)


def differs(evidence: Evidence) -> tuple[bool, str]:
    """The method differs significantly from each of `against` on `count` data sets: one count, or one for each."""
    grid, claim = evidence.grid, evidence.claim
    measure = grid.measure(claim.measure)
    own, others = evidence.sides()
    wanted = claim.count if isinstance(claim.count, list) else listed(claim.count) * len(others)
    if len(wanted) != len(others):
        raise Untestable(f"The claim has {len(wanted)} counts for {len(others)} methods.")
    counts = [len(grid.rows) - _signs(evidence, own, other).count("=") for other in others]
    seen = ", ".join(f"{other.label} on {count}" for other, count in zip(others, counts, strict=True))
    holds = all(abs(ours - theirs) <= evidence.slack for ours, theirs in zip(counts, wanted, strict=True))
    return holds, f"{measure.label} differs from {seen}, of {len(grid.rows)}."


def significant(evidence: Evidence) -> tuple[bool, str]:
    """On `count` data sets, the test finds the `outcome` for the method against each of `against`."""
    (own, others), measure = evidence.sides(), evidence.grid.measure(evidence.claim.measure)
    holds, seen = True, []
    for other in others:
        signs = _signs(evidence, own, other)
        holds &= evidence.enough(sum(sign in _SIGNS_OF[evidence.claim.outcome] for sign in signs))
        seen.append(f"better than {other.label} on {signs.count('+')} of {len(signs)} and worse on {signs.count('−')}")
    return holds, f"In {measure.noun}, {own.label} is significantly {'; '.join(seen)}."


def does_well(evidence: Evidence) -> tuple[bool, str]:
    """At every value of `along`, each form of the method is in the better half by summed means, or beats `against`."""
    grid, claim = evidence.grid, evidence.claim
    measure = grid.measure(claim.measure)
    groups = grid.methods, evidence.chosen(claim.method), evidence.chosen(claim.against or {})
    everyone, own, others = (totals(grid.only(methods), measure, claim.along) for methods in groups)
    if not (everyone and own and others) or np.isnan(everyone.losses).any():
        raise Untestable(f"Not every method was run at every {claim.along}.")
    places = 1 + (stats.settled(everyone.losses[None] - own.losses[:, None]) < 0).sum(axis=1)
    ahead = stats.settled(others.losses.min(axis=0) - own.losses) > 0
    told = (f"{name} {low} to {high}" for name, low, high in zip(own.names, places.min(1), places.max(1), strict=True))
    seen = f"Places among {len(everyone.names)} in summed {measure.noun}: {', '.join(told)}."
    seen += f" Ahead of {listing(others.names)} in {ahead.sum()} of {ahead.size} cases." * bool(claim.against)
    return bool(((2 * places <= len(everyone.names)) | ahead).all()), seen


def untestable(evidence: Evidence) -> tuple[bool, str]:
    """No run can decide the claim; its `note` says why."""
    raise Untestable("")


def _signs(evidence: Evidence, own: Method, other: Method) -> str:
    """The sign of the test on each data set."""
    evidence.require_papers_runs()
    grid, claim, continuity = evidence.grid, evidence.claim, evidence.definition.continuity
    found = [compare(grid, row, own, other, grid.measure(claim.measure), claim.test, continuity) for row in grid.rows]
    if None in found:
        raise Untestable("There are too few runs for a test.")
    return "".join(outcome.sign for outcome in found if outcome)


def _dominant(margins: Floats, strictly: bool) -> Bools:
    """Along the first axis: behind in nothing and, if `strictly`, ahead in something."""
    return (margins.min(axis=0) >= 0) & ((margins.max(axis=0) > 0) | (not strictly))


# Each check, with the keys that its claims must have.
CHECKS: dict[str, tuple[Callable[[Evidence], tuple[bool, str]], tuple[str, ...]]] = {
    "order": (order, ("order",)),
    "leads": (leads, ("method",)),
    "differs": (differs, ("method", "count")),
    "significant": (significant, ("method",)),
    "does_well": (does_well, ("method", "along")),
    "alike": (alike, ()),
    "within": (within, ("bounds",)),
    "dominates": (dominates, ("method",)),
    "front_dominates": (front_dominates, ("method",)),
    "pooled": (pooled, ("method",)),
    "untestable": (untestable, ("note",)),
}
