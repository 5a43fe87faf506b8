"""`python -m fsbench.publish`: write the archives, rebuild their reports, or verify their runs."""

import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np

from fsbench import catalog
from fsbench.analysis.loading import load
from fsbench.data.named.records import load_named
from fsbench.errors import DataUnavailable, InputError, unknown
from fsbench.evaluation.cec2022 import Cec2022
from fsbench.planning import keys
from fsbench.planning.plan import make_plan, split_command
from fsbench.publish import verify
from fsbench.publish.findings import write_findings
from fsbench.report import folder
from fsbench.report.build import assemble
from fsbench.seeds import generator
from fsbench.store.cells import Study, runs_of
from fsbench.store.runs import Store, run_ids, slug, write_archive
from fsbench.words import counted

_SAMPLE = 12  # Runs verified from each archive.


def publish_command(words: list[str]) -> int:
    actions: dict[str, Callable[..., int]] = {"archive": _archive, "reports": _rebuild, "verify": _verify}
    if not words or words[0] not in actions:
        raise unknown("action", words[0] if words else "", actions)
    command, sweep = split_command(words[1:])
    options = {"seed": sweep.pop("seed")[0]} if words[0] == "verify" and "seed" in sweep else {}
    for key in sweep.keys() - {"study"} | ({"plugin"} if command.plugin else set()):
        raise InputError(f"{key} would be ignored, since a study is published as its file defines it; leave it out")
    if command.archives_dir is None:
        raise InputError("archives_dir must be a folder")
    names = sweep.get("study") or [path.parent.name for path in command.archives]
    if not names or (words[0] == "archive" and not sweep):
        raise InputError(f"there is nothing to do; give study=NAME, one of {', '.join(catalog.options('study'))}")
    return actions[words[0]](command, make_plan(command, {"study": names}, needed=()).studies, **options)


def _archive(command: keys.Command, studies: list[Study]) -> int:
    store = Store(command.runs_folder, command.archives)
    for study in studies:
        runs = store.read(study.cells).runs
        if lacking := len(runs_of(study.cells)) - len(runs):
            raise InputError(
                f"study {study.name} lacks {counted(lacking, 'run')}; run it with study={study.name} first"
            )
        write_archive(runs, path := _path(command, study))
        print(f"{path}: {counted(len(runs), 'run')}")
    return 0


def _rebuild(command: keys.Command, studies: list[Study]) -> int:
    reports = {study.name: assemble(study, load(_alone(command, study), study.cells)) for study in studies}
    for name, report in reports.items():
        print(f"Report: {folder.write(report, command.reports_folder / slug(name), figures=True)}", flush=True)
    if len(studies) == len(command.archives):
        print(f"Findings: {write_findings(reports, command.reports_folder)}")
    return 0


def _verify(command: keys.Command, studies: list[Study], seed: int = 0) -> int:
    tally: Counter[str] = Counter()
    for study in studies:
        wanted = runs_of(study.cells)
        runs = _alone(command, study).read(study.cells).runs
        if stale := len(wanted) - len(runs):
            tally["faults"] += 1
            print(f"{study.name}: the archive lacks {counted(stale, 'run')} of today's code and settings")
        picked = generator("verify", seed, study.name).permutation(len(runs))[:_SAMPLE]
        sample = runs.take(np.sort(picked))
        for run, row in zip(run_ids(sample), sample.to_pylist(), strict=True):
            cell = wanted[run]
            try:
                if cell.settings["dataset"]:
                    Cec2022(**cell.settings["dataset"]).require_library()
                table = None if cell.settings["dataset"] else load_named(cell.dataset, command.data_folder, fetch=False)
            except DataUnavailable as error:
                outcome, message = "skipped", f"skipped: {error}"
            else:
                found = verify.check(cell, row, table)
                outcome = "faults" if found.fault else "differ elsewhere" if found.remark else "match"
                message = found.fault or found.remark or "matches"
            tally[outcome] += 1
            print(f"{study.name}: {cell.optimizer} on {cell.dataset}, repeat {row['repeat']}: {message}", flush=True)
    print(", ".join(f"{outcome}: {count}" for outcome, count in tally.items()))
    return 1 if tally["faults"] else 0


def _path(command: keys.Command, study: Study) -> Path:
    return Path(command.archives_dir or "").expanduser() / slug(study.name) / keys.ARCHIVE


def _alone(command: keys.Command, study: Study) -> Store:
    """A store that holds the study's archive and nothing else."""
    if not (path := _path(command, study)).is_file():
        raise InputError(f"study {study.name} has no archive at {path}")
    with tempfile.TemporaryDirectory() as empty:
        return Store(Path(empty), [path])
