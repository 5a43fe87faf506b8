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
    """The answer in one sentence."""
    label, target = METRICS[selection.metric].label, selection.target
    some = f"{len(selection.columns):,} of {counted(len(selection.table.columns), 'column')}"
    if selection.score is None and selection.signal is False:
        return f"There is no signal to show: no held-out rows differed in {target}, as too few rows do."
    if selection.score is None:
        return f"{some} chosen for {target}; no rows were held out, so nothing here says how well they will do."
    score, chance = number(selection, selection.score), number(selection, selection.chance)
    if selection.signal is False:
        return f"There is no signal: no column is recommended, as {target} was predicted no better than by chance."
    everything = number(selection, selection.held_out["all features"]["mean"])
    verb = "predicts" if len(selection.columns) == 1 else "predict"
    return f"{some} {verb} {target}: held-out {label} {score} (all columns {everything}, chance {chance})."


def sentences(selection: "Selection") -> list[str]:
    """The whole answer, the verdict first."""
    columns = [recommended(selection, 20)] if selection.columns else []
    return [verdict(selection), *columns, *evidence(selection), models(selection)]


def recommended(selection: "Selection", most: int) -> str:
    return f"Recommended columns ({len(selection.columns):,}): {listing(selection.columns, most)}"


def evidence(selection: "Selection") -> list[str]:
    """What qualifies the verdict."""
    label, lines = METRICS[selection.metric].label, []
    if selection.score is not None:
        spread = selection.held_out["selected columns"]["std"]
        score = number(selection, selection.score) + ("" if spread is None else f" ± {number(selection, spread)}")
        held_out = f"Held-out {label} {score} in {counted(selection.repeats, 'repeat')}"
        if selection.signal is not False:
            lines.append(f"{held_out}. It estimates the procedure: each chose its own.")
        else:
            lines.append(f"{held_out}; chance is {number(selection, selection.chance)}. {_why_no_signal(selection)}")
    if selection.signal is not False and selection.below_all_features:
        test = f"corrected t-test, p = {selection.p_against_all_features:.2g}"
        lines.append(f"This {label} is below that of all features ({test}).")
    if outside := selection.test_data:
        rows = f"On the {outside['rows']:,} rows of test_data"
        if not selection.columns:
            lines.append("With no columns to score, test_data was not used.")
        elif outside["score"] is None:
            lines.append(f"{rows}, {label} is undefined: they do not differ in {selection.target}.")
        else:
            score, everything, chance = (
                number(selection, outside[name]) for name in ("score", "all_features", "chance")
            )
            lines.append(f"{rows}, these columns score {score} (all columns {everything}, chance {chance}).")
        lines += map(as_sentence, outside["notes"])
    return lines


def models(selection: "Selection") -> str:
    if len(selection.models) == 1:
        return f"Model: {next(iter(selection.models))}."
    return f"Model: {listing(f'{name} in {count}' for name, count in selection.models.items())} of the repeats."


def stability(selection: "Selection") -> str:
    index = "undefined for these repeats" if selection.stability is None else f"{selection.stability:.2f}"
    return f"Stability of the choice (Nogueira's index; 1 is always the same, 0 is chance): {index}"


def as_sentence(note: str) -> str:
    return f"{note[0].upper()}{note[1:]}."


def number(selection: "Selection", value: float | None) -> str:
    """A loss is in the target's unit, so it gets significant digits."""
    return "–" if value is None else format(value, "z.3f" if METRICS[selection.metric].best else "z.4g")


def _why_no_signal(selection: "Selection") -> str:
    p = selection.p_against_chance
    assert p is not None
    if p > LEVEL:
        return f"Luck could do as well (p = {p:.2f})."
    return f"The predictions do follow the target (p = {p:.1g}), so another model or metric may show a gain."
