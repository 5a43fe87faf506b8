"""The user's optimizers: files named with `plugin=`, and classes or instances passed from Python."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from fsbench.basics.errors import InputError
from fsbench.optimizers import plugins, registry
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.plugins import Plugin
from fsbench.planning.sweeps import Sweep
from fsbench.store.cells import Cell


@dataclass(frozen=True, eq=False)
class Configured:
    """An optimizer instance, with the id under which its runs are stored."""

    name: str
    instance: Optimizer

    def __repr__(self) -> str:
        return self.name


def load(sources: list[Any], sweep: Sweep) -> Plugin | None:
    """One plugin of `sources` and of the classes in `sweep`.

    In `sweep`, each class is replaced by its id, and each optimizer instance by a `Configured`.
    """
    for source in sources:
        if not isinstance(source, str | type):
            raise InputError(f"plugin must be a file or a class, not {source!r}; an instance belongs in optimizer")
    objects = [value for group in plugins.BASES for value in sweep.get(group, []) if _class_of(value)]
    objects += [getattr(value, group, None) for value in objects for group in registry.PARTS]
    classes = [kind for kind in map(_class_of, objects) if kind and not _is_built_in(kind)]
    plugin = plugins.load([*sources, *classes]) if sources or classes else None
    for group in sweep.keys() & plugins.BASES:
        sweep[group] = [_identified(value) for value in sweep[group]]
    return plugin


def as_default(plugin: Plugin | None, sweep: Sweep) -> Sweep:
    """`sweep` with the plugin's optimizers, unless it names optimizers itself."""
    own = list(plugins.optimizers(plugin)) if plugin else []
    return sweep | {"optimizer": own} if own and "optimizer" not in sweep else sweep


def require_used(plugin: Plugin | None, cells: Iterable[Cell]) -> None:
    if plugin and not any(cell.plugin for cell in cells):
        if own := ",".join(plugins.optimizers(plugin)):
            raise InputError(f"plugin would be ignored; add {own} to optimizer, with -m, or leave optimizer out")
        parts = (f"{group}={name}" for group in registry.PARTS for name in plugin.options(group))
        raise InputError(f"plugin would be ignored; give an optimizer that takes {' or '.join(parts)}, and that key")


def _identified(value: Any) -> Any:
    if (kind := _class_of(value)) is None:
        return value
    if value is kind and not _is_built_in(kind):
        return plugins.option_id(kind)
    instance = value() if value is kind else value
    if not isinstance(instance, Optimizer):
        return instance
    return Configured(_nearest_id(instance) if _is_built_in(kind) else plugins.option_id(kind), instance)


def _nearest_id(instance: Optimizer) -> str:
    """Of the built-in optimizers that share the instance's class, the one with the fewest other settings."""
    ids = [n for n in registry.ids() if registry.method_class(registry.definition(n)["method"]) is type(instance)]
    if not ids:
        raise InputError(f"{type(instance).__name__} is no optimizer by itself; subclass it, or give an optimizer's id")
    own = instance.as_dict()
    return min(ids, key=lambda name: sum(own[k] != v for k, v in registry.make_optimizer(name).as_dict().items()))


def _class_of(value: Any) -> type | None:
    """The class of an optimizer, a chaotic map or a transfer function, given as a class or as an instance."""
    kind = value if isinstance(value, type) else type(value)
    return kind if issubclass(kind, tuple(plugins.BASES.values())) else None


def _is_built_in(kind: type) -> bool:
    return kind.__module__.startswith("fsbench.")
