"""The Python functions: what the command does, returning objects."""

import os
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fsbench.basics.errors import InputError
from fsbench.basics.words import counted

if TYPE_CHECKING:
    import pandas as pd

    from fsbench.api.comparison import Comparison
    from fsbench.api.job import FailedRun, Job
    from fsbench.api.selection import SelectionResult

# The command imports this package too, so what only these functions need is imported inside them.


def select(data: Any, target: str | int | None = None, *, verbose: bool = True, **keys: Any) -> "SelectionResult":
    """Find the few columns of a table that predict its target, and test that on held-out rows.

    Parameters
    ----------
    data : data frame, str or path
        A pandas, polars or Arrow table that holds the target, a file, or `openml:ID`.
    target : str or int, optional
        The column to predict. By default the one named class, label, target or y.
    verbose : bool, default=True
        Whether to show progress and what was decided about the table.
    **keys
        Any key of the command, such as `max_features=8` or `**{"optimizer.psi": 0.8}`. `classifier` and `regressor`
        may be estimators, and `optimizer` a subclass or an instance of `Optimizer`. Nothing is written to disk
        unless `runs_dir` or `reports_dir` is given.

    Returns
    -------
    SelectionResult

    Raises
    ------
    ValueError
        If a key or the table is wrong. No run has started then.
    RuntimeError
        If the runs failed.

    Examples
    --------
    >>> import numpy as np, pandas as pd, fsbench
    >>> frame = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 4)), columns=list("abcd"))
    >>> fsbench.select(frame.assign(ill=frame.c > 0), "ill", max_features=1, repeats=3, n_jobs=1, verbose=False).columns
    ['c']
    """
    from fsbench.api import folders, keywords, reports
    from fsbench.api.job import Job
    from fsbench.api.selection import SelectionResult

    if data is None:
        raise InputError("data must be a data frame or a path, not None")
    if isinstance(target, list | tuple):  # Reading the table then says what to write instead.
        target = ",".join(map(str, target))
    given = {"data": data, **({} if target is None else {"target": target}), **keys}
    command, sweep = keywords.split_keywords(given, {"runs_dir": None, "reports_dir": None})
    for key, values in sweep.items():
        if len(values) > 1 or key in ("dataset", "study"):
            raise InputError(f"select takes one table and one value of each key; for this {key}, use fsbench.compare")
    job = Job.prepare(command, sweep)
    if len(job.plan.cells) > 1:
        raise InputError("the plugin has several optimizers; choose one with optimizer, or use fsbench.compare")
    (cell,) = job.plan.cells
    with folders.claimed(job.plan) as claimed:
        failures = _run(job, verbose)
        if (selection := job.selection(cell)) is None:
            raise RuntimeError(f"no columns were chosen, since runs failed: {failures[0]}")
        _warn_of(failures)
        for out_dir in claimed.selections.values():
            reports.write_selection(selection, job.plan.files[cell.key], out_dir, command.predict)
    return SelectionResult(selection, job, data)


def compare(*, verbose: bool = True, **keys: Any) -> "Comparison":
    """Run optimizers or settings on the same splits of some data sets, and compare them.

    Parameters
    ----------
    verbose : bool, default=True
        Whether to show progress.
    **keys
        Any key of the command. A list, a range or an array sweeps, and every combination is run. `optimizer` may
        hold subclasses and instances of `Optimizer`, `classifier` and `regressor` estimators, and `data` files,
        folders, globs, data frames or a dict of names to those. `study` runs a study's experiments. Runs are stored
        in `runs_dir`, by default "runs", and are not repeated; `runs_dir=None` keeps them in memory.

    Returns
    -------
    Comparison

    Raises
    ------
    ValueError
        If a key or a table is wrong. No run has started then.
    RuntimeError
        If every run failed. If only some did, there is a warning.

    Examples
    --------
    >>> import fsbench
    >>> keys = dict(dataset="wine", repeats=2, budget=50, runs_dir=None, n_jobs=1, verbose=False)
    >>> fsbench.compare(optimizer=["cbda", "pso"], **keys).summary("evaluations")["mean"].tolist()
    [50.0, 50.0]
    """
    from fsbench.api import folders, keywords, reports
    from fsbench.api.comparison import Comparison
    from fsbench.api.job import Job
    from fsbench.store.cells import runs_of

    job = Job.prepare(*keywords.split_keywords(keys, {"reports_dir": None}), recommend=False)
    with folders.claimed(job.plan) as claimed:
        failures = _run(job, verbose)
        if failures and len(failures) == len(runs_of(job.plan.cells)):
            raise RuntimeError(f"every run failed: {failures[0]}")
        _warn_of(failures)
        list(reports.write_comparisons(job.plan, job.store, claimed))
    if missing := job.plan.missing_note():
        warnings.warn(missing, stacklevel=2)
    return Comparison(job, failures)


def load_runs(runs_dir: str | os.PathLike[str] = "runs") -> "pd.DataFrame":
    """Read stored runs, of any release.

    Parameters
    ----------
    runs_dir : str or path, default="runs"
        A folder of runs, or a study's archive.

    Returns
    -------
    pandas.DataFrame
        One row for each run, with the stored columns and then one column for each setting, such as `optimizer.psi`.
        A damaged file is left out, with a warning that names it.
    """
    from fsbench.api.run_frames import runs_frame
    from fsbench.store.runs import Store, read_archive

    path = Path(runs_dir).expanduser()
    if path.is_file():
        return runs_frame(read_archive(path))
    if not path.is_dir():
        raise InputError(f"runs_dir must be a folder of stored runs, and there is none at {runs_dir}")
    stored = Store(path).read()
    for file, reason in stored.damaged.items():
        warnings.warn(f"{file} is left out: {reason}", stacklevel=2)
    return runs_frame(stored.runs)


def _run(job: "Job", verbose: bool) -> list["FailedRun"]:
    from fsbench.api.progress import Progress

    progress = Progress(verbose)
    for line in job.table_notes():
        progress.say(line)
    return job.run(progress)


def _warn_of(failures: list["FailedRun"]) -> None:
    if failures:
        warnings.warn(f"{counted(len(failures), 'run')} failed. The first: {failures[0]}", RuntimeWarning, stacklevel=3)
