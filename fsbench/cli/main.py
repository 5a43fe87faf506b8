"""The commands: `fsbench`, `python -m fsbench.report` and `python -m fsbench.publish`."""

import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

import fsbench
from fsbench import background
from fsbench.errors import InputError
from fsbench.words import counted

if TYPE_CHECKING:
    from fsbench.planning.plan import Plan
    from fsbench.store.runs import Store

# The imports below are inside functions so that Ctrl-C during them is caught, and `--help` does not wait for them.


def main() -> NoReturn:
    _exit_with(run_command)


def report_main() -> NoReturn:
    _exit_with(report_command)


def publish_main() -> NoReturn:
    from fsbench.cli.publish import publish_command

    _exit_with(publish_command)


def run_command(words: list[str]) -> int:
    """Run what is missing, then show the results. Returns the exit status."""
    from fsbench.cli.progress import run_missing
    from fsbench.cli.summary import print_summary
    from fsbench.cli.terminal import print_prose
    from fsbench.planning.plan import make_plan, split_command
    from fsbench.running.runner import missing
    from fsbench.store.runs import Store

    command, sweep = split_command(words)
    is_study = any(sweep.get("study", []))
    store = Store(command.runs_folder, command.archives if is_study else [])
    plan = make_plan(command, sweep, needed=() if is_study else None)
    tasks, damaged = missing(plan.all_cells, plan.tables, store)
    if is_study and tasks:  # Only now is it known which data sets must be fetched.
        plan = make_plan(command, sweep, needed={task.cell.dataset for task in tasks})
        tasks, damaged = missing(plan.all_cells, plan.tables, store)
    for table in plan.tables.values():
        if plan.last_searches or table.notes:
            rows, columns = table.X.shape
            shape = f"{rows:,} rows, {counted(columns, 'feature')}"
            print_prose(f"{table.name}: {shape}, target {table.target!r} with {len(table.classes)} classes")
            for note in table.notes:
                print_prose(f"  {note}")
    failed = run_missing(plan, tasks, damaged, store)
    if not plan.studies:
        print_summary(plan.cells, store, plan.files)
    if plan.last_searches:
        from fsbench.cli.recommend import recommend

        recommend(plan, store)
    print(f"Runs: {store.root}")
    _report_studies(plan, store)
    if failed:
        print(f"{counted(failed, 'run')} failed; the tracebacks are in {store.root / '_failed'}", file=sys.stderr)
    return 1 if failed else 0


def report_command(words: list[str]) -> int:
    """Report stored runs and run nothing: all of them, or those that the keys describe."""
    from fsbench.planning.plan import make_plan, split_command
    from fsbench.report.build import report_runs
    from fsbench.store.runs import Store

    command, sweep = split_command(words)
    plan = make_plan(command, sweep, needed=()) if sweep else None
    store = Store(command.runs_folder, command.archives if plan and plan.studies else [])
    if not (store.root.is_dir() or store.archives):
        raise InputError(f"runs_dir must be a folder of stored runs, and there is none at {command.runs_dir}")
    if plan and plan.studies:
        _report_studies(plan, store)
    else:
        print(f"Report: {report_runs(store, command.reports_folder / 'runs', plan.cells if plan else None)}")
    return 0


def status_of(command: Callable[[list[str]], int], words: list[str]) -> int:
    """Run a command, turning what the user can mend into one line."""
    try:
        if {"-h", "--help"} & set(words):
            from fsbench.cli.help import help_text

            print(help_text())
            return 0
        if "--version" in words:
            print(f"fsbench {fsbench.__version__}")
            return 0
        return command(words)
    except InputError as error:
        return _stop(2, f"error: {error}")
    except BrokenPipeError:
        return 141
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        return _stop(1, f"error: {where}{error.strerror or error}; finished runs are kept, so mend this and run again")
    except KeyboardInterrupt:
        return _stop(130, "Stopped. Finished runs are stored; run the same command again to go on.")


def _report_studies(plan: "Plan", store: "Store") -> None:
    missing: dict[str, str] = {}
    for study in plan.studies:
        from fsbench.report.build import report_study
        from fsbench.store.runs import slug

        print(f"Report: {report_study(study, store, plan.command.reports_folder / slug(study.name))}", flush=True)
        missing |= study.missing
    if missing:
        print(f"Missing data sets: {', '.join(missing)}. {' '.join(dict.fromkeys(missing.values()))}")


def _stop(status: int, message: str) -> int:
    print(message, file=sys.stderr, flush=True)
    return status


def _exit_with(command: Callable[[list[str]], int]) -> NoReturn:
    status = status_of(command, sys.argv[1:])
    if status in (2, 130) and background.any_running():
        os._exit(status)  # An orderly exit would wait for the evaluation or the connection that was given up.
    sys.exit(status)
