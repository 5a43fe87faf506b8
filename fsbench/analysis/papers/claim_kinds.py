"""The kinds of claim. Each check returns the support for its claim, as `evidence.py` defines it, and what it saw."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from fsbench.analysis import stats
from fsbench.analysis.contests.comparisons import POOLED_TESTS, Outcome, compare, pooled_tests
from fsbench.analysis.papers.evidence import FIRM, Count, Duels, Evidence, Untestable, at_least, support
from fsbench.analysis.report_spec import listed
from fsbench.analysis.runs.extras import returned_points
from fsbench.analysis.runs.grid import Method
from fsbench.analysis.runs.labels import p_text
from fsbench.basics.arrays import Floats
from fsbench.basics.words import counted, listing

_ROWS_TOLD = 2  # Up to so many data sets, the grounds of a lead give its numbers.
# For each `outcome` that a claim may state, the support that a test's sign gives it. A test that finds no difference
# does not show that there is none, so it never contradicts a claim.
_SUPPORT = {
    "better": {"+": FIRM, "=": -1, "−": -FIRM},
    "same": {"+": -FIRM, "=": FIRM, "−": -FIRM},
    "no_worse": {"+": FIRM, "=": FIRM, "−": -FIRM},
}


def order(evidence: Evidence) -> tuple[int, str]:
    """Each tier of `order` does at least as well as all that follow it, and as all methods not named.

    With `count: most`, it need only do better than most of those.
    """
    grid, claim, measure, digits = evidence.grid, evidence.claim, evidence.measure, evidence.definition.tie_digits
    _, losses = grid.losses(measure)
    name, sign, scores = {
        "rank": ("Mean ranks", 1, stats.ranks(losses, digits).mean(axis=0)),
        "wins": ("Wins", -1, -stats.win_shares(losses, digits).sum(axis=0)),
        "mean": ("Means", measure.sign, stats.settled(losses.mean(axis=0), digits)),
    }[claim.by]
    rest = dict(zip(grid.methods, stats.settled(scores).tolist(), strict=True))
    text = measure.text if claim.by == "mean" else "{:.2f}".format
    shown = listing((f"{m.label} {text(sign * rest[m])}" for m in sorted(rest, key=rest.__getitem__)), 10)
    found, seen, most = [], [f"{name} in {measure.noun}: {shown}."], claim.count == "most"
    for tier in claim.order:
        own = {method: rest.pop(method) for method in evidence.chosen(tier) if method in rest}
        for method in own if rest else ():
            duels = evidence.overall(method, list(rest), [score - own[method] for score in rest.values()])
            found.append(at_least(len(rest) // 2 + 1 if most else len(rest), duels.ahead(strictly=most)))
            seen.append(_overall_text(method, list(rest), duels))
    return min(found, default=FIRM), " ".join(seen)


def _overall_text(own: Method, others: list[Method], duels: Duels) -> str:
    better, worse = ([m.label for m, d in zip(others, duels.directions, strict=True) if d == way] for way in (1, -1))
    word = "significantly ahead of" if better else "significantly behind" if worse else "not told apart from"
    told = f"{own.label} is {word} {others[0].label}"
    if len(others) > 1:
        behind = listing(worse, 3) or "none"
        told = f"{own.label} is significantly ahead of {len(better)} of {len(others)} rivals and behind {behind}"
    if np.isnan(duels.p).all():
        fewest = stats.fewest_pairs(len(others))
        return f"A test across data sets would take {fewest} of them. By tests that agree on every one, {told}."
    return f"Across the data sets, {told}" + (f" (p = {p_text(duels.p[0])})." if len(others) == 1 else ".")


def leads(evidence: Evidence) -> tuple[int, str]:
    """The method has the best mean, other `statistic` or `run` on `count` data sets."""
    claim, measure, total = evidence.claim, evidence.measure, len(evidence.grid.rows)
    own, others = evidence.sides()
    duels = evidence.by_data_set(own, others, measure)
    found = evidence.enough(duels.ahead(claim.strictly).min(axis=0))
    if total <= _ROWS_TOLD:
        mine, theirs, best = (
            evidence.scores([own], measure)[0],
            evidence.scores(others, measure),
            duels.margins.argmin(0),
        )
        told = (
            f"{measure.text(mine[i])} against {measure.text(theirs[j, i])} for {others[j].label} on {row.name} "
            + ("(no test)" if np.isnan(p := duels.p[j, i]) else f"({'adjusted ' * (len(others) > 1)}p = {p_text(p)})")
            for i, (row, j) in enumerate(zip(evidence.grid.rows, best, strict=True))
        )
        return found, f"In {evidence.subject}, {own.label} has {', and '.join(told)}."
    first, last = duels.ahead(strictly=True).min(axis=0), duels.ahead(strictly=False).min(axis=0)
    ahead, behind, tested = first[first > 0], last[last < 0], not np.isnan(duels.p).all()
    won, lost = (
        f" ({(abs(part) == FIRM).sum()} significantly)" * (tested and len(part) > 0) for part in (ahead, behind)
    )
    seen = f"{own.label} leads in {evidence.subject} on {len(ahead)} of {total} data sets{won}, ties on "
    seen += f"{total - len(ahead) - len(behind)} and is behind on {len(behind)}{lost}."
    if not tested:
        return found, f"{seen} Single runs allow no test."
    # Differences that are each within noise may add up, if the claim is about most of the data sets.
    if abs(found) < FIRM and claim.statistic == "mean" and 2 * evidence.claimed > total:
        overall = evidence.overall(own, others, [found] * len(others))
        found *= FIRM if overall.directions.min() == found else 1
        seen += f" {_overall_text(own, others, overall)}"
    return found, seen


def alike(evidence: Evidence) -> tuple[int, str]:
    """On `count` data sets, no method's value is more than `factor` times another's."""
    grid, measure, factor = evidence.grid, evidence.measure, evidence.claim.factor
    scores = evidence.scores(grid.methods, measure)
    low, high = scores.min(axis=0), scores.max(axis=0)
    close = stats.settled(high - low - (factor - 1) * abs(low)) <= 0
    tests = [evidence.by_data_set(own, evidence.rivals(own), measure).directions for own in grid.methods]
    differing = np.array([tests[lowest][:, i].any() for i, lowest in enumerate(scores.argmin(axis=0))]) & ~close
    names = " and ".join(m.label for m in grid.methods) if len(grid.methods) == 2 else "The methods"
    verb = "tie" if factor == 1 else f"lie within a factor of {factor:g}"
    seen = f"{names} {verb} in {evidence.subject} on {close.sum()} of {counted(len(close), 'data set')}"
    seen += f", and differ significantly on {differing.sum()}." if not close.all() else "."
    return evidence.enough(support(close, close | differing)), seen


def within(evidence: Evidence) -> tuple[int, str]:
    """Every method's value lies within `bounds` on every data set."""
    grid, measure, bounds = evidence.grid, evidence.measure, sorted(evidence.claim.bounds)
    scores = evidence.scores(grid.methods, measure)
    nearest = np.clip(scores, *bounds)
    inside, far = scores == nearest, np.zeros(scores.shape, dtype=bool)
    for i, j in np.argwhere(~inside) if evidence.claim.statistic == "mean" else ():
        p, effect = stats.signed_rank(grid.methods[i].values(grid.rows[j], measure) - nearest[i, j])
        far[i, j] = p <= stats.ALPHA and effect * (scores[i, j] - nearest[i, j]) > 0
    count, total = int(inside.all(axis=0).sum()), len(grid.rows)
    evidence.counts.append(Count(count, total, total))
    seen = f"Our {evidence.subject} runs from {scores.min():g} to {scores.max():g}. It is within the bounds on {count} "
    seen += f"of {counted(total, 'data set')}, and significantly outside on {far.any(axis=0).sum()}."
    return int(support(inside, inside | far).min()), seen


