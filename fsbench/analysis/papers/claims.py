"""Verdicts on a paper's claims."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from fsbench.analysis import stats
from fsbench.analysis.contests.comparisons import paired
from fsbench.analysis.papers.claim_kinds import CHECKS
from fsbench.analysis.papers.evidence import Count, Evidence, Untestable
from fsbench.analysis.papers.verdicts import Paper
from fsbench.analysis.report_spec import Claim
from fsbench.analysis.runs import labels
from fsbench.basics.words import listing

CLAIM_VERDICTS = ("upheld", "not upheld", "depends on the reading", "untestable")
CLAIM_RULE = (
    "An order is upheld if our means give it, ties allowed. A count of data sets may miss the paper's by a tenth of "
    "the data sets, rounded down; a lead on more of them is upheld too. Most means more than half. A claim is "
    "untestable if runs that it needs are absent or the study's settings were changed."
)
PAPER_RULE = (
    "A paper's claim is judged on the data sets that are comparable. It is untestable if none is, or if it rests on a "
    "rival that we reconstructed or on running times."
)
_PAIRS_TOLD = 6


class Finding(NamedTuple):
    """What our runs say about a claim under one reading."""

    verdict: str
    grounds: str
    counts: Sequence[Count] = ()


class Ruling(NamedTuple):
    """A claim with its finding under each reading."""

    claim: Claim
    findings: dict[str, Finding]

    @property
    def verdict(self) -> str:
        """That of the readings under which it can be tested."""
        first, *others = {finding.verdict for finding in self.findings.values()} - {"untestable"} or {"untestable"}
        return "depends on the reading" if others else first


def decide(evidence: Evidence, paper: Paper | None = None) -> tuple[str, str]:
    """The verdict and its grounds. A claim that names its `section` is a paper's, and falls under `PAPER_RULE`."""
    if not evidence.claim.section:
        return _by_our_runs(evidence)
    grid = evidence.grid
    rows = [row for row in grid.rows if not (paper and paper.obstacle(None, row))]
    if evidence.claim.measure == "seconds":
        return "untestable", "Our times measure our own code."
    if obstacle := _reconstructions(evidence) if rows else "Our data are not the paper's.":
        verdict, seen = _by_our_runs(evidence._replace(counts=[]))
        return "untestable", obstacle if verdict == "untestable" else f"{obstacle} Our runs alone: {seen}"
    return _by_our_runs(evidence._replace(grid=replace(grid, rows=rows)))


def _reconstructions(evidence: Evidence) -> str:
    grid, claim = evidence.grid, evidence.claim
    named = [claim.method or [], *claim.against] if claim.against else [*claim.pairs, *claim.pairs.values()]
    known = (labels.about(method.optimizer) for method in grid.select(named or {}))
    names = dict.fromkeys(about["label"] for about in known if about.get("mark") == "reconstructed")
    return f"It rests on our reconstruction of {listing(names)}." if names else ""


def _require_a_difference(evidence: Evidence) -> None:
    """Which of several equal methods comes first is chance, in our runs as in the paper's."""
    grid = evidence.grid
    measure = grid.measure(evidence.claim.measure)
    found = [stats.kruskal_wallis([method.values(row, measure) for method in grid.methods]) for row in grid.rows]
    if (p := float(stats.holm(found).min())) > stats.ALPHA:
        raise Untestable(
            f"Our runs do not tell the methods apart in {measure.noun} (Kruskal-Wallis, least adjusted "
            f"p = {labels.p_text(p)}), so which of them leads is chance."
        )


def _by_our_runs(evidence: Evidence) -> tuple[str, str]:
    grid, claim = evidence.grid, evidence.claim
    measure = grid.measure(claim.measure)
    if claim.tie_digits is not None:
        evidence = evidence._replace(definition=replace(evidence.definition, tie_digits=claim.tie_digits))
    try:
        if absent := [row.name for row in grid.rows if any(m.mean(row, measure) is None for m in grid.methods)]:
            raise Untestable(f"Runs are absent on {listing(absent, 6)}.")
        if not all(grid.comparable(row, measure) for row in grid.rows):
            raise Untestable("The times come from several machines.")
        if claim.if_they_differ:
            _require_a_difference(evidence)
        holds, seen = _for_each_pair(evidence) if claim.pairs else CHECKS[claim.kind][0](evidence)
    except Untestable as reason:
        return "untestable", str(reason)
    return "upheld" if holds else "not upheld", seen


def _for_each_pair(evidence: Evidence) -> tuple[bool, str]:
    """The claim must hold for every variant, with its base as the only other method."""
    found = []
    for variant, base in paired(evidence.grid, evidence.claim.pairs):
        claim = replace(evidence.claim, method=variant.optimizer, order=[variant.optimizer], against=[])
        found.append(
            (variant, *CHECKS[claim.kind][0](evidence._replace(grid=evidence.grid.only([variant, base]), claim=claim)))
        )
    if not found:
        raise Untestable("No pair ran under the same conditions.")
    failed = [variant.label for variant, holds, _ in found if not holds]
    if len(found) <= _PAIRS_TOLD:
        return not failed, " ".join(seen for *_, seen in found)
    seen = f"It holds for {len(found) - len(failed)} of {len(found)} pairs"
    return not failed, f"{seen}; not for {listing(failed, 3)}." if failed else f"{seen}."
