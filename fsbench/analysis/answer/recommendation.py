"""What the runs on a user's table say about its columns."""

import json
from collections import Counter
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from fsbench.analysis import stats
from fsbench.analysis.answer import chance, consensus
from fsbench.analysis.answer.chance import HeldOut
from fsbench.analysis.answer.near_copies import NEAR, likeness
from fsbench.basics.arrays import Floats, Ints
from fsbench.basics.seeds import generator
from fsbench.data.table import Table
from fsbench.evaluation.models.model import make_model
from fsbench.store.cells import Cell
from fsbench.store.runs import Store
from fsbench.trials.conditions import Conditions
from fsbench.trials.measurement import held_out_scores
from fsbench.trials.trial import Trial

if TYPE_CHECKING:
    import pandas as pd

Run = dict[str, Any]
_SCORES = ("test_score", "all_features_test_score", "chance_test_score")
_MOST_STAND_INS = 5
_NOT_RECORDED = {"recorded": False}


@dataclass(frozen=True, kw_only=True)
class Selection:
    """The recommended columns, and the evidence from the repeats. Scores are None without held-out rows.

    Attributes:
        columns: In the table's order. Empty if there is no signal.
        signal: Whether the held-out predictions beat chance; None if no rows were held out to tell.
        score, chance: The mean held-out `metric` of the repeats' own choices, and of a constant prediction.
        times_chosen: In how many of the `repeats` each column was chosen, the most frequent first.
        near_copies: For a recommended column, the others that could stand in for it.
        held_out: Mean and standard deviation of `metric` for each way to predict.
        p_against_all_features: Of the corrected t-test.
        models: How many repeats used each model.
        test_data: The scores on an outside table, if one was given.
    """

    dataset: str
    target: str
    optimizer: str
    columns: list[str]
    signal: bool | None
    metric: str
    score: float | None
    chance: float | None
    p_against_chance: float | None
    repeats: int
    times_chosen: dict[str, int]
    near_copies: dict[str, list[str]]
    stability: float | None
    held_out: dict[str, dict[str, float | None]]
    p_against_all_features: float | None
    below_all_features: bool
    models: dict[str, int]
    test_data: dict[str, Any] | None
    table: Table = field(repr=False, metadata=_NOT_RECORDED)
    cell: Cell = field(repr=False, metadata=_NOT_RECORDED)
    runs: list[Run] = field(repr=False, metadata=_NOT_RECORDED)

    @classmethod
    def of(
        cls, cell: Cell, last_search: Cell, store: Store, table: Table, outside: tuple[Table, Ints] | None = None
    ) -> Self | None:
        """None unless the last search and some repeat are stored.

        `outside` is the table with the rows of `test_data` added, and the positions of those.
        """
        runs, last = (store.read([wanted]).runs.to_pylist() for wanted in (cell, last_search))
        if not (runs and last):
            return None
        chosen = np.zeros((len(runs), len(table.columns)), dtype=bool)
        for mask, run in zip(chosen, runs, strict=True):
            mask[run["selected_index"]] = True
        sizes = (cell.settings.get(key) for key in ("max_features", "n_features_to_select"))
        evidence = _evidence(table, runs)
        kept = [] if evidence["signal"] is False else consensus.agreed(table, last[0]["selected_index"], chosen, *sizes)
        counts = Counter(dict.fromkeys((table.columns[j] for j in kept), 0))
        counts.update(column for run in runs for column in run["selected"])
        return cls(
            dataset=cell.dataset,
            target=table.target_name,
            optimizer=cell.optimizer,
            columns=[table.columns[j] for j in kept],
            metric=runs[0]["metric"],
            repeats=len(runs),
            times_chosen=dict(counts.most_common()),
            near_copies=_stand_ins(table, kept),
            stability=stats.nogueira_stability([run["selected"] for run in runs], len(table.columns)),
            models=dict(Counter(_conditions(cell, table, run).model.in_words() for run in runs).most_common()),
            test_data=_on_outside_rows(last_search, last[0], *outside, kept) if outside else None,
            table=table,
            cell=cell,
            runs=runs,
            **evidence,
        )

    def record(self) -> dict[str, Any]:
        """The entries of `selection.json`."""
        return {entry.name: getattr(self, entry.name) for entry in fields(self) if entry.metadata != _NOT_RECORDED}

    @cached_property
    def predictions(self) -> list[HeldOut]:
        return _predictions(self.runs)

    @cached_property
    def frequencies(self) -> "pd.DataFrame":
        """For each column, the most often chosen first: `times_chosen`, its `share` of the repeats, `recommended`."""
        import pandas as pd

        names = pd.Index([*self.times_chosen, *(c for c in self.table.columns if c not in self.times_chosen)])
        counts = np.array([self.times_chosen.get(name, 0) for name in names])
        values = {"times_chosen": counts, "share": counts / self.repeats, "recommended": names.isin(self.columns)}
        return pd.DataFrame(values, index=names.rename("column"))

    @cached_property
    def curve(self) -> "pd.DataFrame":
        """By `n_features`: the mean held-out `score` of each repeat's best subset of that size, and its `std`.

        A repeat that scored no subset of a size is interpolated; a size that most repeats never reached is left out.
        """
        import pandas as pd

        curves = [(run["sizes"], run["test_score_by_size"]) for run in self.runs if run["sizes"]]
        sizes = sorted({size for own, _ in curves for size in own})
        scores = pd.DataFrame(
            [np.interp(sizes, *curve, np.nan, np.nan) for curve in curves], columns=sizes, dtype=float
        )
        summary = pd.DataFrame({"score": scores.mean(), "std": scores.std(), "repeats": scores.count()})
        return summary[2 * summary.repeats > len(curves)].rename_axis("n_features")


