"""The ways into the reporting stage."""

from collections.abc import Sequence
from pathlib import Path

from fsbench.analysis.runs.grid import with_names
from fsbench.analysis.runs.labels import data_warning
from fsbench.analysis.runs.loading import Loaded, load
from fsbench.analysis.runs.samples import collect
from fsbench.configs.catalog import CONF
from fsbench.report import folder
from fsbench.report.content import Report
from fsbench.report.pages.outline import Outline
from fsbench.report.pages.overview import overview
from fsbench.report.pages.study import study_report
from fsbench.store.cells import Cell, Study
from fsbench.store.runs import Store
from fsbench.store.source import source_digest


def report_runs(
    store: Store,
    out_dir: Path,
    cells: Sequence[Cell] | None = None,
    *,
    figures: bool = True,
    reference: str | None = None,
) -> Path:
    """Report on the runs of `cells`, or on all that are stored. Returns the HTML page.

    `reference` is the optimizer that the others are tested against; by default the first plugin, or else the winner.
    """
    loaded = load(store, cells)
    reference = reference or next((cell.optimizer for cell in cells or () if cell.plugin), None)

    def make() -> Report:
        results = collect(loaded, cells)
        report = overview(results, reference)
        datasets = dict.fromkeys(sample.dataset for sample in results.samples.values())
        report.warnings += [f"{name}: {text}" for name in datasets if (text := data_warning(name))]
        report.sections[0].paragraphs += loaded.origins
        return report

    return folder.write_if_changed(make, _inputs(loaded, cells, reference), out_dir, figures=figures)


def report_study(
    study: Study, store: Store, out_dir: Path, *, figures: bool = True, reference: str | None = None
) -> Path:
    """Write a study's tables, figures and verdicts from its stored runs. Returns the HTML page."""
    loaded = load(store, study.cells)
    return folder.write_if_changed(
        lambda: assemble(study, loaded, reference), _inputs(loaded, study, reference), out_dir, figures=figures
    )


def assemble(study: Study, loaded: Loaded, reference: str | None = None) -> Report:
    outline = Outline(study)
    results = with_names(collect(loaded, study.cells), outline.definition.labels)
    report = study_report(outline, results, reference)
    unused = set(map(str, outline.definition.labels)) - {sample.name for sample in results.samples.values()}
    report.warnings += [f"No method here fits the study's label {name}." for name in sorted(unused)]
    report.sections[0].paragraphs += loaded.origins
    return report


def check_study(study: Study) -> None:
    """Raise `InputError` if the study's `report` entry is wrong."""
    Outline(study)


def _inputs(loaded: Loaded, *request: object) -> str:
    """All that a report depends on. Labels and shapes come from the YAML files."""
    edited = sorted(path.stat().st_mtime_ns for path in CONF.glob("*/*.yaml"))
    return repr([source_digest(), edited, loaded.digest(), request])