def dominates(evidence: Evidence) -> tuple[int, str]:
    """On `count` data sets, the method is no worse than any other in either mean search accuracy or mean size."""
    own, others = evidence.sides()
    measures = [evidence.grid.measure(name) for name in ("search_accuracy", "n_selected")]
    duels = [evidence.by_data_set(own, others, measure) for measure in measures]
    level = np.array([duel.ahead(strictly=False) for duel in duels])
    better = np.max([duel.ahead(evidence.claim.strictly) for duel in duels], axis=0)
    found = np.minimum(level.min(axis=0), better).min(axis=0)
    accurate, small = (level > 0).all(axis=1).sum(axis=1)
    seen = f"{own.label} leads or ties in {measures[0].noun} on {accurate} of {counted(len(found), 'data set')}"
    return evidence.enough(found), f"{seen} and in size on {small}; it dominates on {(found > 0).sum()}."


def front_dominates(evidence: Evidence) -> tuple[int, str]:
    """On `count` data sets, the method's front dominates all that the others found on the same split.

    It must do so in most runs or, with `statistic: best`, in any.
    """
    (own, others), claim = evidence.sides(), evidence.claim
    found, seen = [], []
    for row in evidence.grid.rows:
        fronts, *rivals = (returned_points(method, row) for method in (own, *others))
        won = [
            all(_dominated(point, fronts[repeat], claim.strictly) for rival in rivals for point in rival[repeat])
            for repeat in set(fronts).intersection(*rivals)
        ]
        p, share = stats.signed_rank(np.where(won, 1, -1))  # On differences of one size, this is the sign test.
        found.append(FIRM if claim.statistic == "best" and any(won) else int(support(share > 0, p <= stats.ALPHA)))
        seen.append(f"{sum(won)} of {counted(len(won), 'run')} on {row.name}")
    needs = "one such run" if claim.statistic == "best" else "more than half"
    told = f"The front of {own.label} holds a dominating subset in {listing(seen)}; the claim needs {needs}."
    return evidence.enough(found), told


