"""Doing a plan's missing runs in view of the user."""

from contextlib import closing
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from fsbench.cli.terminal import console, duration
from fsbench.planning.plan import Plan
from fsbench.running import runner
from fsbench.store.cells import runs_of
from fsbench.store.runs import Store
from fsbench.words import counted

if TYPE_CHECKING:
    from fsbench.running.pool import Pool

_LONG_WAIT = 600
_LOG_EVERY = 30  # Seconds between progress lines where there is no terminal to draw a bar on.


def run_missing(plan: Plan, tasks: list[runner.Task], damaged: dict[Path, str], store: Store) -> int:
    """Returns the number of runs that failed."""
    err = console(stderr=True)
    for path, reason in damaged.items():
        err.print(f"{path}: {reason}; running it again")
    wanted = len(runs_of(plan.all_cells))
    err.print(f"{counted(len(tasks), 'run')} to do, {wanted - len(tasks):,} already stored")
    if not tasks:
        return 0
    store.create()
    pool = _pool(plan)
    _warn_of_a_long_wait(tasks, pool.cores)
    return _run_with_bar(tasks, pool, store)


def _pool(plan: Plan) -> "Pool":
    if plan.command.cluster:
        from fsbench.running.cluster import ClusterPool

        return ClusterPool(plan.command.cluster)
    from fsbench.running.pool import LocalPool

    return LocalPool(None if plan.command.n_jobs == -1 else plan.command.n_jobs)


def _warn_of_a_long_wait(tasks: list[runner.Task], cores: int) -> None:
    from fsbench.running.cost import measured_seconds

    try:
        seconds = measured_seconds(tasks) / max(cores, 1)
    except Exception:  # A classifier may refuse the table. Its runs will say so, and the others must still start.
        return
    if seconds >= _LONG_WAIT:
        console(stderr=True).print(
            f"This may take about {duration(seconds)}. To shorten it, search a stratified sample (max_rows=5000), "
            "or lower budget, repeats or max_features. Ctrl-C keeps the finished runs."
        )


def _run_with_bar(tasks: list[runner.Task], pool: "Pool", store: Store) -> int:
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    from fsbench.running.cost import weight

    err = console(stderr=True)
    total, done, first, failed = sum(map(weight, tasks)), 0.0, 0.0, 0
    start = logged = monotonic()
    columns = BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}")
    bar = Progress(*columns, console=err, transient=True, disable=not err.is_terminal, refresh_per_second=4)
    with bar, closing(runner.execute(tasks, pool, store)) as results:
        line = bar.add_task(f"0/{len(tasks):,} runs (the very first start compiles the evaluator)", total=total)
        for count, (task, error) in enumerate(results, 1):
            if error:
                failed += 1
                err.print(f"failed: {task.cell.optimizer} on {task.cell.dataset}, repeat {task.repeat}: {error}")
            done += weight(task)
            status = f"{count:,}/{len(tasks):,} runs"
            if count <= pool.cores:  # Each worker's first run includes its start, which says nothing of the pace.
                start, first = monotonic(), done
            else:
                status += f", about {duration((monotonic() - start) * max(total - done, 0) / (done - first))} left"
            bar.update(line, completed=done, description=status)
            if not err.is_terminal and monotonic() - logged > _LOG_EVERY:
                err.print(status)
                logged = monotonic()
    return failed