def _evidence(table: Table, runs: list[Run]) -> dict[str, Any]:
    """What the held-out rows say: the scores, and how they stand against chance and against all columns."""
    tested = [run for run in runs if run["test_score"] is not None]
    if not tested:
        untold = ("signal", "score", "chance", "p_against_chance", "p_against_all_features")
        undefined = {"signal": False} if runs[0]["n_test_rows"] else {}
        return dict.fromkeys(untold) | {"held_out": {}, "below_all_features": False} | undefined
    selected, everything, constant = (np.array([run[name] for run in tested]) for name in _SCORES)
    names = "selected columns", "all features", table.target.baseline
    rows = [np.mean([run[name] for run in tested]) for name in ("n_train_rows", "n_test_rows")]
    p_all = stats.corrected_t_test(selected - everything, *rows)
    predictions = _predictions(runs)
    p_chance: float | None
    if predictions:
        p_chance = chance.p_value(table, predictions)
    else:  # Runs that an earlier release or a study stored have only their scores.
        p_gain = stats.corrected_t_test(selected - constant, *rows)
        p_chance = p_gain and (p_gain / 2 if selected.mean() > constant.mean() else 1 - p_gain / 2)
    # The median too, since one extreme target can ruin the squared error of the repeats that train on it.
    gains = stats.mean(selected - constant) > 0 or np.median(selected - constant) > 0
    return {
        "signal": None if p_chance is None else bool(p_chance <= chance.LEVEL and gains),
        "score": stats.mean(selected),
        "chance": stats.mean(constant),
        "p_against_chance": p_chance,
        "held_out": {
            name: {"mean": stats.mean(scores), "std": stats.std(scores)}
            for name, scores in zip(names, (selected, everything, constant), strict=True)
        },
        "p_against_all_features": p_all,
        "below_all_features": bool(p_all is not None and p_all <= stats.ALPHA and selected.mean() < everything.mean()),
    }


def _predictions(runs: list[Run]) -> list[HeldOut]:
    def confidence(run: Run) -> Floats | None:
        return run["test_confidence"] and np.reshape(run["test_confidence"], (-1, len(run["test_index"])))

    stored = (run for run in runs if run["test_index"])
    return [HeldOut(np.array(run["test_index"]), np.array(run["test_prediction"]), confidence(run)) for run in stored]


def _stand_ins(table: Table, kept: list[int]) -> dict[str, list[str]]:
    found = {}
    for column, alike in zip(kept, likeness(table, kept) if kept else (), strict=True):
        alike[kept] = 0
        nearest = (-alike).argsort(kind="stable")[:_MOST_STAND_INS]
        if others := [table.columns[j] for j in nearest if alike[j] >= NEAR]:
            found[table.columns[column]] = others
    return found


def _conditions(cell: Cell, table: Table, run: Run) -> Conditions:
    """The cell's conditions, with the model that this run chose."""
    assert cell.conditions
    chosen = json.loads(run["extras"]).get("chosen_model")
    return cell.conditions.for_table(table, chosen and make_model(chosen, group=table.target.group))


def _on_outside_rows(cell: Cell, run: Run, table: Table, rows: Ints, kept: list[int]) -> dict[str, Any]:
    if not kept:
        return {"rows": len(rows), "notes": []} | dict.fromkeys(("score", "all_features", "chance"))
    trial = Trial(table, _conditions(cell, table, run), generator("splits", cell.settings["seed"], 0), held_out=rows)
    scores = held_out_scores(trial, np.isin(np.arange(len(table.columns)), kept))
    return {"rows": len(rows), "notes": [*table.warnings, *table.notes]} | dict(
        zip(("score", "all_features", "chance"), map(scores.get, _SCORES), strict=True)
    )