def _dominated(point: Floats, front: Floats, strictly: bool) -> bool:
    """Whether some point of the front is behind in nothing and, if `strictly`, ahead in something."""
    margins = point - front
    return bool(((margins.min(axis=1) >= 0) & ((margins.max(axis=1) > 0) | (not strictly))).any())


def pooled(evidence: Evidence) -> tuple[int, str]:
    """On the runs of all data sets together, both tests find the `outcome` against each other method."""
    (own, others), claim, continuity = evidence.sides(), evidence.claim, evidence.definition.continuity
    found, seen = [], []
    for other in others:
        made = _made(evidence, pooled_tests(evidence.grid, own, other, evidence.measure, continuity, claim.averaged))
        found += [_SUPPORT[claim.outcome][outcome.sign] for outcome in made]
        told = (f"{POOLED_TESTS[o.test]} p = {p_text(o.p)}{['', ' (better)', ' (worse)'][o.direction]}" for o in made)
        seen.append(f"{own.label} against {other.label}: {', '.join(told)}.")
    return min(found), " ".join(seen)


def differs(evidence: Evidence) -> tuple[int, str]:
    """The method differs significantly from each of `against` on `count` data sets: one count, or one for each."""
    (own, others), claim, total = evidence.sides(), evidence.claim, len(evidence.grid.rows)
    wanted = claim.count if isinstance(claim.count, list) else listed(claim.count) * len(others)
    if len(wanted) != len(others):
        raise Untestable(f"The claim has {len(wanted)} counts for {len(others)} methods.")
    counts = np.array([total - _signs(evidence, own, other).count("=") for other in others])
    seen = listing(f"from {other.label} on {count}" for other, count in zip(others, counts, strict=True))
    found = support(abs(counts - wanted) <= evidence.slack, counts - wanted >= -evidence.slack).min()
    return int(found), f"Of {counted(total, 'data set')}, {own.label} differs in {evidence.subject} {seen}."


def significant(evidence: Evidence) -> tuple[int, str]:
    """On `count` data sets, the test finds the `outcome` for the method against each of `against`."""
    own, others = evidence.sides()
    found, seen = [], []
    for other in others:
        signs = _signs(evidence, own, other)
        found.append(evidence.enough([_SUPPORT[evidence.claim.outcome][sign] for sign in signs]))
        scope = counted(len(signs), "data set")
        seen.append(f"better than {other.label} on {signs.count('+')} of {scope} and worse on {signs.count('−')}")
    return min(found), f"In {evidence.subject}, {own.label} is significantly {'; '.join(seen)}."


def does_well(evidence: Evidence) -> tuple[int, str]:
    """At every value of `along`, each form of the method has a better mean than most methods, or beats `against`."""
    grid, claim = evidence.grid, evidence.claim
    steps = {method.settings.get(claim.along) for method in grid.methods}
    if None in steps or len({len(grid.select({claim.along: step})) for step in steps}) > 1:
        raise Untestable(f"Not every method was run at every {claim.along}.")
    found = []
    for own in evidence.chosen(claim.method):
        peers = grid.distinct().only(grid.select({claim.along: own.settings[claim.along]}))
        most = replace(claim, order=[own.settings], by="mean", count="most")
        among, beats = order(evidence._replace(grid=peers, claim=most))[0], -FIRM
        if claim.against:
            beats = order(evidence._replace(grid=peers.only([own, *peers.select(claim.against)]), claim=most))[0]
        found.append((among, beats))
    (in_half, ahead), cases = (np.array(found) > 0).sum(axis=0), counted(len(found), "case")
    seen = f"Each form at each setting is a case. In mean {evidence.subject}, {own.label_with({})} is in the better "
    seen += f"half of {len(peers.methods)} methods in {in_half} of {cases}"
    rivals = listing(dict.fromkeys(method.label_with({}) for method in grid.select(claim.against)))
    return int(np.max(found, axis=1).min()), seen + (f", and ahead of {rivals} in {ahead}." if rivals else ".")


def untestable(evidence: Evidence) -> tuple[int, str]:
    """No run can decide the claim; its `note` says why."""
    raise Untestable("")


def _signs(evidence: Evidence, own: Method, other: Method) -> str:
    """The sign of the test on each data set."""
    grid, test = evidence.grid, (evidence.claim.test, evidence.definition.continuity)
    found = [compare(grid, row, own, other, evidence.measure, *test) for row in grid.rows]
    return "".join(outcome.sign for outcome in _made(evidence, found))


def _made(evidence: Evidence, outcomes: list[Outcome | None]) -> list[Outcome]:
    """A claim about what a test finds is judged only by tests as strong as the paper's."""
    evidence.require_papers_runs()
    if any(not outcome or outcome.would_take for outcome in outcomes):
        raise Untestable("There are too few runs for a test.")
    return list(filter(None, outcomes))


# Each check, with the keys that its claims must have.
CHECKS: dict[str, tuple[Callable[[Evidence], tuple[int, str]], tuple[str, ...]]] = {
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
