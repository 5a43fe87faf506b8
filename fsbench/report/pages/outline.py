"""A study's `report` entry, checked against its experiments and resolved into grids."""

from dataclasses import replace
from typing import Any

from fsbench.analysis.papers.claim_kinds import CHECKS
from fsbench.analysis.report_spec import (
    Claim,
    ItemSpec,
    Published,
    ReportSpec,
    SectionSpec,
    View,
    listed,
    parse,
    require_known,
)
from fsbench.analysis.runs import labels
from fsbench.analysis.runs.grid import METHOD_GROUPS, Grid, GridRow, grids, matches
from fsbench.analysis.runs.measures import measure_named
from fsbench.analysis.runs.samples import Results
from fsbench.basics.errors import InputError, located
from fsbench.basics.settings import validated
from fsbench.report.kinds import FIGURES, TABLES
from fsbench.report.papers import load_paper
from fsbench.store.cells import Study

_HARMLESS = ("repeats", "seed", "dataset", "optimizer", "plugin")  # These leave each run as the paper has it.
_SUFFIXES = (
    "_cells",
    "_extremes",
    "_reference",
    "_departures",
    "-column",
)  # Of the files that come with a table or figure.
_RESERVED = {"tables": ("scorecard", "claims", "missing"), "figures": ("agreement",)}
OF_SEVERAL_MEASURES = ("sweep", "matrix", "readings")


