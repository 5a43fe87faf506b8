"""The answer for a user's table, in sentences. The terminal and the page share them."""

from typing import TYPE_CHECKING

from fsbench.analysis.answer.chance import LEVEL
from fsbench.basics.words import counted, listing
from fsbench.data.table import Table
from fsbench.evaluation.metrics import METRICS

if TYPE_CHECKING:
    from fsbench.analysis.answer.recommendation import Selection


def opening(name: str, table: Table) -> list[str]:
    """What was read and what was done to it. Warnings come first."""
    return [
        *(f"Warning: {text}" for text in table.warnings),
        description(name, table),
        *(f"  {n}" for n in table.notes),
    ]


def description(name: str, table: Table) -> str:
    shape = f"{name}: {counted(len(table.y), 'row')}, {counted(len(table.columns), 'feature')}"
    return f"{shape}, {table.target.describe(table.target_name)}"


def verdict(selection: "Selection") -> str:
    """The answer in a sentence or two."""
    label, target = METRICS[selection.metric].label, selection.target
    some = f"{len(selection.columns):,} of {counted(len(selection.table.columns), 'column')}"
    if selection.signal is False:
        return _no_signal(selection)
    if not selection.columns:
        alone = "on its own " * bool(selection.undecided)
        return f"No column passes {alone}for {target} at a false discovery rate of {selection.fdr:g}."
    if selection.score is None:
        return f"{some} chosen for {target}; no rows were held out, so nothing here says how well they will do."
    score, chance = number(selection, selection.score), number(selection, selection.chance)
    others = f"all columns {_mean(selection, 'all features')}, chance {chance}"
    claim = f"{some} predict{'s' * (len(selection.columns) == 1)} {target}"
    forced, added = listing(selection.forced, 4), [name for name in selection.ranked if name not in selection.forced]
    if selection.forced_alone:
        claim = f"No column was shown to add to the forced {forced} in predicting {target}"
    elif selection.adds_to_forced and added:
        claim = f"{listing(added, 4)} add{'s' * (len(added) == 1)} to the forced {forced} in predicting {target}"
        others = f"forced alone {_mean(selection, 'forced columns')}, {others}"
    if selection.signal is None:
        return f"{some} chosen for {target}: held-out {label} {score} ({others}); one repeat cannot test that."
    if selection.score > (selection.chance or 0):
        return f"{claim}: held-out {label} {score} ({others}).{_shortfall(selection)}"
    if odd := selection.odd_row:
        return (
            f"{claim}, except in row {odd['row']:,}: held-out {label} is {number(selection, odd['score_without'])} "
            f"without that row, and {score} with it ({others})."
        )
    return f"{claim} in most repeats, but fail in some: the mean held-out {label} is only {score} ({others})."


def sentences(selection: "Selection") -> list[str]:
    """The whole answer, the verdict first."""
    return [verdict(selection), *recommended(selection, 20), *evidence(selection), models(selection)]


def recommended(selection: "Selection", most: int) -> list[str]:
    """The columns, and the groups within which the rows cannot choose."""
    rate = "" if selection.fdr is None else f", at a false discovery rate of {selection.fdr:g}"
    lines = [f"Recommended columns ({len(selection.columns):,}{rate}): {listing(selection.columns, most)}"]
    groups = [
        f"One or more of {listing(own, most)} matter, but the rows cannot tell which." for own in selection.undecided
    ]
    return lines * bool(selection.columns) + groups


def evidence(selection: "Selection") -> list[str]:
    """What qualifies the verdict."""
    lines = []
    if selection.signal is not False and selection.score is not None:
        lines += _estimates(selection)
    if odd := selection.odd_row:
        without = f"{METRICS[selection.metric].label} is {number(selection, odd['score_without'])}"
        lines.append(f"Check row {odd['row']:,}: it has most of the held-out squared error. Without it, {without}.")
    return [*lines, *_outside(selection)]


def models(selection: "Selection") -> str:
    if len(selection.models) == 1:
        return f"Model: {next(iter(selection.models))}."
    return f"Model: {listing(f'{name} in {count}' for name, count in selection.models.items())} of the repeats."


def stability(selection: "Selection") -> str:
    index = "undefined for these repeats" if selection.stability is None else f"{selection.stability:.2f}"
    return f"Stability of the choice (Nogueira's index; 1 is always the same, 0 is chance): {index}"


def effect(selection: "Selection", column: str) -> tuple[str, str, str]:
    """A recommended column's direction, the cost of dropping it, and how often it was chosen."""
    chosen = "forced" if column in selection.forced else f"{selection.times_chosen[column] / selection.repeats:.0%}"
    return selection.directions[column], number(selection, selection.drop_costs[column]), chosen


