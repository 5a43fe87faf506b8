"""Verdicts on a paper's claims. Each kind of check says whether its claim holds, and what it saw."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from fsbench.report import labels, stats
from fsbench.report.comparisons import compare
from fsbench.report.definition import Claim, Definition, listed
from fsbench.report.grid import Grid, Method, Row

VERDICTS = ("upheld", "not upheld", "untestable")
RULE = (
    "An order is upheld if our means give it, ties allowed. A count of data sets may miss the paper's by a tenth of "
    "the data sets, rounded down; a lead on more of them is upheld too. A claim is untestable if runs that it needs "
    "are absent or the study's settings were changed."
)


class Untestable(Exception):
    """The message is the reason."""


class Trial(NamedTuple):
    """`runs` is the paper's number of runs, if known."""

    grid: Grid
    claim: Claim
    definition: Definition
    runs: int | None

    @property
    def slack(self) -> int:
        return len(self.grid.rows) // 10

    def chosen(self, selector: Any) -> list[Method]:
        if methods := self.grid.select(selector):
            return methods
        raise Untestable(f"There are no runs of {selector}.")

    def sides(self) -> tuple[Method, list[Method]]:
        own, *more = self.chosen(self.claim.method)
        if more:
            raise Untestable(f"{self.claim.method} names several methods.")
        others = [method for selector in self.claim.against or [{}] for method in self.chosen(selector)]
        if others := [method for method in others if method is not own]:
            return own, others
        raise Untestable("There is no other method.")


def order(trial: Trial) -> tuple[bool, str]:
    """Each tier of `order` does at least as well as all that follow it, and as all methods not named."""
    grid, claim, digits = trial.grid, trial.claim, trial.definition.tie_digits
    measure = grid.measure(claim.measure)
    _, losses = grid.losses(measure)
    name, sign, scores = {
        "rank": ("Mean ranks", 1, stats.ranks(losses, digits).mean(axis=0)),
        "wins": ("Wins", -1, -stats.win_shares(losses, digits).sum(axis=0)),
        "mean": ("Means", measure.sign, stats.settled(losses.mean(axis=0), digits)),
    }[claim.by]
    rest = dict(zip(grid.methods, stats.settled(scores).tolist(), strict=True))
    text = measure.text if claim.by == "mean" else "{:.2f}".format
    shown = labels.listing((f"{m.label} {text(sign * rest[m])}" for m in sorted(rest, key=rest.__getitem__)), 6)
    holds, ties = True, 0
    for tier in claim.order:
        own = [rest.pop(method) for method in trial.chosen(tier) if method in rest]
        holds &= max(own, default=-np.inf) <= min(rest.values(), default=np.inf)
        ties += sum(score in own for score in rest.values())
    tied = f" The order rests on {labels.counted(ties, 'tie')}." if holds and ties else ""
    return holds, f"{name} in {measure.label.lower()}: {shown}.{tied}"


def leads(trial: Trial) -> tuple[bool, str]:
    """The method has the best mean, or the best `run`, on `count` data sets; on all if no count is given."""
    grid, claim = trial.grid, trial.claim
    measure = grid.measure(claim.measure)
    own, others = trial.sides()

    def loss(method: Method, row: Row) -> float:
        values, sample = method.values(row, measure), method.sample(row)
        if claim.run and sample:
            values = sample.column(measure.name)[sample.column("repeat") == claim.run - 1]
        if not len(values):
            raise Untestable(f"Run {claim.run} of {method.label} on {row.name} is absent.")
        return float(stats.settled(measure.sign * stats.mean(values), trial.definition.tie_digits))

    margins = np.array([min(loss(other, row) for other in others) - loss(own, row) for row in grid.rows])
    alone, tied = int((margins > 0).sum()), int((margins == 0).sum())
    wanted = listed(claim.count)[0] if listed(claim.count) else len(grid.rows)
    seen = f"{own.label} leads in {measure.label.lower()} on {alone} of {len(grid.rows)} and ties on {tied}."
    return alone + (0 if claim.strictly else tied) >= wanted - trial.slack, seen


def differs(trial: Trial) -> tuple[bool, str]:
    """The method differs significantly from each of `against` on `count` data sets: one count, or one for each."""
    grid, claim = trial.grid, trial.claim
    measure = grid.measure(claim.measure)
    own, others = trial.sides()
    wanted = claim.count if isinstance(claim.count, list) else listed(claim.count) * len(others)
    if len(wanted) != len(others):
        raise Untestable(f"The claim has {len(wanted)} counts for {len(others)} methods.")
    if trial.runs and any(len(sample.runs) != trial.runs for sample in grid.samples()):
        raise Untestable(
            f"Significance depends on the number of runs, and not every cell has the paper's {trial.runs}."
        )
    counts = []
    for other in others:
        found = [compare(grid, row, own, other, measure, claim.test, trial.definition.continuity) for row in grid.rows]
        if None in found:
            raise Untestable("There are too few runs for a test.")
        counts.append(sum(outcome.sign != "=" for outcome in found if outcome))
    seen = ", ".join(f"{other.label} on {count}" for other, count in zip(others, counts, strict=True))
    holds = all(abs(ours - theirs) <= trial.slack for ours, theirs in zip(counts, wanted, strict=True))
    return holds, f"{measure.label} differs from {seen}, of {len(grid.rows)}."


def untestable(trial: Trial) -> tuple[bool, str]:
    """No run can decide the claim; its `note` says why."""
    raise Untestable("")


# Each check, with the keys that its claims must have.
CHECKS: dict[str, tuple[Callable[[Trial], tuple[bool, str]], tuple[str, ...]]] = {
    "order": (order, ("order",)),
    "leads": (leads, ("method",)),
    "differs": (differs, ("method", "count")),
    "untestable": (untestable, ("note",)),
}


def decide(trial: Trial) -> tuple[str, str]:
    """The verdict and its grounds."""
    grid = trial.grid
    measure = grid.measure(trial.claim.measure)
    try:
        if absent := [row.name for row in grid.rows if any(m.mean(row, measure) is None for m in grid.methods)]:
            raise Untestable(f"Runs are absent on {labels.listing(absent, 6)}.")
        if not all(grid.comparable(row, measure) for row in grid.rows):
            raise Untestable("The times come from several machines.")
        holds, seen = CHECKS[trial.claim.kind][0](trial)
    except Untestable as reason:
        return "untestable", str(reason)
    return "upheld" if holds else "not upheld", seen
