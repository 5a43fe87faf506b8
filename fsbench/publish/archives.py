"""The archive of each study: writing it, rebuilding the report from it, and verifying a sample of its runs."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from fsbench.analysis.runs.loading import load
from fsbench.basics.errors import DataUnavailable, InputError
from fsbench.basics.seeds import generator
from fsbench.basics.words import counted
from fsbench.data.datasets import load_dataset
from fsbench.evaluation.problems.cec import CecFunction
from fsbench.planning import keys
from fsbench.publish import findings, verify
from fsbench.report import folder
from fsbench.report.build import assemble, check_study
from fsbench.store.cells import Study, runs_of
from fsbench.store.runs import Store, run_ids, slug, write_archive

_SAMPLE = 12  # Runs verified from each archive.


class Verified(NamedTuple):
    """`outcome` is match, differ elsewhere, skipped or faults."""

    outcome: str
    message: str


def write_archives(command: keys.Command, studies: list[Study]) -> Iterator[tuple[Path, int]]:
    """Yields each archive with its number of runs."""
    for study in studies:
        if (path := _path(command, study)).exists() and not _is_archive(path):
            raise InputError(f"{path} is not an archive of runs; move it, or choose another archives_dir")
    store = Store(command.runs_folder, command.archives)
    for study in studies:
        runs = store.read(study.cells).runs
        if lacking := len(runs_of(study.cells)) - len(runs):
            raise InputError(
                f"study {study.name} lacks {counted(lacking, 'run')}; run it with study={study.name} first"
            )
        write_archive(runs, path := _path(command, study))
        yield path, len(runs)


def rebuild_reports(command: keys.Command, studies: list[Study]) -> Iterator[tuple[str, Path]]:
    """Yields what each page is, with its path. The findings are written if every archive is among the studies."""
    if (root := command.reports_folder) is None:
        raise InputError("reports_dir must be a folder")
    if with_findings := len(studies) == len(command.archives):
        findings.require_ours(root)
    for study in studies:
        check_study(study)
        folder.require_ours(root / slug(study.name))
    reports = {study.name: assemble(study, load(_alone(command, study), study.cells)) for study in studies}
    for name, report in reports.items():
        yield "Report", folder.write(report, root / slug(name), figures=True)
    if with_findings:
        yield "Findings", findings.write_findings(reports, root)


def verify_sample(command: keys.Command, study: Study, seed: int) -> Iterator[Verified]:
    wanted = runs_of(study.cells)
    runs = _alone(command, study).read(study.cells).runs
    if stale := len(wanted) - len(runs):
        yield Verified("faults", f"the archive lacks {counted(stale, 'run')} of today's code and settings")
    picked = generator("verify", seed, study.name).permutation(len(runs))[:_SAMPLE]
    sample = runs.take(np.sort(picked))
    for run, row in zip(run_ids(sample), sample.to_pylist(), strict=True):
        cell = wanted[run]
        try:
            if cell.settings["dataset"]:
                CecFunction(**cell.settings["dataset"]).require_library()
            table = None if cell.settings["dataset"] else load_dataset(cell.dataset, command.data_folder, fetch=False)
            found = verify.check(cell, row, table)  # An optimizer's optional package may be absent too.
        except DataUnavailable as error:
            outcome, message = "skipped", f"skipped: {error}"
        else:
            outcome = "faults" if found.fault else "differ elsewhere" if found.remark else "match"
            message = found.fault or found.remark or "matches"
        yield Verified(outcome, f"{cell.optimizer} on {cell.dataset}, repeat {row['repeat']}: {message}")


def _path(command: keys.Command, study: Study) -> Path:
    return Path(command.archives_dir or "").expanduser() / slug(study.name) / keys.ARCHIVE


def _is_archive(path: Path) -> bool:
    try:
        return {"key", "repeat", "format_version"} <= set(pq.read_schema(path).names)
    except (pa.ArrowException, OSError):
        return False


def _alone(command: keys.Command, study: Study) -> Store:
    """A store that holds the study's archive and nothing else."""
    if not (path := _path(command, study)).is_file():
        raise InputError(f"study {study.name} has no archive at {path}")
    return Store(None, [path])
