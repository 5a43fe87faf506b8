"""Verdicts on a paper's claims."""

from dataclasses import replace

from fsbench.analysis.claim_kinds import CHECKS, Evidence, Untestable
from fsbench.analysis.comparisons import paired
from fsbench.words import listing

CLAIM_VERDICTS = ("upheld", "not upheld", "untestable")
CLAIM_RULE = (
    "An order is upheld if our means give it, ties allowed. A count of data sets may miss the paper's by a tenth of "
    "the data sets, rounded down; a lead on more of them is upheld too. Most means more than half. A claim is "
    "untestable if runs that it needs are absent or the study's settings were changed."
)
_PAIRS_TOLD = 6


def decide(evidence: Evidence) -> tuple[str, str]:
    """The verdict and its grounds."""
    grid, claim = evidence.grid, evidence.claim
    measure = grid.measure(claim.measure)
    if claim.tie_digits is not None:
        evidence = evidence._replace(definition=replace(evidence.definition, tie_digits=claim.tie_digits))
    try:
        if absent := [row.name for row in grid.rows if any(m.mean(row, measure) is None for m in grid.methods)]:
            raise Untestable(f"Runs are absent on {listing(absent, 6)}.")
        if not all(grid.comparable(row, measure) for row in grid.rows):
            raise Untestable("The times come from several machines.")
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
