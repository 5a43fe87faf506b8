"""What `fsbench.select` returns."""

import html
import os
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from fsbench.analysis.answer.recommendation import Selection
from fsbench.api import reports
from fsbench.api.job import Job
from fsbench.api.run_frames import runs_frame
from fsbench.basics.words import printable
from fsbench.data.readers.header import tidy
from fsbench.planning.keys import is_table
from fsbench.report.pages import answer

_SHOWN = 20


class SelectionResult:
    """The recommended columns of a table, and the evidence for them.

    Each entry of `selection.json`, such as `score`, `chance` and `stability`, is an attribute too.

    Attributes
    ----------
    columns : list
        The recommended columns, under a data frame's own labels. Empty if there is no signal.
    signal : bool or None
        Whether the held-out score is better than chance.
    curve : pandas.DataFrame
        The held-out score for each number of columns.
    frequencies : pandas.DataFrame
        How often each column was chosen over the repeats.
    runs : pandas.DataFrame
        One row for each repeat, as from `load_runs`.
    notes : list of str
        What was decided about the table, such as the columns left out and how rows were split.
    """

    def __init__(self, selection: Selection, job: Job, data: Any) -> None:
        self._selection, self._job = selection, job
        self._labels = _own_labels(data)
        self.columns = [self._labels.get(name, name) for name in selection.columns]
        self.notes = [line.strip() for line in job.table_notes()]

    @cached_property
    def frequencies(self) -> pd.DataFrame:
        return self._selection.frequencies.rename(index=self._labels)

    @cached_property
    def runs(self) -> pd.DataFrame:
        return runs_frame(self._job.store.read(self._job.plan.cells).runs)

    def report(self, folder: str | os.PathLike[str]) -> Path:
        """Write the page, its tables and figures, and `selection.json` to `folder`. Returns the page's path."""
        return reports.write_selection(self._selection, self._job.plan, Path(folder).expanduser())[1]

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
        return f"<p><b>{headline}</b></p><ul>{items}</ul>{self.frequencies.head(_SHOWN).to_html()}"

    def _sentences(self) -> list[str]:
        return [*(f"Warning: {text}" for text in self._selection.table.warnings), *answer.sentences(self._selection)]


def _own_labels(data: Any) -> dict[str, Any]:
    """A frame's labels by the names that they were read as, so that `frame[result.columns]` works with 3 or " age"."""
    if not is_table(data):
        return {}
    labels = data.columns if isinstance(data.columns, pd.Index) else getattr(data, "column_names", data.columns)
    return {tidy(str(label)): label for label in reversed(list(labels))}
