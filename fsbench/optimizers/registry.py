"""From an optimizer's id, through its YAML file, to the object that runs."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from fsbench.basics.errors import unknown
from fsbench.configs import catalog
from fsbench.optimizers import plugins
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.chaos import MAPS, ChaoticMap
from fsbench.optimizers.methods import METHODS
from fsbench.optimizers.plugins import Plugin
from fsbench.optimizers.transfer import Transfer

PARTS = ("chaotic_map", "transfer")


def ids() -> tuple[str, ...]:
    return catalog.options("optimizer")


def definition(name: str, plugin: Plugin | None = None) -> dict[str, Any]:
    """An optimizer's `method`, its settings, and the options that it brings for other groups."""
    own = plugins.optimizers(plugin) if plugin else {}
    if name in own:
        return {"method": plugins.PREFIX + own[name].__name__}
    if name not in ids():
        raise unknown("optimizer", name, [*ids(), *own])
    return catalog.values("optimizer", name)


def method_class(method: str, plugin: Plugin | None = None) -> type[Optimizer]:
    """The class of a built-in method's id, or of `plugin:Class`."""
    if plugin and method.startswith(plugins.PREFIX):
        return plugin.find("optimizer", method)[1]
    if method not in METHODS:
        raise unknown("method", method, METHODS)
    return getattr(import_module(f"fsbench.optimizers.{METHODS[method]}"), method.rpartition(".")[2])


def make_optimizer(name: str, **settings: Any) -> Optimizer:
    """The optimizer with this id. `settings` override its YAML file; a map or transfer function may be a name.

    >>> make_optimizer("cbda", psi=0.8, chaotic_map="logistic").psi
    0.8
    """
    values = definition(name)
    kind = method_class(values.pop("method"))
    values.pop("fitness", None)
    values |= settings
    for group in PARTS:
        if isinstance(values.get(group), str):
            values[group] = make_part(group, values[group])
    return kind.build(values)


def make_part(group: str, option: str, **settings: Any) -> ChaoticMap | Transfer:
    """A chaotic map or a transfer function by its option's name."""
    values = catalog.values(group, option) | settings
    return part_class(group, values).build(values)


def part_definition(group: str, option: str, plugin: Plugin | None = None) -> dict[str, Any]:
    """The `kind` and settings of a chaotic map or a transfer function, which may be the plugin's."""
    own = plugin.options(group) if plugin else {}
    if option in own:
        return {"kind": plugins.PREFIX + own[option].__name__}
    if option not in catalog.options(group):
        raise unknown(group, option, [*catalog.options(group), *own])
    return catalog.values(group, option)


def part_class(group: str, values: dict[str, Any], plugin: Plugin | None = None) -> type[ChaoticMap | Transfer]:
    """The class that `values` are meant for. Their `kind` is taken out of them."""
    kind = values.pop("kind", "")
    if kind.startswith(plugins.PREFIX):
        return (plugin or Plugin(())).find(group, kind)[1]
    if group == "chaotic_map" and kind not in MAPS:
        raise unknown("chaotic_map.kind", kind, MAPS)
    return Transfer if group == "transfer" else MAPS[kind]


def part_values(part: ChaoticMap | Transfer) -> dict[str, Any]:
    kind = type(part)
    if kind is Transfer:
        return part.as_dict()
    name = kind.__name__.lower() if kind in MAPS.values() else plugins.PREFIX + kind.__name__
    return {"kind": name, **part.as_dict()}


def to_settings(method: str, optimizer: Optimizer) -> dict[str, Any]:
    """The `optimizer`, `chaotic_map` and `transfer` entries of a run's settings."""
    own = optimizer.as_dict()
    parts = {group: part_values(part) if (part := own.pop(group, None)) else None for group in PARTS}
    return {"optimizer": {"method": method, **own}, **parts}


def from_settings(settings: Mapping[str, Any], plugin: Plugin | None = None) -> Optimizer:
    values = dict(settings["optimizer"])
    kind = method_class(values.pop("method"), plugin)
    for group in set(PARTS) & set(kind.names()):
        part = settings[group] and dict(settings[group])
        values[group] = part and part_class(group, part, plugin).build(part)
    return kind.build(values)
