"""What `fsbench.compare` returns."""

import html
import os
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from fsbench.analysis import stats
from fsbench.analysis.grid import Grid, Method, Row
from fsbench.analysis.loading import load
from fsbench.analysis.measures import MEASURES, Measure
from fsbench.analysis.samples import Sample, collect
from fsbench.api import reports
from fsbench.api.folders import Folders
from fsbench.api.frames import runs_frame
from fsbench.api.job import FailedRun, Job
from fsbench.api.variants import swept_values, value_text
from fsbench.errors import InputError, unknown
from fsbench.planning.keys import TableKeys
from fsbench.report.comparisons import compare
from fsbench.store.cells import Cell
from fsbench.store.runs import slug
from fsbench.words import counted

_STATISTICS = ("mean", "std", "best", "worst")
_OVERVIEW = ("fitness", "test_score", "n_selected", "seconds")


class Comparison:
    """The runs of a sweep or a study, with their tables.

    A *method* is an optimizer with its swept settings, and is named like `cbda (optimizer.psi=0.8)`. Each table takes
    a `measure`, such as "fitness", "search_score", "test_score", "n_selected" or "seconds". For a study it also takes
    the `experiment`, by default the first.

    Attributes
    ----------
    runs : pandas.DataFrame
        One row for each run, as from `load_runs`.
    failures : pandas.DataFrame
        The data set, optimizer, repeat and error of each run that failed.
    """

    def __init__(self, job: Job, failures: list[FailedRun]) -> None:
        self._plan, self._store = job.plan, job.store
        self.failures = pd.DataFrame(failures, columns=list(FailedRun._fields))

    @cached_property
    def runs(self) -> pd.DataFrame:
        return runs_frame(self._store.read(self._plan.cells).runs)

    def summary(self, measure: str = "fitness", *, experiment: str | None = None) -> pd.DataFrame:
        """The `mean`, `std`, `best` and `worst` of a measure, and the number of `runs`, by data set and method."""
        grid, chosen = self._table_of(measure, experiment)
        lines = {
            (row.name, _name(method)): [*(chosen.statistic(name, values) for name in _STATISTICS), len(values)]
            for row in grid.rows
            for method in grid.methods
            if len(values := method.values(row, chosen))
        }
        return _frame(lines, [*_STATISTICS, "runs"]).astype({"runs": int})

    def ranks(self, measure: str = "fitness", *, experiment: str | None = None) -> pd.DataFrame:
        """Each method's rank on each data set, and its `mean rank`, with the best method first.

        Rank 1 has the best mean, and ties share their ranks. Data sets that some method lacks are left out.
        """
        grid, chosen = self._table_of(measure, experiment)
        rows, losses = grid.losses(chosen)
        index = pd.Index(map(_name, grid.methods), name="method")
        table = pd.DataFrame(stats.ranks(losses).T, index=index, columns=[row.name for row in rows])
        return table.assign(**{"mean rank": table.mean(axis="columns")}).sort_values("mean rank", kind="stable")

    def tests(
        self, measure: str = "fitness", *, reference: str | None = None, experiment: str | None = None
    ) -> pd.DataFrame:
        """A reference against each other method, on each data set.

        Held-out scores get Nadeau and Bengio's corrected t-test, and other measures Wilcoxon's rank-sum test.

        Parameters
        ----------
        reference : str, optional
            A method or an optimizer. By default the call's `reference`, else the user's own optimizer, else the
            method of the best mean rank. Its name is in the result's `attrs["reference"]`.

        Returns
        -------
        pandas.DataFrame
            By data set and method: the `difference` of the means (the reference's less the method's), `p`, and the
            `outcome`: 1 if the reference is better at p ≤ 0.05, -1 if it is worse, else 0. `p_holm` is adjusted for
            the number of methods tested on that data set.
        """
        grid, chosen = self._table_of(measure, experiment)
        first = self._reference(grid, chosen, reference)
        lines = {}
        for row in grid.rows:
            others = [method for method in grid.methods if method is not first]
            found = [(m, o) for m in others if (o := compare(grid, row, first, m, chosen, "rank_sum", True))]
            for (method, outcome), adjusted in zip(found, stats.holm([o.p for _, o in found]), strict=True):
                difference = stats.mean(first.values(row, chosen)) - stats.mean(method.values(row, chosen))
                sign = np.sign(outcome.lead) if outcome.p <= stats.ALPHA else 0
                lines[row.name, _name(method)] = [difference, outcome.p, adjusted, sign]
        table = _frame(lines, ["difference", "p", "p_holm", "outcome"]).astype({"outcome": int})
        table.attrs["reference"] = _name(first)
        return table

    def report(self, folder: str | os.PathLike[str]) -> Path:
        """Write the page with its tables and figures to `folder`, and return the page's path.

        Of several studies each gets a folder inside it, and the last page is returned.
        """
        path, names = Path(folder).expanduser(), [study.name for study in self._plan.studies]
        studies = {name: path / slug(name) if len(names) > 1 else path for name in names}
        folders = Folders(studies=studies, sweep=None if names else path)
        return list(reports.write_comparisons(self._plan, self._store, folders))[-1]

    def __repr__(self) -> str:
        return f"{self._headline()}\n{self._overview().to_string(max_rows=40, float_format='{:.4f}'.format)}"

    def _repr_html_(self) -> str:
        table = self._overview().to_html(max_rows=40, float_format="{:.4f}".format)
        return f"<p>{html.escape(self._headline())}</p>{table}"

    def _headline(self) -> str:
        grid = self._grid(None)
        runs = counted(sum(len(sample.runs) for sample in grid.samples()), "run")
        where = f" in experiment {next(iter(self._experiments))}" if self._plan.studies else ""
        failed = f"; {len(self.failures):,} failed" if len(self.failures) else ""
        sizes = f"{counted(len(grid.methods), 'method')} on {counted(len(grid.rows), 'data set')}"
        return f"Comparison of {sizes}{where} ({runs}{failed}). Means:"

    def _overview(self) -> pd.DataFrame:
        grid = self._grid(None)
        return pd.DataFrame({name: self.summary(name)["mean"] for name in _OVERVIEW if grid.has(name)})

    @cached_property
    def _samples(self) -> dict[str, Sample]:
        return collect(load(self._store, self._plan.cells), self._plan.cells).samples

    @cached_property
    def _experiments(self) -> dict[str, list[Cell]]:
        studies = self._plan.studies
        return {
            f"{study.name}/{title}" if len(studies) > 1 else title: cells
            for study in studies
            for title, cells in study.experiments.items()
            if cells
        }

    def _grid(self, experiment: str | None) -> Grid:
        """Methods are matched by what was swept, so a model that was chosen for each table splits no method."""
        if experiment is not None and experiment not in self._experiments:
            raise unknown("experiment", experiment, self._experiments)
        cells = (
            self._experiments[experiment] if experiment else next(iter(self._experiments.values()), self._plan.cells)
        )
        rows: dict[Row, None] = {}
        methods: dict[str, Method] = {}
        for cell, swept in zip(cells, swept_values(cells, self._plan.asked), strict=True):
            varied = {key: value for key, value in swept.items() if key not in TableKeys.names()}
            sample = self._samples[cell.key]
            method = Method(cell.optimizer, sample.settings, varied, sample.is_plugin, {})
            methods.setdefault(_name(method), method).samples[cell.dataset, cell.data_checksum] = sample
            rows[Row(cell.dataset, cell.dataset, cell.data_checksum)] = None
        return Grid(list(rows), list(methods.values()), {})

    def _table_of(self, measure: str, experiment: str | None) -> tuple[Grid, Measure]:
        if measure not in MEASURES:
            raise unknown("measure", measure, MEASURES)
        if not (grid := self._grid(experiment)).has(measure):
            raise InputError(f"these runs have no {measure}; choose from: {', '.join(filter(grid.has, MEASURES))}")
        return grid, MEASURES[measure]

    def _reference(self, grid: Grid, measure: Measure, name: str | None) -> Method:
        """Where several methods fit, such as the settings of one optimizer, the search's fitness decides."""
        if (name := name or self._plan.command.reference) is not None:
            fitting = [method for method in grid.methods if name in (_name(method), method.optimizer)]
            if not fitting:
                raise unknown("reference", name, map(_name, grid.methods))
        elif own := [method.optimizer for method in grid.methods if method.is_plugin]:
            fitting = [method for method in grid.methods if method.optimizer == own[0]]
        else:
            return grid.leader(measure)
        return grid.only(fitting).leader(MEASURES["fitness"])


def _name(method: Method) -> str:
    settings = ", ".join(f"{key}={value_text(value)}" for key, value in method.varied.items())
    return f"{method.optimizer} ({settings})" if settings else method.optimizer


def _frame(lines: dict[tuple[str, str], list[float | None]], columns: list[str]) -> pd.DataFrame:
    index = pd.MultiIndex.from_tuples(list(lines), names=["dataset", "method"])
    return pd.DataFrame(list(lines.values()), index=index, columns=columns, dtype=float)
