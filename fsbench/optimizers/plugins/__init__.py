"""The user's own optimizers, chaotic maps and transfer functions, from files or as classes."""

import os
import re
import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from fsbench.basics.errors import InputError
from fsbench.configs import catalog
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.chaos import ChaoticMap
from fsbench.optimizers.plugins.from_files import PluginFile
from fsbench.optimizers.plugins.from_objects import PluginClass
from fsbench.optimizers.transfer import Transfer

PREFIX = "plugin:"
BASES: dict[str, type] = {"optimizer": Optimizer, "chaotic_map": ChaoticMap, "transfer": Transfer}
_RESERVED = {"method", *dir(Optimizer)} - {"continuous", "spends_budget", "revision", "display_name"}
# What the dataclass behind `Optimizer` says to a common mistake, and how to mend it.
_ADVICE = {
    "FrozenInstanceError": "an optimizer holds only settings: declare them in the class, and keep state in search()",
    "mutable default": "write the default as a tuple",
    "cannot inherit non-frozen|overwrite attribute __setattr__": "leave out @dataclass, since an Optimizer is one",
}

Origin = PluginFile | PluginClass


@dataclass(frozen=True)
class Plugin:
    """The user's code. It travels with each run, so workers need no shared disk."""

    origins: tuple[Origin, ...]

    def options(self, group: str) -> dict[str, type]:
        """The classes of a config group by id: `HillClimber` is `hill_climber`. A file's `_Names` are left out."""
        return {option_id(kind): kind for _, kind in self._offered if issubclass(kind, BASES[group])}

    def find(self, group: str, name: str) -> tuple[Origin, type]:
        """The class that a run's settings call `plugin:Class`, and where it is from."""
        for origin, kind in self._reachable():
            if PREFIX + kind.__name__ == name and issubclass(kind, BASES[group]):
                return origin, kind
        raise InputError(f"the {group} {name.removeprefix(PREFIX)} is not built in; give its file or class as a plugin")

    def used_by(self, settings: Mapping[str, Any]) -> "Plugin | None":
        """The part of this plugin that a run needs, so that editing one file reruns no other's methods."""
        origins = tuple(dict.fromkeys(self.find(group, name)[0] for group, name in classes_named(settings).items()))
        return Plugin(origins) if origins else None

    @cached_property
    def _offered(self) -> list[tuple[Origin, type]]:
        with blamed(self):
            return [
                (origin, kind)
                for origin in self.origins
                for kind in origin.offered()
                if issubclass(kind, tuple(BASES.values()))
                if isinstance(origin, PluginClass) or not kind.__name__.startswith("_")
            ]

    def _reachable(self) -> Iterator[tuple[Origin, type]]:
        yield from self._offered
        for origin, kind in self._offered:  # An optimizer's default map need not be offered by name.
            yield from ((origin, type(getattr(kind, group, None))) for group in ("chaotic_map", "transfer"))

    def __reduce__(self) -> tuple[Any, ...]:
        return Plugin, (self.origins,)  # The classes of a file are made anew from its text.


def load(sources: Iterable[str | os.PathLike[str] | type]) -> Plugin:
    """One plugin from files and from subclasses of `Optimizer`, `ChaoticMap` and `Transfer`."""
    plugin = Plugin(tuple(dict.fromkeys(map(_origin, sources))))
    taken: set[tuple[str, str]] = set()
    for origin in plugin.origins:
        if all(origin is not other for other, _ in plugin._offered):
            raise InputError(f"plugin {origin.label} defines no subclass of fsbench.Optimizer, ChaoticMap or Transfer")
    for _, kind in plugin._offered:
        group, name = kind.group, option_id(kind)  # type: ignore[attr-defined]
        if issubclass(kind, Optimizer):
            group = "optimizer"
            for setting in _RESERVED.intersection(kind.names()):
                raise InputError(f"{kind.__name__} has a setting called {setting}, a name that fsbench uses; rename it")
        if name in catalog.options(group):
            raise InputError(f"the plugin's {group} would be called {name}, which is built in; rename its class")
        if (group, name) in taken:
            raise InputError(f"two of the plugins' classes would be the {group} {name}; rename one")
        taken.add((group, name))
    return plugin


def optimizers(plugin: Plugin) -> dict[str, type[Optimizer]]:
    return plugin.options("optimizer")


def option_id(kind: type) -> str:
    return id_of_class(kind.__name__)


def id_of_class(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def classes_named(settings: Mapping[str, Any]) -> dict[str, str]:
    """For each group in which a run's settings name a class of the user's, its `plugin:Class`."""
    entries = {"optimizer": "method", "chaotic_map": "kind", "transfer": "kind"}
    names = {group: (settings.get(group) or {}).get(entry, "") for group, entry in entries.items()}
    return {group: name for group, name in names.items() if name.startswith(PREFIX)}


@contextmanager
def blamed(plugin: Plugin | None) -> Iterator[None]:
    """Turn an error in the plugin's code into an `InputError`, since it is the user's to mend."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if plugin is None or isinstance(error, InputError):
            raise
        raise InputError(f"the plugin cannot be loaded: {describe(error, plugin)}") from error


def describe(error: BaseException, plugin: Plugin | None) -> str:
    """The error on one line, with the line of the plugin at which it arose."""
    words = f"{type(error).__name__}: {' '.join(str(error).split())}"
    words += "".join(f"; {cure}" for sign, cure in _ADVICE.items() if plugin and re.search(sign, words))
    paths = {path for origin in (plugin.origins if plugin else ()) for path in origin.paths} - {"<string>"}
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in paths]
    return f"{words} (at {own[-1].filename}, line {own[-1].lineno}: {own[-1].line})" if own else words


def _origin(source: str | os.PathLike[str] | type) -> Origin:
    if isinstance(source, type):
        with blamed(Plugin(())):
            return PluginClass.of(source)
    file, search_path = PluginFile.read(os.fspath(source)), list(sys.path)
    with blamed(Plugin((file,))):
        file.offered()
    # A file that adds a folder to sys.path imports modules that could not be found before it ran.
    return file if sys.path == search_path else PluginFile.read(os.fspath(source))
