"""Plain descriptions of work, made by planning and read by the runner and the reports."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from fsbench.optimizers.plugins import Plugin as Plugin
from fsbench.store.identity import code_of, key_of, significant
from fsbench.trials.conditions import Conditions

# Raise this whenever splits, preprocessing, scoring, seeds or the problem's rules give other numbers.
# The golden tests fail until it is raised.
EVALUATION_VERSION = 1


@dataclass(frozen=True, eq=False, kw_only=True)
class Cell:
    """One optimizer on one data set under one set of settings: the runs whose results may be averaged.

    Attributes:
        conditions: How subsets are scored. A CEC function has none.
        settings: Everything that affects a result, as it is stored: the conditions, the optimizer and the seed. Each
            config group holds a mapping, or None where it does not apply.
        code: The optimizer's revision, or a hash of a plugin's code; see `identity.code_of`.
        repeats: The runs wanted are those numbered from 0 up to this.
        plugin: The user's code that the runs need.
        detailed: Whether its runs store each held-out prediction, as a recommendation needs. This changes no result.
    """

    dataset: str
    optimizer: str
    settings: dict[str, Any]
    data_checksum: str
    code: str
    repeats: int
    plugin: Plugin | None = None
    conditions: Conditions | None = None
    detailed: bool = False

    @cached_property
    def key(self) -> str:
        settings = significant(self.settings)
        return key_of(self.dataset, self.optimizer, settings, self.data_checksum, self.code, EVALUATION_VERSION)

    def with_protocol(self, **changes: Any) -> Self:
        assert self.conditions
        conditions = replace(self.conditions, protocol=replace(self.conditions.protocol, **changes))
        settings = self.settings | conditions.as_settings()
        return replace(self, conditions=conditions, settings=settings, code=code_of(settings, self.plugin))


@dataclass(frozen=True, kw_only=True)
class Study:
    """A study's YAML file with its experiments expanded.

    Attributes:
        definition: The file as written; its `report` entry belongs to the reporting stage.
        experiments: Each experiment's cells, in the file's order. A plugin's come after the others.
        missing: Each data set that cannot be had here, with how to supply it. It has no cells.
        overrides: What the user changed, such as {"repeats": 3}. Paths and the number of jobs are left out.
    """

    name: str
    definition: dict[str, Any]
    experiments: dict[str, list[Cell]]
    missing: dict[str, str] = field(default_factory=dict)
    overrides: dict[str, Any] = field(default_factory=dict)

    @property
    def cells(self) -> list[Cell]:
        return [cell for cells in self.experiments.values() for cell in cells]


def runs_of(cells: Iterable[Cell]) -> dict[tuple[str, int], Cell]:
    """Each distinct run that `cells` ask for, by key and repeat."""
    return {(cell.key, repeat): cell for cell in cells for repeat in range(cell.repeats)}


def flatten(settings: dict[str, Any]) -> dict[str, Any]:
    """Settings under the dotted keys of the command line, such as `optimizer.psi`."""
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        flat |= {f"{key}.{name}": entry for name, entry in value.items()} if isinstance(value, dict) else {key: value}
    return flat
