"""What the runs on a user's table say about its columns."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from fsbench.analysis import stats
from fsbench.analysis.answer import shapes
from fsbench.analysis.answer.evidence import NOT_RECORDED, Evidence, Run, weigh
from fsbench.analysis.answer.near_copies import near_copies
from fsbench.basics.arrays import Array, Ints
from fsbench.basics.errors import InputError
from fsbench.basics.seeds import generator
from fsbench.basics.words import listing
from fsbench.data.table import Table
from fsbench.evaluation.models.model import Model, own_model
from fsbench.store.cells import Cell
from fsbench.store.runs import Store
from fsbench.trials.trial import Trial

if TYPE_CHECKING:
    import pandas as pd
    from sklearn.pipeline import Pipeline


@dataclass(frozen=True, kw_only=True)
class Selection(Evidence):
    """The recommended columns, and the evidence from the repeats.

    Attributes:
        columns: Those of the search on all rows, in the table's order. Only the `forced` if the others add nothing,
            and none if there is no signal.
        undecided: With `fdr`, the groups of near-copies of which some column matters.
        times_chosen: In how many of the `repeats` each column was chosen, the most frequent first.
        near_copies: For a recommended column, the others that could stand in for it.
        directions, drop_costs: How the target goes with a recommended column, and the held-out score lost without it.
        models: How many repeats used each model.
        test_data: The scores on an outside table, if one was given.
        last: The search on all rows.
    """

    dataset: str
    target: str
    optimizer: str
    columns: list[str]
    forced: list[str]
    fdr: float | None
    undecided: list[list[str]]
    metric: str
    repeats: int
    times_chosen: dict[str, int]
    near_copies: dict[str, list[str]]
    directions: dict[str, str]
    drop_costs: dict[str, float | None]
    stability: float | None
    models: dict[str, int]
    test_data: dict[str, Any] | None = None
    shapes: "dict[str, shapes.Shape]" = field(repr=False, metadata=NOT_RECORDED)
    table: Table = field(repr=False, metadata=NOT_RECORDED)
    cell: Cell = field(repr=False, metadata=NOT_RECORDED)
    runs: list[Run] = field(repr=False, metadata=NOT_RECORDED)
    last: Run = field(repr=False, metadata=NOT_RECORDED)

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
        assert cell.conditions
        runs.sort(key=lambda run: run["repeat"])
        forced, extras = [*cell.conditions.force], json.loads(last[0]["extras"])
        kept, room = last[0]["selected_index"], cell.conditions.search_space(table)[1]
        exact = bool(cell.conditions.n_features_to_select)
        evidence = weigh(table, runs, last[0]["selected"], forced if room else [], fixed_size=exact)
        if evidence.forced_alone or extras.get("discoveries") == []:
            kept = [j for j in kept if table.columns[j] in forced]
        kept, groups = ([], []) if evidence.signal is False else (kept, extras.get("groups", []))
        columns = [table.columns[j] for j in kept]
        counts = Counter(dict.fromkeys(columns, 0))
        counts.update(column for run in runs for column in run["selected"])
        drawn = dict(zip(columns, shapes.shapes(table, kept) if kept else (), strict=True))
        free = [{*run["selected"]} - {*forced} for run in runs]
        selection = cls(
            **vars(evidence),
            dataset=cell.dataset,
            target=table.target_name,
            optimizer=cell.optimizer,
            columns=columns,
            forced=forced,
            fdr=cell.conditions.fdr,
            undecided=[[table.columns[j] for j in group] for group in groups],
            metric=runs[0]["metric"],
            repeats=len(runs),
            times_chosen=dict(counts.most_common()),
            near_copies=near_copies(table, kept),
            directions={name: shape.direction(shapes.line_names(table)) for name, shape in drawn.items()},
            drop_costs=_drop_costs(columns, runs),
            stability=stats.nogueira_stability(free, len(table.columns) - len(forced)),
            models=dict(Counter(_model(cell, table, run).in_words() for run in runs).most_common()),
            shapes=drawn,
            table=table,
            cell=cell,
            runs=runs,
            last=last[0],
        )
        return replace(selection, test_data=selection._on_outside_rows(*outside)) if outside else selection

    def record(self) -> dict[str, Any]:
        """The entries of `selection.json`."""
        names = [entry.name for entry in fields(self) if entry.metadata != NOT_RECORDED]
        return {name: getattr(self, name) for name in sorted(names, key=vars(Evidence)["__annotations__"].__contains__)}

    def fitted(self, labels: Array | None = None) -> "Pipeline":
        """The model of the recommended columns on all rows. `labels` stand for the classes, in place of their names."""
        from fsbench.analysis.answer.fitted import fit_pipeline

        if not self.columns:
            raise InputError("no column is recommended, so there is no model to predict with")
        trial, classes = self._trial(self.table), self.table.classes
        labels = np.array(classes) if labels is None and classes else labels
        return fit_pipeline(trial, self._final_model(trial), np.flatnonzero(self._mask), labels)

    @cached_property
    def effects(self) -> "pd.DataFrame":
        """For each recommended column, the one that costs most to drop first."""
        import pandas as pd

        values = {
            "direction": [self.directions[name] for name in self.ranked],
            "drop_cost": np.array([self.drop_costs[name] for name in self.ranked], dtype=float),
            "times_chosen": [self.times_chosen[name] for name in self.ranked],
            "share": [self.times_chosen[name] / self.repeats for name in self.ranked],
            "forced": [name in self.forced for name in self.ranked],
            "near_copies": [self.near_copies.get(name, []) for name in self.ranked],
        }
        return pd.DataFrame(values, index=pd.Index(self.ranked, name="column"))

    @cached_property
    def ranked(self) -> list[str]:
        """The recommended columns, the one that costs most to drop first."""
        return sorted(self.columns, key=lambda name: (-(self.drop_costs[name] or 0), -self.times_chosen[name]))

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
        """By `n_features`: the mean held-out `score` of each repeat's best subset of that size, its `std`, and the
        `columns` that the search on all rows found.

        A repeat that scored no subset of a size is interpolated; a size that most repeats never reached is left out.
        """
        import pandas as pd

        curves = [(run["sizes"], run["test_score_by_size"]) for run in self.runs if run["sizes"]]
        found = [*(self.last["selected_by_size"] or ()), self.last["selected_index"]]
        lists = {len(own): [self.table.columns[j] for j in own] for own in found}
        sizes = sorted(lists if self.last["selected_by_size"] else {size for own, _ in curves for size in own})
        scores = pd.DataFrame(
            [np.interp(sizes, *curve, np.nan, np.nan) for curve in curves], columns=sizes, dtype=float
        )
        summary = pd.DataFrame({"score": scores.mean(), "std": scores.std(), "repeats": scores.count()})
        summary["columns"] = [*map(lists.get, sizes)]
        return summary[2 * summary.repeats > len(curves)].rename_axis("n_features")

    @property
    def _mask(self) -> Array:
        return np.isin(self.table.columns, self.columns)

    def _trial(self, table: Table, held_out: Ints | None = None) -> Trial:
        """With the rows and the folds of the search on all rows."""
        assert self.cell.conditions
        conditions = replace(self.cell.conditions, protocol=replace(self.cell.conditions.protocol, test_fraction=0.0))
        rng = generator("splits", self.cell.settings["seed"], 0)
        return Trial(table, conditions.for_table(table), rng, held_out=held_out)

    def _final_model(self, trial: Trial) -> Model:
        if self.columns == self.last["selected"]:
            return _model(self.cell, self.table, self.last)
        return trial.model_for(self._mask, margin=0)

    def _on_outside_rows(self, table: Table, rows: Ints) -> dict[str, Any]:
        result = {"rows": len(rows), "notes": []} | dict.fromkeys(("score", "all_features", "chance"))
        if lacking := [repr(name) for name in self.columns if name in table.absent]:
            raise InputError(f"test_data lacks {listing(lacking)}, of the recommended columns {listing(self.columns)}")
        if not self.columns:
            return result
        trial = self._trial(table, rows)
        tester, result["notes"] = trial.tester_of(self._final_model(trial)), [*table.warnings, *table.notes]
        if tester.scorer.defined.any():
            result |= {"score": tester.scores(self._mask[None]).item(), "chance": tester.scorer.chance}
            if not table.absent:
                everything = np.ones((1, len(table.columns)), bool)
                result["all_features"] = trial.tester_of(trial.model_of_all_columns).scores(everything).item()
        return result


def _drop_costs(columns: list[str], runs: list[Run]) -> dict[str, float | None]:
    """The mean over the repeats that chose the column, and scored their list without it too."""
    costs = defaultdict(list)
    for run in runs:
        for name, score in zip(run["selected"], run["test_score_without"] or (), strict=False):
            if score is not None:
                costs[name].append(run["test_score"] - score)
    return {name: stats.mean(np.array(costs[name])) if name in costs else None for name in columns}


def _model(cell: Cell, table: Table, run: Run) -> Model:
    """The cell's model, or the one that this run chose."""
    assert cell.conditions
    chosen = json.loads(run["extras"]).get("chosen_model")
    return cell.conditions.for_table(table, chosen and own_model(**chosen)).model
