"""What `fsbench.select` returns."""

import html
import os
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import pyarrow as pa

from fsbench.analysis.answer.recommendation import Selection
from fsbench.api import new_rows, reports
from fsbench.api.job import Job
from fsbench.api.run_frames import runs_frame
from fsbench.basics.arrays import Array, Floats
from fsbench.basics.errors import InputError
from fsbench.basics.words import printable
from fsbench.data.readers.header import tidy
from fsbench.planning.keys import is_table
from fsbench.report.pages import answer
from fsbench.store.schema import SCHEMA

if TYPE_CHECKING:
    from sklearn.pipeline import Pipeline

_SHOWN = 20


class SelectionResult:
    """The recommended columns of a table, and the evidence for them.

    Each entry of `selection.json`, such as `score`, `interval` and `stability`, is an attribute too.

    Attributes
    ----------
    columns : list
        The recommended columns, under a data frame's own labels. Empty if there is no signal.
    signal : bool or None
        Whether the held-out score is better than chance.
    effects : pandas.DataFrame
        By recommended column: its direction, the held-out cost of dropping it, how often it was chosen, whether it was
        forced, and its near-copies.
    model : sklearn.pipeline.Pipeline
        Fitted on all rows when it is first used. Its first step reads and encodes new rows.
    curve : pandas.DataFrame
        The held-out score and the columns for each number of columns.
    frequencies : pandas.DataFrame
        How often each column was chosen over the repeats.
    runs : pandas.DataFrame
        One row for each repeat, as from `load_runs`.
    notes : list of str
        What was decided about the table, such as the columns left out and how rows were split.
    """

    def __init__(self, selection: Selection, job: Job, data: Any) -> None:
        self._selection, self._data = selection, job.plan.files[selection.cell.key]
        self._labels = _own_labels(data)
        self._classes = new_rows.class_labels(selection.table, data, self._labels.get(selection.target))
        self.columns = self._own(selection.columns)
        self.notes = [line.strip() for line in job.table_notes()]

    def predict(self, X: Any) -> Array:
        """For each row of a data frame or a file that holds `columns`: its class, its value, or its risk."""
        return self.model.predict(X)

    def predict_proba(self, X: Any) -> Floats:
        """The probabilities, (rows, classes), with the classes in sorted order, as in `model.classes_`."""
        if not hasattr(self.model, "predict_proba"):
            raise InputError(f"the model of {self.target!r} gives no class probabilities; use predict")
        return self.model.predict_proba(X)

    def transform(self, X: Any) -> pd.DataFrame:
        """The recommended columns of a data frame or a file, read as the table's own were."""
        return new_rows.typed(self._selection.table, X, dict(zip(self._selection.columns, self.columns, strict=True)))

    @cached_property
    def model(self) -> "Pipeline":
        return self._selection.fitted(self._classes)

    @cached_property
    def effects(self) -> pd.DataFrame:
        effects = self._selection.effects.rename(index=self._labels)
        return effects.assign(near_copies=effects.near_copies.map(self._own))

    @cached_property
    def curve(self) -> pd.DataFrame:
        curve = self._selection.curve
        return curve.assign(columns=curve["columns"].map(self._own, na_action="ignore"))

    @cached_property
    def frequencies(self) -> pd.DataFrame:
        return self._selection.frequencies.rename(index=self._labels)

    @cached_property
    def runs(self) -> pd.DataFrame:
        return runs_frame(pa.Table.from_pylist(self._selection.runs, SCHEMA))

    def report(self, folder: str | os.PathLike[str]) -> Path:
        """Write the page, its tables and figures, and `selection.json` to `folder`. Returns the page's path."""
        return reports.write_selection(self._selection, self._data, Path(folder).expanduser())["Report"]

    def __getstate__(self) -> dict[str, Any]:
        """With the model fitted, so that it predicts alike wherever it is loaded, and without the optimizer's code."""
        selection = replace(self._selection, cell=replace(self._selection.cell, plugin=None))
        return vars(self) | ({"model": self.model} if self.columns else {}) | {"_selection": selection}

    def _own(self, names: list[str]) -> list[Any]:
        return [self._labels.get(name, name) for name in names]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(self._selection, name):
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return getattr(self._selection, name)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *(name for name in dir(self._selection) if not name.startswith("_"))})

    def __repr__(self) -> str:
        return "\n".join(map(printable, self._sentences()))

    def _repr_html_(self) -> str:
        headline, *remarks = map(html.escape, self._sentences())
        items = "".join(f"<li>{remark}</li>" for remark in remarks)
        return f"<p><b>{headline}</b></p><ul>{items}</ul>{self.effects.head(_SHOWN).to_html() * bool(self.columns)}"

    def _sentences(self) -> list[str]:
        return [*(f"Warning: {text}" for text in self._selection.table.warnings), *answer.sentences(self._selection)]


def _own_labels(data: Any) -> dict[str, Any]:
    """A frame's labels by the names that they were read as, so that `frame[result.columns]` works with 3 or " age"."""
    if not is_table(data):
        return {}
    labels = data.columns if isinstance(data.columns, pd.Index) else getattr(data, "column_names", data.columns)
    return {tidy(str(label)): label for label in reversed(list(labels))}
