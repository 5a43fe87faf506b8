"""What the runs on a user's table say about its columns."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from fsbench.analysis import stats
from fsbench.report.model import Entry, Section, Table
from fsbench.store.cells import Cell
from fsbench.store.runs import Store

_BASELINES = {"selected columns": "test", "all features": "all_features_test", "majority class": "majority_test"}


@dataclass(frozen=True)
class Selection:
    """The columns of the last search on all rows, and the evidence from the repeats.

    Attributes:
        times_chosen: In how many of the `repeats` each column was chosen, the most frequent first.
        held_out: Mean and standard deviation of `metric` for each way to predict; empty without test rows.
        p_against_all_features: The corrected t-test's.
    """

    dataset: str
    optimizer: str
    columns: list[str]
    repeats: int
    times_chosen: dict[str, int]
    stability: float | None
    metric: str
    held_out: dict[str, dict[str, float | None]]
    p_against_all_features: float | None
    below_all_features: bool

    @classmethod
    def of(cls, cell: Cell, last_search: Cell, store: Store) -> "Selection | None":
        """None unless the last search and some repeat are stored."""
        runs, last = (store.read([wanted]).runs.to_pylist() for wanted in (cell, last_search))
        if not (runs and last):
            return None
        counts = Counter(dict.fromkeys(last[0]["selected"], 0))
        counts.update(column for run in runs for column in run["selected"])
        held_out, p, below = {}, None, False
        if runs[0]["test_accuracy"] is not None:
            scores = {name: _column(runs, f"{prefix}_accuracy") for name, prefix in _BASELINES.items()}
            held_out = {name: {"mean": stats.mean(v), "std": stats.std(v)} for name, v in scores.items()}
            gain = scores["selected columns"] - scores["all features"]
            p = stats.corrected_t_test(gain, *(_column(runs, name).mean() for name in ("n_train_rows", "n_test_rows")))
            below = bool(p is not None and p <= stats.ALPHA and gain.mean() < 0)
        return cls(
            dataset=cell.dataset,
            optimizer=cell.optimizer,
            columns=last[0]["selected"],
            repeats=len(runs),
            times_chosen=dict(counts.most_common()),
            stability=stats.nogueira_stability([run["selected"] for run in runs], runs[0]["n_features"]),
            metric=runs[0]["metric"],
            held_out=held_out,
            p_against_all_features=p,
            below_all_features=below,
        )

    def headline(self) -> str:
        return f"Recommended columns ({len(self.columns)}), from a last search on all rows: {', '.join(self.columns)}"

    def remarks(self) -> list[str]:
        stability = "undefined for these repeats" if self.stability is None else f"{self.stability:.2f}"
        lines = [f"Stability of the selection (Nogueira's index; 1 is always the same, 0 is chance): {stability}"]
        if not self.held_out:
            return [*lines, "This protocol holds no rows out, so nothing here says how well these columns will do."]
        metric = self.metric.replace("_", " ")
        scores = [
            f"{name} {score['mean']:.4f}" + ("" if score["std"] is None else f" ± {score['std']:.4f}")
            for name, score in self.held_out.items()
        ]
        lines += [
            f"Held-out {metric}: {'; '.join(scores)}",
            f"This {metric} estimates the procedure, not the recommended columns: each repeat chose its own.",
        ]
        if self.below_all_features:
            test = f"corrected t-test, p = {self.p_against_all_features:.2g}"
            lines.append(f"Selection does harm here: its held-out {metric} is below that of all features ({test}).")
        return lines

    def section(self, notes: tuple[str, ...] = ()) -> Section:
        table = Table("columns", "How often each column was chosen", ["Column", "Repeats", "Share", "Recommended"])
        chosen = set(self.columns)
        for column, count in self.times_chosen.items():
            marked = column in chosen
            table.add(Entry(column, bold=marked), str(count), f"{count / self.repeats:.2f}", "yes" * marked)
        table.notes.append(f"Out of {self.repeats} repeats. Columns that were never chosen are left out.")
        return Section("Recommended columns", [self.headline(), *self.remarks(), *notes], [table])


def _column(runs: list[dict[str, Any]], name: str) -> np.ndarray:
    return np.array([run[name] for run in runs], dtype=float)
