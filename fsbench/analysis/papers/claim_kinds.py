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
from fsbench.basics.arrays import Bools, Floats
from fsbench.basics.words import counted, listing

_RIVALS_NAMED = 2  # More are only counted.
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
        "rank": ("Mean ranks in", 1, stats.ranks(losses, digits).mean(axis=0)),
        "wins": ("Wins in", -1, -stats.win_shares(losses, digits).sum(axis=0)),
        "mean": ("Mean", measure.sign, stats.settled(losses.mean(axis=0), digits)),
    }[claim.by]
    rest = dict(zip(grid.methods, stats.settled(scores).tolist(), strict=True))
    text = measure.text if claim.by == "mean" else "{:.2f}".format
    shown = listing((f"{m.label} {text(sign * rest[m])}" for m in sorted(rest, key=rest.__getitem__)), 10)
    found, seen, most = [], [f"{name} {measure.noun}: {shown}."], claim.count == "most"
    for tier in claim.order:
        own = {method: rest.pop(method) for method in evidence.chosen(tier) if method in rest}
        for method in own if rest else ():
            duels = evidence.overall(method, list(rest), [score - own[method] for score in rest.values()])
            found.append(at_least(len(rest) // 2 + 1 if most else len(rest), duels.ahead(strictly=most)))
            seen.append(_overall_text(method, list(rest), duels))
            if (duels.directions * duels.margins < 0).any():
                seen.append("The test weighs the size of each difference, so it can disagree with this order.")
    return min(found, default=FIRM), " ".join(seen)


def _overall_text(own: Method, others: list[Method], duels: Duels) -> str:
    better, worse, level = (
        [other.label for other, found in zip(others, duels.directions, strict=True) if found == way]
        for way in (1, -1, 0)
    )
    parts = {"is significantly ahead of": better, "is significantly behind": worse}
    parts["does not differ significantly from"] = level
    told = " and ".join(f"{verb} {_rivals_text(names, len(others))}" for verb, names in parts.items() if names)
    if np.isnan(duels.p).all():
        return (
            f"A test across data sets needs at least {stats.fewest_pairs(len(others))} of them, so a lead counts only "
            f"if it is significant on each. By that rule, {own.label} {told}."
        )
    return f"Across the data sets, {own.label} {told}" + (f" (p = {p_text(duels.p[0])})." if len(others) == 1 else ".")


def _rivals_text(names: list[str], total: int) -> str:
    if len(names) <= _RIVALS_NAMED:
        return " and ".join(names)
    return f"all {total} rivals" if len(names) == total else f"{len(names)} of the {total} rivals"


def leads(evidence: Evidence) -> tuple[int, str]:
    """The method has the best mean, other `statistic` or `run` on `count` data sets."""
    claim, total = evidence.claim, len(evidence.grid.rows)
    own, others = evidence.sides()
    duels = evidence.by_data_set(own, others, evidence.measure)
    found = evidence.enough(duels.ahead(claim.strictly).min(axis=0))
    if total <= _ROWS_TOLD:
        return found, _scores_text(evidence, own, others, duels)
    seen = _record_text(evidence, own, duels)
    if np.isnan(duels.p).all():
        return found, f"{seen} Single runs allow no test."
    # Differences that are each within noise may add up, if the claim is about most of the data sets.
    if abs(found) < FIRM and claim.statistic == "mean" and 2 * evidence.claimed > total:
        overall = evidence.overall(own, others, [found] * len(others))
        found *= FIRM if overall.directions.min() == found else 1
        seen += f" {_overall_text(own, others, overall)}"
    return found, seen


def _scores_text(evidence: Evidence, own: Method, others: list[Method], duels: Duels) -> str:
    """On each data set, the method against the rival that decides the verdict, which need not have the best mean."""
    measure, told = evidence.measure, []
    mine, theirs = evidence.scores([own], measure)[0], evidence.scores(others, measure)
    deciding = np.lexsort((duels.margins, duels.ahead(evidence.claim.strictly)), axis=0)[0]
    for i, (row, j) in enumerate(zip(evidence.grid.rows, deciding, strict=True)):
        test = "no test" if np.isnan(p := duels.p[j, i]) else f"{'adjusted ' * (len(others) > 1)}p = {p_text(p)}"
        scores = f"{measure.text(mine[i])} against {measure.text(theirs[j, i])} for {others[j].label}"
        told.append(f"{scores} on {row.name} ({test})")
    return f"In {evidence.subject}, {own.label} has {', and '.join(told)}."


def _record_text(evidence: Evidence, own: Method, duels: Duels) -> str:
    """On how many data sets the method leads, ties and trails, and on how many of each that is beyond noise."""
    first, last = (duels.ahead(strictly).min(axis=0) for strictly in (True, False))

    def count(among: Bools, firm: Bools, how: str) -> str:
        return f"{among.sum() or 'none'}" + f" ({(among & firm).sum()} {how})" * bool((among & firm).any())

    return (
        f"Of {len(first)} data sets, {own.label} leads in {evidence.subject} on "
        f"{count(first > 0, first == FIRM, 'significantly')}, ties on "
        f"{count((first < 0) & (last > 0), first == -FIRM, 'in every run')} and is behind on "
        f"{count(last < 0, last == -FIRM, 'significantly')}."
    )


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
    told = f"The front of {own.label} dominates its rivals' subsets in {listing(seen)}; the claim needs {needs}."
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
        scope, (better, worse) = counted(len(signs), "data set"), (signs.count(sign) or "none" for sign in "+−")
        seen.append(f"better than {other.label} on {better} of {scope} and worse on {worse}")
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
    seen = (
        f"Each variant at each setting is one case. In mean {evidence.subject}, {own.label_with({})} is in the better "
    )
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
