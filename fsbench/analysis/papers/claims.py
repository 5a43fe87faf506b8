"""Verdicts on a paper's claims."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from fsbench.analysis.contests.comparisons import paired
from fsbench.analysis.contests.standings import extra_effort
from fsbench.analysis.papers.claim_kinds import CHECKS
from fsbench.analysis.papers.evidence import FIRM, Count, Evidence, Untestable
from fsbench.analysis.papers.verdicts import Paper
from fsbench.analysis.report_spec import Claim
from fsbench.analysis.runs import labels
from fsbench.basics.words import listing

CLAIM_VERDICTS = ("upheld", "contradicted", "inconclusive", "untestable")
CLAIM_RULE = (
    "A claim is upheld if our runs support it and the difference is significant at 0.05. It is contradicted if they go "
    "against it significantly, and inconclusive otherwise. A claim that methods are alike is upheld if our runs show "
    "them so. Our count of data sets may fall short of the paper's by a tenth of all sets, and “most” means more than "
    "half. A claim is untestable if we lack the runs that it needs. If a paper can be read in two ways, a claim is "
    "judged under each, and counts as inconclusive if the verdicts differ."
)
PAPER_RULE = (
    "A paper's claim is judged on the data sets that are comparable. It is untestable if none is, or if it rests on a "
    "rival that we reconstructed or on running times."
)
_PAIRS_TOLD = 6
_VERDICTS = {
    FIRM: ("upheld", ""),
    1: ("inconclusive", "Our runs agree with the claim, but not by enough to uphold it."),
    -1: ("inconclusive", "Our runs fall short of the claim, but not by enough to contradict it."),
    -FIRM: ("contradicted", ""),
}


class Finding(NamedTuple):
    """What our runs say about a claim under one reading. `effort` tells of a win with far more evaluations."""

    verdict: str
    grounds: str
    counts: Sequence[Count] = ()
    effort: str = ""


class Ruling(NamedTuple):
    """A claim with its finding under each reading."""

    claim: Claim
    findings: dict[str, Finding]

    @property
    def verdict(self) -> str:
        """That of all its readings, if they agree. Any of them may be the paper's, even one that we cannot test."""
        first, *others = {finding.verdict for finding in self.findings.values()}
        return "inconclusive" if others else first


def decide(evidence: Evidence, paper: Paper | None = None) -> Finding:
    """A claim that names its `section` is a paper's, and falls under `PAPER_RULE`."""
    if not evidence.claim.section:
        return _by_our_runs(evidence)
    grid = evidence.grid
    rows = [row for row in grid.rows if not (paper and paper.obstacle(None, row))]
    if evidence.claim.measure == "seconds":
        return Finding("untestable", "Our times measure our own code.")
    if obstacle := _reconstructions(evidence) if rows else "Our data are not the paper's.":
        verdict, seen, *_ = _by_our_runs(evidence)
        return Finding(
            "untestable", obstacle if verdict == "untestable" else f"{obstacle} For information only: {seen}"
        )
    return _by_our_runs(evidence._replace(grid=replace(grid, rows=rows)))


def _reconstructions(evidence: Evidence) -> str:
    grid, claim = evidence.grid, evidence.claim
    named = [claim.method or [], *claim.against] if claim.against else [*claim.pairs, *claim.pairs.values()]
    known = (labels.about(method.optimizer) for method in grid.select(named or {}))
    names = dict.fromkeys(about["label"] for about in known if about.get("mark") == "reconstructed")
    return f"It rests on our reconstruction of {listing(names)}." if names else ""


def _by_our_runs(evidence: Evidence) -> Finding:
    grid, claim, measure = evidence.grid, evidence.claim, evidence.measure
    if claim.tie_digits is not None:
        evidence = evidence._replace(definition=replace(evidence.definition, tie_digits=claim.tie_digits))
    try:
        if absent := [row.name for row in grid.rows if any(m.mean(row, measure) is None for m in grid.methods)]:
            raise Untestable(f"Runs are absent on {listing(absent, 6)}.")
        if not all(grid.comparable(row, measure) for row in grid.rows):
            raise Untestable("The times come from several machines.")
        cases = _each_pair(evidence) if claim.pairs else [evidence]
        supports, seen = zip(*map(CHECKS[claim.kind][0], cases), strict=True)
    except Untestable as reason:
        return Finding("untestable", str(reason))
    if len(cases) > _PAIRS_TOLD:
        seen = (f"It holds for {sum(own > 0 for own in supports)} of {len(cases)} pairs of methods.",)
    verdict, remark = _VERDICTS[min(supports)]
    effort = next(filter(None, map(_effort, cases)), "") if verdict == "upheld" else ""
    return Finding(verdict, " ".join(filter(None, [*seen, remark, effort])), evidence.counts, effort)


def _each_pair(evidence: Evidence) -> list[Evidence]:
    """The claim for every variant, with its base as the only other method."""
    cases = []
    for variant, base in paired(evidence.grid, evidence.claim.pairs):
        claim = replace(evidence.claim, method=variant.optimizer, order=[variant.optimizer], against=[])
        cases.append(evidence._replace(grid=evidence.grid.only([variant, base]), claim=claim))
    if not cases:
        raise Untestable("No pair ran under the same conditions.")
    return cases


def _effort(evidence: Evidence) -> str:
    grid, claim = evidence.grid, evidence.claim
    for own in grid.select(claim.method or claim.order[:1])[:1]:
        if effort := extra_effort(grid, own, grid.select(claim.against or {})):
            return f"{own.label} made {effort}."
    return ""
