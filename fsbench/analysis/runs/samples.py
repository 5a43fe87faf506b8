"""A frame of runs sorted into samples, one for each cell, with an account of what is missing or stale."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from fsbench.analysis.runs.fronts import Front, hypervolumes
from fsbench.analysis.runs.loading import Loaded
from fsbench.analysis.runs.measures import EXTRAS
from fsbench.analysis.runs.traces import Trace, diversity, final, logged
from fsbench.basics.arrays import Array, Floats
from fsbench.basics.errors import unknown
from fsbench.optimizers import plugins
from fsbench.store.cells import Cell, flatten
from fsbench.store.identity import significant


@dataclass(frozen=True, eq=False)
class Sample:
    """The runs of one cell in the order of their repeats. There may be none. A study may give their method a `name`."""

    key: str
    dataset: str
    optimizer: str
    checksum: str
    code: str
    nested_settings: dict[str, Any]
    runs: pa.Table = field(repr=False)
    name: str = ""
    _values: dict[str, Floats] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def settings(self) -> dict[str, Any]:
        """Under dotted keys, with the two ids."""
        return flatten(self.nested_settings) | {"dataset": self.dataset, "optimizer": self.optimizer}

    @cached_property
    def is_plugin(self) -> bool:
        """Whether the optimizer, or its map or transfer function, is the user's."""
        return bool(plugins.classes_named(self.nested_settings))

    @cached_property
    def identity(self) -> dict[str, Any]:
        """`settings` without those at a neutral value, which a run has or lacks according to its age."""
        return flatten(significant(self.nested_settings)) | {"dataset": self.dataset, "optimizer": self.optimizer}

    @cached_property
    def metric(self) -> str:
        return self.first("metric") or self.settings.get("fitness.metric") or "accuracy"

    @cached_property
    def display_name(self) -> str | None:
        name = self._declared.get("display_name")
        return name if isinstance(name, str) else None

    @cached_property
    def greater_is_better(self) -> dict[str, bool]:
        """By the name of the measure."""
        found = self._declared.get("greater_is_better")
        return {EXTRAS + name: bool(value) for name, value in found.items()} if isinstance(found, dict) else {}

    @cached_property
    def _declared(self) -> dict[str, Any]:
        """What a plugin's class says of itself is stored with each run."""
        return json.loads(self.first("extras") or "{}") if self.is_plugin else {}

    @cached_property
    def fronts(self) -> list[Front | None]:
        """One for each run; None if it was stored without."""
        names = ["front_size", "front_search_error", "front_test_error", "n_features"]
        return [
            Front(np.array(sizes), np.array(search), np.array(test, dtype=float) if test else None, n)
            if sizes
            else None
            for sizes, search, test, n in zip(*(self.runs[name].to_pylist() for name in names), strict=True)
        ]

    @cached_property
    def _hypervolumes(self) -> Floats:
        return np.array([hypervolumes(*front) if front else (np.nan, np.nan) for front in self.fronts]).reshape(-1, 2)

    @cached_property
    def machines(self) -> set[str]:
        return set(self.runs["machine"].to_pylist())

    @cached_property
    def extras(self) -> list[dict[str, Any]]:
        return [json.loads(text or "{}") for text in self.runs["extras"].to_pylist()]

    def first(self, name: str) -> Any:
        return self.runs[name][0].as_py() if len(self.runs) else None

    def traces(self, name: str) -> list[Trace | None]:
        """For each run, how this measure changed as it went on, if that was recorded."""
        if name.startswith(EXTRAS):
            return [logged(extras.get(name.removeprefix(EXTRAS))) for extras in self.extras]
        recorded = zip(self.column("diversity_evaluation"), self.column("diversity_curve"), strict=True)
        return [diversity(*curve, relative=name == "exploration") for curve in recorded]

    def column(self, name: str) -> Array:
        """One entry for each run; a null number is NaN."""
        if name.startswith(EXTRAS):
            return np.array([final(extras.get(name.removeprefix(EXTRAS))) for extras in self.extras])
        if name in ("diversity", "exploration"):
            runs = zip(self.traces(name), self.column("evaluations"), strict=True)
            return np.array([trace.mean_until(end) if trace else np.nan for trace, end in runs])
        if name == "gap":
            return self.column("search_score") - self.column("test_score")
        if name.endswith("_hypervolume"):
            return self._hypervolumes[:, int(name == "test_hypervolume")]
        if name == "selected_share":
            return self.column("n_selected") / self.column("n_features")
        if name == "curve_mean":  # Each best so far, weighted by the share of the evaluations for which it stood.
            curves = zip(*map(self.column, ("curve_fitness", "curve_evaluation", "evaluations")), strict=True)
            return np.array([np.average(best, weights=np.diff(since, append=end + 1)) for best, since, end in curves])
        if name in ("fitness", "best_fitness") and "dataset.function" in self.settings:
            # CEC counts errors under 1e-8 as zero. Cutting every value there also ties runs at one local optimum.
            return np.floor(np.round(self.runs[name].to_numpy() * 1e8, 3)) / 1e8
        return self.runs[name].to_numpy()

    def values(self, name: str) -> Floats:
        """A measure's values, from the runs that have it."""
        if name not in self._values:
            values = self.column(name).astype(float)
            self._values[name] = values[~np.isnan(values)]
        return self._values[name]


