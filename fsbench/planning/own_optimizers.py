"""The user's optimizers: files named with `plugin=`, and classes or instances passed from Python."""

import tokenize
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fsbench.errors import InputError
from fsbench.optimizers import plugins, registry
from fsbench.optimizers.base import Optimizer
from fsbench.planning.sweeps import Sweep
from fsbench.store.cells import Cell, Plugin


@dataclass(frozen=True, eq=False)
class Configured:
    """An optimizer instance, with the id under which its runs are stored."""

    name: str
    instance: Optimizer

    def __repr__(self) -> str:
        return self.name


def load(sources: list[Any], sweep: Sweep) -> Plugin | None:
    """One plugin of `sources` and the classes in `sweep`, whose optimizers become ids or `Configured` instances."""
    for source in sources:
        if not isinstance(source, str) and not _is_class(source):
            raise InputError(f"plugin must be a file or a subclass of fsbench.Optimizer, not {source!r}")
    objects = [value for value in sweep.get("optimizer", []) if _is_class(value) or isinstance(value, Optimizer)]
    classes = [value if isinstance(value, type) else type(value) for value in objects]
    sources = list(dict.fromkeys([*sources, *(kind for kind in classes if not _is_built_in(kind))]))
    plugin = _load(sources) if sources else None
    if objects:
        sweep["optimizer"] = [_identified(value, plugin) for value in sweep["optimizer"]]
    return plugin


def names(plugin: Plugin | None) -> list[str]:
    return list(plugins.optimizers(plugin)) if plugin else []


def require_used(plugin: Plugin | None, cells: Iterable[Cell]) -> None:
    if plugin and not any(cell.plugin for cell in cells):
        own = ",".join(names(plugin))
        raise InputError(f"plugin would be ignored; add {own} to optimizer, with -m, or leave optimizer out")


def _load(sources: list[Any]) -> Plugin:
    (path,) = sources
    try:
        with tokenize.open(Path(path).expanduser()) as file:
            plugin = Plugin(path, file.read())
    except (OSError, SyntaxError, UnicodeError) as error:
        raise InputError(f"plugin {path} cannot be read: {error}") from error
    for name in plugins.optimizers(plugin).keys() & set(registry.ids()):
        raise InputError(f"the plugin's optimizer would be called {name}, which is built in; rename its class")
    return plugin


def _identified(value: Any, plugin: Plugin | None) -> Any:
    if not (_is_class(value) or isinstance(value, Optimizer)):
        return value
    kind = value if isinstance(value, type) else type(value)
    if _is_built_in(kind):
        instance = value() if value is kind else value
        return Configured(_nearest_id(instance), instance)
    assert plugin
    name = next(name for name, own in plugins.optimizers(plugin).items() if own.__name__ == kind.__name__)
    return name if value is kind else Configured(name, value)


def _nearest_id(instance: Optimizer) -> str:
    """Of the built-in optimizers that share the instance's class, the one with the fewest other settings."""
    ids = [n for n in registry.ids() if registry.method_class(registry.definition(n)["method"]) is type(instance)]
    if not ids:
        raise InputError(f"{type(instance).__name__} is no optimizer by itself; subclass it, or give an optimizer's id")
    own = instance.as_dict()
    return min(ids, key=lambda name: sum(own[k] != v for k, v in registry.make_optimizer(name).as_dict().items()))


def _is_class(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, Optimizer)


def _is_built_in(kind: type) -> bool:
    return kind.__module__.startswith("fsbench.")
