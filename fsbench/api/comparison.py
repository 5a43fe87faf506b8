"""What `fsbench.compare` returns."""

import html
import os
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import pandas as pd

from fsbench.analysis import data_frames
from fsbench.analysis.runs.samples import Results
from fsbench.api import reports
from fsbench.api.folders import Folders
from fsbench.api.job import FailedRun, Job
from fsbench.api.run_frames import runs_frame
from fsbench.basics.errors import InputError, unknown
from fsbench.basics.words import counted
from fsbench.configs import catalog
from fsbench.store.runs import slug

_OVERVIEW = ("fitness", "test_score", "n_selected", "seconds")
_SHOWN = 40


class Comparison:
    """The runs of a sweep or a study, with their tables.

    A *method* is an optimizer with its swept settings. Each table takes a `measure`, such as "fitness",
    "search_score", "test_score", "n_selected" or "seconds". For a study it also takes the `experiment`, by default
    the first. Runs that differ in more than their method, such as in budget or protocol, are not compared with each
    other: the index then starts with a `context` that names the difference.

    Attributes
    ----------
    runs : pandas.DataFrame
        One row for each run, as from `load_runs`.
    failures : pandas.DataFrame
        The data set, optimizer, repeat and error of each run that failed.
    """

    def __init__(self, job: Job, failures: list[FailedRun]) -> None:
        self._plan, self._store = job.plan, job.store
        self._experiments = {
            f"{study.name}/{title}" if len(job.plan.studies) > 1 else title: cells
            for study in job.plan.studies
            for title, cells in study.experiments.items()
            if cells
        }
        self._loaded: dict[str | None, Results] = {}
        self.failures = pd.DataFrame(failures, columns=list(FailedRun._fields))

    @cached_property
    def runs(self) -> pd.DataFrame:
        return runs_frame(self._store.read(self._plan.cells).runs)

    def summary(self, measure: str = "fitness", *, experiment: str | None = None) -> pd.DataFrame:
        """By data set and method: the number of `runs`, and the measure's `mean`, `std`, `best` and `worst`."""
        with catalog.searching(self._plan.command.config_dirs):
            return data_frames.summary_frame(self._results(experiment), measure)

    def ranks(self, measure: str = "fitness", *, experiment: str | None = None) -> pd.DataFrame:
        """By method, the best first: `mean_rank`, `wins`, `datasets`, `friedman_p`, and the rank on each data set."""
        with catalog.searching(self._plan.command.config_dirs):
            return data_frames.ranks_frame(self._results(experiment), measure)

    def tests(
        self, measure: str = "fitness", *, reference: str | None = None, experiment: str | None = None
    ) -> pd.DataFrame:
        """A reference against each other method, on each data set and, under "(all)", across them.

        Parameters
        ----------
        reference : str, optional
            An optimizer's id. By default the call's `reference`, else the user's own optimizer, else the method of
            the best mean rank.

        Returns
        -------
        pandas.DataFrame
            `lead` is the difference in means, positive where the reference is the better. `p` is that of Wilcoxon's
            signed-rank test on the shared splits, or of the rank-sum test where there are none; held-out scores get
            the corrected t-test. Across data sets it is the signed-rank test's, with Holm's adjustment. `outcome` is
            1 if the reference is significantly better, -1 if it is worse, else 0. `would_take` is 0 unless there are
            too few repeats or data sets for any result to be significant; then it is the fewest that are enough.
        """
        with catalog.searching(self._plan.command.config_dirs):
            return data_frames.tests_frame(
                self._results(experiment), measure, reference or self._plan.command.reference
            )

    def report(self, folder: str | os.PathLike[str]) -> Path:
        """Write the page with its tables and figures to `folder`, and return the page's path.

        Of several studies each gets a folder inside it, and the last page is returned.
        """
        path, names = Path(folder).expanduser(), [study.name for study in self._plan.studies]
        studies = {name: path / slug(name) if len(names) > 1 else path for name in names}
        folders = Folders(studies=studies, sweep=None if names else path)
        return list(reports.write_comparisons(self._plan, self._store, folders))[-1]

    def __repr__(self) -> str:
        return f"{self._headline()}\n{self._means().to_string(max_rows=_SHOWN, float_format='{:.4f}'.format)}"

    def _repr_html_(self) -> str:
        table = self._means().to_html(max_rows=_SHOWN, float_format="{:.4f}".format)
        return f"<p>{html.escape(self._headline())}</p>{table}"

    def _headline(self) -> str:
        samples = self._results(None).samples.values()
        optimizers = counted(len({sample.optimizer for sample in samples}), "optimizer")
        datasets = counted(len({sample.dataset for sample in samples}), "data set")
        where = f" in experiment {next(iter(self._experiments))}" if self._experiments else ""
        runs = counted(sum(len(sample.runs) for sample in samples), "run")
        failed = f"; {len(self.failures):,} failed" if len(self.failures) else ""
        return f"Comparison of {optimizers} on {datasets}{where} ({runs}{failed}). Means:"

    def _means(self) -> pd.DataFrame:
        means = {}
        for measure in _OVERVIEW:
            with suppress(InputError):  # A test function has no held-out score and no subset.
                means[measure] = self.summary(measure)["mean"]
        return pd.DataFrame(
            {name: mean for name, mean in means.items() if mean.index.names == means["fitness"].index.names}
        )

    def _results(self, experiment: str | None) -> Results:
        if experiment is None:
            experiment = next(iter(self._experiments), None)
        elif experiment not in self._experiments:
            raise unknown("experiment", experiment, self._experiments)
        if experiment not in self._loaded:
            cells = self._plan.cells if experiment is None else self._experiments[experiment]
            self._loaded[experiment] = data_frames.results_of(self._store, cells)
        return self._loaded[experiment]
