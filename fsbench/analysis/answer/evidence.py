"""What the held-out rows say: the scores, and how they stand against chance, all columns and the forced ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fsbench.analysis import stats
from fsbench.analysis.answer import chance, predictions
from fsbench.analysis.answer.chance import HeldOut
from fsbench.analysis.answer.intervals import Interval, Repeats
from fsbench.analysis.answer.single_columns import strongest_column
from fsbench.basics.arrays import Floats
from fsbench.data.table import Table
from fsbench.evaluation.metrics import METRICS

Run = dict[str, Any]
NOT_RECORDED = {"recorded": False}


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """All is None without held-out rows.

    Attributes:
        signal: Whether the held-out predictions beat chance.
        too_few_rows: Whether even a perfect column could not have shown that.
        score, chance: The mean held-out score of the repeats' own choices, and of a constant prediction.
        held_out: Mean and standard deviation of the score for each way to predict.
        difference: The score less that of all columns. `p_against_all_features` is its corrected t-test.
        added_value: The score of the repeats' choices less that of the forced columns alone.
        odd_row: The `row` behind most of the held-out error, if one is, and the `score_without` it.
        forced_alone: Whether all this is about the forced columns alone, since the others add nothing.
    """

    signal: bool | None = None
    too_few_rows: bool = False
    score: float | None = None
    interval: Interval | None = None
    chance: float | None = None
    p_against_chance: float | None = None
    held_out: dict[str, dict[str, float | None]] = field(default_factory=dict)
    difference: float | None = None
    difference_interval: Interval | None = None
    p_against_all_features: float | None = None
    below_all_features: bool = False
    added_value: float | None = None
    added_value_interval: Interval | None = None
    adds_to_forced: bool | None = None
    odd_row: dict[str, Any] | None = None
    forced_alone: bool = field(default=False, metadata=NOT_RECORDED)
    predictions: list[HeldOut] = field(default_factory=list, repr=False, metadata=NOT_RECORDED)


def weigh(table: Table, runs: list[Run], columns: Sequence[str], force: Sequence[str], *, fixed_size: bool) -> Evidence:
    """`columns` were chosen on all rows. With `fixed_size` they stay, even if they add nothing to the forced ones."""
    tested = [run for run in runs if run["test_score"] is not None]
    if not tested:
        return Evidence(signal=False, too_few_rows=True) if runs[0]["n_test_rows"] else Evidence()
    repeats = Repeats.of(table, *(_values(tested, name).mean() for name in ("n_train_rows", "n_test_rows")))
    chosen = _of_columns(table, columns, runs, repeats, "test")
    if not force or any(run["forced_test_score"] is None for run in tested):
        return chosen
    forced = _of_columns(table.without({*table.columns} - {*force}), force, runs, repeats, "forced_test")
    gains = _values(tested, "test_score") - _values(tested, "forced_test_score")
    gains[_values(tested, "n_selected") == len(force)] = 0  # Only the model can have differed.
    interval = repeats.difference(gains)
    # Where only the longer list beats chance, its further columns must add something.
    decisive = bool(chosen.signal and not forced.signal and gains.mean() > 0)
    adds = interval[0] > 0 or decisive if interval else None
    alone = adds is False and not fixed_size
    evidence = forced if alone else chosen
    return replace(
        evidence,
        held_out=chosen.held_out | {"forced columns": forced.held_out["selected columns"]},
        added_value=stats.mean(gains),
        added_value_interval=interval,
        adds_to_forced=adds,
        forced_alone=alone,
    )


def _of_columns(table: Table, columns: Sequence[str], runs: list[Run], repeats: Repeats, prefix: str) -> Evidence:
    """`prefix` begins the names under which their scores and predictions are stored."""
    tested = [run for run in runs if run["test_score"] is not None]
    metric, held_out = METRICS[runs[0]["metric"]], _predictions(runs, prefix)
    own, everything, constant = (
        _values(tested, f"{name}_score") for name in (prefix, "all_features_test", "chance_test")
    )
    p_chance, too_few = _against_chance(table, columns, held_out, own - constant, repeats)
    # The median too, since one extreme row can ruin the squared error of the repeats that hold it out.
    gains = stats.mean(own - constant) > 0 or np.median(own - constant) > 0
    unit = abs(metric.best - stats.mean(constant)) or 1  # The test takes tiny differences for ties.
    p_all = stats.corrected_t_test((own - everything) / unit, 1, repeats.overlap)
    names = "selected columns", "all features", table.target.baseline
    return Evidence(
        signal=None if p_chance is None else bool(p_chance <= chance.LEVEL and gains),
        too_few_rows=too_few,
        score=stats.mean(own),
        interval=repeats.score(own, metric),
        chance=stats.mean(constant),
        p_against_chance=p_chance,
        held_out={
            name: {"mean": stats.mean(scores), "std": stats.std(scores)}
            for name, scores in zip(names, (own, everything, constant), strict=True)
        },
        difference=stats.mean(own - everything),
        difference_interval=repeats.difference(own - everything),
        p_against_all_features=p_all,
        below_all_features=bool(p_all is not None and p_all <= stats.ALPHA and own.mean() < everything.mean()),
        odd_row=predictions.odd_row(table, held_out, metric.name) if table.target.measured and held_out else None,
        predictions=held_out,
    )


def _against_chance(
    table: Table, columns: Sequence[str], held_out: list[HeldOut], gains: Floats, repeats: Repeats
) -> tuple[float | None, bool]:
    """The p-value, and whether the rows are too few for a low one."""
    if not held_out:  # Runs that an earlier release or a study stored have only their scores.
        p_gain = stats.corrected_t_test(gains, 1, repeats.overlap)
        return p_gain and (p_gain / 2 if gains.mean() > 0 else 1 - p_gain / 2), False
    p = chance.p_value(table, held_out)
    if (second := strongest_column(table, np.isin(table.columns, columns))) is None:
        return p, False
    p = min(2 * p, 2 * second.p, 1)  # Two tests share the level.
    return p, min(p, 2 * second.lowest) > chance.LEVEL


def _values(runs: list[Run], name: str) -> Floats:
    return np.array([run[name] for run in runs], dtype=float)


def _predictions(runs: list[Run], prefix: str) -> list[HeldOut]:
    def of(run: Run) -> HeldOut:
        rows, confidence = np.array(run["test_index"]), run[f"{prefix}_confidence"]
        return HeldOut(
            rows, np.array(run[f"{prefix}_prediction"]), confidence and np.reshape(confidence, (-1, len(rows)))
        )

    return [of(run) for run in runs if run[f"{prefix}_prediction"]]
