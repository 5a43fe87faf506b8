"""The commands: `fsbench`, `python -m fsbench.report` and `python -m fsbench.publish`."""

import gc
import io
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

import fsbench
from fsbench.basics import background
from fsbench.basics.errors import InputError
from fsbench.basics.words import counted, printable

if TYPE_CHECKING:
    from fsbench.api.folders import Folders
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
    from fsbench.api import folders, reports
    from fsbench.api.job import Job
    from fsbench.api.progress import Progress
    from fsbench.basics.terminal import console
    from fsbench.cli.recommend import answer_lines, wrapped
    from fsbench.cli.summary import print_summary
    from fsbench.planning.command import split_command

    job = Job.prepare(*split_command(words))
    plan, store, out = job.plan, job.store, console()
    with folders.claimed(plan) as claimed:
        for line in wrapped(job.table_notes()):
            out.print(line)
        failures = job.run(Progress())
        if not (plan.studies or plan.last_searches):
            print_summary(plan, store)
        for cell in plan.cells if plan.last_searches else ():
            if (selection := job.selection(cell)) is None:
                continue
            if len(plan.cells) > 1:
                out.print(f"\n{cell.optimizer} on {cell.dataset} data={plan.files[cell.key]}")
            out.print("\n".join(["", *answer_lines(selection)]))
            if plan.command.predict and not selection.columns:
                out.print("With no columns to predict from, no predictions were written.")
            if out_dir := claimed.selections.get(cell.key):
                written = reports.write_selection(selection, plan.files[cell.key], out_dir, plan.command.predict)
                out.print("\n".join(f"{name}: {path}" for name, path in written.items()))
        if store.root:
            out.print(f"Runs: {store.root}")
        _report(plan, store, claimed)
    if failures:
        where = f"; the tracebacks are in {store.root / '_failed'}" if store.root else ""
        return _stop(1, f"{counted(len(failures), 'run')} failed{where}")
    return 0


def report_command(words: list[str]) -> int:
    """Report stored runs and run nothing: all of them, or those that the keys describe."""
    from fsbench.api import folders, reports
    from fsbench.basics.terminal import console
    from fsbench.planning.command import split_command
    from fsbench.planning.plan import make_plan
    from fsbench.store.runs import Store

    command, sweep = split_command(words)
    plan = make_plan(command, sweep, needed=(), recommend=False) if sweep else None
    store = Store(command.runs_folder, command.archives_for(sweep.get("study", [])))
    if not ((store.root and store.root.is_dir()) or store.archives):
        raise InputError(f"runs_dir must be a folder of stored runs, and there is none at {command.runs_dir}")
    if command.reports_folder is None:
        raise InputError("reports_dir must be a folder")
    if plan and plan.studies:
        with folders.claimed(plan) as claimed:
            _report(plan, store, claimed)
    else:
        page = reports.write_runs(command, store, command.reports_folder / "runs", plan.cells if plan else None)
        console().print(f"Report: {page}")
    return 0


def status_of(command: Callable[[list[str]], int], words: list[str]) -> int:
    """Run a command, turning what the user can mend into one line."""
    try:
        return 0 if _answered_flag(words) else command(words)
    except InputError as error:
        return _stop(2, f"error: {error}")
    except BrokenPipeError:
        return 141
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        return _stop(1, f"error: {where}{error.strerror or error}; finished runs are kept, so mend this and run again")
    except KeyboardInterrupt:
        return _stop(130, "Stopped. Finished runs are stored; run the same command again to go on.")


def _answered_flag(words: list[str]) -> bool:
    """Print what a flag such as `--help` asks for, if there is one. Then nothing is to be run."""
    from fsbench.configs import catalog
    from fsbench.planning.overrides import split_flags

    flags, others = split_flags(words)
    if flags.help:
        from fsbench.cli.help import help_text
        from fsbench.planning.overrides import config_location

        with catalog.searching(config_location(flags.config_dir, None)[0]):
            print(help_text())
    elif flags.version:
        print(f"fsbench {fsbench.__version__}")
    elif flags.shell_completion:
        from fsbench.cli.completion import complete

        complete(others)
    elif flags.cfg:
        from fsbench.cli.config import config_text

        print(config_text(words, flags.cfg, resolve=flags.resolve, package=flags.package), end="")
    elif flags.resolve or flags.package:
        raise InputError("--resolve and --package belong with --cfg job")
    else:
        return False
    return True


def _report(plan: "Plan", store: "Store", claimed: "Folders") -> None:
    from fsbench.api import reports
    from fsbench.basics.terminal import console

    for page in reports.write_comparisons(plan, store, claimed):
        console().print(f"Report: {page}")
    if missing := plan.missing_note():
        console().print(missing)


def _stop(status: int, message: str) -> int:
    print(printable(" ".join(message.splitlines())), file=sys.stderr, flush=True)
    return status


def _exit_with(command: Callable[[list[str]], int]) -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):  # As Python does for stderr: a name that it cannot encode is escaped.
        sys.stdout.reconfigure(errors="backslashreplace")
    status = status_of(command, sys.argv[1:])
    gc.freeze()  # The last collection at exit would take a tenth of a stored command's time.
    if status in (2, 130) and background.any_running():
        os._exit(status)  # An orderly exit would wait for the evaluation or the connection that was given up.
    sys.exit(status)
