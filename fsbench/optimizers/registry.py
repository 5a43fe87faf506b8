"""From an optimizer's id, through its YAML file, to the object that runs."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from fsbench import catalog
from fsbench.errors import InputError, unknown
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.chaos import MAPS, ChaoticMap
from fsbench.optimizers.transfer import Transfer

PARTS = ("chaotic_map", "transfer")


def ids() -> tuple[str, ...]:
    return catalog.options("optimizer")


def method_class(method: str) -> type[Optimizer]:
    """The class that a YAML file names as `module.Class`."""
    module, name = method.rsplit(".", 1)
    return getattr(import_module(f"fsbench.optimizers.{module}"), name)


def make_part(group: str, option: str, **settings: Any) -> ChaoticMap | Transfer:
    """A chaotic map or a transfer function by its option's name."""
    values = catalog.load(group, option) | settings
    del values["about"]
    if group == "transfer":
        return Transfer.build(values)
    if (kind := values.pop("kind")) not in MAPS:
        raise unknown("chaotic_map.kind", kind, MAPS)
    return MAPS[kind].build(values)


def make_optimizer(name: str, **settings: Any) -> Optimizer:
    """The optimizer with this id. `settings` override its YAML file; a map or transfer function may be a name.

    >>> make_optimizer("cbda", psi=0.8, chaotic_map="logistic").psi
    0.8
    """
    values = catalog.load("optimizer", name)
    kind = method_class(values["method"])
    own = {key: value for key, value in values.items() if key not in ("about", "method", "fitness")}
    return assemble(name, kind, own | settings)


def assemble(name: str, kind: type[Optimizer], values: Mapping[str, Any]) -> Optimizer:
    values = dict(values)
    for group in PARTS:
        if group in values and group not in kind.names() and values.pop(group) is not None:
            raise InputError(f"optimizer {name} takes no {group}; leave it out")
        if isinstance(values.get(group), str):
            values[group] = make_part(group, values[group])
    return kind.build(values)