class Omission(NamedTuple):
    """Something that a report lacks or leaves out."""

    state: str
    dataset: str
    optimizer: str
    repeats: str
    detail: str


@dataclass(frozen=True)
class Results:
    samples: dict[str, Sample]
    omissions: list[Omission]


def collect(loaded: Loaded, cells: Sequence[Cell] | None) -> Results:
    """The samples of `cells`, in their order; or all current ones."""
    stored = {sample.key: sample for sample in _split(loaded.runs)}
    omissions = [
        Omission("damaged", "", "", "", f"{path}: {reason}") for path, reason in sorted(loaded.damaged.items())
    ]
    wanted: dict[str, int] = {}
    if cells is None:
        stale = loaded.stale
        omissions += [
            _omission("stale", stored[key], stored[key].column("repeat"), reason) for key, reason in stale.items()
        ]
        samples = {key: sample for key, sample in stored.items() if key not in stale}
        wanted = {key: int(sample.column("repeat")[-1]) + 1 for key, sample in samples.items()}
        failures = [failure for failure in loaded.failures if failure["key"] not in stale]
    else:
        samples = {cell.key: stored.get(cell.key) or _empty(cell, loaded.runs) for cell in cells}
        for cell in cells:
            wanted[cell.key] = max(cell.repeats, wanted.get(cell.key, 0))
        failures = [failure for failure in loaded.failures if failure["repeat"] < wanted.get(failure["key"], 0)]
    failed: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for failure in failures:
        last_line = (failure["error"].strip().splitlines() or [""])[-1]
        failed[failure["dataset"], failure["optimizer"], f"{last_line} (key {failure['key']})"] += [failure["repeat"]]
    omissions += [
        Omission("failed", where[0], where[1], _spans(repeats), where[2]) for where, repeats in failed.items()
    ]
    tried = {(failure["key"], failure["repeat"]) for failure in failures}
    for key, sample in samples.items():
        absent = set(range(wanted[key])) - set(sample.column("repeat").tolist())
        if untried := [repeat for repeat in absent if (key, repeat) not in tried]:
            omissions.append(_omission("missing", sample, untried, "not stored"))
    return Results(samples, sorted(omissions))


def _split(runs: pa.Table) -> Iterator[Sample]:
    runs = runs.sort_by([("key", "ascending"), ("repeat", "ascending")])
    identities = list(zip(runs["key"].to_pylist(), runs["repeat"].to_pylist(), strict=True))
    is_first = [i == 0 or identities[i - 1] != identity for i, identity in enumerate(identities)]
    if not all(is_first):  # A copy of a file in another folder is still one run.
        runs = runs.filter(is_first)
    start = 0
    for key, group in groupby(runs["key"].to_pylist()):
        own = runs.slice(start, len(list(group)))
        start += len(own)
        dataset, optimizer, checksum, code, settings = (
            own[name][0].as_py() for name in ("dataset", "optimizer", "data_checksum", "code", "settings")
        )
        yield Sample(key, dataset, optimizer, checksum, code, json.loads(settings), own)


def _empty(cell: Cell, runs: pa.Table) -> Sample:
    none = runs.schema.empty_table()
    return Sample(cell.key, cell.dataset, cell.optimizer, cell.data_checksum, cell.code, cell.settings, none)


def _omission(state: str, sample: Sample, repeats: Iterable[int], detail: str) -> Omission:
    return Omission(state, sample.dataset, sample.optimizer, _spans(repeats), f"{detail} (key {sample.key})")


def _spans(numbers: Iterable[int]) -> str:
    """Such as `0–2, 7`."""
    stretches = [[n for _, n in group] for _, group in groupby(enumerate(sorted(numbers)), lambda e: e[1] - e[0])]
    return ", ".join(f"{part[0]}–{part[-1]}" if len(part) > 1 else f"{part[0]}" for part in stretches)


def require_reference(results: Results, reference: str | None) -> None:
    """Raise `InputError` if a reference is named that is none of these runs' optimizers."""
    optimizers = sorted({sample.optimizer for sample in results.samples.values()})
    if reference is not None and reference not in optimizers:
        raise unknown("reference", reference, optimizers)
