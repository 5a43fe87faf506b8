"""The ways into the reporting stage."""

from collections.abc import Sequence
from pathlib import Path

from fsbench.report import folder
from fsbench.report.loading import load
from fsbench.report.model import Report, Section
from fsbench.report.outline import Outline
from fsbench.report.overview import overview
from fsbench.report.samples import collect
from fsbench.report.study import study_report
from fsbench.spec import Cell, Study
from fsbench.store import Store


def report_runs(
    store: Store,
    out_dir: Path,
    cells: Sequence[Cell] | None = None,
    *,
    figures: bool = True,
    lead: Section | None = None,
) -> Path:
    """Report on the runs of `cells`, or on all that are stored. `lead` opens the page. Returns the HTML page."""
    loaded = load(store, cells)
    report = overview(collect(loaded, cells))
    report.sections[0].paragraphs += loaded.origins
    if lead:
        report.sections.insert(0, lead)
        report.findings_in = 1
    return folder.write(report, out_dir, figures=figures)


def report_study(study: Study, store: Store, out_dir: Path, *, figures: bool = True) -> Path:
    """Write a study's tables, figures and verdicts from its stored runs. Returns the HTML page."""
    return folder.write(assemble(study, store), out_dir, figures=figures)


def assemble(study: Study, store: Store) -> Report:
    outline, loaded = Outline(study), load(store, study.cells)
    report = study_report(outline, collect(loaded, study.cells))
    report.sections[0].paragraphs += loaded.origins
    return report


def check_study(study: Study) -> None:
    """Raise `InputError` if the study's `report` entry is wrong."""
    Outline(study)