class Outline:
    """Building one validates the entry. `changed` says what the user altered that a paper's numbers depend on."""

    def __init__(self, study: Study) -> None:
        self.study = study
        altered = {key: value for key, value in study.overrides.items() if key not in _HARMLESS}
        self.changed = f"The study was run with {labels.settings_text(altered, in_full=True)}." if altered else ""
        self._names = {group: set(names) for group, names in _RESERVED.items()}
        with located(f"study {study.name}"):
            self.about = validated("about", study.definition.get("about", {}), dict)
        with located(f"study {study.name}, report"):
            self.definition = parse(ReportSpec, study.definition.get("report") or {})
            self.paper = None
            if self.definition.published is not None:
                with located("published"):
                    self.paper = load_paper(parse(Published, self.definition.published), self.changed)
            if self.definition.reference is not None:
                every = View(kind="", experiment=list(study.experiments))
                with located("reference"):
                    require_known("optimizer", [self.definition.reference], self.declared(every, "optimizer"))
            self.parts: list[tuple[SectionSpec, list[ItemSpec], list[ItemSpec]]] = []
            for number, values in enumerate(self.definition.sections, start=1):
                with located(f"section {number}"):
                    part = parse(SectionSpec, values)
                    self.parts.append(
                        (part, self._items(part, "tables", TABLES), self._items(part, "figures", FIGURES))
                    )
            self.claims = [self._claim(number, values) for number, values in enumerate(self.definition.claims, start=1)]

    @property
    def is_of_a_paper(self) -> bool:
        return bool(self.paper) or any(claim.section for claim, _ in self.claims)

    def declared(self, view: View, key: str) -> list[str]:
        """The data sets or optimizers that the file lists for a view, whether or not this run of it has them."""
        parts = (part for name in view.experiments for part in listed(self.study.definition["experiments"][name]))
        names = dict.fromkeys(name for part in parts for name in listed(part.get(key)))
        choices = [{"optimizer": part} if isinstance(part, str) else part for part in listed(view.where)]
        return [name for name in names if any(name in listed(choice.get(key, name)) for choice in choices)]

    def row_names(self, view: View) -> dict[str, str]:
        """Each row's name in the paper, with its data set."""
        aliases, names = self.definition.rows, dict[str, str]()
        for dataset in self.declared(view, "dataset"):
            names |= {name: dataset for name, own in aliases.items() if own == dataset} or {dataset: dataset}
        if view.rows is not None:
            require_known("row", view.rows, names)
            return {name: names[name] for name in view.rows}
        return {name: names[name] for name in sorted(names, key=labels.in_reading_order)} if aliases else names

    def grids(self, view: View, results: Results, reference: str | None = None) -> list[Grid]:
        """A data set that cannot be had keeps its row. One that the user left out does not.

        A figure shows the plugin and the `reference` even if it names other methods only.
        """
        names = self.row_names(view)
        keys = dict.fromkeys(cell.key for name in view.experiments for cell in self.study.experiments[name])
        samples = [s for s in map(results.samples.__getitem__, keys) if s.dataset in names.values()]
        open_to_all = any(view is spec for _, _, figures in self.parts for spec in figures)
        terms = [_without_method(choice) for choice in listed(view.where)]
        samples = [
            s
            for s in samples
            if matches(s.settings, view.where)
            or (open_to_all and (s.is_plugin or s.optimizer == reference) and matches(s.settings, terms))
        ]
        # A plugin gets as a budget what the paper's methods spend in their iterations, and stands beside them.
        own, others = ({s.settings["budget"] for s in samples if s.is_plugin == side} for side in (True, False))
        found = []
        for grid in grids(samples, [*view.across, *(["budget"] if own - others else [])]):
            checksums = dict.fromkeys(self.study.missing, "") | {row.dataset: row.checksum for row in grid.rows}
            rows = [
                GridRow(name, dataset, checksums[dataset]) for name, dataset in names.items() if dataset in checksums
            ]
            found.append(replace(grid, rows=rows))
        return found

    def _items(self, part: SectionSpec, group: str, kinds: dict[str, Any]) -> list[ItemSpec]:
        items = []
        for number, values in enumerate(getattr(part, group), start=1):
            with located(f"{group[:-1]} {number}"):
                spec = parse(ItemSpec, values, experiment=part.experiment)
                require_known("kind", [spec.kind], kinds)
                self._check_view(spec)
                if spec.name.lower() in self._names[group]:
                    raise InputError(f"the name {spec.name!r} is taken; choose another")
                self._names[group] |= {spec.name.lower(), *(f"{spec.name.lower()}{suffix}" for suffix in _SUFFIXES)}
                if spec.published is not None:
                    self._check_published(spec)
                items.append(spec)
        return items

    def _check_published(self, spec: ItemSpec) -> None:
        if self.paper is None:
            raise InputError("published names a table, but the report has no `published` entry to name the paper")
        measures = spec.measures if spec.kind in OF_SEVERAL_MEASURES else [spec.measure]
        measures = ["test_accuracy"] if spec.kind == "held_out" else measures
        if not any((spec.published, measure_named(name).printed_as) in self.paper.metrics for name in measures):
            raise InputError(f"the paper has no Table {spec.published} of {' or '.join(measures)}")

    def _claim(self, number: int, values: Any) -> tuple[Claim, dict[str, Claim]]:
        """The claim, and its form under each reading. A claim without readings has one, which has no name."""
        with located(f"claim {number}"):
            claim = parse(Claim, values)
            changes = {str(name): validated(f"under, {name}", keys, dict) for name, keys in claim.under.items()}
            forms = {name: parse(Claim, keys, **values) for name, keys in changes.items()} or {"": claim}
            for form in forms.values():
                self._check_claim(form)
        return claim, forms

    def _check_claim(self, claim: Claim) -> None:
        require_known("kind", [claim.kind], CHECKS)
        for key in CHECKS[claim.kind][1]:
            if getattr(claim, key) in (None, [], "") and not (claim.pairs and key in ("method", "order")):
                raise InputError(f"a claim of kind {claim.kind} must have {key}")
        if claim.kind != "untestable":
            self._check_view(claim)

    def _check_view(self, view: View) -> None:
        if not view.experiments:
            raise InputError("experiment must be given")
        require_known("experiment", view.experiments, self.study.experiments)
        self.row_names(view)
        optimizers = self.declared(replace(view, where={}), "optimizer")
        for choice in (choice for selector in view.selectors() for choice in listed(selector)):
            require_known(
                "optimizer", [choice] if isinstance(choice, str) else listed(choice.get("optimizer")), optimizers
            )


def _without_method(choice: str | dict[str, Any]) -> dict[str, Any]:
    """What a selector asks of the conditions of a run, whatever its method."""
    wanted = {} if isinstance(choice, str) else choice
    return {key: value for key, value in wanted.items() if key.partition(".")[0] not in METHOD_GROUPS}