def followed(table: Table) -> str:
    """What a direction is about."""
    if len(table.classes) == 2:
        return f"{table.target_name} = {table.classes[1]}"
    return "class share" if table.classes else table.target_name if table.target.measured else "risk"


def as_sentence(note: str) -> str:
    return f"{note[0].upper()}{note[1:]}."


def number(selection: "Selection", value: float | None, sign: str = "") -> str:
    """A loss is in the target's unit, so it gets significant digits."""
    if value is None:
        return "–"
    if sign and 1e-9 < abs(value) < 5e-4:  # Its sign matters.
        return f"{value:+.1g}"
    return format(value, sign + ("z.3f" if METRICS[selection.metric].best else "z.4g"))


def span(selection: "Selection", interval: list[float] | None, sign: str = "") -> str:
    return " to ".join(number(selection, end, sign) for end in interval) if interval else "–"


def _mean(selection: "Selection", name: str) -> str:
    return number(selection, selection.held_out[name]["mean"])


def _no_signal(selection: "Selection") -> str:
    label, target, p = METRICS[selection.metric].label, selection.target, selection.p_against_chance
    if p is None:
        return f"There is no signal to show, with too few rows to tell: no held-out rows differed in {target}."
    score = f"held-out {label} {number(selection, selection.score)} (chance {number(selection, selection.chance)})"
    assert selection.score is not None and selection.chance is not None
    if selection.too_few_rows and selection.score > selection.chance:
        rows = "rows" if selection.table.groups is None else "groups of rows"
        return (
            f"There are too few {rows} to tell, so no signal is claimed for {target}: {score} could be luck "
            f"(p = {p:.2g}), and so could a perfect score."
        )
    start = f"There is no signal for {target}, and no column is recommended: {score}"
    if p <= LEVEL:
        return (
            f"{start}. The predictions do follow the target (p = {p:.1g}), so another model or metric may show a gain."
        )
    return f"{start} could be luck (p = {p:.2g})." if selection.score > selection.chance else f"{start}."


def _shortfall(selection: "Selection") -> str:
    """Said only if all columns are surely better, and by more than the tolerance."""
    conditions, metric = selection.cell.conditions, METRICS[selection.metric]
    assert conditions and selection.difference is not None and selection.chance is not None
    allowed = conditions.tolerance * (metric.best or -selection.chance)
    if not selection.below_all_features or -selection.difference <= allowed:
        return ""
    capped = len(selection.columns) == (conditions.n_features_to_select or conditions.max_features)
    return f" That is clearly below all columns{', because of the limit on their number' * capped}."


def _estimates(selection: "Selection") -> list[str]:
    def estimate(value: float | None, interval: list[float] | None, sign: str = "+") -> str:
        return number(selection, value, sign) + (f" (95% interval {span(selection, interval, sign)})" * bool(interval))

    label, repeats = METRICS[selection.metric].label, counted(selection.repeats, "repeat")
    how = "with the forced columns alone" if selection.forced_alone else "each choosing its own columns"
    below = selection.below_all_features
    against = f"This {label} is below that of all features" if below else "Difference from all columns"
    lines = [
        f"Held-out {label} {estimate(selection.score, selection.interval, '')} in {repeats}, {how}.",
        f"{against}: {estimate(selection.difference, selection.difference_interval)}.",
    ]
    if selection.table.time is not None and selection.metric == "r2" and (selection.score or 0) < 0:
        lines.append("An R² below 0 is worse than the held-out period's own mean. Chance is the earlier rows' mean.")
    if selection.added_value is not None:
        lines.append(f"Added to the forced columns: {estimate(selection.added_value, selection.added_value_interval)}.")
        if selection.adds_to_forced and selection.added_value_interval and selection.added_value_interval[0] <= 0:
            lines.append("That interval includes 0, but the forced columns beat chance only with the others.")
    return lines


def _outside(selection: "Selection") -> list[str]:
    if not (outside := selection.test_data):
        return []
    if not selection.columns:
        return ["With no columns to score, test_data was not used."]
    rows, label = f"On the {outside['rows']:,} rows of test_data", METRICS[selection.metric].label
    if outside["score"] is None:
        line = f"{rows}, {label} is undefined: they do not differ in {selection.target}."
    else:
        score, everything, chance = (number(selection, outside[name]) for name in ("score", "all_features", "chance"))
        others = "" if outside["all_features"] is None else f"all columns {everything}, "
        line = f"{rows}, these columns score {score} ({others}chance {chance})."
    return [line, *map(as_sentence, outside["notes"])]
