"""Optimizers from a user's own file."""

import linecache
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from types import ModuleType

from fsbench.errors import InputError
from fsbench.optimizers.base import Optimizer
from fsbench.store.cells import Plugin

PREFIX = "plugin:"
_RESERVED = {"method", *dir(Optimizer)} - {"continuous", "spends_budget"}
# What the dataclass behind `Optimizer` says to a common slip, and the cure.
_ADVICE = {
    "FrozenInstanceError": "an optimizer holds only settings: declare them in the class, and keep state in search()",
    "mutable default": "write the default as a tuple",
    "cannot inherit non-frozen|overwrite attribute __setattr__": "leave out @dataclass, since an Optimizer is one",
}


@cache
def optimizers(plugin: Plugin) -> dict[str, type[Optimizer]]:
    """The file's optimizers by id: `HillClimber` is `hill_climber`. Names that start with `_` are left out."""
    module = ModuleType(f"_fsbench_plugin_{abs(hash(plugin))}")
    module.__file__ = plugin.path
    sys.modules[module.__name__] = module  # Dataclasses look their module up.
    # Tracebacks then quote the text that ran, even on a worker that has no such file.
    linecache.cache[plugin.path] = (len(plugin.source), None, plugin.source.splitlines(keepends=True), plugin.path)
    with blamed(plugin):
        exec(compile(plugin.source, plugin.path, "exec"), module.__dict__)
    found = {
        re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", kind.__name__).lower(): kind
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, Optimizer)
        if kind.__module__ == module.__name__ and not kind.__name__.startswith("_")
    }
    if not found:
        raise InputError(f"plugin {plugin.path} defines no subclass of fsbench.Optimizer")
    for kind in found.values():
        for name in _RESERVED.intersection(kind.names()):
            raise InputError(f"{kind.__name__} has a setting called {name}, a name that fsbench uses; rename it")
    return found


@contextmanager
def blamed(plugin: Plugin | None) -> Iterator[None]:
    """An error in the plugin's code is the user's to mend."""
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
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if plugin and frame.filename == plugin.path]
    return f"{words} (at {own[-1].filename}, line {own[-1].lineno}: {own[-1].line})" if own else words
